import type { By, HostId, Slot } from "./ids.ts";
import type { BatchNetwork } from "./network.ts";
import { bitIndex } from "./signals.ts";

/** What runs on each host, and how reliably. */
export function createServices(network: BatchNetwork) {
  const { rules, hostCount, hostsPerEpisode, installed, firstHost } = network;
  const { serviceCount } = rules;
  /** The services that run now, decoys included. */
  const running: By<HostId> = new Int32Array(hostCount);
  /** For each host, a row with the points of reliability that each service has lost. */
  const wear = new Uint8Array(hostCount * serviceCount);
  /** The odds that local work fails. */
  const failureOdds: By<HostId> = new Float64Array(hostCount);

  /** Work picks a random running service, so it fails with the mean of their odds. */
  function assess(host: HostId): void {
    let lost = 0;
    let count = 0;
    for (let left = running[host]; left !== 0; left &= left - 1) {
      lost += wear[host * serviceCount + bitIndex(left & -left)];
      count++;
    }
    failureOdds[host] = count === 0 ? 1 : lost / (100 * count);
  }

  function reinstall(host: HostId): void {
    running[host] = installed[host];
    for (let service = 0; service < serviceCount; service++)
      wear[host * serviceCount + service] = 0;
    failureOdds[host] = +(installed[host] === 0);
  }

  return {
    running,
    failureOdds,
    reinstall,
    memory: { parts: [running, wear, failureOdds] },

    reset(slot: Slot): void {
      for (let index = 0; index < hostsPerEpisode; index++) reinstall(firstHost(slot) + index);
    },

    /** Runs a service at full reliability. */
    start(host: HostId, service: number): void {
      running[host] |= service;
      wear[host * serviceCount + bitIndex(service)] = 0;
      assess(host);
    },

    stop(host: HostId, service: number): void {
      running[host] &= ~service;
      assess(host);
    },

    degrade(host: HostId, points: number): void {
      if (failureOdds[host] === 1) return;
      for (let left = running[host]; left !== 0; left &= left - 1) {
        const cell = host * serviceCount + bitIndex(left & -left);
        wear[cell] = Math.min(100, wear[cell] + points);
      }
      assess(host);
    },
  };
}
