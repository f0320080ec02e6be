import { type AgentBuffers, type AgentSpec, lengthOf } from "@redoubt/sim-core";
import { Frame, Packet } from "./frames.ts";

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

/** The frames of a chunk. Both ends build them here, so that they cannot disagree. */
export function chunkPackets(
  specs: readonly AgentSpec[],
  agents: readonly AgentBuffers[],
  streams: readonly Int32Array[],
  live: Uint8Array,
) {
  const changingMasks = agents
    .filter((_, agent) => !specs[agent].action.mask.fixed)
    .map(({ masks }) => masks);
  return {
    begin: new Packet(Frame.Begin, [
      Uint32Array.of(live.length),
      ...streams,
      ...agents.map(({ masks }) => masks),
    ]),
    observe: new Packet(Frame.Observe, [
      ...agents.map(({ observations }) => observations),
      ...changingMasks,
      live,
    ]),
    actions: new Packet(Frame.Actions, [
      ...agents.map(({ actions }) => actions),
      ...agents.map(({ messages }) => messages),
    ]),
  };
}

export type ChunkPackets = ReturnType<typeof chunkPackets>;
