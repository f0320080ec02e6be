import { footholdsOn } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import { Signal } from "../rules/codes.ts";
import type { EpisodeReporter } from "./episode-reporter.ts";
import { listenersOf } from "./inventory.ts";

/** What no report tells, under the reports' names and process numbers. For researchers only. */
export function describeTruth(engine: Engine, slot: number, episode: EpisodeReporter) {
  const { rules, core } = engine;
  const listeners = listenersOf(rules);
  const touched = episode.inventory.hosts.flatMap(({ name }, host) => {
    const files = core.files(slot, host);
    const stopped = core.installed(slot, host) & ~core.running(slot, host);
    const footholds = footholdsOn(core, slot, host);
    if (footholds.length === 0 && files === 0 && stopped === 0) return [];
    return {
      name,
      hasUserFile: (files & Signal.UserFile) !== 0,
      hasRootFile: (files & Signal.RootFile) !== 0,
      stopped: listeners.filter((_, bit) => stopped & (1 << bit)).map((service) => service.name),
      footholds: footholds.map(({ id, isRoot, isAnchor, process }) => ({
        attacker: rules.zoneOf(host).attacker,
        id,
        isRoot,
        isAnchor,
        pid: episode.pid(host, process),
      })),
    };
  });
  return {
    /** The hosts that red holds, or has left a mark on. */
    hosts: touched,
    /** The red actions that fell due in the last tick. */
    moves: engine.redMoves(slot).map(({ attacker, kind, target }) => ({
      attacker,
      kind,
      host: episode.host(target).name,
    })),
  };
}
