// An episode as plain JSON. Browsers load this file too. Nodes go by their order of discovery.

import type { Ending } from "../rules/engine.ts";

/** From the weakest to the strongest. */
export const EDGE_KINDS = ["knows", "remote exploit", "lateral move"] as const;

export interface RecordedNode {
  name: string;
  value: number;
  /** The node that gave it away, or null for a start node. */
  parent: number | null;
}

export interface NodeState {
  node: number;
  privilege: number;
  isRunning: boolean;
  properties: string[];
}

export interface Edge {
  from: number;
  to: number;
  kind: (typeof EDGE_KINDS)[number];
}

/** Frame 0 is the start, and frame t follows step t. */
export interface Frame {
  action: string;
  source: number | null;
  target: number | null;
  raw: number;
  reward: number;
  score: number;
  /** The parts of the reward, in words. */
  terms: string[];
  gains: string[];
  /** The detection point that fired, and what the defender did. The attacker sees neither. */
  trigger: string | null;
  defences: string[];
  /** If a bundle defends: its order, and then all that it saw. */
  defenderView?: string[];
  availability: number;
  /** Those that are new, or have changed. */
  nodes: NodeState[];
  edges: Edge[];
}

export interface Recording {
  nodes: RecordedNode[];
  frames: Frame[];
  ending: Ending | null;
}

/** The explored graph after that step. */
export function graphAt(
  { frames }: Recording,
  step: number,
): { nodes: NodeState[]; edges: Edge[] } {
  const nodes: NodeState[] = [];
  const edges = new Map<string, Edge>();
  for (const frame of frames.slice(0, step + 1)) {
    for (const state of frame.nodes) nodes[state.node] = state;
    for (const edge of frame.edges) edges.set(`${edge.from} ${edge.to}`, edge);
  }
  return { nodes, edges: [...edges.values()] };
}
