import type { AgentSpec } from "@redoubt/sim-core";
import { mapCells } from "../observation/cell-map.ts";
import type { View } from "../observation/view.ts";
import { BLUE_KINDS, type BlueAction } from "../rules/actions.ts";
import { Blue, NONE } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";

/** What `assembly/scenario.ts` declares. */
export function scenarioSettings(rules: Rules) {
  const { zones, decoys, exploits } = rules;
  const { phaseTicks, hosts, green, blue, red } = rules.scenario;
  const inPhase = (zone: number, phase: number) => zones[zone].phases[phase];
  return {
    ticks: rules.ticks,
    phaseCount: phaseTicks.length,
    phaseTicks: (phase: number) => phaseTicks[phase],

    zoneCount: zones.length,
    zoneSize: rules.slots,
    serverPositions: rules.serverSlots,
    zoneDefender: (zone: number) => zones[zone].defender,
    zoneAttacker: (zone: number) => zones[zone].attacker,
    fewestServers: (zone: number) => zones[zone].servers.min,
    mostServers: (zone: number) => zones[zone].servers.max,
    fewestUsers: (zone: number) => zones[zone].users.min,
    mostUsers: (zone: number) => zones[zone].users.max,
    zoneServices: (zone: number) => zones[zone].services,
    knownZone: (zone: number, place: number) => zones[zone].knows[place] ?? NONE,
    partner: (zone: number, phase: number, place: number) =>
      inPhase(zone, phase).partners[place] ?? NONE,
    policyBlocks: (zone: number, phase: number, other: number) =>
      inPhase(zone, phase).policy[other],
    workPenalty: (zone: number, phase: number) => inPhase(zone, phase).work,
    accessPenalty: (zone: number, phase: number) => inPhase(zone, phase).access,
    impactPenalty: (zone: number, phase: number) => inPhase(zone, phase).impact,

    serviceCount: rules.serviceCount,
    decoyServices: rules.decoyServices,
    impactedService: rules.impactedService,
    fewestOptionalServices: hosts.optionalServices.min,
    mostOptionalServices: hosts.optionalServices.max,
    optionalService: (place: number) => rules.optionalServices[place] ?? NONE,
    leastProcessStep: hosts.processNumberStep.min,
    mostProcessStep: hosts.processNumberStep.max,

    nothingWeight: green.activityWeights.nothing,
    accessWeight: green.activityWeights.access,
    workWeight: green.activityWeights.work,
    falseNetworkAlertOdds: green.falseNetworkAlertOdds,
    falseProcessAlertOdds: green.falseProcessAlertOdds,
    phishingOdds: green.phishingOdds,

    defenderCount: rules.defenderCount,
    restoreCost: blue.restoreCost,
    sleepTicks: blue.durations.sleep,
    decoyService: (place: number) => decoys[place]?.service ?? NONE,
    decoyRuledOutBy: (place: number) => decoys[place].ruledOutBy,

    attackerCount: rules.attackerCount,
    aggressiveScanAlertOdds: red.scanAlertOdds.aggressiveScan,
    stealthScanAlertOdds: red.scanAlertOdds.stealthScan,
    degradePoints: red.degradePoints,
    paysFailedImpacts: Number(red.paysFailedImpacts ?? true),
    startsInside: (attacker: number) => red.startInside.includes(attacker),
    redActionTicks: (action: number) => rules.redDurations[action],
    exploitPort: (place: number) => exploits[place]?.port ?? NONE,
    exploitAlsoOneOf: (place: number) => exploits[place].alsoOneOf,
    exploitSucceeds: (place: number) => exploits[place].succeeds,
    exploitProcessAlertOdds: (place: number) => exploits[place].processAlertOdds,
    exploitNetworkAlertOdds: (place: number) => exploits[place].networkAlertOdds,
    exploitSourceAlertOdds: (place: number) => exploits[place].sourceAlertOdds,
  };
}

function kindOf({ kind, isPadding, miss }: BlueAction): Blue {
  // Nothing attacks a router, so an action on one changes nothing.
  if (miss) return miss === "router" ? Blue.Monitor : Blue.Invalid;
  return isPadding ? Blue.Sleep : BLUE_KINDS.indexOf(kind);
}

/** What `assembly/views.ts` declares. */
export function viewSettings(views: readonly View[], specs: readonly AgentSpec[], size: number) {
  const [{ rules }] = views;
  const { durations } = rules.scenario.blue;
  const ofAction =
    (read: (action: BlueAction) => number | boolean) => (defender: number, action: number) =>
      read(views[defender].actions[action]);
  return {
    actionCount: (defender: number) => views[defender].actions.length,
    actionKind: ofAction(kindOf),
    actionTicks: ofAction(({ kind, isPadding, miss }) =>
      miss === "invalid" ? 1 : durations[isPadding ? "sleep" : kind],
    ),
    actionHost: ofAction(({ host }) => host),
    actionZone: ofAction(({ zone }) => zone),
    actionOtherZone: ofAction(({ otherZone }) => otherZone),
    isPadding: ofAction(({ isPadding }) => isPadding),
    isRestore: ofAction(({ kind, isPadding }) => kind === "restore" && !isPadding),
    ...mapCells(views, specs, size),
  };
}
