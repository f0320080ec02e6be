import { InputError } from "../input/errors.ts";
import type { AgentBuffers, AgentSpec, Field, Values } from "./batch.ts";

export interface AgentContext<Layout = unknown> {
  /** The seat's name, such as "blue_agent_0". */
  agent: string;
  actionLabels: readonly string[];
  /** Named observation fields; each action's kind, target and duration. */
  layout: Layout;
  /** Seeded, in [0, 1). */
  random(): number;
  /** A file of the bundle. */
  readFile(name: string): Uint8Array;
}

/**
 * An action, alone or with a message for the other agents. With `wait`, the agent is not asked for
 * that many more ticks, in which it does nothing.
 */
export type Decision<Action = number | ArrayLike<number>> =
  Action | { action: Action; message?: number; wait?: number };

export interface Agent<
  Observation extends Values = Values,
  Action = number | ArrayLike<number>,
  Report = unknown,
> {
  /** Called in every tick that it does not wait. The arrays are valid only during the call. A report needs a wrapper. */
  act(observation: Observation, mask: Uint8Array, report?: Report): Decision<Action>;
  /** The fields of the observation that `notice` is told of. */
  readonly watches?: readonly Pick<Field, "offset" | "length">[];
  /** Called before `act`, waiting or not, with the watched cells that are not 0, if any are. True ends a wait. */
  notice?(cells: number[], tick: number): boolean;
}

/** Plays one seat in all of a chunk's episodes. */
export interface BatchedAgent<
  Observation extends Values = Values,
  Action = number | ArrayLike<number>,
  Report = unknown,
> {
  /** Each array has a row for each episode. It returns a decision for each, of which the live ones count. */
  act(
    observations: Observation,
    masks: Uint8Array,
    live: Uint8Array,
    reports?: Report[],
  ): ArrayLike<Decision<Action>>;
}

/** Called once for each seat in each episode; or if it `isBatched`, in each chunk. */
export type AgentFactory =
  | (((context: AgentContext) => Agent) & { isBatched?: false })
  | (((contexts: AgentContext[]) => BatchedAgent) & { isBatched: true });

/** The labels of one episode, given the mask at its start. */
export function episodeLabels({ action }: AgentSpec, mask: Uint8Array): readonly string[] {
  const { labels, maskedLabels } = action;
  if (maskedLabels === undefined) return labels;
  const shown = [...labels];
  for (let index = 0; index < shown.length; index++)
    if (mask[index] === 0) shown[index] = maskedLabels[index];
  return shown;
}

/**
 * Checks what an agent returned and writes it to its slot. A typed array would hide a bad value.
 * Returns the ticks for which it waits.
 */
export function writeDecision(
  decision: unknown,
  spec: AgentSpec,
  into: AgentBuffers,
  slot: number,
): number {
  let action = decision;
  let message: unknown = 0;
  let wait: unknown = 0;
  if (typeof decision === "object" && decision !== null && "action" in decision) {
    ({ action, message = 0, wait = 0 } = decision as Record<string, unknown>);
  }
  const { type, sizes } = spec.action;
  if (type === "discrete") into.actions[slot] = checkIndex("action", action, sizes[0]);
  else writeParts(action, sizes, into.actions, slot);
  into.messages[slot] = message === 0 ? 0 : checkIndex("message", message, 2 ** spec.messageBits);
  return wait === 0 ? 0 : checkWait(wait, spec);
}

const LONGEST_WAIT = 2 ** 30 - 1;

function checkWait(wait: unknown, { action }: AgentSpec): number {
  if (!action.timing && !action.sleepsOnZero)
    throw new InputError("an agent can wait only in an arena whose actions take time");
  return wait === Infinity ? LONGEST_WAIT : checkIndex("wait", wait, LONGEST_WAIT);
}

/** The same, for a caller that asks for a decision in every tick. */
export function writeEveryTick(
  decision: unknown,
  spec: AgentSpec,
  into: AgentBuffers,
  slot: number,
): void {
  if (writeDecision(decision, spec, into, slot) > 0)
    throw new InputError(
      "`wait` is only for an agent that plays one episode, in `play` or a bundle",
    );
}

function writeParts(action: unknown, sizes: readonly number[], into: Int32Array, slot: number) {
  const parts = action as ArrayLike<unknown> | null | undefined;
  if (typeof parts !== "object" || parts?.length !== sizes.length) {
    throw new InputError(`the action must be a list of ${sizes.length} numbers`);
  }
  const first = slot * sizes.length;
  // A fuzzer's action has a thousand parts, and these are whole numbers already.
  if (parts instanceof Int32Array) {
    into.set(parts, first);
    if (findStrayPart(limitsOf(sizes), into, first) < 0) return;
  }
  for (let part = 0; part < sizes.length; part++)
    into[first + part] = checkIndex("action", parts[part], sizes[part]);
}

const typedSizes = new WeakMap<readonly number[], Uint32Array>();

/** V8 reads a plain list several times more slowly, above all a frozen one. */
const limitsOf = (sizes: readonly number[]) =>
  typedSizes.getOrInsertComputed(sizes, () => Uint32Array.from(sizes));

function findStrayPart(limits: Uint32Array, actions: Int32Array, first: number): number {
  const { length } = limits;
  for (let part = 0; part < length; part++)
    if (actions[first + part] >>> 0 >= limits[part]) return part;
  return -1;
}

/** The first cell of a live slot's action that is out of range, or -1. */
export function findStrayCell(
  sizes: readonly number[],
  actions: Int32Array,
  live: Uint8Array,
): number {
  const limits = limitsOf(sizes);
  for (let slot = 0, first = 0; slot < live.length; slot++, first += limits.length) {
    const part = live[slot] === 0 ? -1 : findStrayPart(limits, actions, first);
    if (part >= 0) return first + part;
  }
  return -1;
}

/** Checks every live slot's action. A step calls it first, so that a bad one leaves all as they were. */
export function checkActions(
  { name, action: { sizes } }: AgentSpec,
  actions: Int32Array,
  live: Uint8Array,
): void {
  const cell = findStrayCell(sizes, actions, live);
  if (cell < 0) return;
  const slot = Math.floor(cell / sizes.length);
  checkIndex(`action of ${name} in slot ${slot}`, actions[cell], sizes[cell % sizes.length]);
}

export function checkIndex(what: string, value: unknown, size: number): number {
  if (typeof value === "number" && (value | 0) === value && value >= 0 && value < size)
    return value;
  throw new InputError(
    `the ${what} must be a whole number from 0 to ${size - 1}, not ${describe(value)}`,
  );
}

function describe(value: unknown): string {
  if (typeof value === "string") return `the text ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === "bigint") return `the bigint ${value}`;
  if (value instanceof Promise) return "a promise (act cannot be async)";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object with no `action`" : String(value);
}
