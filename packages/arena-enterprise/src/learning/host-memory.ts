import { type EnvironmentSpec, InputError, type Values } from "@redoubt/sim-core";
import type { HostLayout, Layout } from "../observation/layout.ts";

/** The tick of something that has not happened. */
export const NEVER = -1e9;

export function needAlertDetail({ agents }: EnvironmentSpec, network: string): void {
  if (!agents.every(({ observation }) => "alertSources" in observation.fields))
    throw new InputError(
      `the ${network} network needs the enterprise arena's wrapper alert-detail`,
    );
}

export const hostActions = (host: HostLayout) => [
  host.analyse,
  host.remove,
  host.restore,
  host.deployDecoy,
];

/** The share of all zones that policy now cuts the host's zone off from. */
export function isolationOf({ zone }: HostLayout, { fields, zones }: Layout, observation: Values) {
  const { offset, length } = fields[`zone${zones.indexOf(zone)}.policy`];
  let cutOff = 0;
  for (let other = 0; other < length; other++) cutOff += observation[offset + other];
  return cutOff / length;
}

/** What a defender has seen of one host, and done to it. Ticks are those of the latest time. */
export class HostMemory {
  exploitedAt = NEVER;
  sourceAt = NEVER;
  analysedAt = 0;
  removedAt = NEVER;
  restoredAt = 0;
  /** An exploit alert that no Remove has answered. */
  isAlerting = false;
  hasUserFile = false;
  hasRootFile = false;
  isFirstSource = false;
  isolation = 0;
  decoys = 0;
  exploitsLaunched = 0;
  /** How many hosts have this one as their `scanner`. */
  reach = 0;
  // Since it was last exploited: whether a scan was seen, from where, and whether that was restored.
  isScanned = false;
  scanner: HostMemory | null = null;
  isScannerGone = false;
  /** Since it was last exploited, too. */
  scans = 0;
  decoysAtScan = 0;
  exploitsSuffered = 0;
  /** Its user's malware came with no alert, so Remove cannot find the foothold. */
  hasSilentExploit = false;
  /** It was exploited after it had been a source. */
  isExploitedSource = false;
  /** The defender first learned of an attacker by seeing it as a source. */
  isFirstContact = false;
  /** Whether anything but `analysedAt` has, since an encoder last cleared this. */
  hasChanged = true;
  readonly index: number;

  constructor(readonly layout: HostLayout) {
    this.index = layout.index;
  }

  setScanner(scanner: HostMemory | null): void {
    this.scanner?.addReach(-1);
    scanner?.addReach(1);
    this.scanner = scanner;
    this.isScannerGone = false;
    this.hasChanged = true;
  }

  private addReach(hosts: number): void {
    this.reach += hosts;
    this.hasChanged = true;
  }
}

/** What a defender knows of its hosts, gathered from the `alert-detail` fields and its own actions. */
export class DefenderMemory {
  readonly hosts: HostMemory[];
  tick = 0;
  /** The latest tick with any sign of an attacker. */
  attackedAt = NEVER;
  sourcesSeen = 0;
  restores = 0;
  exploitsSeen = 0;
  scansSeen = 0;
  /** Scans of hosts that had been scanned already. */
  rescans = 0;
  /** Hosts on which root's malware was found after a Remove. */
  lateRemoves = 0;
  /** Whether it has seen a source, or root's malware. */
  hasMetAttacker = false;
  /** The fewest ticks between any sign of an attacker and the next exploit. */
  quickestExploit = Infinity;
  protected phase = -1;
  private readonly phaseCell: number;
  /** A Restore under way, and the tick by which it has taken effect. */
  private restoring: HostMemory | null = null;
  private restoredBy = 0;
  /** The host of each action that has one. */
  private readonly targets: (HostMemory | undefined)[];
  /** The fields of `alert-detail` that have a cell for each host. */
  private readonly signals: DataView;

  constructor(
    protected readonly layout: Layout,
    protected readonly observation: Values,
    mask: Uint8Array,
  ) {
    this.hosts = layout.hosts.filter((host) => mask[host.analyse]).map((h) => new HostMemory(h));
    this.phaseCell = layout.fields.phase.offset;
    this.targets = new Array(layout.actions.length).fill(undefined);
    for (const host of this.hosts) {
      for (const action of hostActions(host.layout)) this.targets[action] = host;
    }
    const { userFiles: first, alertSources: last } = layout.fields;
    const { buffer, byteOffset, length } = observation.subarray(
      first.offset,
      last.offset + last.length,
    );
    this.signals = new DataView(buffer, byteOffset, length);
  }

