import { NONE } from "../scenario/compile.ts";
import type { By, HostId, Slot, TypedBy } from "./ids.ts";
import { IndexList } from "./index-list.ts";
import { Figure, type Ledger } from "./ledger.ts";
import type { BatchNetwork } from "./network.ts";
import { Signal } from "./signals.ts";

/** The alerts and findings of this tick, and the files that are there to be found. */
export function createSensors(network: BatchNetwork, { count }: Ledger) {
  const { hostCount, slotOf, defenderOf, zoneOf, firstHost } = network;
  /** `Signal` bits. */
  const files: TypedBy<HostId, Uint8Array> = new Uint8Array(hostCount);
  const signals: By<HostId> = new Uint16Array(hostCount);
  const signalled = new IndexList<HostId>(hostCount);

  return {
    files,
    signals,
    signalled,
    memory: { parts: [files, signals, signalled, signalled.items] },

    reset(slot: Slot): void {
      files.fill(0, firstHost(slot), firstHost(slot + 1));
    },

    clear(): void {
      for (let index = 0; index < signalled.length; index++) signals[signalled.items[index]] = 0;
      signalled.length = 0;
    },

    /** Shows `Signal` bits to the host's defender, for this tick. */
    raise(host: HostId, raised: number): void {
      const zone = zoneOf(host);
      if (defenderOf[zone] === NONE) return;
      const fresh = raised & ~signals[host];
      if (signals[host] === 0) signalled.push(host);
      signals[host] |= raised;
      if (fresh & Signal.ProcessAlert) count(slotOf[zone], Figure.ProcessAlerts);
      if (fresh & Signal.NetworkAlert) count(slotOf[zone], Figure.NetworkAlerts);
      if (fresh & Signal.File) count(slotOf[zone], Figure.FilesFound);
    },
  };
}
