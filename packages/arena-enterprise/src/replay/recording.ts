// The format of a recorded episode. Pages import this folder too, all but the recorder.

import type { BlueKind, RED_ACTION_NAMES } from "../rules/actions.ts";
import type { Signal } from "../rules/codes.ts";
import type { CAUSES } from "../rules/figures.ts";

/** Zones, hosts and defenders are referred to by their index in these lists. */
export interface Recording {
  zones: RecordedZone[];
  hosts: { name: string; zone: number; isServer: boolean; number: number }[];
  defenders: string[];
  /** If agents played them. Their seats follow the defenders'. */
  attackers?: string[];
  /** One for each tick. */
  frames: Frame[];
}

export interface RecordedZone {
  name: string;
  defender: number | null;
  /** Whether an attacker can start inside it. */
  isEntrance: boolean;
  /** The zones that its first server leads an attacker to. */
  knows: number[];
}

export interface Frame {
  phase: number;
  /** So far, this tick included. */
  score: number;
  /** Those that changed. Before the first tick, every host is clean and nothing is blocked. */
  hosts: HostState[];
  blocks: Block[];
  alerts: Alert[];
  blue: BlueMove[];
  /** The actions that fell due. */
  red: RecordedRedMove[];
  penalties: { cause: (typeof CAUSES)[number]; host: number; points: number }[];
  /** If agents played red: each host that one has just learned of, or on which its footholds have changed. */
  sightings?: Sighting[];
}

export interface Sighting extends Pick<HostState, "host" | "holder" | "isAnchor"> {
  attacker: number;
}

export interface HostState {
  host: number;
  holder: "user" | "root" | null;
  isAnchor: boolean;
  /** Present while a foothold that came by phishing is on it. */
  isPhished?: true;
  hasDecoy: boolean;
  isImpacted: boolean;
  /** That its user's work fails. */
  failureOdds: number;
}

export interface Block {
  zone: number;
  from: number;
  isBlocked: boolean;
}

export type SignalName = keyof typeof Signal;

export interface Alert {
  host: number;
  signals: SignalName[];
  /** Those that were in its defender's observation, under the bundle's wrappers. */
  seen: SignalName[];
}

export interface BlueMove {
  defender: number;
  kind: BlueKind;
  label: string;
  host: number | null;
  /** After this tick. At 0, the action has taken effect. */
  ticksLeft: number;
  hasFailed: boolean;
  /** Present if its wrappers tell it whether an action failed. */
  seesOutcome?: true;
  message: number;
  /** What it submitted while busy, unless that was Sleep or the same again. */
  ignored?: string;
}

export interface RecordedRedMove {
  attacker: number;
  kind: (typeof RED_ACTION_NAMES)[number];
  /** For Discover, the zone's first host. */
  host: number;
  hasSucceeded: boolean;
}

export const cleanHost = (host: number): HostState => ({
  host,
  holder: null,
  isAnchor: false,
  hasDecoy: false,
  isImpacted: false,
  failureOdds: 0,
});

/** The hosts and the blocks in force at the end of a tick. */
export function stateAt({ hosts, frames }: Recording, tick: number) {
  const states = hosts.map((_, host) => cleanHost(host));
  const blocks = new Map<string, Block>();
  for (const frame of frames.slice(0, tick + 1)) {
    for (const state of frame.hosts) states[state.host] = state;
    for (const block of frame.blocks) blocks.set(`${block.zone} ${block.from}`, block);
  }
  return { hosts: states, blocks: [...blocks.values()].filter(({ isBlocked }) => isBlocked) };
}

/** The attacker that has that seat, if it is not a defender's. */
export const attackerIn = ({ defenders }: Recording, seat: number | null) =>
  seat === null || seat < defenders.length ? null : seat - defenders.length;

/** The hosts that an attacker has learned of by the end of a tick. */
export function knownAt({ frames }: Recording, attacker: number, tick: number): Set<number> {
  const sightings = frames.slice(0, tick + 1).flatMap(({ sightings = [] }) => sightings);
  return new Set(sightings.flatMap((each) => (each.attacker === attacker ? each.host : [])));
}

function asSeenByAttacker(recording: Recording, attacker: number): Recording {
  const held = new Set<number>();
  const frames = recording.frames.map((frame): Frame => {
    const sightings = frame.sightings?.filter((each) => each.attacker === attacker) ?? [];
    for (const { host, holder } of sightings) held[holder ? "add" : "delete"](host);
    return {
      ...frame,
      sightings,
      hosts: sightings.map(({ host, holder, isAnchor }) => ({
        ...cleanHost(host),
        holder,
        isAnchor,
      })),
      // With no foothold, it does not hear how its action went.
      red: frame.red.filter((move) => move.attacker === attacker && held.size > 0),
      blue: frame.blue.map(({ defender }) => onlyMessage(defender, 0)),
      blocks: [],
      alerts: [],
      penalties: [],
    };
  });
  return { ...recording, frames };
}

/** Only what the agent in that seat observed and did itself. The score stays, for the reader's bearings. */
export function asSeenBy(recording: Recording, seat: number): Recording {
  const attacker = attackerIn(recording, seat);
  return attacker === null
    ? asSeenByDefender(recording, seat)
    : asSeenByAttacker(recording, attacker);
}

function asSeenByDefender(recording: Recording, defender: number): Recording {
  const isOwn = (zone: number) => recording.zones[zone].defender === defender;
  const frames = recording.frames.map(
    (frame): Frame => ({
      ...frame,
      hosts: [],
      red: [],
      sightings: undefined,
      penalties: [],
      blocks: frame.blocks.filter(({ zone }) => isOwn(zone)),
      alerts: frame.alerts
        .filter(({ host, seen }) => isOwn(recording.hosts[host].zone) && seen.length > 0)
        .map(({ host, seen }) => ({ host, signals: seen, seen })),
      blue: frame.blue.map((move) =>
        move.defender === defender
          ? { ...move, hasFailed: move.hasFailed && move.seesOutcome === true }
          : onlyMessage(move.defender, move.message),
      ),
    }),
  );
  return { ...recording, frames };
}

/** The move of a defender that does nothing, or nothing that can be seen. */
export function onlyMessage(defender: number, message: number): BlueMove {
  return {
    defender,
    kind: "sleep",
    label: "Sleep",
    host: null,
    ticksLeft: 0,
    hasFailed: false,
    message,
  };
}
