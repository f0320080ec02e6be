import { type AgentSpec, type Field, packFields } from "@redoubt/sim-core";
import { RED_ACTION_NAMES } from "../rules/actions.ts";
import { NONE, RedAction } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";

/** Sleep comes first, so that an action of zeros does nothing. */
export const RED_KINDS = ["sleep", ...RED_ACTION_NAMES] as const;
type RedKind = (typeof RED_KINDS)[number];

export const actionOf = (kind: number): RedAction => (kind === 0 ? RedAction.Sleep : kind - 1);
export const kindOf = (action: RedAction) => (action + 1) % RED_KINDS.length;

/** What a cell of `known` holds. Escalate, Impact, Degrade and Withdraw need the name. */
export const Known = { Nothing: 0, Address: 1, Name: 2 } as const;
/** What a cell of `footholds` holds. */
export const Held = { Not: 0, User: 1, Root: 2 } as const;
/** What the cell `outcome` holds. */
export const Went = { Nothing: 0, InProgress: 1, Succeeded: 2, Failed: 3 } as const;

/** The kind, and the index of the host. Discover and Sleep ignore the host. */
export type RedChoice = [kind: number, host: number];

interface RedZoneLayout {
  index: number;
  name: string;
  /** A foothold that is won in any other zone passes to that zone's attacker. */
  isOwn: boolean;
  isDefended: boolean;
  /** Whether all its hosts run the service that an Impact stops. */
  canBeImpacted: boolean;
  /** What blue pays there in each phase: for failed work, and for an Impact. */
  work: number[];
  impact: number[];
}

/** A place for a host. Whether there is one is for the attacker to find out. */
interface RedHostLayout {
  index: number;
  name: string;
  zone: number;
  isServer: boolean;
}

type RedField =
  | "active"
  | "ready"
  | "outcome"
  | "searched"
  | "ports"
  | "known"
  | "scanned"
  | "footholds"
  | "anchors";

/** Only what the scenario's file says, and so the same in every episode. */
export interface RedLayout {
  fields: Record<RedField, Field>;
  kinds: Record<RedKind, number>;
  /** By kind. */
  durations: number[];
  zones: RedZoneLayout[];
  hosts: RedHostLayout[];
  /** The port that each cell of `ports` stands for. */
  ports: number[];
  phaseTicks: number[];
  /** The Degrades that leave a host's services with no reliability. */
  degradesToRuin: number;
}

/** Each port that anything can listen on, and the set of those services. */
export function portsOf({ scenario: { services, blue } }: Rules): Map<number, number> {
  const ports = new Map<number, number>();
  for (const [bit, { port }] of [
    ...Object.values(services),
    ...Object.values(blue.decoys),
  ].entries())
    if (port !== undefined) ports.set(port, (ports.get(port) ?? 0) | (1 << bit));
  return new Map([...ports].sort(([a], [b]) => a - b));
}

export function describeAttacker(rules: Rules, attacker: number): AgentSpec<RedLayout> {
  const { phaseTicks, red } = rules.scenario;
  const ports = [...portsOf(rules).keys()];
  const hosts = rules.zones.flatMap(({ index: zone, hostNames }) =>
    hostNames.map((name, position) => ({
      index: zone * rules.slots + position,
      name,
      zone,
      isServer: position < rules.serverSlots,
    })),
  );
  const { length } = hosts;
  const { shape, fields } = packFields([
    { name: "active", length: 1, high: 1 },
    { name: "ready", length: 1, high: 1 },
    { name: "outcome", length: 1, high: Went.Failed },
    { name: "searched", length: rules.zones.length, high: 1 },
    { name: "ports", length: ports.length, high: 1 },
    { name: "known", length, high: Known.Name },
    { name: "scanned", length, high: 1 },
    { name: "footholds", length, high: Held.Root },
    { name: "anchors", length, high: 1 },
  ]);
  return {
    name: `red_agent_${attacker}`,
    observation: { type: "uint8", shape, fields },
    action: {
      type: "multi-discrete",
      sizes: [RED_KINDS.length, length],
      labels: ["kind", "host"],
      sleepsOnZero: true,
      mask: {
        length,
        parts: { hosts: { offset: 0, shape: [length] } },
        fixed: false,
        limits: [[], ["hosts"]],
      },
    },
    messageBits: 0,
    layout: {
      fields: fields as RedLayout["fields"],
      kinds: Object.fromEntries(RED_KINDS.map((name, kind) => [name, kind])) as RedLayout["kinds"],
      durations: RED_KINDS.map((_, kind) => rules.redDurations[actionOf(kind)]),
      zones: rules.zones.map(({ index, name, phases, ...zone }) => ({
        index,
        name,
        isOwn: zone.attacker === attacker,
        isDefended: zone.defender !== NONE,
        canBeImpacted: (zone.services & rules.impactedService) !== 0,
        work: phases.map(({ work }) => work),
        impact: phases.map(({ impact }) => impact),
      })),
      hosts,
      ports,
      phaseTicks,
      degradesToRuin: red.degradePoints === 0 ? 0 : Math.ceil(100 / red.degradePoints),
    },
  };
}
