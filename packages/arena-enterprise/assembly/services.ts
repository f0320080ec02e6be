// What runs on each host, and how reliably.

import type { Host } from "./network.ts";
import { serviceCount } from "./scenario.ts";

/** Where `episode.wear` has the points of reliability that the lowest of those services has lost. */
function wearCell(host: Host, services: i32): i32 {
  return <i32>host.index * serviceCount + ctz(services);
}

/** Work picks a random running service, so it fails with the mean of their odds. */
function assess(host: Host): void {
  const wear = host.zone.episode.wear;
  let lost = 0;
  for (let left = host.running; left !== 0; left &= left - 1) lost += wear[wearCell(host, left)];
  host.failureOdds = host.running === 0 ? 1 : <f64>lost / (100 * popcnt(host.running));
}

export function reinstall(host: Host): void {
  const wear = host.zone.episode.wear;
  host.running = host.installed;
  for (let left = host.running; left !== 0; left &= left - 1) wear[wearCell(host, left)] = 0;
  host.failureOdds = host.running === 0 ? 1 : 0;
}

/** Runs a service at full reliability. */
export function startService(host: Host, service: i32): void {
  host.running |= service;
  host.zone.episode.wear[wearCell(host, service)] = 0;
  assess(host);
}

export function stopService(host: Host, service: i32): void {
  host.running &= ~service;
  assess(host);
}

export function degradeServices(host: Host, points: i32): void {
  if (host.failureOdds === 1) return;
  const wear = host.zone.episode.wear;
  for (let left = host.running; left !== 0; left &= left - 1) {
    const cell = wearCell(host, left);
    wear[cell] = <u8>min(100, <i32>wear[cell] + points);
  }
  assess(host);
}
