import { findSide, loadArena } from "@redoubt/arenas";
import {
  decodePolicy,
  encoderFor,
  findEncoding,
  NotANumberError,
  openPolicy,
  type Policy,
} from "@redoubt/policy";
import { type Batch, type EnvironmentSpec, inField } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { bundlePath } from "../bundle/files.ts";
import { MANIFEST } from "../bundle/manifest.ts";
import { invalidUnless } from "../failure.ts";
import type { Limits } from "../limits.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** A policy's CPU time is reckoned from its work, so it is the same on every machine. */
const MULTIPLICATIONS_PER_SECOND = 1e10;

/** A policy, with the names by which any thread can find its encoder. Plain data. */
export interface PolicyProgram {
  policy: Policy;
  arena: string;
  side?: string;
}

const sideOf = async ({ arena, side }: PolicyProgram) => findSide(await loadArena(arena), side);

export async function readPolicy(
  { manifest, files }: Bundle,
  name: string,
): Promise<PolicyProgram> {
  const policy = invalidUnless(() => decodePolicy(files.get(bundlePath(name)) as Uint8Array, name));
  const program = { policy, arena: manifest.arena, side: manifest.side };
  const side = await sideOf(program);
  invalidUnless(() => inField(name, "__metadata__", () => findEncoding(side, policy.network)));
  return program;
}

export async function checkPolicyFits(
  program: PolicyProgram,
  spec: EnvironmentSpec,
): Promise<void> {
  const side = await sideOf(program);
  invalidUnless(() => inField(MANIFEST, "policy", () => encoderFor(program.policy, side, spec)));
}

/** A policy is data, and only our own code runs it, so it needs no process of its own. */
export async function scoredPolicy(
  batch: Batch,
  program: PolicyProgram,
  { cpuSeconds }: Limits,
): Promise<ScoredTeam> {
  const { policy } = program;
  const { team, predictor } = await openPolicy(policy, await sideOf(program), batch);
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
