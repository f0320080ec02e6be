import type { Random } from "../../sim-core/src/random/random.ts";
import { NONE } from "../src/rules/codes.ts";
import type { Defender } from "./blue.ts";
import type { Episode } from "./episode.ts";
import type { Foothold } from "./footholds.ts";
import { List, lengthOf, tableOf } from "./list.ts";
import type { Attacker } from "./red.ts";
import * as scenario from "./scenario.ts";

export const hostCount = scenario.zoneCount * scenario.zoneSize;

const optionalServices = tableOf<i32>(lengthOf(scenario.optionalService), scenario.optionalService);

/** What a zone costs and whom it deals with in one phase. */
export class ZonePhase {
  readonly work: f64;
  readonly access: f64;
  readonly impact: f64;
  /** The indices of the zones whose servers its users access, beside its own. */
  readonly partners: i32[] = [];
  /** For each zone, whether the policy says to block it. */
  readonly policy: StaticArray<bool> = new StaticArray<bool>(scenario.zoneCount);

  constructor(zone: i32, phase: i32) {
    this.work = scenario.workPenalty(zone, phase);
    this.access = scenario.accessPenalty(zone, phase);
    this.impact = scenario.impactPenalty(zone, phase);
    for (let place = 0; scenario.partner(zone, phase, place) !== NONE; place++)
      this.partners.push(scenario.partner(zone, phase, place));
    for (let other = 0; other < scenario.zoneCount; other++)
      this.policy[other] = scenario.policyBlocks(zone, phase, other);
  }
}

/** What a zone is in every episode. */
class ZoneRules {
  readonly fewestServers: i32;
  readonly mostServers: i32;
  readonly fewestUsers: i32;
  readonly mostUsers: i32;
  /** The services that all its hosts run. */
  readonly services: i32;
  /** The indices of the zones whose first server its own first server knows. */
  readonly knows: i32[] = [];
  readonly phases: ZonePhase[] = [];

  constructor(zone: i32) {
    this.fewestServers = scenario.fewestServers(zone);
    this.mostServers = scenario.mostServers(zone);
    this.fewestUsers = scenario.fewestUsers(zone);
    this.mostUsers = scenario.mostUsers(zone);
    this.services = scenario.zoneServices(zone);
    for (let place = 0; scenario.knownZone(zone, place) !== NONE; place++)
      this.knows.push(scenario.knownZone(zone, place));
    for (let phase = 0; phase < scenario.phaseCount; phase++)
      this.phases.push(new ZonePhase(zone, phase));
  }
}

const zoneRules = tableOf<ZoneRules>(scenario.zoneCount, (zone: i32) => new ZoneRules(zone));

/** A position in a zone, which has a host in some episodes. They lie end to end, to stay in the cache. */
@unmanaged
export class Host {
  /** The odds that local work fails. */
  failureOdds: f64;
  zone: Zone;
  defender: Defender | null;
  /** Its place among the episode's. */
  index: u16;
  /** The `Signal` bits that are raised in this tick. */
  signals: u16;
  isPresent: bool;
  isServer: bool;
  isRooted: bool;
  /** The `Signal` bits that an Analyse would find. */
  files: u8;
  /** The latest of its footholds, which all belong to its zone's attacker. */
  foothold: Foothold | null;
  /** Its real services, and those that run now, decoys included. */
  installed: i32;
  running: i32;
  /** The highest process number of any decoy. */
  decoyProcess: i32;
  /** The process numbers that exploit alerts have named. They outlast a Restore. */
  suspects: List<i32> | null;
  /** For green: its place among the exposed users, and whether such a one has had this tick's turn. */
  exposedPlace: i16;
  hadTurn: bool;

  get isHeld(): bool {
    return this.foothold !== null;
  }

  /** The host that lies `distance` positions on. */
  after(distance: i32): Host {
    return changetype<Host>(changetype<usize>(this) + distance * offsetof<Host>());
  }
}

/** The first of an episode's hosts. */
export function allocateHosts(): Host {
  return changetype<Host>(new ArrayBuffer(hostCount * <i32>offsetof<Host>()));
}

export class Zone {
  readonly rules: ZoneRules;
  readonly firstServer: Host;
  attacker: Attacker | null = null;
  serverCount: i32 = 0;
  userCount: i32 = 0;
  phase: ZonePhase;
  /** For green: whether a block stands between it and a partner, and the servers that it accesses. */
  isCutOff: bool = false;
  readonly reachableServers: List<Host> = new List<Host>();
  /** For each zone, whether this one blocks it. */
  readonly blocks: StaticArray<bool> = new StaticArray<bool>(scenario.zoneCount);

  constructor(
    readonly episode: Episode,
    readonly index: i32,
    readonly defender: Defender | null,
  ) {
    this.rules = zoneRules[index];
    this.phase = zoneRules[index].phases[0];
    this.firstServer = episode.host(index * scenario.zoneSize);
    for (let position = 0; position < scenario.zoneSize; position++) {
      const host = this.firstServer.after(position);
      host.zone = this;
      host.defender = defender;
      host.index = <u16>(index * scenario.zoneSize + position);
      host.isServer = position < scenario.serverPositions;
    }
  }

  get hostCount(): i32 {
    return this.serverCount + this.userCount;
  }

  user(index: i32): Host {
    return this.firstServer.after(scenario.serverPositions + index);
  }

  /** Its `index`-th present host, servers first. */
  host(index: i32): Host {
    const gap = index < this.serverCount ? 0 : scenario.serverPositions - this.serverCount;
    return this.firstServer.after(index + gap);
  }

  /** Draws its hosts and their services. */
  reset(random: Random): void {
    const rules = this.rules;
    this.serverCount = random.between(rules.fewestServers, rules.mostServers);
    this.userCount = random.between(rules.fewestUsers, rules.mostUsers);
    this.blocks.fill(false);
    for (let position = 0; position < scenario.zoneSize; position++) {
      const host = this.firstServer.after(position);
      host.isPresent = false;
      host.installed = 0;
    }
    for (let index = 0; index < this.hostCount; index++) {
      const host = this.host(index);
      host.isPresent = true;
      host.installed = rules.services | drawOptionalServices(random);
    }
  }
}

/** A random subset, of a random size. */
function drawOptionalServices(random: Random): i32 {
  let wanted = random.between(scenario.fewestOptionalServices, scenario.mostOptionalServices);
  let services = 0;
  for (let place = 0; place < optionalServices.length; place++) {
    const isTaken = i32(random.below(optionalServices.length - place) < wanted);
    services |= isTaken * optionalServices[place];
    wanted -= isTaken;
  }
  return services;
}
