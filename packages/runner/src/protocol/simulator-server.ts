import { deserialize, serialize } from "node:v8";
import {
  type Batch,
  InputError,
  lengthOf,
  messageOf,
  restoreBatch,
  rowsOf,
  type Seed,
  saveBatch,
  unknownName,
} from "@redoubt/sim-core";
import { areShorter, packChanges } from "./changes.ts";
import type { Channel } from "./channel.ts";
import { Frame, jsonFrame, Packet, PROTOCOL_VERSION } from "./frames.ts";
import { chunkPackets, packReports, reportsOf } from "./packets.ts";

/** A client applies a list of changes more slowly than it copies this many bytes. */
const CHANGES_OVERHEAD_BYTES = 16 * 1024;

export interface Episodes {
  seed: Seed;
  slots: number[];
  episodes: number[];
}

export interface Simulation {
  /** As the client sees it. */
  batch: Batch;
  /** More for `Hello` to say. */
  hello?: object;
  /** Whether the client reads `Changes` in every arena. */
  readsChanges?: boolean;
  /** Whether the client takes `Reports` in place of `Feedback`. */
  readsReports?: boolean;
  /** What starts episodes and steps them, where there is more to it than the batch's own methods. */
  reset?(episodes: Episodes): Promise<void>;
  step?(): Promise<void>;
  /** More that a `Query` can ask for, as text. */
  queries?: Record<string, () => Promise<string>>;
}

/** Lets the program at the other end drive a batch, until it hangs up. */
export async function serveSimulator(simulation: Simulation, channel: Channel): Promise<void> {
  const { batch, readsChanges, step } = simulation;
  const { spec, size, agents, live } = batch;
  const { observe, actions } = chunkPackets(spec.agents, agents, [], live);
  const changes = readsChanges || spec.agents[0].observation.isSparse ? batch.changes : undefined;
  const ownRewards = new Float64Array(agents.length * size);
  const idle = new Uint8Array(agents.length * size);
  const feedback = new Packet(Frame.Feedback, [
    batch.rewards,
    ownRewards,
    idle,
    batch.terminated,
    batch.truncated,
  ]);
  const masks = new Packet(
    Frame.Masks,
    agents.map(({ masks }) => masks),
  );

  function rows<Rows extends Float32Array | Float64Array>(
    whole: Rows,
    read: (slot: number, into: Rows) => void,
  ): Rows {
    for (const [slot, row] of rowsOf(whole, size).entries()) read(slot, row);
    return whole;
  }

  const queries = new Map<string, () => ArrayBufferView | string | Promise<string>>(
    Object.entries({
      figures: () => rows(new Float64Array(size * spec.figures.length), batch.readFigures),
      state: () => rows(new Float32Array(size * lengthOf(spec.state)), batch.readState),
      details: () => JSON.stringify(Array.from(live, (_, slot) => batch.details?.(slot) ?? {})),
      reports: () => JSON.stringify(reportsOf(agents)),
      ...simulation.queries,
    }),
  );

  function packFeedback(): Buffer {
    if (simulation.readsReports) return packReports(agents);
    for (let agent = 0; agent < agents.length; agent++) {
      for (let slot = 0; slot < size; slot++) {
        ownRewards[agent * size + slot] = batch.ownReward(slot, agent);
        idle[agent * size + slot] = +batch.isIdle(slot, agent);
      }
    }
    return feedback.pack();
  }

  function afterStep(): Buffer[] {
    const isShort = changes && areShorter(changes, observe.payloadBytes - CHANGES_OVERHEAD_BYTES);
    return [isShort ? packChanges(changes, live) : observe.pack(), packFeedback()];
  }

  const everything = () => [masks.pack(), observe.pack(), packFeedback()];

  async function reset(request: Episodes): Promise<Buffer[]> {
    const { seed, slots, episodes } = request;
    if (simulation.reset) await simulation.reset(request);
    else for (const [index, slot] of slots.entries()) batch.reset(slot, seed, episodes[index]);
    return everything();
  }

  async function query(what: string): Promise<Buffer[]> {
    const read = queries.get(what);
    if (read === undefined) throw new InputError(unknownName("query", what, queries.keys()));
    const value = await read();
    return [
      new Packet(Frame.Query, [typeof value === "string" ? Buffer.from(value) : value]).pack(),
    ];
  }

  function answer(type: Frame, payload: Buffer): Buffer[] | Promise<Buffer[]> {
    if (type === Frame.Actions && payload.length === actions.payloadBytes) {
      actions.unpack(payload);
      if (step) return step().then(afterStep);
      batch.step();
      return afterStep();
    }
    if (type === Frame.Reset) return reset(JSON.parse(payload.toString()));
    if (type === Frame.Query) return query(payload.toString());
    if (type === Frame.Save) return [new Packet(Frame.Save, [serialize(saveBatch(batch))]).pack()];
    if (type === Frame.Restore) {
      const end = payload.indexOf(0);
      const options = JSON.parse(payload.toString("utf8", 0, end));
      restoreBatch(batch, deserialize(payload.subarray(end + 1)), options);
      return everything();
    }
    throw new InputError(
      `a frame of type ${type} and ${payload.length} bytes is not in the protocol`,
    );
  }

  channel.send(
    jsonFrame(Frame.Hello, { protocol: PROTOCOL_VERSION, size, ...spec, ...simulation.hello }),
  );
  for (let frame = channel.receive(); frame !== null; frame = channel.receive()) {
    let reply: Buffer[];
    try {
      const answered = answer(frame.type, frame.payload);
      reply = answered instanceof Promise ? await answered : answered;
    } catch (error) {
      reply = [jsonFrame(Frame.Failure, { message: messageOf(error) })];
    }
    channel.send(...reply);
  }
}
