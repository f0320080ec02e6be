import type { Game } from "@redoubt/arenas";
import type { Batch, Chunk, EnvironmentSpec } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { isChallenge } from "../bundle/challenge.ts";
import type { Failure } from "../failure.ts";
import { chunkSizeOf, type Run } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { ChunkPlayer, type RawResult } from "./chunk-player.ts";
import { type PreparedProgram, type Program, prepareProgram } from "./program.ts";
import { checkPolicyFits } from "./scored-policy.ts";

export type ChunkResult = { log: string } & (
  | { figures: Float64Array; gathered?: object }
  | { failure: Failure }
);

/** A bundle that is ready to play a run's chunks. Disposing of it abandons those under way. */
export interface Session extends AsyncDisposable {
  readonly spec: EnvironmentSpec;
  /** Whether it runs outside the sandbox. */
  readonly isTrusted: boolean;
  play(chunk: Chunk): Promise<ChunkResult>;
}

/** What plays a program's chunks on this machine. */
export type Players = Pick<ChunkPlayer, "play" | "close">;

export const batchFor = (game: Game, run: Run, size = chunkSizeOf(run, game.arena)) =>
  game.createBatch(isChallenge(run.match) ? 1 : size, run.match.wrappers);

/** Builds the bundle, and hands its program to the players that `start` makes. */
export async function openSession(
  bundle: Bundle,
  { limits }: Run,
  spec: EnvironmentSpec,
  options: CommandOptions,
  start: (program: Program) => Players,
): Promise<Session> {
  await using cleanUp = new AsyncDisposableStack();
  const { program, locate, dispose } = await prepareProgram(bundle, limits, options);
  cleanUp.defer(dispose);
  if ("policy" in program) await checkPolicyFits(program, spec);
  const players = cleanUp.adopt(start(program), (started) => started.close());
  const kept = cleanUp.move();
  return {
    spec,
    isTrusted: "command" in bundle.manifest && options.trust === true,
    async play(chunk) {
      const result = await players.play(chunk);
      if ("figures" in result) return result;
      return { log: result.log, failure: explain(result, chunk, locate) };
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}

/** A session in this thread, which plays one chunk at a time. */
export function openOnBatch(bundle: Bundle, run: Run, batch: Batch, options: CommandOptions) {
  const start = (program: Program) => new ChunkPlayer(batch, program, run.limits);
  return openSession(bundle, run, batch.spec, options, start);
}

/** One line with the cause, the agent, the episode, the tick and the author's own line. */
function explain(
  { failure, report, tick }: Extract<RawResult, { failure: Failure }>,
  { first, count }: Chunk,
  locate: PreparedProgram["locate"],
): Failure {
  const slot = count === 1 ? 0 : report.slot;
  const isKnown = slot !== undefined && slot >= 0 && slot < count;
  const at = report.at ?? locate(report.stack ?? "")[0];
  const place = [
    report.agent,
    isKnown ? `episode ${first + slot}` : `episodes ${first} to ${first + count - 1}`,
    tick === null ? "before tick 0" : `tick ${tick}`,
    at && `at ${at}`,
  ];
  return { ...failure, message: `${failure.message} (${place.filter(Boolean).join(", ")})` };
}
