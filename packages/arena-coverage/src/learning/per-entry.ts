import type {
  DecisionRows,
  Encoder,
  Encoding,
  EnvironmentSpec,
  Random,
  SeatEncoder,
  Values,
} from "@redoubt/sim-core";
import { growing, InputError } from "@redoubt/sim-core";
import type { Layout } from "../views.ts";
import { MUTATIONS } from "./mutations.ts";

const PLACES = 32;
const DISTANCES = [-2, -1, 0, 1, 2];
const FEATURES = [
  "Whether the input is the newest that was kept",
  "Its transitions, growing by 16",
  "Whether the place is its end",
  "Whether the entry there is a token",
  "Whether it is the byte 0",
  "Its byte, divided by 255",
  "The mutations of this input at this place, growing by 8",
  "The same, growing by 128",
  "The inputs that were kept after a mutation at this place, growing by 1",
  ...DISTANCES.map(
    (each) => `Whether the place is ${each} from that of the mutation that made the input`,
  ),
  ...Array.from({ length: PLACES }, (_, each) => `Whether the place is ${each}, modulo ${PLACES}`),
];
const CHANGES = Object.values(MUTATIONS);
/** So that a step costs the same for any input: the places near the last mutation, and the others in turn. */
const NEAR_ROWS = 6;
const OTHER_ROWS = 6;
/** Where there are no seeds, it starts from this many zeros. */
const FIRST_LENGTH = 16;

export const perEntryEncoding: Encoding = {
  name: "per-entry",
  createEncoder: perEntryEncoder,
  isPortable: true,
  defaults: {
    all: {
      wrappers: ["sparse"],
      hidden: [32, 32],
      // The game's own reward is as high for an old path as for a new one.
      reward: "progress",
      discount: 0,
      // Finds come early, and then ever more seldom.
      maxSteps: 500,
      evaluationEpisodes: 100,
    },
    ppo: { episodesPerUpdate: 32, learningRate: 0.01, entropyBonus: 0.03, minibatches: 8 },
  },
};

/**
 * A mutational fuzzer that learns where and how to mutate. It keeps each input that takes a new
 * transition, and takes the newest and the others by turns. A row is a place in that input.
 */
function perEntryEncoder({ agents: [{ layout, observation }] }: EnvironmentSpec): Encoder {
  if (!("entries" in observation.fields))
    throw new InputError("the per-entry network needs the coverage arena's wrapper sparse");
  return {
    inputs: FEATURES.length,
    choices: CHANGES.length,
    hasProgress: true,
    describe: () => ({
      row: "One place in the input whose turn it is",
      features: FEATURES,
      choices: Object.keys(MUTATIONS),
    }),
    forSeat: (_, shown) => new EntryRows(layout as Layout, shown),
  };
}

interface Input {
  readonly entries: readonly number[];
  /** Where the mutation that made it was. */
  readonly place: number;
  transitions: number;
  /** By place. */
  readonly mutations: Map<number, number>;
  /** Which of its other places is next. */
  turn: number;
}

const inputOf = (entries: readonly number[], place: number): Input => ({
  entries,
  place,
  transitions: 0,
  mutations: new Map(),
  turn: 0,
});

class EntryRows implements SeatEncoder {
  private readonly seen = new Set<number>();
  private readonly kept: Input[];
  /** By place. */
  private readonly finds = new Map<number, number>();
  private readonly action: Int32Array;
  private current: Input;
  /** What was run, until its result has been read. */
  private running?: Input;

  constructor(
    private readonly layout: Layout,
    private readonly observation: Values,
  ) {
    const { corpus, inputSize, tokens } = layout;
    const zeros = new Array(Math.min(FIRST_LENGTH, inputSize)).fill(tokens.length);
    this.kept = (corpus.length > 0 ? corpus : [zeros]).map((entries) => inputOf(entries, 0));
    this.current = this.kept[0];
    this.action = new Int32Array(inputSize);
  }

  observe(tick: number): void {
    const { kept, running } = this;
    const known = this.seen.size;
    for (const cell of running ? this.newCells() : []) this.seen.add(cell);
    if (running && this.seen.size > known) {
      running.transitions = this.observation[this.layout.fields.length.offset];
      kept.push(running);
      this.finds.set(running.place, (this.finds.get(running.place) ?? 0) + 1);
    }
    this.current = kept[tick % 2 === 0 ? kept.length - 1 : (tick >> 1) % kept.length];
  }

  /** The first run's transitions are no merit of its mutation. */
  progress(): number {
    return this.seen.size === 0 ? 0 : this.seen.size + this.newCells().length;
  }

  encode(into: DecisionRows): void {
    const { current, layout } = this;
    const places = Math.min(current.entries.length + 1, layout.inputSize);
    const near = Math.min(NEAR_ROWS, places);
    const firstNear = Math.max(0, Math.min(current.place - 2, places - near));
    const rows = Math.min(places, NEAR_ROWS + OTHER_ROWS);
    const firstRow = into.add(rows);
    into.features.fill(0, firstRow * into.inputs, into.rows * into.inputs);
    for (let row = 0; row < rows; row++) {
      const offset = row < near ? row : near + (current.turn++ % (places - near));
      const place = (firstNear + offset) % places;
      this.describe(place, into.features, (firstRow + row) * into.inputs);
      for (let choice = 0; choice < CHANGES.length; choice++)
        into.actions[(firstRow + row) * CHANGES.length + choice] = place * CHANGES.length + choice;
    }
  }

  decode(action: number, random: Random): Int32Array {
    const { current, layout } = this;
    const place = Math.floor(action / CHANGES.length);
    const entry = current.entries.slice(place, place + 1);
    const changed = CHANGES[action % CHANGES.length](this.byteAt(place), random, layout, entry);
    const entries = current.entries.toSpliced(place, 1, ...changed).slice(0, layout.inputSize);
    current.mutations.set(place, (current.mutations.get(place) ?? 0) + 1);
    this.running = inputOf(entries, place);
    this.action.fill(layout.eof).set(entries);
    return this.action;
  }

  private describe(place: number, features: Float32Array, first: number): void {
    const { current, kept, layout } = this;
    const entry = current.entries[place];
    const mutations = current.mutations.get(place) ?? 0;
    let cell = first;
    features[cell++] = current === kept[kept.length - 1] ? 1 : 0;
    features[cell++] = growing(current.transitions, 16);
    features[cell++] = place === current.entries.length ? 1 : 0;
    features[cell++] = entry < layout.tokens.length ? 1 : 0;
    features[cell++] = entry === layout.tokens.length ? 1 : 0;
    features[cell++] = this.byteAt(place) / 255;
    features[cell++] = growing(mutations, 8);
    features[cell++] = growing(mutations, 128);
    features[cell++] = growing(this.finds.get(place) ?? 0, 1);
    const distance = DISTANCES.indexOf(place - current.place);
    if (distance >= 0) features[cell + distance] = 1;
    features[cell + DISTANCES.length + (place % PLACES)] = 1;
  }

  private byteAt(place: number): number {
    return Math.max(0, (this.current.entries[place] ?? 0) - this.layout.tokens.length);
  }

  /** The last run's transitions that are not yet in `seen`. */
  private newCells(): number[] {
    const { length, entries } = this.layout.fields;
    const cells: number[] = [];
    for (let index = 0; index < this.observation[length.offset]; index++) {
      const cell = this.observation[entries.offset + index] >> 8;
      if (!this.seen.has(cell)) cells.push(cell);
    }
    return cells;
  }
}
