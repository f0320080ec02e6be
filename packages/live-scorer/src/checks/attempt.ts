import { type Context, messageOf, REASONS, type Verdict } from "@redoubt/sim-core";
import type { Service } from "../game/target-file.ts";
import { Connections } from "./connections.ts";
import { Down } from "./down.ts";
import { catchingStrays } from "./stray-errors.ts";

/** What the built-in verifiers get. */
export interface CheckContext extends Context {
  /** Gives the verdict if the deadline passes: a service that is known to be up does not time out. */
  atDeadline(judge: () => Verdict | undefined): void;
}

function isVerdict(value: Verdict | undefined): value is Verdict {
  const isText = (text: unknown) => typeof (text ?? "") === "string";
  if (value?.up === true) return isText(value.claimText) && isText(value.detail);
  return value?.up === false && REASONS.includes(value.reason) && isText(value.detail);
}

/** Runs a verifier once. Whatever it or the target does, this settles by the deadline with no socket left. */
export function attempt(service: Service, address: string, stop?: AbortSignal): Promise<Verdict> {
  return new Promise((resolve) => {
    const over = new AbortController();
    const { signal } = over;
    const connections = new Connections(address, signal, fail);
    let judgeAtDeadline: (() => Verdict | undefined) | undefined;
    const expire = () =>
      settle(
        judgeAtDeadline?.() ??
          new Down("timeout", `not done within ${service.timeoutMs} ms`).verdict,
      );
    const deadline = setTimeout(expire, service.timeoutMs);
    stop?.addEventListener("abort", expire);

    function settle(verdict: Verdict): void {
      // The first verdict stands, and later ones are the noise of closing.
      if (signal.aborted) return;
      resolve(verdict);
      clearTimeout(deadline);
      stop?.removeEventListener("abort", expire);
      connections.close();
      over.abort("the check is over");
    }

    function fail(error: unknown): void {
      settle(
        (error instanceof Down ? error : new Down("verifier_error", messageOf(error))).verdict,
      );
    }

    async function verify(): Promise<void> {
      const context: CheckContext = {
        ...{ signal, address },
        connect: (port) => connections.connect(port),
        atDeadline(judge) {
          judgeAtDeadline = judge;
        },
      };
      const verdict = await service.verifier.check(service.settings, context);
      connections.meter();
      if (!isVerdict(verdict)) throw new Error("the verifier returned no valid result");
      settle(verdict);
    }

    catchingStrays(() => verify().catch(fail), fail);
  });
}
