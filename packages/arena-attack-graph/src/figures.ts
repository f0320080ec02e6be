// What researchers can read of an episode: its figures, its true state and its details.

import { type ArraySpec, packFields } from "@redoubt/sim-core";
import type { Ending, Game } from "./rules/engine.ts";
import { CAUSE_NAMES } from "./rules/prices.ts";
import type { Network } from "./scenario/network.ts";

const FIGURES: Record<string, (game: Game) => number> = {
  score: (game) => game.score,
  raw: (game) => game.rawTotal,
  steps: (game) => game.machines.step,
  won: (game) => +game.isWon,
  stepsToGoal: (game) => (game.isWon ? game.machines.step : game.maxSteps),
  slaBreach: (game) => +(game.ending === "sla-breach"),
  evicted: (game) => +(game.ending === "eviction"),
  caught: (game) => +(game.machines.caughtAt > 0),
  stepsToCatch: (game) => game.machines.caughtAt || game.maxSteps,
  owned: (game) => game.machines.ownedCount,
  discovered: (game) => game.knowledge.nodes.length,
  credentials: (game) => game.knowledge.credentials.length,
  reimagings: (game) => game.machines.reimagings,
  availability: (game) => game.machines.availability,
};
const READERS = Object.values(FIGURES);

export function describeFigures({ names }: Network) {
  const causes = CAUSE_NAMES.map((name) => `cause:${name}`);
  const points = names.detectionPoints.flatMap((name) => [
    `fired:${name}`,
    `firstFired:${name}`,
    `cost:${name}`,
  ]);
  return {
    figures: [...Object.keys(FIGURES), ...causes, ...points],
    breakdowns: { cause: causes },
  };
}

export function writeFigures(game: Game, into: Float64Array): void {
  let cell = 0;
  for (const read of READERS) into[cell++] = read(game);
  for (const total of game.ledger.totals) into[cell++] = total;
  for (const [point, steps] of game.tracker.steps.entries()) {
    into[cell++] = steps.length;
    into[cell++] = steps[0] ?? 0;
    into[cell++] = 0 - game.tracker.rewards[point];
  }
}

/** Each field has a cell for each node, in the order of their names. */
const STATE: Record<string, [high: number, read: (game: Game, node: number) => number | boolean]> =
  {
    privileges: [3, ({ machines }, node) => machines.privileges[node]],
    running: [1, ({ machines }, node) => machines.isRunning(node)],
    discovered: [1, ({ knowledge }, node) => knowledge.nodes.has(node)],
    everOwned: [1, ({ knowledge }, node) => knowledge.everOwned[node]],
  };

export function describeState({ nodes: { length } }: Network): ArraySpec {
  const fields = Object.entries(STATE).map(([name, [high]]) => ({ name, length, high }));
  return { type: "float32", ...packFields(fields) };
}

export function writeState(game: Game, into: Float32Array): void {
  let cell = 0;
  for (const [, read] of Object.values(STATE))
    for (let node = 0; node < game.network.nodes.length; node++) into[cell++] = +read(game, node);
}

export interface Details {
  /** The last action's own reward, before the floor at zero and the winning reward. */
  raw: number;
  ending: Ending | null;
  /** The detection point that the last action fired. */
  trigger: string | null;
  /** For every detection point, the steps at which it fired. */
  tracker: Record<string, number[]>;
  /** In order of discovery. */
  nodes: string[];
  credentials: [node: string, port: string, secret: string][];
}

export function detailsOf({ network, knowledge, tracker, turn, raw, ending }: Game): Details {
  const { nodes, names, credentials } = network;
  return {
    raw,
    ending,
    trigger: names.detectionPoints[turn.detectionPoint] ?? null,
    tracker: tracker.byName(),
    nodes: knowledge.nodes.toArray().map((node) => nodes[node].name),
    credentials: knowledge.credentials.toArray().map((index) => {
      const { node, port, secret } = credentials[index];
      return [nodes[node].name, names.ports[port], names.secrets[secret]];
    }),
  };
}
