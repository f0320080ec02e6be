// Who holds what.

import type { Random } from "../../sim-core/src/random/random.ts";
import { Figure, NONE } from "../src/rules/codes.ts";
import { List } from "./list.ts";
import type { Host } from "./network.ts";
import type { Attacker } from "./red.ts";
import { leastProcessStep, mostProcessStep } from "./scenario.ts";

export class Foothold {
  /** Given by the attacker that takes it; `NONE` before that, and once it has ended. */
  id: i32 = NONE;
  process: i32 = 0;
  isAnchor: bool = false;
  isRoot: bool = false;
  /** No rule reads this. Replays tell of it. */
  isPhished: bool = false;
  /** The one before it on the same host. */
  next: Foothold | null = null;
  /** A bit for each scanned host, modulo 32: most exploits fail here, without a search. */
  private mayHaveScanned: i32 = 0;
  /** An anchor's own scan results: hosts, and the services that listened on each. */
  private readonly scanned: List<Host> = new List<Host>();
  private readonly listening: List<i32> = new List<i32>();

  constructor(public host: Host) {}

  record(host: Host): void {
    const place = this.placeOf(host);
    this.mayHaveScanned |= 1 << (<i32>host.index);
    if (place === NONE) {
      this.scanned.push(host);
      this.listening.push(host.running);
    } else this.listening.items[place] = host.running;
  }

  /** No services at all for a host that it has not scanned. */
  recorded(host: Host): i32 {
    const place = this.placeOf(host);
    return place === NONE ? 0 : this.listening.at(place);
  }

  forgetScans(): void {
    this.mayHaveScanned = 0;
    this.scanned.clear();
    this.listening.clear();
  }

  private placeOf(host: Host): i32 {
    return this.mayHaveScanned & (1 << (<i32>host.index)) ? this.scanned.indexOf(host) : NONE;
  }
}

/** AssemblyScript forgets a loop's test for null by the time of its step. */
function nextOf(foothold: Foothold | null): Foothold | null {
  return (foothold as Foothold).next;
}

/** The footholds that began or ended in the tick being played. */
export const changedFootholds = new List<Foothold>();
/** Those won in that tick in another attacker's zones. */
export const handovers = new List<Foothold>();
const ended = new List<Foothold>();
const spare = new List<Foothold>();

/** It is nobody's until it is given. */
export function newFoothold(host: Host, process: i32, isAnchor: bool): Foothold {
  const foothold = spare.length > 0 ? spare.pop() : new Foothold(host);
  foothold.host = host;
  foothold.id = NONE;
  foothold.process = process;
  foothold.isAnchor = isAnchor;
  foothold.isRoot = foothold.isPhished = false;
  foothold.forgetScans();
  return foothold;
}

/** Call once nothing points to the footholds that have ended. */
export function recycleFootholds(): void {
  while (ended.length > 0) spare.push(ended.pop());
}

/** A strategy that throws leaves its tick unfinished. */
export function forgetUnsettled(): void {
  changedFootholds.clear();
  handovers.clear();
}

/** For a new episode. */
export function vacate(host: Host): void {
  for (let on = host.foothold; on; on = nextOf(on)) spare.push(on);
  host.foothold = null;
  host.isRooted = false;
  host.decoyProcess = 0;
  const suspects = host.suspects;
  if (suspects) suspects.clear();
}

/** A number a little above the highest in use on the host. */
export function newProcess(host: Host, random: Random): i32 {
  let highest = host.decoyProcess;
  for (let on = host.foothold; on; on = nextOf(on)) highest = max(highest, on.process);
  for (let index = 0; index < handovers.length; index++) {
    if (handovers.at(index).host === host) highest = max(highest, handovers.at(index).process);
  }
  return highest + random.between(leastProcessStep, mostProcessStep);
}

/** The attacker of the host's zone. A scenario gives one to every zone that has hosts. */
export function holderOf(host: Host): Attacker {
  return host.zone.attacker as Attacker;
}

