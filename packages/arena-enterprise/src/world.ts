import type { Random } from "@redoubt/sim-core";
import type { Attacker } from "./attacker.ts";
import { type Cause, Ledger } from "./ledger.ts";
import { Foothold, type Host, type Network, type Zone } from "./network.ts";
import type { Rules } from "./rules.ts";
import { Signal } from "./signals.ts";

/** The state that blue, green and red all act on, and the changes that more than one of them makes. */
export class World {
  readonly zones: Network["zones"];
  readonly hosts: Network["hosts"];
  readonly ledger: Ledger;
  /** The tick being played, or between ticks the next one. */
  tick = 0;
  /** The phase of the tick being played, or between ticks of the last one. */
  phase = 0;
  /** Among defended hosts. */
  heldHosts = 0;
  rootHosts = 0;
  /** The hosts with signals in this tick. */
  readonly signalled: Host[] = [];
  /** Footholds won in this tick in another attacker's zones. */
  readonly handovers: Foothold[] = [];

  constructor(
    readonly rules: Rules,
    network: Network,
    readonly attackers: readonly Attacker[],
  ) {
    this.zones = network.zones;
    this.hosts = network.hosts;
    this.ledger = new Ledger(rules);
  }

  pay(amount: number, cause: Cause, zone: Zone): void {
    this.ledger.pay(amount, cause, zone, this.phase);
  }

  /** Shows `Signal` bits to the host's defender, for this tick. */
  raise(host: Host, signals: number): void {
    if (!host.zone.isDefended) return;
    const fresh = signals & ~host.signals;
    if (host.signals === 0) this.signalled.push(host);
    host.signals |= signals;
    if (fresh & Signal.ProcessAlert) this.ledger.processAlerts++;
    if (fresh & Signal.NetworkAlert) this.ledger.networkAlerts++;
  }

  clearSignals(): void {
    const { signalled } = this;
    while (signalled.length > 0) (signalled.pop() as Host).signals = 0;
  }

  /** A number a little above the highest in use on the host. */
  newProcess(host: Host, random: Random): number {
    let highest = host.decoyProcess;
    for (const { process } of host.footholds) highest = Math.max(highest, process);
    for (const won of this.handovers)
      if (won.host === host) highest = Math.max(highest, won.process);
    const { min, max } = this.rules.scenario.hosts.processNumberStep;
    return highest + random.between(min, max);
  }

  /** Gives the zone's attacker a new anchor, with no alert and no file. */
  plantAnchor(host: Host): void {
    const { random } = this.attackers[host.zone.attacker];
    this.addFoothold(new Foothold(host, this.newProcess(host, random), true));
  }

  addFoothold(foothold: Foothold): void {
    const { footholds, zone } = foothold.host;
    if (footholds.push(foothold) === 1 && zone.isDefended) this.heldHosts++;
    this.attackers[zone.attacker].take(foothold);
  }

  makeRoot(foothold: Foothold): void {
    foothold.host.root = foothold;
    if (foothold.host.zone.isDefended) this.rootHosts++;
  }

  endFootholds(host: Host, ends: (foothold: Foothold) => boolean): void {
    const { footholds, zone } = host;
    for (let index = footholds.length - 1; index >= 0; index--) {
      const foothold = footholds[index];
      if (!ends(foothold)) continue;
      footholds[index] = footholds[footholds.length - 1];
      footholds.pop();
      this.attackers[zone.attacker].release(foothold);
      if (footholds.length === 0 && zone.isDefended) this.heldHosts--;
      if (host.root === foothold) {
        host.root = null;
        if (zone.isDefended) this.rootHosts--;
      }
    }
  }
}