  observe(tick: number): void {
    this.tick = tick;
    // Blue acts before red, so this tick's alerts came after the Restore.
    if (this.restoring !== null && tick >= this.restoredBy) this.forget(this.restoring);
    if (this.hasSignal()) this.readSignals();
  }

  remember(action: number): void {
    const { tick } = this;
    const { kind, duration } = this.layout.actions[action];
    const host = this.targets[action];
    if (host === undefined) return;
    if (kind === "analyse") {
      host.analysedAt = tick;
      return;
    }
    host.hasChanged = true;
    if (kind === "deployDecoy") host.decoys++;
    else if (kind === "remove") {
      host.removedAt = tick;
      host.isAlerting = false;
    } else {
      this.restoring = host;
      this.restoredBy = tick + duration;
    }
  }

  /** Whether the phase or any host has changed, since an encoder last took note. */
  protected isStale(): boolean {
    const { hosts } = this;
    for (let place = 0; place < hosts.length; place++) if (hosts[place].hasChanged) return true;
    return this.phase !== this.observation[this.phaseCell];
  }

  /** Takes note of the phase, and says whether it is a new one. */
  protected enterPhase(): boolean {
    const before = this.phase;
    this.phase = this.observation[this.phaseCell];
    if (this.phase === before) return false;
    for (const host of this.hosts)
      host.isolation = isolationOf(host.layout, this.layout, this.observation);
    return true;
  }

  /** Most ticks have none, and four cells can be checked at once. */
  private hasSignal(): boolean {
    const { signals } = this;
    const last = signals.byteLength - 4;
    let any = signals.getInt32(last, true);
    for (let cell = 0; cell < last; cell += 4) any |= signals.getInt32(cell, true);
    return any !== 0;
  }

  private readSignals(): void {
    const { observation, hosts, tick } = this;
    const { alertSources, scanAlerts, exploitAlerts, userFiles, rootFiles } = this.layout.fields;
    const quietTicks = tick - this.attackedAt;
    let source: HostMemory | null = null;
    for (const host of hosts) if (observation[alertSources.offset + host.index]) source = host;
    if (source !== null) {
      if (source.sourceAt === NEVER && this.sourcesSeen++ === 0) source.isFirstSource = true;
      source.isFirstContact ||= !this.hasMetAttacker;
      source.sourceAt = this.attackedAt = tick;
      source.hasChanged = this.hasMetAttacker = true;
    }
    for (const host of hosts) {
      const { index } = host;
      if (observation[scanAlerts.offset + index]) this.noteScan(host, source);
      if (observation[exploitAlerts.offset + index]) this.noteExploit(host, source, quietTicks);
      if (observation[userFiles.offset + index]) this.noteUserFile(host);
      if (observation[rootFiles.offset + index]) this.noteRootFile(host);
    }
  }

  private noteScan(host: HostMemory, source: HostMemory | null): void {
    this.scansSeen++;
    if (host.scans++ > 0) this.rescans++;
    else host.decoysAtScan = host.decoys;
    host.isScanned = true;
    host.setScanner(source);
    this.attackedAt = this.tick;
  }

  private noteExploit(host: HostMemory, source: HostMemory | null, quietTicks: number): void {
    this.exploitsSeen++;
    this.quickestExploit = Math.min(this.quickestExploit, quietTicks);
    host.exploitsSuffered++;
    host.isExploitedSource ||= host.sourceAt !== NEVER;
    host.isAlerting = true;
    host.isScanned = false;
    host.scans = host.decoysAtScan = 0;
    host.setScanner(null);
    host.exploitedAt = this.attackedAt = this.tick;
    if (source !== null) source.exploitsLaunched++;
  }

  private noteUserFile(host: HostMemory): void {
    if (host.hasUserFile) return;
    host.hasSilentExploit = host.exploitedAt === NEVER;
    host.hasUserFile = host.hasChanged = true;
  }

  private noteRootFile(host: HostMemory): void {
    if (host.hasRootFile) return;
    if (host.removedAt > host.restoredAt) this.lateRemoves++;
    host.hasRootFile = host.hasChanged = this.hasMetAttacker = true;
  }

  private forget(restored: HostMemory): void {
    for (const host of this.hosts) {
      if (host.scanner !== restored) continue;
      host.setScanner(null);
      host.isScannerGone = true;
    }
    restored.exploitedAt = restored.sourceAt = NEVER;
    restored.analysedAt = restored.restoredAt = this.tick;
    restored.isAlerting = restored.isFirstSource = false;
    restored.hasUserFile = restored.hasRootFile = false;
    restored.hasSilentExploit = restored.isExploitedSource = restored.isFirstContact = false;
    restored.hasChanged = true;
    restored.decoys = restored.exploitsLaunched = 0;
    this.restoring = null;
    this.restores++;
  }
}
