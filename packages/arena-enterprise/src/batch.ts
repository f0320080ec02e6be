import {
  type AgentBuffers,
  allocateAgents,
  type Batch,
  checkIndex,
  checkWholeNumber,
  type EnvironmentSpec,
  InputError,
  type Seed,
} from "@redoubt/sim-core";
import type { BlueAction } from "./actions.ts";
import { Episode } from "./episode.ts";
import { describeAgent, type Layout } from "./layout.ts";
import { describeFigures } from "./ledger.ts";
import { Observer } from "./observer.ts";
import type { Rules } from "./rules.ts";
import type { RedStrategy } from "./strategies/strategy.ts";
import { describeState, writeState } from "./true-state.ts";
import type { View } from "./view.ts";

export type EnterpriseBatch = Batch<Layout, Uint8Array>;

/** Adapts episodes to the environment contract. */
export function createBatch(
  rules: Rules,
  strategy: RedStrategy,
  views: View[],
  size: number,
): EnterpriseBatch {
  const slots = new Slots(rules, strategy, views, size);
  const { spec, agents, rewards, truncated, live } = slots;
  return {
    spec,
    size,
    agents,
    rewards,
    // The game has no end of its own: the clock cuts it off.
    terminated: new Uint8Array(size),
    truncated,
    live,
    reset: (slot, seed, episode) => slots.reset(slot, seed, episode),
    step: () => slots.step(),
    readFigures: (slot, into) => into.set(slots.episodeIn(slot).world.ledger.figures()),
    isIdle: (slot, agent) => slots.episodeIn(slot).defenders[agent].isIdle,
    ownReward: (slot, agent) => slots.episodeIn(slot).world.ledger.ownRewards[agent],
    readState: (slot, into) => writeState(slots.episodeIn(slot), spec.state, into),
  };
}

class Slots {
  readonly spec: EnvironmentSpec<Layout>;
  readonly agents: AgentBuffers<Uint8Array>[];
  readonly rewards: Float64Array;
  readonly truncated: Uint8Array;
  readonly live: Uint8Array;
  private readonly episodes: (Episode | null)[];
  private readonly actions: (readonly BlueAction[])[];
  private readonly observer: Observer;

  constructor(
    private readonly rules: Rules,
    private readonly strategy: RedStrategy,
    views: View[],
    private readonly size: number,
  ) {
    const agents = views.map(describeAgent);
    this.spec = {
      agents,
      maxSteps: rules.ticks,
      ...describeFigures(rules),
      state: describeState(rules),
    };
    this.agents = allocateAgents(agents, size) as AgentBuffers<Uint8Array>[];
    this.rewards = new Float64Array(size);
    this.truncated = new Uint8Array(size);
    this.live = new Uint8Array(size);
    this.episodes = new Array<Episode | null>(size).fill(null);
    this.actions = views.map(({ actions }) => actions);
    this.observer = new Observer(
      views,
      agents.map(({ layout }) => layout.fields),
      this.agents,
    );
  }

  episodeIn(slot: number): Episode {
    const episode = this.episodes[slot];
    if (!episode) throw new InputError(`slot ${slot} has no episode; reset it first`);
    return episode;
  }

  reset(slot: number, seed: Seed, index: number): void {
    checkIndex("slot", slot, this.size);
    checkWholeNumber("the episode", index, 0, Number.MAX_SAFE_INTEGER);
    const episode = new Episode(this.rules, this.strategy, seed, index);
    this.episodes[slot] = episode;
    this.rewards[slot] = 0;
    this.truncated[slot] = 0;
    this.live[slot] = 1;
    this.observer.reset(slot, episode);
  }

  step(): void {
    const { agents, actions, episodes, live, rewards, observer } = this;
    this.checkActions();
    for (let slot = 0; slot < this.size; slot++) {
      if (live[slot] === 0) {
        rewards[slot] = 0;
        continue;
      }
      const episode = episodes[slot] as Episode;
      for (let agent = 0; agent < agents.length; agent++) {
        episode.defenders[agent].submitted = actions[agent][agents[agent].actions[slot]];
      }
      episode.playTick();
      observer.update(slot, episode);
      rewards[slot] = episode.world.ledger.reward;
      if (episode.isOver) {
        this.truncated[slot] = 1;
        live[slot] = 0;
      }
    }
  }

  /** All are checked first, so that a bad action leaves no episode a tick ahead of the others. */
  private checkActions(): void {
    for (let agent = 0; agent < this.agents.length; agent++) {
      const chosen = this.agents[agent].actions;
      const count = this.actions[agent].length;
      for (let slot = 0; slot < chosen.length; slot++) {
        if (chosen[slot] >>> 0 >= count && this.live[slot] === 1) {
          checkIndex(
            `action of ${this.spec.agents[agent].name} in slot ${slot}`,
            chosen[slot],
            count,
          );
        }
      }
    }
  }
}
