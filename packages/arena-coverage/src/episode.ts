import type { Memory, Recorder, SoloEpisode } from "@redoubt/sim-core";
import { Coverage } from "./coverage.ts";
import type { Recording } from "./recording.ts";
import type { Harness } from "./scenario.ts";
import { type Fault, keyOfFault } from "./target/fault.ts";
import type { Execution, Status } from "./target/target.ts";
import type { View } from "./views.ts";

const NO_EXECUTION = { status: "ok", length: 0, entries: new Int32Array(0) } as const;

const FIGURES: Record<string, (episode: Episode) => number> = {
  score: (episode) => episode.score,
  transitions: ({ total }) => total.transitions,
  paths: ({ total }) => total.paths,
  pathsWithCounts: ({ total }) => total.pathsWithCounts,
  crashes: ({ total }) => total.crashes,
  limits: (episode) => episode.limits,
  runs: (episode) => episode.runs,
  lastDiscovery: (episode) => episode.lastDiscovery,
};
export const FIGURE_NAMES = Object.keys(FIGURES);

export interface Details {
  status: Status;
  /** The last run's bytes, in hexadecimal. */
  input: string;
  step: ReturnType<Coverage["toJSON"]>;
  total: ReturnType<Coverage["toJSON"]>;
}

/** The rules: each step is one run. The episode goes on past `done`, until its budget is spent. */
export class Episode implements SoloEpisode {
  total = new Coverage();
  reward = 0;
  isTerminated = false;
  status: Status = "ok";
  score = 0;
  runs = 0;
  limits = 0;
  /** The last run that took a new transition. */
  lastDiscovery = 0;
  /** The batch's own array, so it holds the last action only until the next is written. */
  private actions: Int32Array | null = null;
  private first = 0;
  private isRecorded = false;
  /** Why the last run trapped, if the episode is recorded. */
  private fault: Fault | null = null;

  constructor(
    private readonly harness: Harness,
    private readonly observer: ReturnType<View["create"]>,
    private readonly maxRuns: number,
  ) {}

  get isLive(): boolean {
    return this.runs < this.maxRuns;
  }

  get isTruncated(): boolean {
    return !this.isLive;
  }

  reset(): void {
    this.total = new Coverage();
    this.reward = this.score = this.runs = this.limits = this.lastDiscovery = 0;
    this.isTerminated = false;
    this.status = "ok";
    this.actions = null;
    this.observer.show(NO_EXECUTION);
  }

  step(actions: Int32Array, first: number): Execution {
    const execution = this.harness.run(actions, first);
    const { transitions } = this.total;
    this.isTerminated = !this.total.add(execution);
    this.reward = execution.length;
    this.score += execution.length;
    this.status = execution.status;
    if (this.isRecorded) this.fault = execution.status === "trap" ? execution.fault : null;
    this.runs++;
    if (execution.status === "limit") this.limits++;
    if (this.total.transitions > transitions) this.lastDiscovery = this.runs;
    this.actions = actions;
    this.first = first;
    this.observer.show(execution);
    return execution;
  }

  readFigures(into: Float64Array): void {
    into.set(Object.values(FIGURES).map((read) => read(this)));
  }

  readState(into: Float32Array): void {
    into.fill(0);
    for (const [cell, count] of this.total.counts) into[cell] = count;
  }

  details(): Details {
    const { dictionary } = this.harness;
    if (this.actions) dictionary.decode(this.actions, this.first);
    const input = this.actions ? Buffer.from(dictionary.lastInput()).toString("hex") : "";
    const paths = +(this.runs > 0 && this.status === "ok");
    const step = {
      transitions: this.reward,
      crashes: +(this.status === "trap"),
      paths,
      pathsWithCounts: paths,
    };
    return { status: this.status, input, step, total: this.total.toJSON() };
  }

  memory(): Memory {
    return { parts: [this, this.observer], constants: [this.harness], classes: [Coverage] };
  }

  record(): Recorder {
    const recording: Recording = { runs: 0, crashes: 0, finds: [], functions: [] };
    const crashes = new Set<string>();
    this.isRecorded = true;
    return {
      capture: () => {
        const { runs, reward, total, fault } = this;
        recording.runs = runs;
        recording.crashes = total.crashes;
        const known = crashes.size;
        if (fault) crashes.add(keyOfFault(fault));
        if (this.lastDiscovery !== runs && crashes.size === known) return;
        const { status, input } = this.details();
        recording.finds.push({
          run: runs,
          status,
          ...(fault && { fault }),
          input,
          reward,
          cells: [...total.counts.keys()].slice(recording.finds.at(-1)?.transitions ?? 0),
          transitions: total.transitions,
        });
      },
      finish: () => {
        const inputs = recording.finds.map(({ input }) => Uint8Array.fromHex(input));
        return { ...recording, functions: this.harness.target.survey(inputs) };
      },
    };
  }
}
