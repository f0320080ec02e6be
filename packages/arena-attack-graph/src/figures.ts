// What researchers can read of an episode: its figures, its true state and its details.

import { type ArraySpec, packFields } from "@redoubt/sim-core";
import type { Accounts } from "./rules/accounts.ts";
import type { Ending, Engine } from "./rules/engine.ts";
import { CAUSE_NAMES } from "./rules/prices.ts";
import type { Network } from "./scenario/network.ts";

const FIGURES: Record<string, (engine: Engine) => number> = {
  score: (engine) => engine.score,
  raw: (engine) => engine.rawTotal,
  steps: (engine) => engine.machines.step,
  won: (engine) => +engine.isWon,
  stepsToGoal: (engine) => (engine.isWon ? engine.machines.step : engine.maxSteps),
  slaBreach: (engine) => +(engine.ending === "sla-breach"),
  evicted: (engine) => +(engine.ending === "eviction"),
  caught: (engine) => +(engine.machines.caughtAt > 0),
  stepsToCatch: (engine) => engine.machines.caughtAt || engine.maxSteps,
  owned: (engine) => engine.machines.ownedCount,
  discovered: (engine) => engine.knowledge.nodes.length,
  credentials: (engine) => engine.knowledge.credentials.length,
  reimagings: (engine) => engine.machines.reimagings,
  availability: (engine) => engine.machines.availability,
};
const READERS = Object.values(FIGURES);

/** Only a scenario with a defence has these. */
const DEFENCE_FIGURES: Record<string, (accounts: Accounts) => number> = {
  defenderScore: ({ score }) => score,
  stepsHeld: ({ stepsHeld }) => stepsHeld,
  uptime: ({ meanAvailability }) => 100 * meanAvailability,
  "defence:held": ({ stepsHeld }) => stepsHeld,
  "defence:downtime": ({ downtimePoints }) => downtimePoints,
  "defence:compromise": ({ compromisePoints }) => compromisePoints,
};
const DEFENCE_READERS = Object.values(DEFENCE_FIGURES);
export const DEFENCE_BREAKDOWNS = {
  cause: Object.keys(DEFENCE_FIGURES).filter((name) => name.startsWith("defence:")),
};

export function describeFigures({ names, defence }: Network) {
  const causes = CAUSE_NAMES.map((name) => `cause:${name}`);
  const points = names.detectionPoints.flatMap((name) => [
    `fired:${name}`,
    `firstFired:${name}`,
    `cost:${name}`,
  ]);
  return {
    figures: [
      ...Object.keys(FIGURES),
      ...causes,
      ...points,
      ...Object.keys(defence ? DEFENCE_FIGURES : {}),
    ],
    breakdowns: { cause: causes },
  };
}

export function writeFigures(engine: Engine, into: Float64Array): void {
  let cell = 0;
  for (const read of READERS) into[cell++] = read(engine);
  for (const total of engine.ledger.totals) into[cell++] = total;
  for (const [point, steps] of engine.tracker.steps.entries()) {
    into[cell++] = steps.length;
    into[cell++] = steps[0] ?? 0;
    into[cell++] = 0 - engine.tracker.rewards[point];
  }
  if (engine.accounts) for (const read of DEFENCE_READERS) into[cell++] = read(engine.accounts);
}

type ReadNode = (engine: Engine, node: number) => number | boolean;
/** Each field has a cell for each node, in the order of their names. */
const STATE: Record<string, [high: number, read: ReadNode]> = {
  privileges: [3, ({ machines }, node) => machines.privileges[node]],
  running: [1, ({ machines }, node) => machines.isRunning(node)],
  discovered: [1, ({ knowledge }, node) => knowledge.nodes.has(node)],
  everOwned: [1, ({ knowledge }, node) => knowledge.everOwned[node]],
};

export function describeState({ nodes: { length } }: Network): ArraySpec {
  const fields = Object.entries(STATE).map(([name, [high]]) => ({ name, length, high }));
  return { type: "float32", ...packFields(fields) };
}

export function writeState(engine: Engine, into: Float32Array): void {
  let cell = 0;
  for (const [, read] of Object.values(STATE))
    for (let node = 0; node < engine.network.nodes.length; node++)
      into[cell++] = +read(engine, node);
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

export function detailsOf({ network, knowledge, tracker, turn, raw, ending }: Engine): Details {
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
