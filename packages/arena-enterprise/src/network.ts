import type { Random } from "@redoubt/sim-core";
import { OUTSIDE } from "./pool.ts";
import { NOBODY, type Rules, type ZonePhase, type ZoneRules } from "./rules.ts";
import { bitIndex } from "./signals.ts";

export class Foothold {
  /** Given by the attacker that takes it. */
  id = -1;
  /** Only an anchor's: the services that listened on each host when it scanned it. */
  scans: Map<Host, number> | null = null;

  constructor(
    readonly host: Host,
    readonly process: number,
    public isAnchor: boolean,
  ) {}
}

export class Host {
  /** The services that run now, decoys included. */
  running: number;
  /** The odds that local work fails. */
  failureOdds = 0;
  /** The `Signal` bits of the files that an Analyse would find. */
  files = 0;
  /** The `Signal` bits raised in this tick. */
  signals = 0;
  /** They all belong to the zone's attacker. */
  readonly footholds: Foothold[] = [];
  root: Foothold | null = null;
  /** The process numbers that exploit alerts have named. */
  suspects: Set<number> | null = null;
  /** The highest process number of any decoy. */
  decoyProcess = 0;
  /** Green's bookkeeping: the user's place among the exposed, and its last tick with a rare event. */
  place = OUTSIDE;
  rareTick = -1;
  /** Points of reliability lost by each service; null while none has lost any. */
  private wear: number[] | null = null;

  constructor(
    readonly id: number,
    readonly name: string,
    readonly zone: Zone,
    readonly isServer: boolean,
    private readonly installed: number,
  ) {
    this.running = installed;
    this.assess();
  }

  get isImpacted(): boolean {
    return (this.installed & ~this.running) !== 0;
  }

  /** Runs a service at full reliability. */
  start(service: number): void {
    this.running |= service;
    if (this.wear !== null) this.wear[bitIndex(service)] = 0;
    this.assess();
  }

  stop(service: number): void {
    this.running &= ~service;
    this.assess();
  }

  degrade(points: number, serviceCount: number): void {
    this.wear ??= new Array<number>(serviceCount).fill(0);
    for (let service = 0; service < serviceCount; service++) {
      if (this.running & (1 << service))
        this.wear[service] = Math.min(100, this.wear[service] + points);
    }
    this.assess();
  }

  /** Undoes everything but the footholds, which are their attacker's to end, and the suspect list. */
  reinstall(): void {
    this.running = this.installed;
    this.files = 0;
    this.decoyProcess = 0;
    this.wear = null;
    this.assess();
  }

  /** Work picks a random running service, so it fails with the mean of their odds. */
  private assess(): void {
    const { wear, running } = this;
    if (wear === null || running === 0) {
      this.failureOdds = running === 0 ? 1 : 0;
      return;
    }
    let lost = 0;
    let count = 0;
    for (let service = 0; service < wear.length; service++) {
      if (running & (1 << service)) {
        lost += wear[service];
        count++;
      }
    }
    this.failureOdds = lost / (100 * count);
  }
}

export class Zone {
  readonly index: number;
  readonly name: string;
  readonly defender: number;
  readonly attacker: number;
  readonly hosts: Host[] = [];
  readonly servers: Host[] = [];
  readonly users: Host[] = [];
  /** For each zone, 1 if this one blocks it. */
  readonly blocks: Uint8Array;
  phase: ZonePhase;
  /** The servers that its users access in this phase. */
  reachable: Host[] = [];
  /** Whether a block, either way, stands between it and a partner. */
  isCutOff = false;

  constructor(
    readonly rules: ZoneRules,
    zoneCount: number,
  ) {
    this.index = rules.index;
    this.name = rules.name;
    this.defender = rules.defender;
    this.attacker = rules.attacker;
    this.blocks = new Uint8Array(zoneCount);
    this.phase = rules.phases[0];
  }

  get isDefended(): boolean {
    return this.defender !== NOBODY;
  }

  isSeveredFrom(other: Zone): boolean {
    return (this.blocks[other.index] | other.blocks[this.index]) === 1;
  }
}

export interface Network {
  readonly zones: readonly Zone[];
  /** By id; null for an absent slot. */
  readonly hosts: readonly (Host | null)[];
}

export function drawNetwork(rules: Rules, random: Random): Network {
  const hosts = new Array<Host | null>(rules.zones.length * rules.slots).fill(null);
  const zones = rules.zones.map((zoneRules) => {
    const zone = new Zone(zoneRules, rules.zones.length);
    const { servers, users, services, hostNames } = zoneRules;
    const add = (slot: number, isServer: boolean) => {
      const id = zone.index * rules.slots + slot;
      const host = new Host(
        id,
        hostNames[slot],
        zone,
        isServer,
        services | drawServices(rules, random),
      );
      hosts[id] = host;
      zone.hosts.push(host);
      (isServer ? zone.servers : zone.users).push(host);
    };
    const serverCount = random.between(servers.min, servers.max);
    const userCount = random.between(users.min, users.max);
    for (let server = 0; server < serverCount; server++) add(server, true);
    for (let user = 0; user < userCount; user++) add(rules.serverSlots + user, false);
    return zone;
  });
  return { zones, hosts };
}

/** A random subset of the optional services, of a random size. */
function drawServices({ optionalServices, scenario }: Rules, random: Random): number {
  const { min, max } = scenario.hosts.optionalServices;
  let wanted = random.between(min, max);
  let services = 0;
  for (let index = 0; wanted > 0; index++) {
    if (random.below(optionalServices.length - index) < wanted) {
      services |= optionalServices[index];
      wanted--;
    }
  }
  return services;
}
