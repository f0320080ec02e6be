import type { Reason, Verdict, Verifier } from "@redoubt/sim-core";
import { messageOf, strictObject } from "@redoubt/sim-core";
import type { Static, TObject, TProperties } from "typebox";
import type { CheckContext } from "../checks/attempt.ts";
import { Down } from "../checks/down.ts";
import { COMMON_SETTINGS, checkSettings } from "../game/settings.ts";

/** What the client libraries put on their errors. */
export type ClientError = Partial<Record<"code" | "level" | "responseText", string>> &
  Partial<Record<"authenticationFailed" | "tlsFailed", boolean>> & { message: string };

interface Definition<Fields extends TProperties, Settings> {
  name: string;
  fields: Fields;
  /** Applies defaults to settings that have the right types. */
  complete(given: Static<TObject<Fields>> & { port?: number }, folder: string): Settings;
  /** It may also throw if the service is down. */
  probe(settings: Settings & { host: string }, context: CheckContext): Promise<Verdict>;
  /** An error that this does not know is the target's breach of the protocol. */
  reasonFor?(error: ClientError): Reason | undefined;
}

/** OpenSSL refuses a Diffie-Hellman prime under 1,024 bits, whatever it is told. */
const TINY_PRIME = /unknown security bits|dh key too small/;

export function builtIn<Fields extends TProperties, Settings>(
  definition: Definition<Fields, Settings>,
): Verifier<Settings> {
  const { name, fields, complete, probe, reasonFor } = definition;
  const schema = strictObject<TProperties>({ ...COMMON_SETTINGS, ...fields });
  const judge = (settings: Settings & { host: string }, context: CheckContext) =>
    probe(settings, context).catch((error): Verdict => {
      if (error instanceof Down) return error.verdict;
      const detail = error.responseText ?? messageOf(error);
      return { up: false, reason: reasonFor?.(error) ?? "protocol", detail };
    });
  return {
    name,
    parse: (settings, folder) =>
      complete(checkSettings(schema, settings) as Parameters<typeof complete>[0], folder),
    async check(settings, context: CheckContext) {
      const verdict = await judge(settings, context);
      const hasTinyPrime =
        !verdict.up && verdict.reason === "tls" && TINY_PRIME.test(verdict.detail ?? "");
      return hasTinyPrime ? judge({ ...settings, avoidsDh: true }, context) : verdict;
    },
  };
}

/** For `catch`: a failure of this step has this reason. */
export const downAs = (reason: Reason) => (error: unknown) => {
  throw error instanceof Down ? error : new Down(reason, messageOf(error));
};

export const upWith = (claimText: string): Verdict => ({ up: true, claimText });

/** The service works, and only its claim is out of reach. */
export const unclaimed = (detail: string): Verdict => ({ up: true, detail });

export const textVerdict = (reply: string, text = ""): Verdict =>
  [text, text.normalize(), text.normalize("NFD")].some((form) => reply.includes(form))
    ? upWith(reply)
    : new Down("mismatch", `"text" is not in: ${reply}`).verdict;
