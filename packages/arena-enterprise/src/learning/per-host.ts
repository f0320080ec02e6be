import type { DecisionRows } from "@redoubt/sim-core";
import {
  type Encoder,
  type EnvironmentSpec,
  fading,
  growing,
  InputError,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import { DefenderMemory, NEVER } from "./host-memory.ts";

const INPUTS = 32;
const CHOICES = 5;

/**
 * One row for each host that is there: what the defender remembers of it, and some context. Its
 * choices are Analyse, Remove, Restore, DeployDecoy and Sleep. No size of the network is built in.
 */
export function perHostEncoder({ agents, maxSteps }: EnvironmentSpec): Encoder {
  if (!agents.every(({ observation }) => "alertSources" in observation.fields)) {
    throw new InputError("the per-host network needs the enterprise arena's wrapper alert-detail");
  }
  return {
    inputs: INPUTS,
    choices: CHOICES,
    forSeat: ({ layout }, observation, mask) =>
      new HostRows(layout as Layout, observation, mask, maxSteps),
  };
}

class HostRows extends DefenderMemory implements SeatEncoder {
  /** For each zone, the share of all zones that policy cuts it off from. It follows the phase. */
  private readonly isolation: Float64Array;
  private readonly zoneOf: number[];
  private shownPhase = -1;

  constructor(
    layout: Layout,
    observation: Values,
    mask: Uint8Array,
    private readonly maxSteps: number,
  ) {
    super(layout, observation, mask);
    this.isolation = new Float64Array(layout.zones.length);
    this.zoneOf = this.hosts.map((host) => layout.zones.indexOf(host.layout.zone));
  }

  encode(into: DecisionRows): void {
    const { hosts, tick, isolation, zoneOf } = this;
    this.readPolicy();
    let scannersGone = 0;
    let scannersKnown = 0;
    for (const host of hosts) {
      scannersGone += +host.isScannerGone;
      scannersKnown += host.reach;
    }
    const share = 1 / hosts.length;
    const firstRow = into.add(hosts.length);
    const { features, actions } = into;

    for (let place = 0; place < hosts.length; place++) {
      const host = hosts[place];
      let cell = (firstRow + place) * INPUTS;
      features[cell++] = +host.layout.isServer;
      // What was done to it.
      features[cell++] = +host.isAlerting;
      features[cell++] = +(host.exploitedAt !== NEVER);
      features[cell++] = fading(tick - host.exploitedAt, 3);
      features[cell++] = fading(tick - host.exploitedAt, 30);
      features[cell++] = +host.hasUserFile;
      features[cell++] = +host.hasRootFile;
      features[cell++] = +host.isScanned;
      features[cell++] = +(host.scanner !== null);
      features[cell++] = +host.isScannerGone;
      // What was done from it.
      features[cell++] = +(host.sourceAt !== NEVER);
      features[cell++] = +host.isFirstSource;
      features[cell++] = fading(tick - host.sourceAt, 20);
      features[cell++] = 2 * growing(host.reach, 4);
      features[cell++] = 3 * host.reach * share;
      features[cell++] = growing(host.exploitsLaunched, 1);
      // What the defender did about it.
      features[cell++] = growing(tick - host.analysedAt, 10);
      features[cell++] = 2 * growing(tick - host.analysedAt, 100);
      features[cell++] = fading(tick - host.removedAt, 10);
      features[cell++] = growing(tick - host.restoredAt, 100);
      features[cell++] = +(host.decoys > 0);
      features[cell++] = Math.min(host.decoys, 6) / 4;
      // Its zone, and the defender's whole area.
      features[cell++] = isolation[zoneOf[place]];
      features[cell++] = +(isolation[zoneOf[place]] === 1);
      features[cell++] = tick / this.maxSteps;
      features[cell++] = 5 * share;
      features[cell++] = +(this.attackedAt !== NEVER);
      features[cell++] = fading(tick - this.attackedAt, 10);
      features[cell++] = growing(this.sourcesSeen, 3);
      features[cell++] = growing(this.restores, 1);
      features[cell++] = scannersKnown * share;
      features[cell++] = scannersGone * share;

      let choice = (firstRow + place) * CHOICES;
      actions[choice++] = host.layout.analyse;
      actions[choice++] = host.layout.remove;
      actions[choice++] = host.layout.restore;
      actions[choice++] = host.layout.deployDecoy;
      actions[choice++] = this.layout.sleep;
    }
  }

  private readPolicy(): void {
    const { observation, isolation } = this;
    const { fields } = this.layout;
    if (this.shownPhase === observation[fields.phase.offset]) return;
    this.shownPhase = observation[fields.phase.offset];
    for (let zone = 0; zone < isolation.length; zone++) {
      const { offset, length } = fields[`zone${zone}.policy`];
      let cutOff = 0;
      for (let other = 0; other < length; other++) cutOff += observation[offset + other];
      isolation[zone] = cutOff / length;
    }
  }
}
