import type { ScenarioDocument, ScenarioReference } from "../input/scenario-file.ts";
import type { Seed } from "../random/seeds.ts";
import type { Batch, Wrapper } from "./batch.ts";
import type { Encoding } from "./encoder.ts";
import type { Metric } from "./metrics.ts";

/** A family of games under one set of rules, and all that is known about playing them. */
export interface Arena<View = unknown, OwnScript extends Script = Script> {
  readonly name: string;
  /** Changes whenever any episode of any seed changes. */
  readonly rulesVersion: number;
  /** One or two. A bundle plays the first, unless its manifest names the other. */
  readonly sides: readonly Side[];
  readonly defaultScenario: ScenarioReference;
  /** Those that a bundle of the first side can name, in the order in which they apply. */
  readonly wrappers?: readonly Wrapper<View>[];
  /** How many episodes are played together, if not 100. Long episodes need fewer, to keep several cores busy. */
  readonly chunkEpisodes?: number;
  /** Checks the scenario, and throws an `InputError` if it is wrong. */
  compile(
    scenario: ScenarioDocument,
  ): CompiledScenario<View, OwnScript> | Promise<CompiledScenario<View, OwnScript>>;
  /** A recording as lines of text: the truth, or only what that agent saw. */
  narrate(recording: object, agent?: number): string[];
  /** The last moment at which a viewer can open a recording. The first is 0. */
  lastTickOf?(recording: object): number;
  /** What pages call a part of the score, if not by its own name. */
  titleOf?(part: string): string;
}

/** Agents that share a reward. */
export interface Side {
  readonly name: string;
  /** What its bundles can be ranked by, the first by default. None, if only scripts play it. */
  readonly metrics: readonly Metric[];
  /** What messages call one of its scripts, such as "red strategy". */
  readonly scriptKind?: string;
  /** For the second side: where its bundles are played by default, and so their opponents too. */
  readonly defaultScenario?: ScenarioReference;
  /** The shipped bundle that its own bundles meet by default, if not the other side's first script. */
  readonly defaultOpponent?: string;
  /** How its policies see and act. The first that suits a scenario is the default, and else `flat`. */
  readonly encodings?: readonly Encoding[];
  /** The shipped scripts that a trained policy is compared with, the weakest first. */
  readonly baselines?: readonly string[];
  /** What `redoubt init` writes. In the installed package, `typescript` is a folder and `python` a file. */
  readonly starter?: { technique: string; wrappers: string[]; typescript: string; python: string };
}

/** A built-in player of a side. It runs inside the arena's loop, which says what else it must have. */
export interface Script {
  readonly name: string;
}

/** The opponent's name where there is none. */
export const NO_OPPONENT = "none";

/** By side. The sides that are left out are for the batch's user to play. */
export type Scripts<OwnScript extends Script = Script> = Readonly<Record<string, OwnScript>>;

/** An arena under one checked scenario. */
export interface CompiledScenario<View = unknown, OwnScript extends Script = Script> {
  /** Those on offer for each side, the scenario's own first. */
  readonly scripts: Readonly<Record<string, readonly OwnScript[]>>;
  /** For each side that only its scripts can play in this scenario, why. */
  readonly closedSides?: Readonly<Record<string, string>>;
  /** What is allowed in the scenario, but is unlikely to be meant. */
  readonly warnings?: readonly string[];
  createBatch(
    size: number,
    scripts: Scripts<OwnScript>,
    arrange: (view: View, agent?: number) => View,
  ): Batch;
  /** Starts an episode for a person, if there is one agent to play. */
  playByHand?(scripts: Scripts<OwnScript>, seed: Seed): Playthrough;
  /** If its episodes find things that a user wants as files. Its batches then have `gather`. */
  harvest?(): Harvest;
}

/** Turns what a run's chunks gathered into files. All its paths are within one folder. */
export interface Harvest {
  /** Their files are named by their contents, so writing into them again loses nothing. */
  readonly folders: readonly string[];
  /** Its other files. */
  readonly names: readonly string[];
  /** Called for each chunk, in order. */
  add(gathered: object): void;
  finish(): {
    files: Map<string, string | Uint8Array>;
    /** Plain JSON. */
    summary: object;
    /** Lines for a person. */
    report(pathOf: (path: string) => string): string[];
  };
}

/** One episode, with actions by name. What it cannot understand, it refuses with an `InputError`. */
export interface Playthrough {
  /** How to type an action. */
  readonly help: readonly string[];
  /** Whether it takes no more actions. */
  readonly isOver: boolean;
  /** What the player knows now. */
  describe(): string[];
  /** The names that the player can use now. */
  names(): string[];
  /** Turns typed words into an action of a script. */
  parse(words: readonly string[]): unknown;
  /** `result` is what `redoubt play --json` prints for the step, and `story` explains it. */
  step(action: unknown): { result: { reward: number; done: boolean }; story: string[] };
  /** How it went, with what was hidden from the player. */
  summarise(): string[];
}
