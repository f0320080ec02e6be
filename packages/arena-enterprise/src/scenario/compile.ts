import { RED_ACTION_NAMES } from "../rules/actions.ts";
import { NONE } from "../rules/codes.ts";
import { positionsOf, type Range, type Scenario, sizesOf } from "./schema.ts";

/** What a zone costs and whom it deals with in one phase. */
export interface ZonePhase {
  readonly work: number;
  readonly access: number;
  readonly impact: number;
  /** Zone indices. */
  readonly partners: readonly number[];
  /** For each zone, 1 if the policy says to block it. */
  readonly policy: Uint8Array;
}

export interface ZoneRules {
  readonly index: number;
  readonly name: string;
  readonly defender: number;
  readonly attacker: number;
  readonly servers: Range;
  readonly users: Range;
  /** The services that every host runs. */
  readonly services: number;
  /** The zones whose first server this zone's first server knows. */
  readonly knows: readonly number[];
  readonly phases: readonly ZonePhase[];
  /** By position. */
  readonly hostNames: readonly string[];
}

/** A port is open while any service on it runs, so a port is given as the set of those services. */
export interface Decoy {
  readonly service: number;
  /** Not eligible while any of these runs. */
  readonly ruledOutBy: number;
}

export interface Exploit {
  readonly portNumber: number;
  readonly port: number;
  readonly alsoOneOf: number;
  readonly succeeds: boolean;
  readonly processAlertOdds: number;
  readonly networkAlertOdds: number;
  readonly sourceAlertOdds: number;
}

/**
 * A checked scenario with its names turned into indices. A set of services is a bit mask: the real
 * ones first, then the decoys. A host's index is its zone's index times `slots`, plus its position.
 */
export class Rules {
  readonly zones: readonly ZoneRules[];
  /** The host positions in every zone, which the manual calls its slots. Servers come first. */
  readonly slots: number;
  readonly serverSlots: number;
  readonly ticks: number;
  readonly defenderCount: number;
  readonly attackerCount: number;
  /** The indices of each attacker's zones. */
  readonly attackerZones: readonly (readonly number[])[];
  readonly serviceCount: number;
  readonly decoyServices: number;
  readonly optionalServices: readonly number[];
  readonly impactedService: number;
  readonly decoys: readonly Decoy[];
  readonly exploits: readonly Exploit[];
  /** By `RedAction`. */
  readonly redDurations: readonly number[];

  constructor(readonly scenario: Scenario) {
    const { blue, red, hosts } = scenario;
    const serviceNames = Object.keys(scenario.services);
    const ports = [...Object.values(scenario.services), ...Object.values(blue.decoys)].map(
      ({ port }) => port,
    );
    const named = (names: readonly string[]) =>
      maskOf(serviceNames, (name) => names.includes(name));
    const listeningOn = (wanted: readonly unknown[]) =>
      maskOf(ports, (port) => wanted.includes(port));

    ({ slots: this.slots, serverSlots: this.serverSlots } = positionsOf(scenario));
    this.zones = compileZones(scenario, named);
    this.ticks = scenario.phaseTicks.reduce((total, ticks) => total + ticks);
    this.defenderCount = 1 + Math.max(...this.zones.map(({ defender }) => defender));
    this.attackerCount = 1 + Math.max(...this.zones.map(({ attacker }) => attacker));
    this.attackerZones = Array.from({ length: this.attackerCount }, (_, attacker) =>
      this.zonesOf("attacker", attacker),
    );
    this.serviceCount = ports.length;
    this.decoyServices = (1 << ports.length) - (1 << serviceNames.length);
    this.optionalServices = hosts.optionalServices.from.map((name) => named([name]));
    this.impactedService = named([red.impactedService]);
    this.decoys = Object.values(blue.decoys).map(({ port, alwaysEligible }, index) => ({
      service: 1 << (serviceNames.length + index),
      ruledOutBy: alwaysEligible ? 0 : listeningOn([port]),
    }));
    this.exploits = red.exploitOrder.map((name) => {
      const exploit = red.exploits[name];
      return {
        portNumber: exploit.port,
        port: listeningOn([exploit.port]),
        alsoOneOf: listeningOn(exploit.alsoOneOf ?? [exploit.port]),
        succeeds: exploit.succeeds,
        processAlertOdds: exploit.processAlertOdds ?? 0,
        networkAlertOdds: exploit.networkAlertOdds ?? 0,
        sourceAlertOdds: exploit.sourceAlertOdds ?? 0,
      };
    });
    this.redDurations = [...RED_ACTION_NAMES.map((name) => red.durations[name]), 1];
  }

  zoneOf(host: number): ZoneRules {
    return this.zones[Math.floor(host / this.slots)];
  }

  /** The indices of a player's zones. */
  zonesOf(role: "defender" | "attacker", player: number): number[] {
    return this.zones.filter((zone) => zone[role] === player).map(({ index }) => index);
  }
}

export const routerName = (zone: string) => `${zone}_router`;

function maskOf<Item>(items: readonly Item[], isIn: (item: Item) => boolean): number {
  return items.reduce((mask, item, index) => (isIn(item) ? mask | (1 << index) : mask), 0);
}

function compileZones(scenario: Scenario, services: (names: string[]) => number): ZoneRules[] {
  const names = Object.keys(scenario.zones);
  const { slots, serverSlots } = positionsOf(scenario);
  const states = (relation: "partners" | "mayTalkTo", from: string, to: string, phase: number) => {
    const pairs = scenario.zones[from][relation] ?? {};
    return Object.hasOwn(pairs, to) && pairs[to].includes(phase);
  };
  const related: typeof states = (relation, a, b, phase) =>
    states(relation, a, b, phase) || states(relation, b, a, phase);

  return Object.entries(scenario.zones).map(([name, zone], index) => ({
    index,
    name,
    defender: zone.defender ?? NONE,
    attacker: zone.attacker ?? NONE,
    ...sizesOf(scenario, zone),
    services: services([...scenario.hosts.services, ...(zone.services ?? [])]),
    knows: (zone.knows ?? []).map((other) => names.indexOf(other)),
    phases: scenario.phaseTicks.map((_, phase) => ({
      work: zone.penalties?.work[phase] ?? 0,
      access: zone.penalties?.access[phase] ?? 0,
      impact: zone.penalties?.impact[phase] ?? 0,
      partners: names.flatMap((other, index) =>
        related("partners", name, other, phase) ? index : [],
      ),
      policy: Uint8Array.from(names, (other) => Number(!related("mayTalkTo", name, other, phase))),
    })),
    hostNames: Array.from({ length: slots }, (_, position) =>
      position < serverSlots
        ? `${name}_server_host_${position}`
        : `${name}_user_host_${position - serverSlots}`,
    ),
  }));
}
