import type { Field, HostLayout, Layout } from "redoubt";

const NOBODY = -1;

/** What the alerts and findings so far say about each host. The arrays go by `host.index`. */
export function createEvidence({ fields, hosts: slots }: Layout, hosts: readonly HostLayout[]) {
  const { alertSources, scanAlerts, exploitAlerts, userFiles, rootFiles } = fields;
  const watched = [alertSources, scanAlerts, exploitAlerts, userFiles, rootFiles];
  const indices = Int32Array.from(hosts, ({ index }) => index);
  /** The tick of an exploit alert that no Remove has answered, or 0. */
  const alertedAt = new Int32Array(slots.length);
  /** Held in a way that only a Restore ends. */
  const isLost = new Uint8Array(slots.length);
  /** Scans and exploits have come from it, so the attacker has an anchor there. */
  const isAnchor = new Uint8Array(slots.length);
  const wasExploited = new Uint8Array(slots.length);
  /** The anchor that scanned it last, and so the only one that can exploit it. */
  const scannerOf = new Int32Array(slots.length).fill(NOBODY);
  /** How many hosts an anchor is known to have scanned. */
  const reach = new Int32Array(slots.length);
  let hasMetAttacker = false;

  function hostOf(cell: number): number {
    const field = watched.find(({ offset, length }) => cell >= offset && cell < offset + length);
    return cell - (field as Field).offset;
  }

  function noteAnchor(host: number): void {
    isAnchor[host] = 1;
    // An attacker escalates on its first host at once, and that raises no alert.
    if (!hasMetAttacker) isLost[host] = 1;
    hasMetAttacker = true;
  }

  function noteScan(host: number, source: number): void {
    if (scannerOf[host] !== NOBODY) reach[scannerOf[host]]--;
    scannerOf[host] = source;
    reach[source]++;
  }

  function noteExploit(host: number, source: number, tick: number): void {
    // It stays in its source's reach: an anchor that is put to use is worth more than one that is not.
    if (source !== NOBODY) noteScan(host, source);
    scannerOf[host] = NOBODY;
    wasExploited[host] = 1;
    // A Remove would leave the anchor there, for the attacker to escalate.
    if (isAnchor[host]) isLost[host] = 1;
    else alertedAt[host] = tick;
  }

  return {
    alertedAt,
    isLost,
    reach,
    hasMetAttacker: () => hasMetAttacker,

    fields: watched,

    /** `cells` are those of `fields` that are set in this tick. */
    read(cells: readonly number[], tick: number): void {
      const isSet = ({ offset }: Field, host: number) => cells.includes(offset + host);
      const named = cells.map(hostOf).sort((a, b) => a - b);
      const source = named.findLast((host) => isSet(alertSources, host)) ?? NOBODY;
      if (source !== NOBODY) noteAnchor(source);
      for (const host of new Set(named)) {
        if (isSet(scanAlerts, host) && source !== NOBODY) noteScan(host, source);
        if (isSet(exploitAlerts, host)) noteExploit(host, source, tick);
        // Remove cannot find an exploit that raised no alert.
        if (isSet(userFiles, host) && !wasExploited[host]) isLost[host] = 1;
        if (isSet(rootFiles, host)) {
          isLost[host] = 1;
          hasMetAttacker = true;
        }
      }
    },

    /** Call when a Restore has taken effect. */
    forget(restored: number): void {
      for (const host of indices) if (scannerOf[host] === restored) scannerOf[host] = NOBODY;
      for (const facts of [alertedAt, isLost, isAnchor, wasExploited, reach]) facts[restored] = 0;
    },
  };
}
