import {
  type Agent,
  type AgentContext,
  type AgentFactory,
  type BatchedAgent,
  episodeLabels,
  writeDecision,
} from "../contract/agent.ts";
import type { AgentBuffers, AgentSpec, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";
import { Random } from "../random/random.ts";
import { firstRows, rowsOf } from "./buffers.ts";

/** One agent's place at the table: an instance for each episode of a chunk, or one for them all. */
export class Seat {
  /** The slot whose agent is running, or ran last: where to lay the blame for a failure. -1 is all. */
  slot = 0;
  private actForAll: ((live: Uint8Array) => void) | undefined;
  private readonly agents: Agent[] = [];
  private readonly streams: Random[];
  private readonly observations: Values[];
  private readonly masks: Uint8Array[];

  /** `words` has one random stream for each episode. */
  constructor(
    readonly spec: AgentSpec,
    readonly buffers: AgentBuffers,
    words: Int32Array,
    count: number,
  ) {
    const size = buffers.messages.length;
    this.observations = rowsOf(buffers.observations, size);
    this.masks = rowsOf(buffers.masks, size);
    this.streams = Array.from({ length: count }, (_, slot) => new Random(words, slot));
  }

  /** Draws from the stream of whichever episode is running, or for a batched agent of the first. */
  random(): number {
    return this.streams[Math.max(0, this.slot)].next();
  }

  /** Creates the agents. The buffers must hold the episodes' first masks. */
  fill(createAgent: AgentFactory, readFile: AgentContext["readFile"]): void {
    const { spec } = this;
    const contexts = this.streams.map((stream, slot) => ({
      agent: spec.name,
      actionLabels: episodeLabels(spec, this.masks[slot]),
      layout: spec.layout,
      random: () => stream.next(),
      readFile,
    }));
    if (createAgent.isBatched) {
      this.slot = -1;
      this.actForAll = this.drive(checkAgent(createAgent(contexts)));
      return;
    }
    for (const [slot, context] of contexts.entries()) {
      this.slot = slot;
      this.agents.push(checkAgent(createAgent(context)));
    }
  }

  act(live: Uint8Array): void {
    const { agents, observations, masks, spec, buffers } = this;
    this.actForAll?.(live);
    for (let slot = 0; slot < agents.length; slot++) {
      if (live[slot] === 0) continue;
      this.slot = slot;
      const decision = agents[slot].act(observations[slot], masks[slot], buffers.reports?.[slot]);
      writeDecision(decision, spec, buffers, slot);
    }
  }

  private drive(agent: BatchedAgent): (live: Uint8Array) => void {
    const { spec, buffers } = this;
    const count = this.streams.length;
    const { observations, masks } = firstRows(spec, buffers, count);
    // A copy, since all the seats share the original.
    const shown = new Uint8Array(count);
    return (live) => {
      this.slot = -1;
      shown.set(live.subarray(0, count));
      const decisions = agent.act(observations, masks, shown, buffers.reports?.slice(0, count));
      if (decisions?.length !== count)
        throw new InputError(`a batched agent must return ${count} actions, one for each episode`);
      for (let slot = 0; slot < count; slot++) {
        this.slot = slot;
        if (live[slot] === 1) writeDecision(decisions[slot], spec, buffers, slot);
      }
    };
  }
}

function checkAgent<Created extends Agent | BatchedAgent>(agent: Created): Created {
  if (typeof agent?.act === "function") return agent;
  throw new InputError("createAgent must return an object with an act method, and cannot be async");
}
