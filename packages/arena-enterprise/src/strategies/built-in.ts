import { RedAction } from "../rules/codes.ts";
import type { RedMove, RedPlayer, RedSetup, RedStrategy, RedTarget } from "./strategy.ts";

/** Hosts in the order of their first mention. */
class KnownHosts {
  readonly list: RedTarget[] = [];
  private readonly ids = new Set<number>();

  add(host: RedTarget): void {
    if (this.ids.has(host.id)) return;
    this.ids.add(host.id);
    this.list.push(host);
  }
}

class RandomPlayer implements RedPlayer {
  private readonly addresses = new KnownHosts();
  private readonly names = new KnownHosts();

  constructor(private readonly setup: RedSetup) {
    this.learned(setup.startHost, "foothold");
  }

  succeeded(action: RedAction, target: RedTarget): void {
    if (action === RedAction.Exploit) this.names.add(target);
  }

  learned(host: RedTarget, how: string): void {
    this.addresses.add(host);
    if (how === "foothold") this.names.add(host);
  }

  choose(): RedMove {
    const { random } = this.setup;
    const action: RedAction = random.between(RedAction.Discover, RedAction.Sleep);
    const byAddress = action >= RedAction.AggressiveScan && action <= RedAction.Exploit;
    return { action, target: random.pick(byAddress ? this.addresses.list : this.names.list) };
  }
}

class SleepingPlayer implements RedPlayer {
  constructor(private readonly target: RedTarget) {}

  choose(): RedMove {
    return { action: RedAction.Sleep, target: this.target };
  }
}

/** The classes that a snapshot of them holds. */
export const BUILT_IN_PLAYERS = [RandomPlayer, KnownHosts, SleepingPlayer];

/** The strategies that every scenario has, since they take no numbers from it. */
export const BUILT_IN_STRATEGIES: readonly RedStrategy[] = [
  { name: "random", create: (setup) => new RandomPlayer(setup) },
  {
    name: "sleep",
    create: ({ startHost }) => new SleepingPlayer(startHost),
  },
];
