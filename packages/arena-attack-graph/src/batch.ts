import {
  type AgentSpec,
  type Batch,
  type ChangeLog,
  checkBatchBytes,
  joinMemories,
  type Memory,
  type Recorder,
  type Seed,
  type SoloEpisode,
  soloBatch,
} from "@redoubt/sim-core";
import type { Action, Layout } from "./attacker.ts";
import { describeFigures, describeState, detailsOf, writeFigures, writeState } from "./figures.ts";
import { describeAttacker } from "./observation/layout.ts";
import { Observer } from "./observation/observer.ts";
import { StepRecorder } from "./replay/recorder.ts";
import type { Engine } from "./rules/engine.ts";
import type { Network } from "./scenario/network.ts";

/** Adapts the engine to the environment contract. */
export function createBatch(
  network: Network,
  maxSteps: number,
  size: number,
  engineOf: (slot: number) => Engine,
): Batch<Layout, Float32Array> {
  checkBatchBytes(size, 4 * (network.histories + 2 * network.names.secrets.length));
  const attacker = describeAttacker(network, maxSteps);
  const spec = {
    sides: [{ name: "attacker", agents: 1, score: "score" }],
    agents: [attacker],
    maxSteps,
    ...describeFigures(network),
    state: describeState(network),
  };
  return soloBatch<Layout, Float32Array>(
    spec,
    size,
    (log, slot) => new Episode(engineOf(slot), attacker, log, slot),
  );
}

class Episode implements SoloEpisode {
  private readonly observer: Observer;
  private recorder: StepRecorder | null = null;

  constructor(
    private readonly engine: Engine,
    attacker: AgentSpec<Layout>,
    log: ChangeLog<Float32Array>,
    slot: number,
  ) {
    this.observer = new Observer(engine, attacker, log, slot);
  }

  get reward(): number {
    return this.engine.reward;
  }

  get isTerminated(): boolean {
    return !this.isLive && !this.isTruncated;
  }

  get isTruncated(): boolean {
    return this.engine.ending === "step-limit";
  }

  get isLive(): boolean {
    return this.engine.ending === null;
  }

  reset(seed: Seed, episode: number): void {
    this.engine.reset(seed, episode);
    this.recorder?.begin();
    this.observer.reset();
  }

  step(actions: Int32Array, at: number): void {
    const { engine, recorder } = this;
    if (recorder === null)
      engine.step(actions[at], actions[at + 1], actions[at + 2], actions[at + 3], actions[at + 4]);
    else recorder.step(Array.from(actions.subarray(at, at + 5)) as Action);
    this.observer.update();
  }

  readFigures(into: Float64Array): void {
    writeFigures(this.engine, into);
  }

  readState(into: Float32Array): void {
    writeState(this.engine, into);
  }

  details(): object {
    return detailsOf(this.engine);
  }

  memory(): Memory {
    return joinMemories([this.engine.memory(), { parts: [this.observer] }]);
  }

  record(): Recorder {
    const recorder = new StepRecorder(this.engine);
    this.recorder = recorder;
    // The recorder takes each step itself.
    return { capture() {}, finish: () => recorder.recording };
  }
}
