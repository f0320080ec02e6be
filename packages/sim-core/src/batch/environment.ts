import { type Decision, episodeLabels, writeEveryTick } from "../contract/agent.ts";
import type { Batch, EnvironmentSpec, Values } from "../contract/batch.ts";
import { InputError, unknownName } from "../input/errors.ts";
import type { Seed } from "../random/seeds.ts";
import { lengthOf } from "./buffers.ts";
import { restoreBatch, type Snapshot, saveBatch } from "./snapshot.ts";

export interface EnvironmentSnapshot extends Snapshot {
  readonly seed: Seed;
  readonly nextEpisode: number;
}

/** The arrays are reused by the next step: `slice()` any that you keep. */
export interface TimeStep<Observation extends Values = Values> {
  observations: Record<string, Observation>;
  masks: Record<string, Uint8Array>;
  /** The team's reward. */
  reward: number;
  terminated: boolean;
  truncated: boolean;
}

/** One episode at a time, with Gymnasium's `reset` and `step`: a batch of one. */
export class Environment<
  Layout = unknown,
  Observation extends Values = Values,
  Details = object,
  Report = unknown,
> {
  readonly spec: EnvironmentSpec<Layout>;
  readonly agents: readonly string[];
  private readonly observations: Record<string, Observation> = {};
  private readonly masks: Record<string, Uint8Array> = {};
  private nextEpisode = 0;

  constructor(
    private readonly batch: Batch<Layout, Observation>,
    private currentSeed: Seed,
  ) {
    this.spec = batch.spec;
    this.agents = batch.spec.agents.map(({ name }) => name);
    for (const [index, name] of this.agents.entries()) {
      this.observations[name] = batch.agents[index].observations;
      this.masks[name] = batch.agents[index].masks;
    }
  }

  /** Where its episodes come from now. */
  get seed(): Seed {
    return this.currentSeed;
  }

  /** Starts the seed's next episode. A new `seed` starts again from its episode 0. */
  reset({ seed, episode }: { seed?: Seed; episode?: number } = {}): TimeStep<Observation> {
    const index = episode ?? (seed === undefined ? this.nextEpisode : 0);
    this.batch.reset(0, seed ?? this.seed, index);
    this.currentSeed = seed ?? this.seed;
    this.nextEpisode = index + 1;
    return this.timeStep();
  }

  /** Takes one decision for each agent, by name. */
  step(decisions: Readonly<Record<string, Decision>>): TimeStep<Observation> {
    const { batch, agents } = this;
    if (batch.live[0] === 0) throw new InputError("no episode is running; call reset() first");
    for (let agent = 0; agent < agents.length; agent++) {
      const decision = decisions[agents[agent]];
      if (decision === undefined)
        throw new InputError(`no action for ${agents[agent]}; give one for each agent`);
      writeEveryTick(decision, this.spec.agents[agent], batch.agents[agent], 0);
    }
    batch.step();
    return this.timeStep();
  }

  save(): EnvironmentSnapshot {
    return { ...saveBatch(this.batch), seed: this.seed, nextEpisode: this.nextEpisode };
  }

  /** Goes back to the snapshot. With a `seed`, all that follows is drawn from that seed. */
  restore(snapshot: EnvironmentSnapshot, { seed }: { seed?: Seed } = {}): TimeStep<Observation> {
    restoreBatch(this.batch, snapshot, { seed });
    this.currentSeed = seed ?? snapshot.seed;
    this.nextEpisode = seed === undefined ? snapshot.nextEpisode : 0;
    return this.timeStep();
  }

  layout(agent: string): Layout {
    return this.spec.agents[this.indexOf(agent)].layout;
  }

  /** The agent's labels in this episode. */
  actionLabels(agent: string): readonly string[] {
    return episodeLabels(this.spec.agents[this.indexOf(agent)], this.masks[agent]);
  }

  /** The episode's figures so far: its score, the score's parts, and counts of events. */
  figures(): Record<string, number> {
    const values = new Float64Array(this.spec.figures.length);
    this.batch.readFigures(0, values);
    return Object.fromEntries(this.spec.figures.map((name, index) => [name, values[index]]));
  }

  /** What the arena can tell of the episode beside its figures. No scored agent can see it. */
  details(): Details {
    return (this.batch.details?.(0) ?? {}) as Details;
  }

  /** What came with the agent's last observation, under a wrapper that adds reports. */
  report(agent: string): Report {
    const { reports } = this.batch.agents[this.indexOf(agent)];
    if (reports === undefined)
      throw new InputError("there are no reports without a wrapper that adds them");
    return reports[0] as Report;
  }

  isIdle(agent: string): boolean {
    return this.batch.isIdle(0, this.indexOf(agent));
  }

  /** Where both sides are played, each one's reward for the last step. `reward` is the first's. */
  sideRewards(): Record<string, number> {
    return Object.fromEntries(
      this.spec.sides.map(({ name }, side) => [name, this.batch.rewards[side]]),
    );
  }

  ownReward(agent: string): number {
    return this.batch.ownReward(0, this.indexOf(agent));
  }

  /** The true state, laid out as `spec.state`. No scored agent can see it. */
  state(): Float32Array {
    const state = new Float32Array(lengthOf(this.spec.state));
    this.batch.readState(0, state);
    return state;
  }

  private indexOf(agent: string): number {
    const index = this.agents.indexOf(agent);
    if (index < 0) throw new InputError(unknownName("agent", agent, this.agents));
    return index;
  }

  private timeStep(): TimeStep<Observation> {
    const { batch, observations, masks } = this;
    return {
      observations,
      masks,
      reward: batch.rewards[0],
      terminated: batch.terminated[0] === 1,
      truncated: batch.truncated[0] === 1,
    };
  }
}
