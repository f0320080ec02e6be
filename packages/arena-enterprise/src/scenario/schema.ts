import { keyedBy, namedItems, odds, partial, strictObject, wholeNumber } from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";
import { BLUE_KINDS, RED_ACTION_NAMES } from "../rules/actions.ts";

export const LIMITS = {
  zones: 100,
  /** Zones times host positions a zone. */
  slots: 10_000,
  ticks: 100_000,
  phases: 100,
  /** Services and decoys share the bits of one small integer. */
  services: 15,
  decoys: 15,
};

export const BELIEFS = ["K", "KD", "S", "SD", "U", "UD", "R", "RD"] as const;

const range = (limit: number, least = 0) =>
  strictObject({ min: wholeNumber(least, limit), max: wholeNumber(least, limit) });
const names = Type.Array(Type.String(), { uniqueItems: true, maxItems: LIMITS.zones });
const port = wholeNumber(1, 65_535);
const amount = Type.Number({ minimum: 0, maximum: 1e9 });
const duration = wholeNumber(1, LIMITS.ticks);
const player = wholeNumber(0, LIMITS.zones - 1);
const phasesByZone = namedItems(Type.Array(wholeNumber(0, LIMITS.phases - 1)), LIMITS.zones);

const zone = partial(
  strictObject({
    defender: player,
    attacker: player,
    servers: partial(range(LIMITS.slots)),
    users: partial(range(LIMITS.slots)),
    services: names,
    knows: names,
    partners: phasesByZone,
    mayTalkTo: phasesByZone,
    penalties: keyedBy(["work", "access", "impact"], Type.Array(amount)),
  }),
);

const exploit = strictObject({
  port,
  alsoOneOf: Type.Optional(Type.Array(port, { minItems: 1 })),
  succeeds: Type.Boolean(),
  processAlertOdds: Type.Optional(odds()),
  networkAlertOdds: Type.Optional(odds()),
  sourceAlertOdds: Type.Optional(odds()),
});

const beliefTable = strictObject({
  beliefWeights: Type.Optional(keyedBy(BELIEFS, amount)),
  serverOdds: Type.Optional(odds()),
  // A record of names compiles far faster than eight copies of the list of actions.
  actions: keyedBy(BELIEFS, namedItems(odds(), RED_ACTION_NAMES.length + 1)),
});

export const scenarioSchema = strictObject({
  phaseTicks: Type.Array(duration, { minItems: 1, maxItems: LIMITS.phases }),
  hosts: strictObject({
    servers: range(LIMITS.slots),
    users: range(LIMITS.slots),
    services: names,
    optionalServices: strictObject({ from: names, ...range(LIMITS.services).properties }),
    processNumberStep: range(1000, 1),
  }),
  services: namedItems(strictObject({ port: Type.Optional(port) }), LIMITS.services),
  zones: namedItems(zone, LIMITS.zones),
  blue: strictObject({
    durations: keyedBy(BLUE_KINDS, duration),
    restoreCost: amount,
    decoys: namedItems(
      strictObject({ port, alwaysEligible: Type.Optional(Type.Boolean()) }),
      LIMITS.decoys,
    ),
  }),
  green: strictObject({
    activityWeights: keyedBy(["nothing", "access", "work"], amount),
    falseNetworkAlertOdds: odds(),
    falseProcessAlertOdds: odds(),
    phishingOdds: odds(),
  }),
  red: strictObject({
    startInside: Type.Array(player, { uniqueItems: true }),
    durations: keyedBy(RED_ACTION_NAMES, duration),
    scanAlertOdds: keyedBy(["aggressiveScan", "stealthScan"], odds()),
    impactedService: Type.String(),
    paysFailedImpacts: Type.Optional(Type.Boolean()),
    degradePoints: wholeNumber(0, 100),
    exploitOrder: names,
    exploits: namedItems(exploit, 30),
    defaultStrategy: Type.String(),
    strategies: namedItems(beliefTable, 100),
  }),
});

export type Scenario = Static<typeof scenarioSchema>;
export type ZoneScenario = Static<typeof zone>;
export type BeliefTable = Static<typeof beliefTable>;
export type Range = { min: number; max: number };

/** How many servers and user hosts a zone draws. */
export function sizesOf({ hosts }: Scenario, zone: ZoneScenario): { servers: Range; users: Range } {
  return {
    servers: { ...hosts.servers, ...zone.servers },
    users: { ...hosts.users, ...zone.users },
  };
}

/** Every zone has the same positions: enough for the most servers, then for the most user hosts. */
export function positionsOf(scenario: Scenario): { serverSlots: number; slots: number } {
  const sizes = Object.values(scenario.zones).map((zone) => sizesOf(scenario, zone));
  const serverSlots = Math.max(0, ...sizes.map(({ servers }) => servers.max));
  return { serverSlots, slots: serverSlots + Math.max(0, ...sizes.map(({ users }) => users.max)) };
}
