import { type Game, opposingBundle, sideOf } from "@redoubt/arenas";
import { type Batch, type Chunk, type EnvironmentSpec, sideSpec } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { errorOf, type Failure, failureOf } from "../failure.ts";
import type { Limits } from "../limits.ts";
import { type Contestants, chunkSizeOf, isInTurn, type Run } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { ChunkPlayer, type Logs, type RawResult } from "./chunk-player.ts";
import { type PreparedProgram, type Programs, prepareProgram } from "./program.ts";
import { checkPolicyFits } from "./scored-policy.ts";

export interface FailedChunk {
  failure: Failure;
  /** Whether Python found no module as it started, so that another machine might play it. */
  lacksPackage?: boolean;
}

export type ChunkResult = Logs & ({ figures: Float64Array; gathered?: object } | FailedChunk);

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
  game.createBatch(isInTurn(run) ? 1 : size, run.match.wrappers);

/** Builds a bundle, and checks that it fits those seats. */
export async function prepareFor(
  bundle: Bundle,
  spec: EnvironmentSpec,
  limits: Limits,
  options: CommandOptions,
  cleanUp: AsyncDisposableStack,
): Promise<PreparedProgram> {
  const prepared = await prepareProgram(bundle, limits, options);
  cleanUp.defer(prepared.dispose);
  if ("policy" in prepared.program) await checkPolicyFits(prepared.program, spec);
  return prepared;
}

/** Builds the bundles for that environment, and hands their programs to the players that `start` makes. */
export async function openSession(
  { bundle, opponent }: Contestants,
  { match, limits }: Run,
  spec: EnvironmentSpec,
  options: CommandOptions,
  start: (programs: Programs) => Players,
): Promise<Session> {
  await using cleanUp = new AsyncDisposableStack();
  const named = opposingBundle(match);
  if (named?.bundle !== opponent?.hash) throw new Error("the opponent is not the lineup's");
  const prepare = (each: Bundle, side: string) =>
    prepareFor(each, sideSpec(spec, side), limits, options, cleanUp);
  const own = await prepare(bundle, sideOf(match));
  const other = named && {
    ...named,
    ...(await prepare(opponent as Bundle, named.side).catch((error) => {
      throw errorOf({ ...failureOf(error), isOpponents: true });
    })),
  };
  const programs = {
    own: own.program,
    opponent: other && { side: other.side, program: other.program },
  };
  const players = cleanUp.adopt(start(programs), (started) => started.close());
  const kept = cleanUp.move();
  const isCommand = (each?: Bundle) => each !== undefined && "command" in each.manifest;
  return {
    spec,
    isTrusted: [bundle, opponent].some(isCommand) && options.trust === true,
    async play(chunk) {
      const result = await players.play(chunk);
      if ("figures" in result) return result;
      const { log, opponentLog, isOpponents } = result;
      const failure = explain(result, chunk, (other && isOpponents ? other : own).locate);
      return {
        log,
        opponentLog,
        failure: { ...failure, ...(isOpponents && { isOpponents }) },
        lacksPackage: result.tick === null && failure.message.includes("ModuleNotFoundError"),
      };
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}

/** A session in this thread, which plays one chunk at a time. */
export function openOnBatch(
  contestants: Contestants,
  run: Run,
  batch: Batch,
  options: CommandOptions,
) {
  const start = (programs: Programs) => new ChunkPlayer(batch, programs, run.limits);
  return openSession(contestants, run, batch.spec, options, start);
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
