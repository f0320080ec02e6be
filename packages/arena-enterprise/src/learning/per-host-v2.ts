import type {
  DecisionRows,
  Encoder,
  EnvironmentSpec,
  SeatEncoder,
  Values,
} from "@redoubt/sim-core";
import { fading, growing, MASKED } from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import {
  DefenderMemory,
  type HostMemory,
  hostActions,
  NEVER,
  needAlertDetail,
} from "./host-memory.ts";
import { hostTruth } from "./host-truth.ts";
import { TRAFFIC_CHOICES, TrafficChoices } from "./traffic-choices.ts";

type Features<Of> = Record<
  string,
  [meaning: string, read: (of: Of, defender: DefenderMemory) => number | boolean]
>;

const shareOf = ({ hosts }: DefenderMemory, count: (host: HostMemory) => number | boolean) =>
  hosts.reduce((sum, host) => sum + Number(count(host)), 0) / hosts.length;

/** What changes only when something happens to a host. Most are mostly 0, which costs a network nothing. */
const OF_HOST: Features<HostMemory> = {
  isServer: ["Whether it is a server", ({ layout }) => layout.isServer],
  isGateway: [
    "Whether it is its zone's first server, which other zones know of",
    (host, { hosts }) => host === hosts.find(({ layout }) => layout.zone === host.layout.zone),
  ],
  isAlerting: [
    "Whether it has an exploit alert that no Remove has answered",
    (host) => host.isAlerting,
  ],
  wasExploited: ["Whether an exploit on it was seen", (host) => host.exploitedAt !== NEVER],
  exploitsSuffered: [
    "How many were, ever, growing by 2",
    (host) => growing(host.exploitsSuffered, 2),
  ],
  removeDelay: [
    "The ticks from the last to its Remove, growing by 2",
    ({ removedAt, exploitedAt }) =>
      exploitedAt !== NEVER && growing(Math.max(0, removedAt - exploitedAt), 2),
  ],
  hasSilentExploit: [
    "Whether Analyse found a user's malware where no exploit was seen",
    (host) => host.hasSilentExploit,
  ],
  hasRootFile: ["Whether Analyse found root's malware", (host) => host.hasRootFile],
  isScanned: ["Whether a scan of it was seen since its last exploit", (host) => host.isScanned],
  isScannerKnown: ["Whether that scan's source is known", (host) => host.scanner !== null],
  isScannerGone: ["Whether that source has been restored", (host) => host.isScannerGone],
  decoysAtScan: [
    "The decoys that the scan met, growing by 2",
    (host) => growing(host.decoysAtScan, 2),
  ],
  wasSource: ["Whether it was the source of an alert", (host) => host.sourceAt !== NEVER],
  isFirstContact: [
    "Whether that was the defender's first sight of a foothold",
    (host) => host.isFirstContact,
  ],
  isExploitedSource: ["Whether it was exploited after that", (host) => host.isExploitedSource],
  reach: [
    "The hosts that it is known to have scanned, divided by 4",
    (host) => Math.min(host.reach, 12) / 4,
  ],
  reachShare: [
    "Those and the exploits seen from it, as a share of the defender's hosts, times 3",
    (host, { hosts }) => 3 * Math.min(1, (host.reach + host.exploitsLaunched) / hosts.length),
  ],
  exploitsLaunched: [
    "The exploits seen from it, growing by 1",
    (host) => growing(host.exploitsLaunched, 1),
  ],
  lacksDecoy: ["Whether it has no decoy", (host) => host.decoys === 0],
  decoysLeft: [
    "How far its decoys are short of 4, divided by 2",
    (host) => Math.max(0, 4 - host.decoys) / 2,
  ],
  isolation: ["The share of zones from which policy cuts its zone off", (host) => host.isolation],
  isIsolated: ["Whether that is all of them", (host) => host.isolation === 1],
};

/** The same for every row. */
const OF_DEFENDER: Features<DefenderMemory> = {
  hostShare: ["5 divided by the number of the defender's hosts", ({ hosts }) => 5 / hosts.length],
  isUnmet: [
    "Whether the defender has yet to see a source, or root's malware",
    (all) => !all.hasMetAttacker,
  ],
  sourcesSeen: ["The sources that it has seen, growing by 4", (all) => growing(all.sourcesSeen, 4)],
  exploitsSeen: [
    "The exploits that it has seen, growing by 4",
    (all) => growing(all.exploitsSeen, 4),
  ],
  rescans: [
    "The share of scans that were of scanned hosts, times 2",
    (all) => (2 * all.rescans) / (all.scansSeen + 2),
  ],
  lateRemoves: [
    "The times that it found root's malware after a Remove, growing by 1",
    (all) => growing(all.lateRemoves, 1),
  ],
  isAttackerFast: [
    "Whether an exploit has come within 3 ticks of another alert",
    (all) => all.quickestExploit <= 3,
  ],
  scannersKnown: [
    "The share of its hosts whose scanner is known",
    (all) => shareOf(all, (host) => host.reach),
  ],
  scannersGone: [
    "The share whose scanner has been restored",
    (all) => shareOf(all, (host) => host.isScannerGone),
  ],
};

/** `encode` writes these for every decision, in this order. */
const TIMED = {
  justExploited: "The ticks since an exploit on it was seen, fading by 3",
  latelyExploited: "The same, fading by 30",
  unchecked: "The same, growing by 4, if it has not been analysed since",
  latelySource: "The ticks since it was a source, fading by 20",
  unanalysed: "The ticks since its Analyse or Restore, growing by 10",
  longUnanalysed: "The same, up to 200, divided by 50",
  unrestored: "The ticks since its Restore, growing by 100",
  time: "The share of the episode that is gone",
  latelyAttacked: "The ticks since the defender's last sign of an attacker, fading by 10",
};

