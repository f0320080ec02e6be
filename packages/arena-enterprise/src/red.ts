import { RedAction } from "./actions.ts";
import type { Attacker } from "./attacker.ts";
import type { Green } from "./green.ts";
import { Foothold, type Host } from "./network.ts";
import type { Exploit } from "./rules.ts";
import { Signal } from "./signals.ts";
import type { World } from "./world.ts";

/** Carries out an attacker's due action. Its needs are checked now, not when it started. */
export function carryOutRed(world: World, green: Green, attacker: Attacker): boolean {
  const { target } = attacker;
  switch (attacker.action) {
    case RedAction.Discover:
      attacker.shown = target.zone.hosts;
      return attacker.acting !== null;
    case RedAction.AggressiveScan:
      return scan(world, attacker, world.rules.scenario.red.scanAlertOdds.aggressiveScan);
    case RedAction.StealthScan:
      return scan(world, attacker, world.rules.scenario.red.scanAlertOdds.stealthScan);
    case RedAction.Probe:
      return attacker.acting !== null;
    case RedAction.Exploit:
      return exploit(world, attacker);
    case RedAction.Escalate:
      return escalate(world, attacker);
    case RedAction.Impact:
      return impact(world, green, attacker);
    case RedAction.Degrade:
      return degrade(world, green, attacker);
    case RedAction.Withdraw:
      return withdraw(world, attacker);
    case RedAction.Sleep:
      return false;
  }
}

/** The acting foothold, if it is an anchor and the target's zone lets it in. */
function reachingAnchor({ acting, target }: Attacker): Foothold | null {
  return acting?.isAnchor && target.zone.blocks[acting.host.zone.index] === 0 ? acting : null;
}

function holdsTarget({ index, target }: Attacker): boolean {
  return target.zone.attacker === index && target.footholds.length > 0;
}

function hasRootOnTarget({ index, target }: Attacker): boolean {
  return target.zone.attacker === index && target.root !== null;
}

/** A defender can tell where the traffic came from only if that is one of its own hosts too. */
function networkAlert(world: World, host: Host, source: Host, detail: Signal): void {
  world.raise(host, Signal.NetworkAlert | detail);
  if (source.zone.defender === host.zone.defender) world.raise(source, Signal.AlertSource);
}

function scan(world: World, attacker: Attacker, alertOdds: number): boolean {
  const { target, random } = attacker;
  const anchor = reachingAnchor(attacker);
  if (anchor === null) return false;
  anchor.scans ??= new Map();
  anchor.scans.set(target, target.running);
  if ((target.running & world.rules.decoyServices) !== 0 || random.chance(alertOdds)) {
    networkAlert(world, target, anchor.host, Signal.ScanAlert);
  }
  return true;
}

function exploit(world: World, attacker: Attacker): boolean {
  const { target, random } = attacker;
  const anchor = reachingAnchor(attacker);
  const recorded = anchor?.scans?.get(target);
  if (anchor === null || recorded === undefined) return false;
  const chosen = chooseExploit(world.rules.exploits, recorded, attacker);
  if (chosen === null) return false;

  const listening = target.running & chosen.port;
  if (!chosen.succeeds) {
    const onlyDecoys = listening !== 0 && (listening & ~world.rules.decoyServices) === 0;
    if (onlyDecoys) networkAlert(world, target, anchor.host, Signal.ScanAlert);
    return false;
  }

  const foothold = new Foothold(target, world.newProcess(target, random), false);
  if (target.zone.attacker === attacker.index) world.addFoothold(foothold);
  else world.handovers.push(foothold);
  target.files |= Signal.UserFile;
  if (random.chance(chosen.processAlertOdds)) {
    world.raise(target, Signal.ProcessAlert | Signal.ExploitAlert);
    target.suspects ??= new Set();
    target.suspects.add(foothold.process);
  }
  if (random.chance(chosen.networkAlertOdds))
    networkAlert(world, target, anchor.host, Signal.SshAlert);
  if (random.chance(chosen.sourceAlertOdds))
    networkAlert(world, anchor.host, anchor.host, Signal.SshAlert);
  return true;
}

/** A random one of the options, but never the last of several. */
function chooseExploit(
  exploits: readonly Exploit[],
  recorded: number,
  { random }: Attacker,
): Exploit | null {
  const options = exploits.filter(({ port, alsoOneOf }) => recorded & port && recorded & alsoOneOf);
  return options.length === 0 ? null : options[random.below(Math.max(1, options.length - 1))];
}

function escalate(world: World, attacker: Attacker): boolean {
  const { target, acting } = attacker;
  if (!holdsTarget(attacker)) return false;
  if (target.root === null) {
    if (!acting?.isAnchor) return false;
    world.makeRoot(attacker.random.pick(target.footholds));
    target.files |= Signal.RootFile;
  }
  if (acting !== null && target === target.zone.servers[0]) {
    attacker.shown = target.zone.rules.knows.flatMap((zone) =>
      world.zones[zone].servers.slice(0, 1),
    );
  }
  return true;
}

function impact({ rules }: World, green: Green, attacker: Attacker): boolean {
  const { target, acting } = attacker;
  if (
    !hasRootOnTarget(attacker) ||
    acting === null ||
    (target.running & rules.impactedService) === 0
  ) {
    return false;
  }
  target.stop(rules.impactedService);
  green.noticeHost(target);
  return true;
}

function degrade({ rules }: World, green: Green, attacker: Attacker): boolean {
  if (!hasRootOnTarget(attacker)) return false;
  attacker.target.degrade(rules.scenario.red.degradePoints, rules.serviceCount);
  green.noticeHost(attacker.target);
  return true;
}

function withdraw(world: World, attacker: Attacker): boolean {
  const { target, acting } = attacker;
  if (acting === null || !holdsTarget(attacker)) return false;
  world.endFootholds(target, (foothold) => foothold.id !== 0 || foothold === acting);
  return true;
}
