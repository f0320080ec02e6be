// The keys of a competition's file that say who is met where.

import { dirname } from "node:path";
import { BOTH_SIDES, findSide, Game, opponentOf, opposingBundle } from "@redoubt/arenas";
import { type OpposedGame, openAgainst } from "@redoubt/runner";
import {
  fieldError,
  findNamed,
  inField,
  isSameName,
  partial,
  readScenario,
  type ScenarioDocument,
  type Side,
  strictObject,
} from "@redoubt/sim-core";
import type { Static, TSchema } from "typebox";
import * as Type from "typebox";
import type { Admitted } from "../bundles/admission.ts";

/** For an arena's first side and for its second, the keys that name its opponents. */
const OPPONENT_KEYS = [
  ["red", "defender"],
  ["blue", "attacker"],
] as const;
type OpponentKey = (typeof OPPONENT_KEYS)[number][number];

const eachKey = <Schema extends TSchema>(schema: Schema) =>
  Object.fromEntries(OPPONENT_KEYS.flat().map((key) => [key, schema])) as Record<
    OpponentKey,
    Schema
  >;
const names = Type.Array(Type.String(), { minItems: 1, maxItems: 50, uniqueItems: true });
const weight = Type.Number({ exclusiveMinimum: 0, maximum: 1e9 });
const weights = Type.Record(Type.String(), weight);
const pair = strictObject({
  scenario: Type.String(),
  ...partial(strictObject({ ...eachKey(Type.String()), weight })).properties,
});

export const oppositionSchema = partial(
  strictObject({
    scenarios: names,
    ...eachKey(names),
    opponents: Type.Array(pair, { minItems: 1, maxItems: 500 }),
    weights: partial(strictObject({ scenarios: weights, ...eachKey(weights) })),
    side: Type.String(),
  }),
);
type Opposition = Static<typeof oppositionSchema>;

/** One opponent, as the file gives it. With no name, it is the side's usual one. */
interface Wanted {
  field: string;
  scenario: string;
  name?: string;
  weight: number;
}

/** For each side that takes entries, its games with their weights. Paths are relative to the file. */
export async function readOpposition(file: Opposition, path: string) {
  const folder = dirname(path);
  const documents = new Map<string, ScenarioDocument>();
  const read = (field: string, name: string) =>
    documents.getOrInsertComputed(name, () =>
      inField(path, field, () => readScenario(name, folder)),
    );
  for (const name of file.scenarios ?? []) read("scenarios", name);
  for (const [index, { scenario }] of file.opponents?.entries() ?? [])
    read(`opponents.${index}.scenario`, scenario);
  const scenarios = [...documents.values()];
  if (scenarios.length === 0)
    throw fieldError(path, "scenarios", 'is missing; give it, or pairs under "opponents"');
  if (new Set(scenarios.map(({ arena }) => arena)).size > 1)
    throw fieldError(path, "scenarios", "are of different arenas; make a competition for each");

  const { arena } = await Game.open(scenarios[0]);
  const scored = inField(path, "side", () => {
    if (!isSameName(file.side ?? "", BOTH_SIDES)) return [findSide(arena, file.side)];
    return [0, 1].map((index) => findSide(arena, arena.sides[index]?.name ?? BOTH_SIDES));
  });
  const weightsOf = (field: "scenarios" | OpponentKey) => {
    const spell = (name: string) => findNamed("key", name, file[field] ?? [], String);
    const given = Object.entries(file.weights?.[field] ?? {});
    return inField(
      path,
      `weights.${field}`,
      () => new Map(given.map(([name, weight]) => [spell(name), weight])),
    );
  };
  const ofScenario = weightsOf("scenarios");
  for (const key of OPPONENT_KEYS.flat()) weightsOf(key);

  /** Those of the keys that are given which name that side's opponents. */
  function keysFor(side: Side, given: Partial<Record<OpponentKey, unknown>>, field = "") {
    const own = OPPONENT_KEYS[arena.sides.indexOf(side)].filter((key) => key in given);
    const stray = OPPONENT_KEYS.flat().find((key) => key in given && !own.includes(key as never));
    if (stray && scored.length === 1) {
      const advice = `entries play ${side.name}; name their opponents, or set "side" to "${BOTH_SIDES}"`;
      throw fieldError(path, field + stray, advice);
    }
    return own;
  }

  function wantedBy(side: Side): Wanted[] {
    const named = keysFor(side, file).flatMap((field) =>
      (file[field] ?? []).map((name) => ({ field, name, weight: weightsOf(field).get(name) ?? 1 })),
    );
    const usual = { field: "scenarios", weight: 1 };
    const grid = (file.scenarios ?? []).flatMap((scenario) =>
      (named.length > 0 ? named : [usual]).map((each) => ({
        ...each,
        scenario,
        weight: each.weight * (ofScenario.get(scenario) ?? 1),
      })),
    );
    if (named.length > 0 && grid.length === 0)
      throw fieldError(path, named[0].field, 'needs "scenarios" in which to be met');
    const pairs = (file.opponents ?? []).flatMap(({ scenario, weight = 1, ...given }, index) => {
      const field = `opponents.${index}`;
      if (Object.keys(given).length === 0) return { field, scenario, weight };
      return keysFor(side, given, `${field}.`).map((key) => ({
        field,
        scenario,
        name: given[key],
        weight,
      }));
    });
    const all = [...grid, ...pairs];
    // An entry needs someone to meet before the other side has any.
    return all.length > 0 ? all : [...documents.keys()].map((scenario) => ({ ...usual, scenario }));
  }

  const opponents = new Map<string, Admitted>();
  const sides = await Array.fromAsync(scored, async (side) => {
    const games = new Map<string, OpposedGame & { weight: number }>();
    for (const { field, scenario, name, weight } of wantedBy(side)) {
      const { game, opponent } = await inField(path, field, () =>
        openAgainst(read(field, scenario), side.name, name, { folder }),
      );
      const { match } = game;
      const key = JSON.stringify([match.scenario.hash, match.lineup]);
      if (games.has(key) && field.startsWith("opponents"))
        throw fieldError(
          path,
          field,
          `${opponentOf(match)} is met in ${scenario} already; give it a "weight" instead`,
        );
      games.set(games.has(key) ? `${key} ${games.size}` : key, { game, weight });
      const other = opposingBundle(match);
      if (opponent && other) opponents.set(other.bundle, { bundle: opponent, side: other.side });
    }
    return [...games.values()];
  });
  const meetings = (file.scenarios ?? [...documents.keys()]).map((name) => {
    const { name: scenario, hash: scenarioHash } = read("scenarios", name);
    return { scenario, scenarioHash, weight: ofScenario.get(name) ?? 1 };
  });
  return { sides, scenarios, meetings, opponents: [...opponents.values()] };
}
