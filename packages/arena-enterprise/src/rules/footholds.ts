import type { Random } from "@redoubt/sim-core";
import { NONE } from "../scenario/compile.ts";
import type { AttackerId, By, HostId, Slot, ZoneId } from "./ids.ts";
import { Figure, type Ledger } from "./ledger.ts";
import type { BatchNetwork } from "./network.ts";

export class Foothold {
  /** Given by the attacker that takes it; `NONE` before that, and once it has ended. */
  id = NONE;
  isRoot = false;
  /** The next foothold on the same host. */
  next: Foothold | null = null;
  /** An anchor's own scan results, as pairs: a host, and the services that listened there. */
  private scans: number[] | null = null;
  /** A bit for each scanned host, modulo 32: most exploits fail here, without a search. */
  private scanned = 0;

  constructor(
    readonly host: HostId,
    readonly process: number,
    public isAnchor: boolean,
  ) {}

  record(host: HostId, services: number): void {
    const place = this.placeOf(host);
    this.scanned |= 1 << (host & 31);
    if (this.scans === null) this.scans = [host, services];
    else if (place === NONE) this.scans.push(host, services);
    else this.scans[place] = services;
  }

  /** No services at all for a host that it has not scanned. */
  recorded(host: HostId): number {
    const place = this.placeOf(host);
    return place === NONE ? 0 : (this.scans as number[])[place];
  }

  private placeOf(host: HostId): number {
    const { scans } = this;
    if ((this.scanned & (1 << (host & 31))) === 0 || scans === null) return NONE;
    for (let index = 0; index < scans.length; index += 2)
      if (scans[index] === host) return index + 1;
    return NONE;
  }
}

