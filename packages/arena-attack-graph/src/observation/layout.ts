import { type AgentSpec, type Field, packFields } from "@redoubt/sim-core";
import type { FieldName, Layout, MaskPart } from "../attacker.ts";
import type { Network } from "../scenario/network.ts";

/** In `properties`, for a node that was never owned, in place of 0. */
export const UNKNOWN = 2;
const MOST_POINTS = 1e12;

export function describeAttacker(network: Network, maxSteps: number): AgentSpec<Layout> {
  const { names, isWeb, connectPorts } = network;
  const nodes = network.nodes.length;
  const cache = network.credentials.length;
  const users = isWeb ? names.users.length : 0;
  const remoteOptions = network.nodes[0].remoteSlots.length;
  const cells = (length: number, high: number) => ({ length, high: Math.max(1, high) });
  const sizes: Record<FieldName, Omit<Field, "offset">> = {
    step: cells(1, maxSteps),
    reward: { ...cells(1, MOST_POINTS), low: -MOST_POINTS },
    availability: cells(1, 1),
    newNodes: cells(1, nodes),
    newCredentials: cells(1, cache),
    newProfileFields: cells(1, 3 * users),
    lateralMove: cells(1, 1),
    customerData: cells(1, 1),
    probe: cells(1, 2),
    escalation: cells(1, 3),
    exploitFailed: cells(1, 1),
    flag: cells(1, 1),
    localAddressUnlocked: cells(1, 1),
    discovered: cells(1, nodes),
    owned: cells(1, nodes),
    credentials: cells(1, cache),
    profiles: cells(1, users),
    ownedNodes: cells(nodes, nodes - 1),
    nodeNames: cells(nodes, nodes - 1),
    privileges: cells(nodes, 3),
    properties: cells(nodes * names.properties.length, UNKNOWN),
    credentialNodes: cells(cache, nodes - 1),
    credentialPorts: cells(cache, connectPorts - 1),
    profileNames: cells(users, users - 1),
    profileFields: cells(users, 3),
  };
  const { shape, fields } = packFields(
    Object.entries(sizes).map(([name, size]) => ({ name, ...size })),
  );

  const shapes: Record<MaskPart, number[]> = {
    sources: [nodes],
    targets: [nodes],
    local: [nodes, names.local.length],
    remote: [nodes, remoteOptions],
    profiles: [2 * users],
    credentials: [cache],
  };
  const parts: AgentSpec["action"]["mask"]["parts"] = {};
  let length = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    parts[name] = { offset: length, shape };
    length += shape.reduce((product, size) => product * size);
  }

  return {
    name: "attacker",
    observation: { type: "float32", shape, fields, isSparse: true },
    action: {
      type: "multi-discrete",
      sizes: [
        3,
        nodes,
        nodes,
        Math.max(1, names.local.length, remoteOptions, connectPorts),
        Math.max(1, cache, 2 * users),
      ],
      labels: ["kind", "source", "target", "option", "identity"],
      mask: {
        length,
        parts,
        fixed: false,
        limits: [[], ["sources"], ["targets"], [], ["credentials", "profiles"]],
      },
    },
    messageBits: 0,
    layout: {
      variant: isWeb ? "web" : "base",
      fields: fields as Layout["fields"],
      mask: parts as Layout["mask"],
      names: {
        nodes: network.nodes.map(({ name }) => name),
        properties: names.properties,
        ports: names.ports.slice(0, connectPorts),
        local: names.local,
        remote: names.remote,
        users: names.users.slice(0, users),
      },
    },
  };
}
