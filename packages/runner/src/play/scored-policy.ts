import {
  decodePolicy,
  encoderFor,
  NotANumberError,
  openPolicy,
  type Policy,
} from "@redoubt/policy";
import { type Batch, type EnvironmentSpec, inField } from "@redoubt/sim-core";
import { bundlePath, type Files } from "../bundle/files.ts";
import { MANIFEST } from "../bundle/manifest.ts";
import { invalidUnless } from "../failure.ts";
import type { Limits } from "../limits.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** A policy's CPU time is reckoned from its work, so it is the same on every machine. */
const MULTIPLICATIONS_PER_SECOND = 1e10;

export function readPolicy(files: Files, name: string): Policy {
  return invalidUnless(() => decodePolicy(files.get(bundlePath(name)) as Uint8Array, name));
}

export function checkPolicyFits(policy: Policy, spec: EnvironmentSpec): void {
  invalidUnless(() => inField(MANIFEST, "policy", () => encoderFor(policy, spec)));
}

/** A policy is data, and only our own code runs it, so it needs no process of its own. */
export async function scoredPolicy(
  batch: Batch,
  policy: Policy,
  { cpuSeconds }: Limits,
): Promise<ScoredTeam> {
  const { team, predictor } = await openPolicy(policy, batch);
  const work = "states" in policy ? policy.shape[0] + policy.shape[1] : policy.parameters.length;
  const maxRows = (cpuSeconds * MULTIPLICATIONS_PER_SECOND) / work;
  return {
    isReusable: true,
    begin: (count, words) => team.begin(count, words),
    act(tick): undefined {
      try {
        team.act(tick);
      } catch (error) {
        if (!(error instanceof NotANumberError)) throw error;
        throw new TeamFailure({ status: "error", message: error.message }, {}, tick);
      }
      if (team.rowsAsked > maxRows) {
        const message = `its network needs over ${cpuSeconds} s of CPU time for one chunk of episodes`;
        throw new TeamFailure({ status: "timeout", message }, {}, tick);
      }
    },
    takeLog: () => "",
    close: async () => predictor.dispose(),
  };
}
