import {
  type Agent,
  type AgentContext,
  type AgentFactory,
  type BatchedAgent,
  episodeLabels,
  writeDecision,
  writeEveryTick,
} from "../contract/agent.ts";
import type { AgentBuffers, AgentSpec, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";
import { Random } from "../random/random.ts";
import { firstRows, rowsOf } from "./buffers.ts";
import { Watch } from "./watch.ts";

/** One agent's place at the table: an instance for each episode of a chunk, or one for them all. */
export class Seat {
  /** The slot whose agent is running, or ran last: where to lay the blame for a failure. -1 is all. */
  slot = 0;
  private actForAll: ((live: Uint8Array) => void) | undefined;
  private readonly agents: Agent[] = [];
  private readonly streams: Random[];
  private readonly observations: Values[];
  private readonly masks: Uint8Array[];
  private readonly watches: { slot: number; watch: Watch }[] = [];
  private tick = -1;
  /** By slot: the last tick in which its agent waits. */
  private readonly waitEnds: Int32Array;
  private readonly asked: Int32Array;
  private askedCount = 0;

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
    this.waitEnds = new Int32Array(count).fill(-1);
    this.asked = new Int32Array(count + 1);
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
      const agent = checkAgent(createAgent(context));
      this.agents.push(agent);
      if (typeof agent.notice === "function" && "watches" in agent)
        this.watches.push({ slot, watch: new Watch(this.observations[slot], agent.watches) });
    }
  }

  act(live: Uint8Array): void {
    const { agents, observations, masks, spec, buffers, waitEnds, asked } = this;
    const tick = ++this.tick;
    this.actForAll?.(live);
    this.tellWatchers(live);
    this.listAsked(live);
    for (let index = 0; index < this.askedCount; index++) {
      const slot = asked[index];
      this.slot = slot;
      const decision = agents[slot].act(observations[slot], masks[slot], buffers.reports?.[slot]);
      waitEnds[slot] = tick + writeDecision(decision, spec, buffers, slot);
    }
  }

  private tellWatchers(live: Uint8Array): void {
    for (let index = 0; index < this.watches.length; index++) {
      const { slot, watch } = this.watches[index];
      const cells = live[slot] === 1 ? watch.findCells() : undefined;
      if (cells === undefined) continue;
      this.slot = slot;
      if (this.agents[slot].notice?.(cells, this.tick) === true) this.waitEnds[slot] = -1;
    }
  }

  /** Lists those that do not wait, with no branch on that, since it would be mispredicted. */
  private listAsked(live: Uint8Array): void {
    const { asked, waitEnds, tick } = this;
    const { actions, messages } = this.buffers;
    const nothing = this.spec.action.timing?.wait ?? 0;
    const parts = this.spec.action.sizes.length;
    for (let index = 0; index < this.askedCount; index++) {
      actions[asked[index] * parts] = nothing;
      messages[asked[index]] = 0;
    }
    let count = 0;
    for (let slot = 0, end = this.agents.length; slot < end; slot++) {
      asked[count] = slot;
      count += live[slot] & ((waitEnds[slot] - tick) >>> 31);
    }
    this.askedCount = count;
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
        if (live[slot] === 1) writeEveryTick(decisions[slot], spec, buffers, slot);
      }
    };
  }
}

function checkAgent<Created extends Agent | BatchedAgent>(agent: Created): Created {
  if (typeof agent?.act === "function") return agent;
  throw new InputError("createAgent must return an object with an act method, and cannot be async");
}