/** Who holds what. The footholds on a host all belong to its zone's attacker. */
export function createFootholds(network: BatchNetwork, { changeRate }: Ledger) {
  const { rules, size, hostCount, slotOf, attackerOf, defenderOf, zoneOf, firstHost } = network;
  const { attackerCount } = rules;
  const attackers = size * attackerCount;
  const startsInside = rules.scenario.red.startInside;
  const processStep = rules.scenario.hosts.processNumberStep;

  const firstOn: By<HostId, Foothold | null> = new Array(hostCount).fill(null);
  const isHeld: By<HostId> = new Uint8Array(hostCount);
  const isRooted: By<HostId> = new Uint8Array(hostCount);
  /** The highest process number of any decoy on each host. */
  const decoyProcess: By<HostId> = new Int32Array(hostCount);
  /** The process numbers that exploit alerts have named on each host. */
  const suspects: By<HostId, number[] | null> = new Array(hostCount).fill(null);
  /** Each attacker's footholds by id, with no null at the end: the length is the next id. */
  const byId: By<AttackerId, (Foothold | null)[]> = Array.from({ length: attackers }, () => []);
  const countOf: By<AttackerId> = new Int32Array(attackers);
  /** Footholds that began or ended in this tick. */
  const changed: Foothold[] = [];
  /** Footholds won in this tick in another attacker's zones. */
  const handovers: Foothold[] = [];

  function changeCount(zone: ZoneId, change: number): void {
    const attacker = attackerOf[zone];
    const wasActive = countOf[attacker] > 0;
    countOf[attacker] += change;
    if (wasActive !== countOf[attacker] > 0 && !startsInside.includes(attacker % attackerCount)) {
      changeRate(slotOf[zone], Figure.ActiveAttackerTicks, change);
    }
  }

  function mark(marks: By<HostId>, figure: Figure, host: HostId, value: 0 | 1): void {
    const zone = zoneOf(host);
    if (defenderOf[zone] !== NONE) changeRate(slotOf[zone], figure, value - marks[host]);
    marks[host] = value;
  }

  function freeId(footholds: (Foothold | null)[], id: number): void {
    footholds[id] = null;
    while (footholds.length > 0 && footholds[footholds.length - 1] === null) footholds.pop();
  }

  /** Gives a foothold to the attacker of its zone. */
  function add(foothold: Foothold): void {
    const { host } = foothold;
    foothold.id = byId[attackerOf[zoneOf(host)]].push(foothold) - 1;
    foothold.next = firstOn[host];
    firstOn[host] = foothold;
    changeCount(zoneOf(host), 1);
    mark(isHeld, Figure.HeldHostTicks, host, 1);
    changed.push(foothold);
  }

  /** A number a little above the highest in use on the host. */
  function newProcess(host: HostId, random: Random): number {
    let highest = decoyProcess[host];
    for (let on = firstOn[host]; on !== null; on = on.next) highest = Math.max(highest, on.process);
    for (const won of handovers) if (won.host === host) highest = Math.max(highest, won.process);
    return highest + random.between(processStep.min, processStep.max);
  }

  function allOn(host: HostId): Foothold[] {
    const footholds = [];
    for (let on = firstOn[host]; on !== null; on = on.next) footholds.push(on);
    return footholds;
  }

  return {
    isHeld,
    isRooted,
    decoyProcess,
    countOf,
    changed,
    handovers,
    add,
    newProcess,
    allOn,
    memory: {
      parts: [firstOn, isHeld, isRooted, decoyProcess, suspects, byId, countOf],
      classes: [Foothold],
    },

    reset(slot: Slot): void {
      for (let host = firstHost(slot); host < firstHost(slot + 1); host++) {
        firstOn[host] = suspects[host] = null;
        isHeld[host] = isRooted[host] = decoyProcess[host] = 0;
      }
      for (let index = 0; index < attackerCount; index++) {
        const attacker: AttackerId = slot * attackerCount + index;
        while (byId[attacker].length > 0) byId[attacker].pop();
        countOf[attacker] = 0;
      }
    },

    withId(attacker: AttackerId, id: number): Foothold | null {
      const footholds = byId[attacker];
      return id < footholds.length ? footholds[id] : null;
    },

    anyIn(slot: Slot): boolean {
      for (let index = 0; index < attackerCount; index++) {
        if (countOf[slot * attackerCount + index] > 0) return true;
      }
      return false;
    },

    /** A new anchor, with no alert and no file. */
    plantAnchor(host: HostId, random: Random): void {
      add(new Foothold(host, newProcess(host, random), true));
    },

    makeRoot(foothold: Foothold): void {
      foothold.isRoot = true;
      mark(isRooted, Figure.RootHostTicks, foothold.host, 1);
    },

    /** The list lasts the whole episode, through Restores too. */
    suspect({ host, process }: Foothold): void {
      const list = suspects[host];
      if (list === null) suspects[host] = [process];
      else if (!list.includes(process)) list.push(process);
    },

    isSuspect: ({ host, process }: Foothold) => suspects[host]?.includes(process) === true,

    endWhere(host: HostId, ends: (foothold: Foothold) => boolean): void {
      let previous: Foothold | null = null;
      for (let on = firstOn[host]; on !== null; on = on.next) {
        if (!ends(on)) {
          previous = on;
          continue;
        }
        if (previous === null) firstOn[host] = on.next;
        else previous.next = on.next;
        freeId(byId[attackerOf[zoneOf(host)]], on.id);
        on.id = NONE;
        changeCount(zoneOf(host), -1);
        if (on.isRoot) mark(isRooted, Figure.RootHostTicks, host, 0);
        changed.push(on);
      }
      if (firstOn[host] === null) mark(isHeld, Figure.HeldHostTicks, host, 0);
    },

    /** If the attacker has no foothold with id 0, gives that id to a random one, and returns it. */
    fillIdZero(attacker: AttackerId, random: Random): Foothold | null {
      const footholds = byId[attacker];
      if (footholds[0] !== null) return null;
      const heir = random.pick(footholds.filter((foothold) => foothold !== null));
      footholds[0] = heir;
      freeId(footholds, heir.id);
      heir.id = 0;
      return heir;
    },
  };
}