/** Gives a foothold to the attacker of its zone. */
export function give(foothold: Foothold): void {
  const host = foothold.host;
  const attacker = holderOf(host);
  foothold.id = attacker.footholds.length;
  attacker.footholds.push(foothold);
  changeFootholdCount(attacker, 1);
  if (!host.isHeld) changeHeld(host, 1);
  foothold.next = host.foothold;
  host.foothold = foothold;
  changedFootholds.push(foothold);
}

/** A new anchor, with no alert and no file. */
export function plantAnchor(host: Host, isPhished: bool = false): void {
  const anchor = newFoothold(host, newProcess(host, holderOf(host).random), true);
  anchor.isPhished = isPhished;
  give(anchor);
}

/** The host must have no root foothold yet. */
export function makeRoot(foothold: Foothold): void {
  foothold.isRoot = foothold.host.isRooted = true;
  changeHostRate(foothold.host, Figure.RootHostTicks, 1);
}

export function anyFootholdOn(host: Host, random: Random): Foothold {
  let count = 0;
  for (let on = host.foothold; on; on = nextOf(on)) count++;
  let picked = host.foothold as Foothold;
  for (let skip = random.below(count); skip > 0; skip--) picked = picked.next as Foothold;
  return picked;
}

export function suspect(foothold: Foothold): void {
  const suspects = foothold.host.suspects || new List<i32>();
  suspects.add(foothold.process);
  foothold.host.suspects = suspects;
}

export function isSuspect(foothold: Foothold): bool {
  const suspects = foothold.host.suspects;
  return suspects !== null && suspects.indexOf(foothold.process) !== NONE;
}

export function endWhere(host: Host, ends: (foothold: Foothold) => bool): void {
  let previous: Foothold | null = null;
  for (let on = host.foothold; on; on = nextOf(on)) {
    if (!ends(on)) {
      previous = on;
      continue;
    }
    if (previous) previous.next = on.next;
    else host.foothold = on.next;
    end(on);
  }
}

function end(foothold: Foothold): void {
  const host = foothold.host;
  freeId(holderOf(host), foothold.id);
  foothold.id = NONE;
  changeFootholdCount(holderOf(host), -1);
  if (foothold.isRoot) {
    host.isRooted = false;
    changeHostRate(host, Figure.RootHostTicks, -1);
  }
  if (!host.isHeld) changeHeld(host, -1);
  changedFootholds.push(foothold);
  ended.push(foothold);
}

/** If the attacker has no foothold with id 0, gives that id to a random one, and returns it. */
export function fillIdZero(attacker: Attacker): Foothold | null {
  const footholds = attacker.footholds;
  if (footholds.at(0) !== null) return null;
  let id = 0;
  for (let skip = attacker.random.below(attacker.footholdCount); skip >= 0;)
    skip -= i32(footholds.at(++id) !== null);
  const heir = footholds.at(id) as Foothold;
  footholds.items[0] = heir;
  freeId(attacker, id);
  heir.id = 0;
  return heir;
}

function freeId(attacker: Attacker, id: i32): void {
  const footholds = attacker.footholds;
  footholds.items[id] = null;
  while (footholds.length > 0 && footholds.at(footholds.length - 1) === null) footholds.pop();
}

function changeFootholdCount(attacker: Attacker, change: i32): void {
  const wasActive = attacker.isActive;
  attacker.footholdCount += change;
  attacker.episode.footholdCount += change;
  if (attacker.isActive !== wasActive && !attacker.startsInside)
    attacker.episode.ledger.changeRate(Figure.ActiveAttackerTicks, change);
}

function changeHeld(host: Host, change: i32): void {
  changeHostRate(host, Figure.HeldHostTicks, change);
  changeHostRate(host, Figure.CleanHostTicks, -change);
  if (change > 0 && host.defender) host.zone.episode.ledger.count(Figure.Compromises);
}

/** These figures count the defended hosts only. */
function changeHostRate(host: Host, figure: Figure, change: i32): void {
  if (host.defender) host.zone.episode.ledger.changeRate(figure, change);
}
