// The two ways in which an agent can see a run.

import {
  type AgentSpec,
  type ChangeLog,
  type Field,
  packFields,
  type Wrapper,
} from "@redoubt/sim-core";
import type { Harness } from "./scenario.ts";
import { CELLS } from "./target/recorder-memory.ts";
import { type Execution, STATUSES } from "./target/target.ts";

export interface Layout {
  inputSize: number;
  dictSize: number;
  eof: number;
  /** The bytes of each token. Byte b is the entry `tokens.length` + b. */
  tokens: number[][];
  /** The scenario's seed inputs, each as entries with no EOF. */
  corpus: number[][];
  /** The bytes of each number and literal that a C target compares with. */
  constants: number[][];
  /** `matrix`; or with the wrapper `sparse`, `status`, `length` and `entries`. */
  fields: Record<string, Field>;
}

export interface View {
  observation: AgentSpec["observation"];
  /** Returns what shows each run in that slot, in place of the one before. */
  create(
    log: ChangeLog,
    slot: number,
  ): { show(execution: Omit<Execution, "hashes" | "fault">): void };
}

const isInRun = new Uint8Array(CELLS);

export const MATRIX: View = {
  observation: {
    type: "uint8",
    shape: [256, 256],
    fields: { matrix: { offset: 0, length: CELLS, high: 255 } },
    isSparse: true,
  },
  create(log, slot) {
    const row = slot * CELLS;
    const observer = {
      shown: [] as number[],
      shownCount: 0,
      show({ length, entries }: Omit<Execution, "hashes">) {
        const { shown, shownCount } = observer;
        for (let index = 0; index < length; index++) isInRun[entries[index] >> 8] = 1;
        for (let index = 0; index < shownCount; index++)
          if (isInRun[shown[index]] === 0) log.observe(row + shown[index], 0);
        for (let index = 0; index < length; index++) {
          const cell = entries[index] >> 8;
          log.observe(row + cell, entries[index] & 255);
          isInRun[cell] = 0;
          shown[index] = cell;
        }
        observer.shownCount = length;
      },
    };
    return observer;
  },
};

const LIST = packFields([
  { name: "status", length: 1, high: STATUSES.length - 1 },
  { name: "length", length: 1, high: CELLS },
  { name: "entries", length: CELLS, high: 256 * CELLS - 1 },
]);

const SPARSE: View = {
  observation: { type: "int32", ...LIST, isSparse: true },
  create(log, slot) {
    const [statusAt, lengthAt, entriesAt] = Object.values(LIST.fields).map(
      ({ offset }) => slot * LIST.shape[0] + offset,
    );
    return {
      show({ status, length, entries }) {
        for (let index = log.observations[lengthAt] - 1; index >= length; index--)
          log.observe(entriesAt + index, 0);
        for (let index = 0; index < length; index++) log.observe(entriesAt + index, entries[index]);
        log.observe(statusAt, STATUSES.indexOf(status));
        log.observe(lengthAt, length);
      },
    };
  },
};

export const coverageWrappers: Wrapper<View>[] = [{ name: "sparse", arrange: () => SPARSE }];

export function describeAgent(
  { dictionary: { tokens, inputSize, size, eof }, corpus, target }: Harness,
  { observation }: View,
): AgentSpec<Layout> {
  const places = Array.from({ length: inputSize }, (_, place) => place);
  return {
    name: "fuzzer",
    observation,
    action: {
      type: "multi-discrete",
      sizes: places.map(() => size),
      labels: places.map((place) => `entry ${place}`),
      mask: { length: 0, parts: {}, fixed: true },
    },
    messageBits: 0,
    layout: {
      inputSize,
      dictSize: size,
      eof,
      tokens: tokens.map((token) => [...token]),
      corpus,
      constants: target.constants,
      fields: observation.fields,
    },
  };
}
