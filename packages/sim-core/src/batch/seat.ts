import {
  type Agent,
  type AgentContext,
  type AgentFactory,
  episodeLabels,
  writeDecision,
} from "../contract/agent.ts";
import type { AgentBuffers, AgentSpec, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";
import { Random } from "../random/random.ts";
import { rowsOf } from "./buffers.ts";

/** One agent's place at the table: its instances, one for each episode of a chunk. */
export class Seat {
  /** The slot whose agent is running, or ran last: where to lay the blame for a failure. */
  slot = 0;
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

  /** Draws from the stream of whichever episode is running. */
  random(): number {
    return this.streams[this.slot].next();
  }

  /** Creates the agents. The buffers must hold the episodes' first masks. */
  fill(createAgent: AgentFactory, readFile: AgentContext["readFile"]): void {
    const { spec } = this;
    for (const [slot, stream] of this.streams.entries()) {
      this.slot = slot;
      const agent = createAgent({
        agent: spec.name,
        actionLabels: episodeLabels(spec, this.masks[slot]),
        layout: spec.layout,
        random: () => stream.next(),
        readFile,
      });
      if (typeof agent?.act !== "function") {
        throw new InputError(
          "createAgent must return an object with an act method, and cannot be async",
        );
      }
      this.agents.push(agent);
    }
  }

  act(live: Uint8Array): void {
    const { agents, observations, masks, spec, buffers } = this;
    for (let slot = 0; slot < agents.length; slot++) {
      if (live[slot] === 0) continue;
      this.slot = slot;
      const decision = agents[slot].act(observations[slot], masks[slot], buffers.reports?.[slot]);
      writeDecision(decision, spec, buffers, slot);
    }
  }
}
