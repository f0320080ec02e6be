import type { AgentBuffers, AgentSpec } from "@redoubt/sim-core";
import { Frame, jsonFrame, Packet } from "./frames.ts";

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

/** For each agent, a report for each row; null for an agent that gets none. */
export const reportsOf = (agents: readonly AgentBuffers[]) =>
  agents.map(({ reports }) => reports ?? null);

export const packReports = (agents: readonly AgentBuffers[]) =>
  jsonFrame(Frame.Reports, reportsOf(agents));

export type ChunkPackets = ReturnType<typeof chunkPackets>;
