import type { AgentSpec, Batch, Values, Wrapper } from "../contract/batch.ts";
import { allocateTeam, lengthOf, rowsOf } from "./buffers.ts";
import { joinMemories } from "./snapshot.ts";

export interface Appendix<Layout = unknown, Observation extends Values = Values> {
  /** The name of the wrapper, and of the new field. */
  name: string;
  /** The largest value that is written; 1 by default. */
  high?: number;
  /** True if all that it remembers is in `into`. Snapshots need that. */
  isSavable?: boolean;
  length(layout: Layout): number;
  /**
   * Called once for each agent in each episode. What it returns is called after the reset and
   * after every step. `into` starts as zeros, and keeps what was last written.
   */
  create(layout: Layout): (observation: Observation, into: Observation) => void;
}

/** A wrapper that adds a field of your own to the end of every observation. */
export function appendObservation<Layout, Observation extends Values>(
  appendix: Appendix<Layout, Observation>,
): Omit<Wrapper, "arrange"> {
  return { name: appendix.name, wrap: (batch) => append(batch, appendix as Appendix) };
}

function append(inner: Batch, appendix: Appendix): Batch {
  const specs = inner.spec.agents.map((agent) => withField(agent, appendix));
  const agents = allocateTeam(specs, inner.size).agents.map(({ observations }, agent) => ({
    ...inner.agents[agent],
    observations,
  }));
  const seats = agents.map(({ observations }, agent) => {
    const sources = rowsOf(inner.agents[agent].observations, inner.size);
    const rows = rowsOf(observations, inner.size);
    const tails = rows.map((row) => row.subarray(sources[0].length));
    const writers: ReturnType<Appendix["create"]>[] = [];
    return { sources, rows, tails, writers, layout: inner.spec.agents[agent].layout };
  });
  const wasLive = new Uint8Array(inner.size);

  function observe(slot: number): void {
    for (const { sources, rows, tails, writers } of seats) {
      rows[slot].set(sources[slot]);
      writers[slot](sources[slot], tails[slot]);
    }
  }

  function start(slot: number): void {
    for (const { writers, layout } of seats) writers[slot] = appendix.create(layout);
  }

  function resume(): void {
    for (let slot = 0; slot < inner.size; slot++) start(slot);
  }

  const parts = agents.map(({ observations }) => observations);
  return {
    ...inner,
    ...(appendix.isSavable && { memory: () => joinMemories([inner.memory(), { parts, resume }]) }),
    spec: { ...inner.spec, agents: specs },
    agents,
    changes: undefined,
    changesBySide: undefined,
    reset(slot, seed, episode) {
      inner.reset(slot, seed, episode);
      for (const { tails } of seats) tails[slot].fill(0);
      start(slot);
      observe(slot);
    },
    step() {
      wasLive.set(inner.live);
      inner.step();
      for (let slot = 0; slot < inner.size; slot++) if (wasLive[slot] === 1) observe(slot);
    },
  };
}

function withField(agent: AgentSpec, { name, high = 1, length }: Appendix): AgentSpec {
  const field = { offset: lengthOf(agent.observation), length: length(agent.layout), high };
  const fields = { ...agent.observation.fields, [name]: field };
  return {
    ...agent,
    observation: { ...agent.observation, shape: [field.offset + field.length], fields },
    layout: { ...(agent.layout as object), fields },
  };
}
