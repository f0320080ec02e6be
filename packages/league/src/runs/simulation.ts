import { BOTH_SIDES, type Game } from "@redoubt/arenas";
import {
  limitsOf,
  locateBundle,
  type Machine,
  readBundle,
  type Simulation,
  withTeammates,
} from "@redoubt/runner";
import { type Batch, findNamed, InputError, isShippedScenario } from "@redoubt/sim-core";
import { chooseGame, type RunChoice } from "./choice.ts";
import { LiveReplay } from "./live-replay.ts";
import type { Replay } from "./replay.ts";

/** What a program that drives the simulator asks for. */
export interface SimulationChoice extends RunChoice, Machine {
  size?: number;
  wrappers?: string[];
  /** A bundle for each seat that the program does not play, or one for all but `agent`. */
  teammates?: string | Record<string, string>;
  /** By default the first. */
  agent?: string;
  /** Whether the first slot's episodes are recorded. */
  record?: boolean;
  /** Whether it takes `Reports` in place of `Feedback`. */
  readsReports?: boolean;
}

export async function openSimulation(
  choice: SimulationChoice,
  pageOf: (replay: Replay) => Promise<string>,
  cleanUp: AsyncDisposableStack,
): Promise<Simulation> {
  const { size = 1, wrappers = [], python, trust } = choice;
  const { game, opponent } = await chooseGame(choice);
  const replay = new LiveReplay(game);
  const follow = (batch: Batch) => (choice.record ? replay.follow(batch) : batch);
  const queries = {
    story: async () => JSON.stringify(game.arena.narrate(replay.soFar().recording)),
    replay: async () => pageOf(replay.soFar()),
  };
  const { scenario } = choice;
  const hello = {
    metric: game.side.metrics[0].figure,
    manifest: {
      arena: game.arena.name,
      ...(game.side !== game.arena.sides[0] && { side: game.side.name }),
      ...(typeof scenario === "string" && isShippedScenario(scenario) && { scenario }),
    },
  };
  if (choice.side === BOTH_SIDES && (choice.teammates ?? choice.agent) !== undefined)
    throw new InputError("teammates are for one side; choose it");
  const seats = Map.groupBy(seatsOfTeammates(game, choice), ([, bundle]) => bundle);
  if (seats.size === 0 && opponent === undefined)
    return { batch: follow(game.createBatch(size, wrappers)), hello, queries };

  const teammates = await Array.fromAsync(seats, async ([reference, taken]) => ({
    bundle: await readBundle(locateBundle(reference)),
    agents: taken.map(([agent]) => agent),
  }));
  const options = {
    size,
    wrappers,
    limits: limitsOf(choice.limits),
    opponent,
    follow,
    python,
    trust,
  };
  return { ...(await withTeammates(game, teammates, options, cleanUp)), hello, queries };
}

function seatsOfTeammates(game: Game, { teammates, agent }: SimulationChoice): [string, string][] {
  if (teammates === undefined && agent === undefined) return [];
  const names = game.scoredSpec().agents.map(({ name }) => name);
  const own = findNamed("agent", agent ?? names[0], names, String);
  const others = names.filter((name) => name !== own);
  if (typeof teammates === "string") return others.map((name) => [name, teammates]);
  const given = teammates ?? {};
  const empty = agent === undefined ? [] : others.filter((name) => !Object.hasOwn(given, name));
  if (empty.length > 0)
    throw new InputError(`nobody plays ${empty.join(", ")}; name a bundle with teammates`);
  return Object.entries(given);
}
