import type { Values } from "@redoubt/sim-core";
import type { HostLayout, Layout } from "../observation/layout.ts";

/** The tick of something that has not happened. */
export const NEVER = -1e9;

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
  decoys = 0;
  exploitsLaunched = 0;
  /** How many hosts have this one as their `scanner`. */
  reach = 0;
  // Since it was last exploited: whether a scan was seen, from where, and whether that was restored.
  isScanned = false;
  scanner: HostMemory | null = null;
  isScannerGone = false;

  constructor(readonly layout: HostLayout) {}

  setScanner(scanner: HostMemory | null): void {
    if (this.scanner !== null) this.scanner.reach--;
    if (scanner !== null) scanner.reach++;
    this.scanner = scanner;
    this.isScannerGone = false;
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
  /** A Restore under way, and the tick by which it has taken effect. */
  private restoring: HostMemory | null = null;
  private restoredBy = 0;

  constructor(
    protected readonly layout: Layout,
    protected readonly observation: Values,
    mask: Uint8Array,
  ) {
    this.hosts = layout.hosts.filter((host) => mask[host.analyse]).map((h) => new HostMemory(h));
  }

  observe(tick: number): void {
    const { observation, hosts } = this;
    const { alertSources, scanAlerts, exploitAlerts, userFiles, rootFiles } = this.layout.fields;
    this.tick = tick;
    // Blue acts before red, so this tick's alerts came after the Restore.
    if (this.restoring !== null && tick >= this.restoredBy) this.forget(this.restoring);

    let source: HostMemory | null = null;
    for (const host of hosts)
      if (observation[alertSources.offset + host.layout.index]) source = host;
    if (source !== null) {
      if (source.sourceAt === NEVER && this.sourcesSeen++ === 0) source.isFirstSource = true;
      source.sourceAt = this.attackedAt = tick;
    }
    for (const host of hosts) {
      const { index } = host.layout;
      if (observation[scanAlerts.offset + index]) {
        host.isScanned = true;
        host.setScanner(source);
        this.attackedAt = tick;
      }
      if (observation[exploitAlerts.offset + index]) {
        host.isAlerting = true;
        host.isScanned = false;
        host.setScanner(null);
        host.exploitedAt = this.attackedAt = tick;
        if (source !== null) source.exploitsLaunched++;
      }
      if (observation[userFiles.offset + index]) host.hasUserFile = true;
      if (observation[rootFiles.offset + index]) host.hasRootFile = true;
    }
  }

  remember(action: number): void {
    const { tick } = this;
    for (const host of this.hosts) {
      const { analyse, remove, restore, deployDecoy } = host.layout;
      if (action === analyse) host.analysedAt = tick;
      else if (action === deployDecoy) host.decoys++;
      else if (action === remove) {
        host.removedAt = tick;
        host.isAlerting = false;
      } else if (action === restore) {
        this.restoring = host;
        this.restoredBy = tick + this.layout.actions[action].duration;
      }
    }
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
    restored.decoys = restored.exploitsLaunched = 0;
    this.restoring = null;
    this.restores++;
  }
}
