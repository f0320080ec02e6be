import { InputError, type Memory, Random } from "@redoubt/sim-core";
import type { Core } from "../engine/core.ts";
import { RedAction, type Source } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";
import { BUILT_IN_PLAYERS } from "./built-in.ts";
import { type RedPlayer, type RedStrategy, type RedTarget, SOURCES } from "./strategy.ts";

/** A stream that the rules draw from too. */
class SharedStream extends Random {
  constructor(override readonly word: () => number) {
    super();
  }
}

/**
 * What `assembly/player.ts` declares: a strategy's players, one for each attacker of each slot.
 * Without a strategy, none of it is called.
 */
export function outsidePlayers(
  strategy: RedStrategy | undefined,
  engine: { readonly rules: Rules; readonly size: number; readonly core: Core },
) {
  const { zones, slots, serverSlots, attackerCount } = engine.rules;
  const slotOf = (player: number) => Math.floor(player / attackerCount);
  const players: RedPlayer[] = [];
  const streams = Array.from(
    { length: strategy ? engine.size * attackerCount : 0 },
    (_, player) =>
      new SharedStream(() => engine.core.drawRedWord(slotOf(player), player % attackerCount)),
  );
  const hosts = zones.flatMap(({ index, name, attacker, hostNames }) => {
    const zone = { index, name, attacker };
    return hostNames.map(
      (name, position): RedTarget => ({
        id: index * slots + position,
        name,
        isServer: position < serverSlots,
        zone,
      }),
    );
  });
  let chosenTarget = 0;

  return {
    memory: { parts: [players], constants: [hosts, streams], classes: BUILT_IN_PLAYERS } as Memory,
    reset(player: number, startHost: number) {
      players[player] = (strategy as RedStrategy).create({
        attacker: player % attackerCount,
        random: streams[player],
        startHost: hosts[startHost],
      });
    },
    succeeded: (player: number, action: RedAction, target: number) =>
      players[player].succeeded?.(action, hosts[target]),
    learned: (player: number, host: number, how: Source) =>
      players[player].learned?.(hosts[host], SOURCES[how]),
    lost: (player: number, host: number) => players[player].lost?.(hosts[host]),
    choose(player: number): RedAction {
      const { action, target } = players[player].choose();
      const exists = hosts[target?.id] && engine.core.isPresent(slotOf(player), target.id);
      if (typeof RedAction[action] !== "string" || !exists) {
        throw new InputError(
          `the red strategy ${strategy?.name} must choose a RedAction and a host that exists`,
        );
      }
      chosenTarget = target.id;
      return action;
    },
    chosenTarget: () => chosenTarget,
  };
}
