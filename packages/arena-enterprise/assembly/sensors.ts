import { Signal } from "../src/rules/codes.ts";
import type { Defender } from "./blue.ts";
import { List } from "./list.ts";
import type { Host } from "./network.ts";

let signalled = new List<Host>();

/** Ends the signals of the hosts in the list, which from now on gets each host that has new ones. */
export function openSensors(hosts: List<Host>): void {
  for (let index = 0; index < hosts.length; index++) hosts.at(index).signals = 0;
  hosts.clear();
  signalled = hosts;
}

/** Shows `Signal` bits to the host's defender, for this tick. */
export function raise(host: Host, signals: i32): void {
  if (host.defender === null) return;
  const defender = host.defender as Defender;
  const before: i32 = host.signals;
  const fresh = signals & ~before;
  signalled.pushIf(host, before === 0);
  host.signals = <u16>(before | signals);
  defender.processAlerts += i32((fresh & Signal.ProcessAlert) !== 0);
  defender.networkAlerts += i32((fresh & Signal.NetworkAlert) !== 0);
}
