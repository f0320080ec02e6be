import { type AgentSpec, type Field, packFields } from "@redoubt/sim-core";
import { REIMAGING_STEPS } from "../rules/machines.ts";
import { allows, type Network } from "../scenario/network.ts";

/** Each of these has a cell for each node, and tells of the last step only. */
export const NEWS = [
  "exploitAlerts",
  "loginAlerts",
  "loginSources",
  "decoyAlerts",
  "scans",
] as const;

/** What a cell of `scans` holds. */
export const Scan = { None: 0, Clean: 1, Intruder: 2 } as const;

export interface ServiceLayout {
  /** Its cell in `blocked`. */
  index: number;
  port: string;
  /** Whether any secret logs in to it. */
  takesLogins: boolean;
  /** The indices of its actions. */
  block: number;
  allow: number;
}

export interface NodeLayout {
  index: number;
  name: string;
  value: number;
  /** Its share of availability. */
  share: number;
  /** The indices of its actions. */
  scan: number;
  reimage: number;
  /** Those that its firewall leaves open at the start. */
  services: ServiceLayout[];
}

export interface DefenderLayout {
  fields: Record<"step" | "availability" | (typeof NEWS)[number] | "down" | "blocked", Field>;
  nodes: NodeLayout[];
  /** The index of the action that does nothing. */
  wait: number;
  /** It loses at once if availability falls below this. */
  sla: number;
}

export function describeDefender(network: Network, maxSteps: number): AgentSpec<DefenderLayout> {
  const labels = ["Wait"];
  const offer = (label: string) => labels.push(label) - 1;
  const weights = network.nodes.reduce((sum, { weight }) => sum + weight, 0);
  let services = 0;
  const nodes = network.nodes.map(({ name, value, weight, inbound, ...node }, index) => ({
    index,
    name,
    value,
    share: weight / weights,
    scan: offer(`Scan ${name}`),
    reimage: offer(`Reimage ${name}`),
    services: node.services
      .filter(({ port }) => allows(inbound, port))
      .map(({ port, secrets }) => ({
        index: services++,
        port: network.names.ports[port],
        takesLogins: secrets.size > 0,
        block: offer(`Block ${name} ${network.names.ports[port]}`),
        allow: offer(`Allow ${name} ${network.names.ports[port]}`),
      })),
  }));
  const { length } = nodes;
  const { shape, fields } = packFields([
    { name: "step", length: 1, high: maxSteps },
    { name: "availability", length: 1, high: 1 },
    ...NEWS.map((name) => ({ name, length, high: name === "scans" ? Scan.Intruder : 1 })),
    { name: "down", length, high: REIMAGING_STEPS },
    { name: "blocked", length: services, high: 1 },
  ]);
  return {
    name: "defender",
    observation: { type: "float32", shape, fields },
    action: {
      type: "discrete",
      sizes: [labels.length],
      labels,
      mask: { length: labels.length, parts: {}, fixed: false },
    },
    messageBits: 0,
    layout: {
      fields: fields as DefenderLayout["fields"],
      nodes,
      wait: 0,
      sla: network.defence?.sla ?? 0,
    },
  };
}
