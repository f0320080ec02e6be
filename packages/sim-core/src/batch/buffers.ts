import type { AgentBuffers, AgentSpec, ArraySpec, Field, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";

const MAX_BATCH_BYTES = 2 ** 30;

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };

export function lengthOf({ shape }: ArraySpec): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** Lays fields end to end. */
export function packFields(parts: readonly ({ name: string } & Omit<Field, "offset">)[]) {
  let offset = 0;
  // Adding a score of keys one by one would turn the object into a hash table, which is slow to read.
  const fields: Record<string, Field> = Object.fromEntries(
    parts.map(({ name, ...field }) => {
      offset += field.length;
      return [name, { offset: offset - field.length, ...field }];
    }),
  );
  return { shape: [offset], fields };
}

/** All the agents' buffers end to end, and each agent's part of them. */
export interface TeamBuffers<Observations extends Values = Values>
  extends AgentBuffers<Observations> {
  readonly agents: AgentBuffers<Observations>[];
}

export function checkBatchBytes(size: number, bytesPerEpisode: number): void {
  if (size * bytesPerEpisode > MAX_BATCH_BYTES) {
    throw new InputError(
      `${size} episodes of this scenario at once need over 1 GB; use fewer or smaller ones`,
    );
  }
}

/** Buffers for `size` episodes. The agents must have one type of observation. */
export function allocateTeam(specs: readonly AgentSpec[], size: number): TeamBuffers {
  const Observations = ARRAYS[specs[0].observation.type];
  const allocate = <Whole extends Values>(
    Kind: { new (length: number): Whole; BYTES_PER_ELEMENT: number },
    rowLength: (spec: AgentSpec) => number,
  ) => {
    const total = specs.reduce((sum, spec) => sum + rowLength(spec), 0);
    checkBatchBytes(size, total * Kind.BYTES_PER_ELEMENT);
    const whole = new Kind(size * total);
    let end = 0;
    const parts = specs.map((spec) => {
      const start = end;
      end += size * rowLength(spec);
      return whole.subarray(start, end) as Whole;
    });
    return { whole, parts };
  };
  const observations = allocate<Values>(Observations, (spec) => lengthOf(spec.observation));
  const masks = allocate(Uint8Array, (spec) => spec.action.mask.length);
  const actions = allocate(Int32Array, (spec) => spec.action.sizes.length);
  const messages = allocate(Uint8Array, () => 1);
  return {
    observations: observations.whole,
    masks: masks.whole,
    actions: actions.whole,
    messages: messages.whole,
    agents: specs.map((_, agent) => ({
      observations: observations.parts[agent],
      masks: masks.parts[agent],
      actions: actions.parts[agent],
      messages: messages.parts[agent],
    })),
  };
}

/** One view for each of the `count` rows of `values`. */
export function rowsOf<Row extends Values | Float64Array>(values: Row, count: number): Row[] {
  const length = values.length / count;
  return Array.from(
    { length: count },
    (_, row) => values.subarray(row * length, (row + 1) * length) as Row,
  );
}

/** The first `count` rows of an agent's buffers. */
export function firstRows(
  { observation, action }: AgentSpec,
  buffers: AgentBuffers,
  count: number,
): AgentBuffers {
  return {
    observations: buffers.observations.subarray(0, count * lengthOf(observation)),
    masks: buffers.masks.subarray(0, count * action.mask.length),
    actions: buffers.actions.subarray(0, count * action.sizes.length),
    messages: buffers.messages.subarray(0, count),
  };
}

export function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}
