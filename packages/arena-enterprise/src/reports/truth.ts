import { RED_ACTION_NAMES } from "../rules/actions.ts";
import type { Engine } from "../rules/engine.ts";
import type { HostId, Slot } from "../rules/ids.ts";
import { Signal } from "../rules/signals.ts";
import type { EpisodeReporter } from "./episode-reporter.ts";
import { listenersOf } from "./inventory.ts";

/** What no report tells, under the reports' names and process numbers. For researchers only. */
export function describeTruth({ world, red }: Engine, slot: Slot, episode: EpisodeReporter) {
  const { rules, network, footholds, sensors, services } = world;
  const listeners = listenersOf(rules);
  const touched = episode.inventory.hosts.flatMap(({ name }, index) => {
    const host: HostId = network.firstHost(slot) + index;
    const files = sensors.files[host];
    const stopped = network.installed[host] & ~services.running[host];
    if (footholds.isHeld[host] === 0 && files === 0 && stopped === 0) return [];
    return {
      name,
      hasUserFile: (files & Signal.UserFile) !== 0,
      hasRootFile: (files & Signal.RootFile) !== 0,
      stopped: listeners.filter((_, bit) => stopped & (1 << bit)).map((service) => service.name),
      footholds: footholds.allOn(host).map(({ id, isRoot, isAnchor, process }) => ({
        attacker: network.attackerOf[network.zoneOf(host)] % rules.attackerCount,
        id,
        isRoot,
        isAnchor,
        pid: episode.pid(host, process),
      })),
    };
  });
  const moves = network.tick[slot] === 0 ? [] : red.movesOf(slot);
  return {
    /** The hosts that red holds, or has left a mark on. */
    hosts: touched,
    /** The red actions that fell due in the last tick. */
    moves: moves.map(({ attacker, action, target }) => ({
      attacker,
      kind: RED_ACTION_NAMES[action as number],
      host: episode.host(target).name,
    })),
  };
}
