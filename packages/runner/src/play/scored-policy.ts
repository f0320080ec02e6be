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
import { PolicyBudget } from "./policy-budget.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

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
  limits: Limits,
): Promise<ScoredTeam> {
  const { policy } = program;
  const budget = new PolicyBudget(policy, limits);
  let now: number | null = null;
  const spend = (rows: number, inputs: number) => {
    const failure = budget.spend(rows, inputs);
    if (failure) throw new TeamFailure(failure, {}, now);
  };
  // Its weights alone may be too much to load.
  spend(0, 0);
  const { team, model } = await openPolicy(policy, await sideOf(program), batch);
  team.beforeForward = spend;
  return {
    isReusable: true,
    begin(count, words) {
      budget.beginChunk();
      return team.begin(count, words);
    },
    act(tick): undefined {
      now = tick;
      try {
        team.act(tick);
      } catch (error) {
        if (!(error instanceof NotANumberError)) throw error;
        throw new TeamFailure({ status: "error", message: error.message }, {}, tick);
      }
    },
    takeLog: () => "",
    close: async () => model[Symbol.dispose](),
  };
}
