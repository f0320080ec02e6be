import type { Context, Reason, Verifier } from "@redoubt/sim-core";
import { messageOf, strictObject } from "@redoubt/sim-core";
import type { Static, TObject, TProperties } from "typebox";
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
  /** Returns the text that holds the claim, or throws if the service is down. */
  probe(settings: Settings & { host: string }, context: Context): Promise<string>;
  /** An error that this does not know is the target's breach of the protocol. */
  reasonFor?(error: ClientError): Reason | undefined;
}

export function builtIn<Fields extends TProperties, Settings>(
  definition: Definition<Fields, Settings>,
): Verifier<Settings> {
  const { name, fields, complete, probe, reasonFor } = definition;
  const schema = strictObject<TProperties>({ ...COMMON_SETTINGS, ...fields });
  return {
    name,
    parse: (settings, folder) =>
      complete(checkSettings(schema, settings) as Parameters<typeof complete>[0], folder),
    check: (settings, context) =>
      probe(settings, context).then(
        (claimText) => ({ up: true, claimText }),
        (error) => {
          if (error instanceof Down) return error.verdict;
          const detail = error.responseText ?? messageOf(error);
          return { up: false, reason: reasonFor?.(error) ?? "protocol", detail };
        },
      ),
  };
}

/** For `catch`: a failure of this step has this reason. */
export const downAs = (reason: Reason) => (error: unknown) => {
  throw error instanceof Down ? error : new Down(reason, messageOf(error));
};

export function expectText(reply: string, text = ""): void {
  if (!reply.includes(text)) throw new Down("mismatch", `"text" is not in: ${reply}`);
}
