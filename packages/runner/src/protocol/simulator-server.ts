import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { type Batch, InputError, lengthOf, messageOf, rowsOf, type Seed } from "@redoubt/sim-core";
import { areShorter, packChanges } from "./changes.ts";
import { Frame, FrameReader, jsonFrame, Packet, PROTOCOL_VERSION } from "./frames.ts";
import { chunkPackets } from "./packets.ts";

/** Lets the program at the other end of the streams drive a batch, until it hangs up. */
export async function serveSimulator(
  batch: Batch,
  input: Readable,
  output: Writable,
): Promise<void> {
  const send = (frame: Buffer) => output.write(frame);
  const { spec, size, agents, live } = batch;
  const { observe, actions } = chunkPackets(spec.agents, agents, [], live);
  const changes = spec.agents[0].observation.isSparse ? batch.changes : undefined;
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

  function report(...first: Buffer[]): void {
    for (let agent = 0; agent < agents.length; agent++) {
      for (let slot = 0; slot < size; slot++) {
        ownRewards[agent * size + slot] = batch.ownReward(slot, agent);
        idle[agent * size + slot] = +batch.isIdle(slot, agent);
      }
    }
    for (const frame of first) send(frame);
    send(feedback.pack());
  }

  function query(what: string): ArrayBufferView {
    if (what === "figures") {
      const figures = new Float64Array(size * spec.figures.length);
      for (const [slot, row] of rowsOf(figures, size).entries()) batch.readFigures(slot, row);
      return figures;
    }
    if (what === "details")
      return Buffer.from(
        JSON.stringify(Array.from(live, (_, slot) => batch.details?.(slot) ?? {})),
      );
    if (what !== "state")
      throw new InputError(`a query must be "state", "figures" or "details", not "${what}"`);
    const state = new Float32Array(size * lengthOf(spec.state));
    for (const [slot, row] of rowsOf(state, size).entries()) batch.readState(slot, row);
    return state;
  }

  function answer(type: Frame, payload: Buffer): void {
    if (type === Frame.Actions && payload.length === actions.payloadBytes) {
      actions.unpack(payload);
      batch.step();
      const isShort = changes && areShorter(changes, observe.payloadBytes);
      report(isShort ? packChanges(changes, live) : observe.pack());
    } else if (type === Frame.Reset) {
      const { seed, slots, episodes }: { seed: Seed; slots: number[]; episodes: number[] } =
        JSON.parse(payload.toString());
      for (const [index, slot] of slots.entries()) batch.reset(slot, seed, episodes[index]);
      report(masks.pack(), observe.pack());
    } else if (type === Frame.Query)
      send(new Packet(Frame.Query, [query(payload.toString())]).pack());
    else
      throw new InputError(
        `a frame of type ${type} and ${payload.length} bytes is not in the protocol`,
      );
  }

  send(jsonFrame(Frame.Hello, { protocol: PROTOCOL_VERSION, size, ...spec }));
  const reader = new FrameReader();
  input.on("data", (bytes: Buffer) => {
    reader.add(bytes);
    output.cork();
    for (let frame = reader.next(); frame !== null; frame = reader.next()) {
      try {
        answer(frame.type, frame.payload);
      } catch (error) {
        send(jsonFrame(Frame.Failure, { message: messageOf(error) }));
      }
    }
    output.uncork();
  });
  await once(input, "end");
}
