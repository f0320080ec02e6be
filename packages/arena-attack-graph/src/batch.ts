import {
  type AgentSpec,
  type Batch,
  type ChangeLog,
  checkBatchBytes,
  type Recorder,
  type Seed,
  type SoloEpisode,
  soloBatch,
} from "@redoubt/sim-core";
import type { Action, Layout } from "./attacker.ts";
import { describeFigures, describeState, detailsOf, writeFigures, writeState } from "./figures.ts";
import { describeAttacker } from "./observation/layout.ts";
import { Observer } from "./observation/observer.ts";
import { Chronicle } from "./replay/recorder.ts";
import type { Defender } from "./rules/defenders.ts";
import { Game } from "./rules/engine.ts";
import type { Network } from "./scenario/network.ts";

/** Adapts the game to the environment contract. */
export function createBatch(
  network: Network,
  defender: Defender,
  maxSteps: number,
  size: number,
): Batch<Layout, Float32Array> {
  checkBatchBytes(size, 4 * (network.histories + 2 * network.names.secrets.length));
  const attacker = describeAttacker(network, maxSteps);
  const spec = {
    agents: [attacker],
    maxSteps,
    ...describeFigures(network),
    state: describeState(network),
  };
  return soloBatch<Layout, Float32Array>(
    spec,
    size,
    (log, slot) => new Episode(new Game(network, defender, maxSteps), attacker, log, slot),
  );
}

class Episode implements SoloEpisode {
  private readonly observer: Observer;
  private chronicle: Chronicle | null = null;

  constructor(
    private readonly game: Game,
    attacker: AgentSpec<Layout>,
    log: ChangeLog<Float32Array>,
    slot: number,
  ) {
    this.observer = new Observer(game, attacker, log, slot);
  }

  get reward(): number {
    return this.game.reward;
  }

  get isTerminated(): boolean {
    return !this.isLive && !this.isTruncated;
  }

  get isTruncated(): boolean {
    return this.game.ending === "step-limit";
  }

  get isLive(): boolean {
    return this.game.ending === null;
  }

  reset(seed: Seed, episode: number): void {
    this.game.reset(seed, episode);
    this.chronicle?.begin();
    this.observer.reset();
  }

  step(actions: Int32Array, first: number): void {
    const { game, chronicle } = this;
    if (chronicle === null)
      game.step(
        actions[first],
        actions[first + 1],
        actions[first + 2],
        actions[first + 3],
        actions[first + 4],
      );
    else chronicle.step(Array.from(actions.subarray(first, first + 5)) as Action);
    this.observer.update();
  }

  readFigures(into: Float64Array): void {
    writeFigures(this.game, into);
  }

  readState(into: Float32Array): void {
    writeState(this.game, into);
  }

  details(): object {
    return detailsOf(this.game);
  }

  record(): Recorder {
    const chronicle = new Chronicle(this.game);
    this.chronicle = chronicle;
    // The chronicle takes each step itself.
    return { capture() {}, finish: () => chronicle.recording };
  }
}
