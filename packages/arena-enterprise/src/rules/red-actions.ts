import type { Random } from "@redoubt/sim-core";
import type { Exploit } from "../scenario/compile.ts";
import { RedAction } from "./actions.ts";
import { Foothold } from "./footholds.ts";
import type { Green } from "./green.ts";
import type { AttackerId, HostId } from "./ids.ts";
import { Signal } from "./signals.ts";
import type { World } from "./world.ts";

/** The foothold that has an action's acting id when it takes effect, if any has. */
export type Acting = Foothold | null;

/** What each red action needs and does. Needs are checked when it takes effect, not when it starts. */
export function createRedActions(
  { rules, network, services, sensors, footholds, redStreams, incidents }: World,
  green: Green,
) {
  const { attackerOf, defenderOf, blocks, blockCell, zoneOf } = network;
  const { exploits, decoyServices, impactedService } = rules;
  const { scanAlertOdds, degradePoints } = rules.scenario.red;
  const { isHeld, isRooted } = footholds;
  const { running } = services;
  const { files, raise } = sensors;

  const owns = (attacker: AttackerId, host: HostId) => attackerOf[zoneOf(host)] === attacker;
  const isAnchor = (acting: Acting): acting is Foothold => acting?.isAnchor === true;
  const reaches = (anchor: Foothold, target: HostId) =>
    blocks[blockCell(zoneOf(target), zoneOf(anchor.host))] === 0;

  /** A defender can tell where the traffic came from only if that is one of its own hosts too. */
  function networkAlert(host: HostId, source: HostId, detail: Signal): void {
    raise(host, Signal.NetworkAlert | detail);
    if (defenderOf[zoneOf(source)] === defenderOf[zoneOf(host)]) raise(source, Signal.AlertSource);
  }

  function scan(attacker: AttackerId, acting: Acting, target: HostId, odds: number): boolean {
    if (!isAnchor(acting) || !reaches(acting, target)) return false;
    acting.record(target, running[target]);
    if ((running[target] & decoyServices) !== 0 || redStreams[attacker].chance(odds)) {
      networkAlert(target, acting.host, Signal.ScanAlert);
      incidents?.push({
        kind: "scan",
        host: target,
        source: acting.host,
        services: running[target],
        alertOdds: odds,
      });
    }
    return true;
  }

  function exploit(attacker: AttackerId, acting: Acting, target: HostId): boolean {
    if (!isAnchor(acting)) return false;
    const recorded = acting.recorded(target);
    if (recorded === 0 || !reaches(acting, target)) return false;
    const chosen = chooseExploit(recorded, redStreams[attacker]);
    if (chosen === null) return false;
    if (chosen.succeeds) breakIn(attacker, chosen, acting.host, target);
    else {
      const listening = running[target] & chosen.port;
      const onlyDecoys = listening !== 0 && (listening & ~decoyServices) === 0;
      if (onlyDecoys) {
        networkAlert(target, acting.host, Signal.ScanAlert);
        incidents?.push({ kind: "decoyHit", host: target, source: acting.host, exploit: chosen });
      }
    }
    return chosen.succeeds;
  }

  /** A random one of the options that the recorded ports give, but never the last of several. */
  function chooseExploit(recorded: number, random: Random): Exploit | null {
    const isOption = ({ port, alsoOneOf }: Exploit) =>
      +((recorded & port) !== 0) & +((recorded & alsoOneOf) !== 0);
    let options = 0;
    for (const exploit of exploits) options += isOption(exploit);
    let skip = random.below(Math.max(1, options - 1));
    for (const exploit of exploits) {
      skip -= isOption(exploit);
      if (skip < 0) return exploit;
    }
    return null;
  }

  function breakIn(attacker: AttackerId, chosen: Exploit, source: HostId, target: HostId): void {
    const random = redStreams[attacker];
    const foothold = new Foothold(target, footholds.newProcess(target, random), false);
    if (owns(attacker, target)) footholds.add(foothold);
    else footholds.handovers.push(foothold);
    files[target] |= Signal.UserFile;
    const alerts = {
      process: random.chance(chosen.processAlertOdds),
      network: random.chance(chosen.networkAlertOdds),
      source: random.chance(chosen.sourceAlertOdds),
    };
    if (alerts.process) {
      raise(target, Signal.ProcessAlert | Signal.ExploitAlert);
      footholds.suspect(foothold);
    }
    if (alerts.network) networkAlert(target, source, Signal.SshAlert);
    if (alerts.source) networkAlert(source, source, Signal.SshAlert);
    const { process } = foothold;
    incidents?.push({ kind: "breakIn", host: target, source, exploit: chosen, process, alerts });
  }

  function escalate(attacker: AttackerId, acting: Acting, target: HostId): boolean {
    if (!owns(attacker, target) || isHeld[target] === 0) return false;
    if (isRooted[target] === 1) return true;
    if (!isAnchor(acting)) return false;
    footholds.makeRoot(redStreams[attacker].pick(footholds.allOn(target)));
    files[target] |= Signal.RootFile;
    return true;
  }

  function impact(attacker: AttackerId, acting: Acting, target: HostId): boolean {
    if ((running[target] & impactedService) === 0 || acting === null) return false;
    if (!owns(attacker, target) || isRooted[target] === 0) return false;
    services.stop(target, impactedService);
    green.noticeHost(target);
    return true;
  }

  function degrade(attacker: AttackerId, target: HostId): boolean {
    if (!owns(attacker, target) || isRooted[target] === 0) return false;
    services.degrade(target, degradePoints);
    green.noticeHost(target);
    return true;
  }

  function withdraw(attacker: AttackerId, acting: Acting, target: HostId): boolean {
    if (acting === null || !owns(attacker, target) || isHeld[target] === 0) return false;
    footholds.endWhere(target, (foothold) => foothold.id !== 0 || foothold === acting);
    return true;
  }

  /** Returns whether the action succeeded. */
  return (attacker: AttackerId, action: RedAction, acting: Acting, target: HostId): boolean => {
    switch (action) {
      case RedAction.Discover:
      case RedAction.Probe:
        return acting !== null;
      case RedAction.AggressiveScan:
        return scan(attacker, acting, target, scanAlertOdds.aggressiveScan);
      case RedAction.StealthScan:
        return scan(attacker, acting, target, scanAlertOdds.stealthScan);
      case RedAction.Exploit:
        return exploit(attacker, acting, target);
      case RedAction.Escalate:
        return escalate(attacker, acting, target);
      case RedAction.Impact:
        return impact(attacker, acting, target);
      case RedAction.Degrade:
        return degrade(attacker, target);
      case RedAction.Withdraw:
        return withdraw(attacker, acting, target);
      case RedAction.Sleep:
        return false;
    }
  };
}