const meaningsOf = <Of>(features: Features<Of>) =>
  Object.fromEntries(Object.entries(features).map(([name, [meaning]]) => [name, meaning]));

/** A row's features, in order. The manual's table is made from this one. */
export const HOST_FEATURES_V2 = {
  ...TIMED,
  ...meaningsOf(OF_HOST),
  ...meaningsOf(OF_DEFENDER),
  innerBlocks: "The share of the pairs of its own zones that are blocked",
  isDefender: "Whether the row is the defender's own, and so of no host",
};

const NAMES = Object.keys(HOST_FEATURES_V2);
const INPUTS = NAMES.length;
const [HOST_READERS, DEFENDER_READERS] = [OF_HOST, OF_DEFENDER].map((features) =>
  Object.values(features).map(
    ([, read]) => read as (of: unknown, defender: DefenderMemory) => number,
  ),
);
const FIRST_OF_HOST = Object.keys(TIMED).length;
const FIRST_OF_DEFENDER = FIRST_OF_HOST + HOST_READERS.length;
const HOST_CHOICES = ["Analyse", "Remove", "Restore", "DeployDecoy"];
const DEFENDER_CHOICES = ["Sleep", ...TRAFFIC_CHOICES];

/**
 * One row for each host that is there, and a last one for what the defender can do on no host. Beside
 * what `per-host` sees, it has what tells one kind of attacker from another.
 */
export function perHostV2Encoder(spec: EnvironmentSpec): Encoder {
  needAlertDetail(spec, "per-host-v2");
  return {
    inputs: INPUTS,
    choices: HOST_CHOICES.length,
    truth: hostTruth(spec),
    describe: () => ({
      row: "One of the defender's hosts that is present, or last the defender itself. Fading by h is h / (h + x), or 0 for never, and growing by h is x / (h + x)",
      features: Object.entries(HOST_FEATURES_V2).map(([name, meaning]) => `${name}: ${meaning}`),
      choices: HOST_CHOICES.map((name, at) => `${name}; in the last row, ${DEFENDER_CHOICES[at]}`),
    }),
    forSeat: ({ layout }, observation, mask) =>
      new HostAndDefenderRows(layout as Layout, observation, mask, spec.maxSteps),
  };
}

class HostAndDefenderRows extends DefenderMemory implements SeatEncoder {
  /** The last decision's. Only what has changed since is written again. */
  private readonly features: Float32Array;
  private readonly actions: Int32Array;
  private readonly traffic: TrafficChoices;
  private readonly shared = new Float32Array(DEFENDER_READERS.length + 1);
  private hasTrafficChanged = false;

  constructor(
    layout: Layout,
    observation: Values,
    mask: Uint8Array,
    private readonly maxSteps: number,
  ) {
    super(layout, observation, mask);
    this.features = new Float32Array((this.hosts.length + 1) * INPUTS).fill(1, -1);
    this.actions = Int32Array.of(
      ...this.hosts.flatMap((host) => hostActions(host.layout)),
      layout.sleep,
      ...TRAFFIC_CHOICES.map(() => MASKED),
    );
    this.traffic = new TrafficChoices(layout, observation);
  }

  override remember(action: number): void {
    super.remember(action);
    const { kind } = this.layout.actions[action];
    this.hasTrafficChanged = kind === "block" || kind === "allow";
  }

  encode(into: DecisionRows): void {
    const { hosts, tick, features } = this;
    if (this.hasTrafficChanged || this.isStale()) this.writeFacts();
    const time = tick / this.maxSteps;
    const latelyAttacked = this.attackedAt === NEVER ? 0 : fading(tick - this.attackedAt, 10);

    for (let place = 0; place < hosts.length; place++) {
      const { exploitedAt, sourceAt, analysedAt, restoredAt } = hosts[place];
      const wasExploited = exploitedAt !== NEVER;
      let cell = place * INPUTS;
      features[cell++] = wasExploited ? fading(tick - exploitedAt, 3) : 0;
      features[cell++] = wasExploited ? fading(tick - exploitedAt, 30) : 0;
      features[cell++] = exploitedAt > analysedAt ? growing(tick - exploitedAt, 4) : 0;
      features[cell++] = sourceAt === NEVER ? 0 : fading(tick - sourceAt, 20);
      features[cell++] = growing(tick - analysedAt, 10);
      features[cell++] = Math.min(tick - analysedAt, 200) / 50;
      features[cell++] = growing(tick - restoredAt, 100);
      features[cell++] = time;
      features[cell] = latelyAttacked;
    }
    const lastTimed = hosts.length * INPUTS + FIRST_OF_HOST - 1;
    features[lastTimed - 1] = time;
    features[lastTimed] = latelyAttacked;
    into.addRows(features, this.actions);
  }

  private writeFacts(): void {
    const { hosts, features, actions, shared } = this;
    const isNewPhase = this.enterPhase();
    for (const [index, read] of DEFENDER_READERS.entries())
      shared[index] = Number(read(this, this));
    if (isNewPhase || this.hasTrafficChanged)
      shared[shared.length - 1] = this.traffic.offer(
        actions,
        actions.length - TRAFFIC_CHOICES.length,
      );
    for (let place = 0; place <= hosts.length; place++)
      features.set(shared, place * INPUTS + FIRST_OF_DEFENDER);
    for (const [place, host] of hosts.entries()) {
      if (!host.hasChanged && !isNewPhase) continue;
      host.hasChanged = false;
      for (const [index, read] of HOST_READERS.entries())
        features[place * INPUTS + FIRST_OF_HOST + index] = Number(read(host, this));
    }
  }
}
