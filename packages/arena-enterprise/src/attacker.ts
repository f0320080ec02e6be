import { InputError, type Random } from "@redoubt/sim-core";
import { RedAction } from "./actions.ts";
import type { Foothold, Host, Network, Zone } from "./network.ts";
import type { Rules } from "./rules.ts";
import type { RedPlayer, RedStrategy } from "./strategies/strategy.ts";

/** One attacker: its footholds, what it remembers, and the action that it has under way. */
export class Attacker {
  readonly startHost: Host;
  readonly startsInside: boolean;
  footholdCount = 0;

  /** The latest action started, and the tick in which it takes effect. */
  action = RedAction.Sleep;
  target: Host;
  actingId = 0;
  dueTick = -1;
  isDropped = false;
  /** The tick in which an action last succeeded, and the hosts that it showed. */
  successTick = -2;
  shown: readonly Host[] | null = null;

  /** By id, with no null at the end, so that its length is the next id. */
  private readonly footholds: (Foothold | null)[] = [];
  /** Every id that was ever an anchor's at the end of a tick. None is forgotten. */
  private readonly rememberedIds: number[] = [];
  private readonly knownZones: Zone[];
  /** Footholds that have a new id since the last `settle`. */
  private readonly arrivals: Foothold[] = [];
  /** Hosts where a foothold began or ended since the last `update`. */
  private readonly changedHosts: Host[] = [];
  private readonly player: RedPlayer;

  constructor(
    readonly index: number,
    readonly random: Random,
    private readonly rules: Rules,
    private readonly network: Network,
    strategy: RedStrategy,
  ) {
    const startZone = random.pick(network.zones.filter((zone) => zone.attacker === index));
    this.knownZones = [startZone];
    this.startHost = random.pick(startZone.hosts);
    this.startsInside = rules.scenario.red.startInside.includes(index);
    this.target = this.startHost;
    this.player = strategy.create({
      attacker: index,
      random,
      startHost: this.startHost,
      hostIds: network.hosts.length,
    });
  }

  /** The foothold that has the acting id now, if any. */
  get acting(): Foothold | null {
    return this.actingId < this.footholds.length ? this.footholds[this.actingId] : null;
  }

  take(foothold: Foothold): void {
    foothold.id = this.footholds.push(foothold) - 1;
    this.footholdCount++;
    this.arrivals.push(foothold);
    this.changedHosts.push(foothold.host);
  }

  release(foothold: Foothold): void {
    this.freeId(foothold.id);
    this.footholdCount--;
    this.changedHosts.push(foothold.host);
  }

  /** The end of a tick: sees that id 0 is in use, and remembers its anchors and their zones. */
  settle(): void {
    const { footholds, arrivals, rememberedIds, knownZones } = this;
    if (this.footholdCount > 0 && footholds[0] === null) {
      const heir = this.random.pick(footholds.filter((foothold) => foothold !== null));
      footholds[0] = heir;
      this.freeId(heir.id);
      heir.id = 0;
      arrivals.push(heir);
    }
    while (arrivals.length > 0) {
      const foothold = arrivals.pop() as Foothold;
      const { id, host } = foothold;
      if (footholds[id] !== foothold) continue;
      if (foothold.isAnchor && !rememberedIds.includes(id)) rememberedIds.push(id);
      if (!knownZones.includes(host.zone)) knownZones.push(host.zone);
    }
  }

  /** Tells the strategy what has happened. News of a success that it was not there to hear is lost. */
  update(tick: number): void {
    const { player, changedHosts, shown } = this;
    if (this.successTick === tick - 1) {
      player.succeeded?.(this.action, this.target);
      const how = this.action === RedAction.Discover ? "discover" : "escalate";
      if (shown !== null) for (const host of shown) player.learned?.(host, how);
    }
    if (changedHosts.length === 0) return;
    for (const host of changedHosts)
      if (host.footholds.length > 0) player.learned?.(host, "foothold");
    while (changedHosts.length > 0) {
      const host = changedHosts.pop() as Host;
      if (host.footholds.length === 0) player.lost?.(host);
    }
  }

  /** Starts the action that the strategy chooses, through a random remembered id, live or not. */
  start(tick: number): void {
    const { random } = this;
    const { action, target } = this.player.choose();
    const duration: number | undefined = this.rules.redDurations[action];
    const host = this.network.hosts[target?.id];
    if (duration === undefined || host !== target) {
      throw new InputError(
        "a red strategy must choose a RedAction and a host that it has been told of",
      );
    }
    this.action = action;
    this.target = action === RedAction.Discover ? random.pick(this.knownZones).hosts[0] : host;
    this.actingId = random.pick(this.rememberedIds);
    this.dueTick = tick + duration - 1;
    this.shown = null;
  }

  private freeId(id: number): void {
    const { footholds } = this;
    footholds[id] = null;
    while (footholds.length > 0 && footholds[footholds.length - 1] === null) footholds.pop();
  }
}
