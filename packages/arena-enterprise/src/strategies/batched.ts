import { InputError, type Memory } from "@redoubt/sim-core";
import { RedAction } from "../rules/actions.ts";
import type { AttackerId, By, HostId } from "../rules/ids.ts";
import type { World } from "../rules/world.ts";
import { BUILT_IN_PLAYERS } from "./built-in.ts";
import type { RedPlayer, RedStrategy, RedTarget, Source } from "./strategy.ts";

/** A `RedPlayer` for every attacker of a batch at once, on the simulator's own numbers. */
export interface BatchedPlayer {
  readonly memory: Memory;
  reset(attacker: AttackerId, startHost: HostId): void;
  succeeded(attacker: AttackerId, action: RedAction, target: HostId): void;
  learned(attacker: AttackerId, host: HostId, how: Source): void;
  lost(attacker: AttackerId, host: HostId): void;
  /** Returns the action, and writes its host to `targets[attacker]`. */
  choose(attacker: AttackerId, targets: By<AttackerId, HostId>): RedAction;
}

/** A strategy that has no need of an object for each attacker. */
export interface BatchedStrategy {
  readonly name: string;
  createBatchedPlayer(world: World): BatchedPlayer;
}

export function createBatchedPlayer(
  strategy: RedStrategy | BatchedStrategy,
  world: World,
): BatchedPlayer {
  if ("createBatchedPlayer" in strategy) return strategy.createBatchedPlayer(world);

  const { rules, network, redStreams } = world;
  const players: By<AttackerId, RedPlayer> = [];
  const hosts = rules.zones.flatMap(({ index, name, attacker, hostNames }) => {
    const zone = { index, name, attacker };
    return hostNames.map(
      (name, position): RedTarget => ({
        id: index * rules.slots + position,
        name,
        isServer: position < rules.serverSlots,
        zone,
      }),
    );
  });
  const describe = (host: HostId) => hosts[host % network.hostsPerEpisode];

  return {
    memory: { parts: [players], constants: [hosts], classes: BUILT_IN_PLAYERS },
    reset(attacker, startHost) {
      players[attacker] = strategy.create({
        attacker: attacker % rules.attackerCount,
        random: redStreams[attacker],
        startHost: describe(startHost),
      });
    },
    succeeded: (attacker, action, target) =>
      players[attacker].succeeded?.(action, describe(target)),
    learned: (attacker, host, how) => players[attacker].learned?.(describe(host), how),
    lost: (attacker, host) => players[attacker].lost?.(describe(host)),
    choose(attacker, targets) {
      const { action, target } = players[attacker].choose();
      const host: HostId = network.firstHost((attacker / rules.attackerCount) | 0) + target?.id;
      const exists = hosts[target?.id] !== undefined && network.isPresent[host] === 1;
      if (typeof RedAction[action] !== "string" || !exists) {
        throw new InputError(
          `the red strategy ${strategy.name} must choose a RedAction and a host that exists`,
        );
      }
      targets[attacker] = host;
      return action;
    },
  };
}
