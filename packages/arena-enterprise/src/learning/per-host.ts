import type { DecisionRows } from "@redoubt/sim-core";
import {
  type Encoder,
  type EnvironmentSpec,
  fading,
  growing,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import { DefenderMemory, hostActions, NEVER, needAlertDetail } from "./host-memory.ts";
import { hostTruth } from "./host-truth.ts";

/** A row's features, in order. The manual's table is made from this one. */
export const HOST_FEATURES = {
  isServer: "Whether it is a server",
  isAlerting: "Whether it has an exploit alert that no Remove has answered",
  wasExploited: "Whether an exploit on it was seen",
  justExploited: "The ticks since then, fading by 3",
  latelyExploited: "The same, fading by 30",
  hasUserFile: "Whether Analyse found a user's malware",
  hasRootFile: "Whether Analyse found root's malware",
  isScanned: "Whether a scan of it was seen since its last exploit",
  isScannerKnown: "Whether that scan's source is known",
  isScannerGone: "Whether that source has been restored",
  wasSource: "Whether it was the source of an alert",
  isFirstSource: "Whether it was the first source that the defender saw",
  latelySource: "The ticks since it was a source, fading by 20",
  reach: "The hosts that it is known to have scanned, growing by 4, times 2",
  reachShare: "Their share of the defender's hosts, times 3",
  exploitsLaunched: "The exploits seen from it, growing by 1",
  unanalysed: "The ticks since its Analyse or Restore, growing by 10",
  longUnanalysed: "The same, growing by 100, times 2",
  latelyRemoved: "The ticks since its Remove, fading by 10",
  unrestored: "The ticks since its Restore, growing by 100",
  hasDecoy: "Whether it has a decoy",
  decoys: "Its decoys, up to 6, divided by 4",
  isolation: "The share of zones from which policy cuts its zone off",
  isIsolated: "Whether that is all of them",
  time: "The share of the episode that is gone",
  hostShare: "5 divided by the number of the defender's hosts",
  wasAttacked: "Whether the defender has seen any sign of an attacker",
  latelyAttacked: "The ticks since the last, fading by 10",
  sourcesSeen: "The sources that the defender has seen, growing by 3",
  restores: "The Restores that it has made, growing by 1",
  scannersKnown: "The share of its hosts whose scanner is known",
  scannersGone: "The share whose scanner has been restored",
};

type Feature = keyof typeof HOST_FEATURES;
const NAMES = Object.keys(HOST_FEATURES);
/** Each one's place. The formulas stay together, and call no function for each cell. */
const AT = Object.fromEntries(NAMES.map((name, at) => [name, at])) as Record<Feature, number>;
const INPUTS = NAMES.length;
const CHOICES = 5;

/**
 * One row for each host that is there: what the defender remembers of it, and some context. Its
 * choices are Analyse, Remove, Restore, DeployDecoy and Sleep. No size of the network is built in.
 */
export function perHostEncoder(spec: EnvironmentSpec): Encoder {
  needAlertDetail(spec, "per-host");
  return {
    inputs: INPUTS,
    choices: CHOICES,
    truth: hostTruth(spec),
    describe: () => ({
      row: "One of the defender's hosts that is present. Fading by h is h / (h + x), and growing by h is x / (h + x)",
      features: Object.entries(HOST_FEATURES).map(([name, meaning]) => `${name}: ${meaning}`),
      choices: ["Analyse", "Remove", "Restore", "DeployDecoy", "Sleep"],
    }),
    forSeat: ({ layout }, observation, mask) =>
      new HostRows(layout as Layout, observation, mask, spec.maxSteps),
  };
}

class HostRows extends DefenderMemory implements SeatEncoder {
  /** The last decision's. Only what has changed since is written again. */
  private readonly features: Float32Array;
  private readonly actions: Int32Array;

  constructor(
    layout: Layout,
    observation: Values,
    mask: Uint8Array,
    private readonly maxSteps: number,
  ) {
    super(layout, observation, mask);
    this.features = new Float32Array(this.hosts.length * INPUTS);
    this.actions = Int32Array.from(
      this.hosts.flatMap((host) => [...hostActions(host.layout), layout.sleep]),
    );
  }

  encode(into: DecisionRows): void {
    const { hosts, tick, features } = this;
    if (this.isStale()) this.writeFacts();
    const time = tick / this.maxSteps;
    const latelyAttacked = fading(tick - this.attackedAt, 10);

    for (let place = 0, row = 0; place < hosts.length; place++, row += INPUTS) {
      const host = hosts[place];
      features[row + AT.justExploited] = fading(tick - host.exploitedAt, 3);
      features[row + AT.latelyExploited] = fading(tick - host.exploitedAt, 30);
      features[row + AT.latelySource] = fading(tick - host.sourceAt, 20);
      features[row + AT.unanalysed] = growing(tick - host.analysedAt, 10);
      features[row + AT.longUnanalysed] = 2 * growing(tick - host.analysedAt, 100);
      features[row + AT.latelyRemoved] = fading(tick - host.removedAt, 10);
      features[row + AT.unrestored] = growing(tick - host.restoredAt, 100);
      features[row + AT.time] = time;
      features[row + AT.latelyAttacked] = latelyAttacked;
    }
    into.addRows(features, this.actions);
  }

  /** The features that do not change with time alone. */
  private writeFacts(): void {
    const { hosts, features } = this;
    const isNewPhase = this.enterPhase();
    let scannersGone = 0;
    let scannersKnown = 0;
    for (const host of hosts) {
      scannersGone += host.isScannerGone ? 1 : 0;
      scannersKnown += host.reach;
    }
    const share = 1 / hosts.length;

    for (let place = 0, row = 0; place < hosts.length; place++, row += INPUTS) {
      const host = hosts[place];
      features[row + AT.wasAttacked] = this.attackedAt === NEVER ? 0 : 1;
      features[row + AT.sourcesSeen] = growing(this.sourcesSeen, 3);
      features[row + AT.restores] = growing(this.restores, 1);
      features[row + AT.scannersKnown] = scannersKnown * share;
      features[row + AT.scannersGone] = scannersGone * share;
      if (isNewPhase) {
        const { isolation } = host;
        features[row + AT.isServer] = +host.layout.isServer;
        features[row + AT.isolation] = isolation;
        features[row + AT.isIsolated] = +(isolation === 1);
        features[row + AT.hostShare] = 5 * share;
      }
      if (!host.hasChanged) continue;
      host.hasChanged = false;
      features[row + AT.isAlerting] = +host.isAlerting;
      features[row + AT.wasExploited] = +(host.exploitedAt !== NEVER);
      features[row + AT.hasUserFile] = +host.hasUserFile;
      features[row + AT.hasRootFile] = +host.hasRootFile;
      features[row + AT.isScanned] = +host.isScanned;
      features[row + AT.isScannerKnown] = +(host.scanner !== null);
      features[row + AT.isScannerGone] = +host.isScannerGone;
      features[row + AT.wasSource] = +(host.sourceAt !== NEVER);
      features[row + AT.isFirstSource] = +host.isFirstSource;
      features[row + AT.reach] = 2 * growing(host.reach, 4);
      features[row + AT.reachShare] = 3 * host.reach * share;
      features[row + AT.exploitsLaunched] = growing(host.exploitsLaunched, 1);
      features[row + AT.hasDecoy] = +(host.decoys > 0);
      features[row + AT.decoys] = Math.min(host.decoys, 6) / 4;
    }
  }
}
