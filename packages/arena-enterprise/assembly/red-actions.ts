// What each red action needs and does. Needs are checked when it takes effect, not when it starts.
// `acting` is the foothold that has the action's acting id by then, if any has.

import type { Random } from "../../sim-core/src/random/random.ts";
import { RedAction, Signal } from "../src/rules/codes.ts";
import {
  anyFootholdOn,
  endWhere,
  type Foothold,
  give,
  handovers,
  makeRoot,
  newFoothold,
  newProcess,
  suspect,
} from "./footholds.ts";
import { lengthOf, nthBit, tableOf } from "./list.ts";
import type { Host } from "./network.ts";
import * as news from "./news.ts";
import type { Attacker } from "./red.ts";
import * as scenario from "./scenario.ts";
import { raise } from "./sensors.ts";
import { degradeServices, stopService } from "./services.ts";

class Exploit {
  /** A port is open while any service on it runs, so a port is given as the set of those services. */
  readonly port: i32;
  readonly alsoOneOf: i32;
  readonly succeeds: bool;
  readonly processAlertOdds: f64;
  readonly networkAlertOdds: f64;
  readonly sourceAlertOdds: f64;

  constructor(readonly index: i32) {
    this.port = scenario.exploitPort(index);
    this.alsoOneOf = scenario.exploitAlsoOneOf(index);
    this.succeeds = scenario.exploitSucceeds(index);
    this.processAlertOdds = scenario.exploitProcessAlertOdds(index);
    this.networkAlertOdds = scenario.exploitNetworkAlertOdds(index);
    this.sourceAlertOdds = scenario.exploitSourceAlertOdds(index);
  }
}

const exploits = tableOf<Exploit>(
  lengthOf(scenario.exploitPort),
  (index: i32) => new Exploit(index),
);

/** Returns whether the attacker's action succeeded. */
export function carryOut(attacker: Attacker, acting: Foothold | null): bool {
  const target = attacker.target;
  const anchor = acting && acting.isAnchor ? acting : null;
  const owns = target.zone.attacker === attacker;
  switch (attacker.action) {
    case RedAction.AggressiveScan:
      return anchor !== null && scan(attacker, anchor, target, scenario.aggressiveScanAlertOdds);
    case RedAction.StealthScan:
      return anchor !== null && scan(attacker, anchor, target, scenario.stealthScanAlertOdds);
    case RedAction.Exploit:
      return anchor !== null && exploit(attacker, anchor, target);
    case RedAction.Escalate:
      return owns && (target.isRooted || (anchor !== null && escalate(attacker, target)));
    case RedAction.Impact:
      return owns && target.isRooted && acting !== null && impact(target);
    case RedAction.Degrade:
      return owns && target.isRooted && degrade(target);
    case RedAction.Withdraw:
      return owns && acting !== null && withdraw(acting, target);
    default:
      // Discover and Probe change nothing.
      return acting !== null;
  }
}

function reaches(anchor: Foothold, target: Host): bool {
  return !target.zone.blocks[anchor.host.zone.index];
}

/** A defender can tell where the traffic came from only if that is one of its own hosts too. */
function networkAlert(host: Host, source: Host, detail: Signal): void {
  raise(host, Signal.NetworkAlert | detail);
  if (source.defender === host.defender) raise(source, Signal.AlertSource);
}

function scan(attacker: Attacker, anchor: Foothold, target: Host, alertOdds: f64): bool {
  if (!reaches(anchor, target)) return false;
  anchor.record(target);
  if ((target.running & scenario.decoyServices) !== 0 || attacker.random.chance(alertOdds)) {
    networkAlert(target, anchor.host, Signal.ScanAlert);
    if (news.wantsIncidents)
      news.scan(attacker.episode.slot, target.index, anchor.host.index, target.running, alertOdds);
  }
  return true;
}

function exploit(attacker: Attacker, anchor: Foothold, target: Host): bool {
  const recorded = anchor.recorded(target);
  if (recorded === 0 || !reaches(anchor, target)) return false;
  const chosen = chooseExploit(recorded, attacker.random);
  if (!chosen) return false;
  if (chosen.succeeds) {
    breakIn(attacker, chosen, anchor.host, target);
    return true;
  }
  const listening = target.running & chosen.port;
  const onlyDecoys = listening !== 0 && (listening & ~scenario.decoyServices) === 0;
  if (onlyDecoys) {
    networkAlert(target, anchor.host, Signal.ScanAlert);
    if (news.wantsIncidents)
      news.decoyHit(attacker.episode.slot, target.index, anchor.host.index, chosen.index);
  }
  return false;
}

/** A random one of the options that the recorded ports give, but never the last of several. */
function chooseExploit(recorded: i32, random: Random): Exploit | null {
  let options = 0;
  for (let index = 0; index < exploits.length; index++) {
    const exploit = exploits[index];
    options |=
      (i32((recorded & exploit.port) !== 0) & i32((recorded & exploit.alsoOneOf) !== 0)) << index;
  }
  const place = random.below(max(1, popcnt(options) - 1));
  return options === 0 ? null : exploits[ctz(nthBit(options, place))];
}

function breakIn(attacker: Attacker, exploit: Exploit, source: Host, target: Host): void {
  const random = attacker.random;
  const foothold = newFoothold(target, newProcess(target, random), false);
  if (target.zone.attacker === attacker) give(foothold);
  else handovers.push(foothold);
  target.files |= <u8>Signal.UserFile;
  const hasProcessAlert = random.chance(exploit.processAlertOdds);
  const hasNetworkAlert = random.chance(exploit.networkAlertOdds);
  const hasSourceAlert = random.chance(exploit.sourceAlertOdds);
  if (hasProcessAlert) {
    raise(target, Signal.ProcessAlert | Signal.ExploitAlert);
    suspect(foothold);
  }
  if (hasNetworkAlert) networkAlert(target, source, Signal.SshAlert);
  if (hasSourceAlert) networkAlert(source, source, Signal.SshAlert);
  if (!news.wantsIncidents) return;
  news.breakIn(
    attacker.episode.slot,
    target.index,
    source.index,
    exploit.index,
    foothold.process,
    hasProcessAlert,
    hasNetworkAlert,
    hasSourceAlert,
  );
}

function escalate(attacker: Attacker, target: Host): bool {
  if (!target.isHeld) return false;
  makeRoot(anyFootholdOn(target, attacker.random));
  target.files |= <u8>Signal.RootFile;
  return true;
}

function impact(target: Host): bool {
  if ((target.running & scenario.impactedService) === 0) return false;
  stopService(target, scenario.impactedService);
  target.zone.episode.green.noticeHost(target);
  return true;
}

function degrade(target: Host): bool {
  degradeServices(target, scenario.degradePoints);
  target.zone.episode.green.noticeHost(target);
  return true;
}

/** The foothold with id 0 stays, unless it is the acting one. */
function withdraw(acting: Foothold, target: Host): bool {
  if (!target.isHeld) return false;
  if (acting.id === 0) endWhere(target, () => true);
  else endWhere(target, (foothold: Foothold) => foothold.id !== 0);
  return true;
}
