import { BOTH_SIDES } from "@redoubt/arenas";
import {
  type AgentFactory,
  appendColumns,
  type Batch,
  checkWholeNumber,
  InputError,
  playChunk,
  Seat,
  type Seed,
  sideBatch,
  type Team,
} from "@redoubt/sim-core";
import type { Agent, AgentContext, GameOptions, SeatName } from "./arenas.ts";
import { openGame } from "./open-game.ts";

export interface PlayOptions<Name extends SeatName = "enterprise"> extends GameOptions<Name> {
  /** 100 by default. */
  episodes?: number;
  /** 0 by default. */
  seed?: Seed;
  /** How many episodes a batched agent gets at once. It changes the speed, never the scores. */
  batchSize?: number;
  /** What the agent's `context.readFile` does. */
  readFile?: AgentContext["readFile"];
  /** As the flags, for an opposing `command` bundle. */
  python?: string;
  trust?: boolean;
}

export interface Played {
  /** Every episode's value of the arena's metric, in order. */
  scores: number[];
  /** Every episode's value of each figure. */
  figures: Record<string, number[]>;
}

/** A bundle's default export. */
export type CreateAgent<Name extends SeatName = "enterprise"> =
  | ((context: AgentContext<Name>) => Agent<Name>)
  // With a signature of its own, no parameter of an inline agent would get its type.
  | { isBatched: boolean };

/** Any more, and the episodes and their agents leave the cache. Only a batched agent, or a bundle beside it, gains from more. */
const BEST_BATCH_SIZE = 16;

/** Plays your own agent in this process, unconfined, on the episodes that `redoubt evaluate` plays. */
export async function play<Name extends SeatName = "enterprise">(
  createAgent: CreateAgent<NoInfer<Name>>,
  options: PlayOptions<Name> = {},
): Promise<Played> {
  const { episodes = 100, seed = 0, batchSize = BEST_BATCH_SIZE, readFile = noFiles } = options;
  checkWholeNumber("episodes", episodes, 1, Number.MAX_SAFE_INTEGER);
  if (options.side === BOTH_SIDES) throw new InputError("play() plays one side; choose it");
  const { game, opponent } = await openGame(options);
  const isBatched = "isBatched" in createAgent && createAgent.isBatched;
  const most = isBatched || opponent ? Infinity : BEST_BATCH_SIZE;
  const batch = game.createBatch(Math.min(batchSize, most, episodes), options.wrappers);
  let team = localTeam(sideBatch(batch, game.side.name), createAgent as AgentFactory, readFile);
  await using cleanUp = new AsyncDisposableStack();
  if (opponent) {
    const { DEFAULT_LIMITS: limits, withOpponent } = await import("@redoubt/runner");
    const { python, trust } = options;
    team = await withOpponent(team, opponent, game, batch, { limits, python, trust }, cleanUp);
  }
  const figures: Played["figures"] = {};
  for (let first = 0; first < episodes; first += batch.size) {
    const rows = await playChunk(batch, team, {
      seed,
      first,
      count: Math.min(batch.size, episodes - first),
    });
    appendColumns(figures, batch.spec.figures, rows);
  }
  return { scores: figures[game.side.metrics[0].figure], figures };
}

function noFiles(name: string): never {
  throw new InputError(`the agent reads "${name}"; give play() a readFile option`);
}

function localTeam(
  batch: Batch,
  createAgent: AgentFactory,
  readFile: AgentContext["readFile"],
): Team {
  let seats: Seat[] = [];
  return {
    begin(count, words) {
      seats = batch.spec.agents.map(
        (spec, agent) => new Seat(spec, batch.agents[agent], words[agent], count),
      );
      for (const seat of seats) seat.fill(createAgent, readFile);
      return undefined;
    },
    act() {
      for (const seat of seats) seat.act(batch.live);
      return undefined;
    },
  };
}
