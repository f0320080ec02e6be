import { type RedAction, Source } from "../src/rules/codes.ts";
import type { Host, Zone } from "./network.ts";
import type { Attacker } from "./red.ts";

// A strategy in TypeScript, which `src/strategies/outside.ts` calls. `player` counts across the batch.
declare function reset(player: i32, startHost: i32): void;
declare function succeeded(player: i32, action: RedAction, target: i32): void;
declare function learned(player: i32, host: i32, how: Source): void;
declare function lost(player: i32, host: i32): void;
declare function choose(player: i32): RedAction;
declare function chosenTarget(): i32;

/** What decides for one attacker. `src/strategies/strategy.ts` says when it hears what. */
export abstract class Player {
  abstract reset(attacker: Attacker, startHost: Host): void;
  abstract succeeded(action: RedAction, target: Host): void;
  abstract learned(host: Host, how: Source): void;
  abstract lost(host: Host): void;
  /** Sets the attacker's action and target. */
  abstract choose(attacker: Attacker): void;

  discovered(zone: Zone): void {
    for (let index = 0; index < zone.hostCount; index++)
      this.learned(zone.host(index), Source.Discover);
  }
}

export class OutsidePlayer extends Player {
  constructor(private readonly id: i32) {
    super();
  }

  reset(_: Attacker, startHost: Host): void {
    reset(this.id, startHost.index);
  }

  succeeded(action: RedAction, target: Host): void {
    succeeded(this.id, action, target.index);
  }

  learned(host: Host, how: Source): void {
    learned(this.id, host.index, how);
  }

  lost(host: Host): void {
    lost(this.id, host.index);
  }

  choose(attacker: Attacker): void {
    attacker.action = choose(this.id);
    attacker.target = attacker.episode.host(chosenTarget());
  }
}
