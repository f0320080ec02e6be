// What an attacker's module may import as "redoubt/attacker". It runs inside the sandbox, so it is pure.

import type { Agent as AnyAgent, AgentContext as AnyContext, Field } from "@redoubt/sim-core";

export const Kind = { Local: 0, Remote: 1, Connect: 2 } as const;

/**
 * Nodes, credentials and profiles go by their order of discovery. The option is a local
 * vulnerability, a remote slot or a port. The identity is a profile slot or a cached credential.
 */
export type Action = [
  kind: number,
  source: number,
  target: number,
  option: number,
  identity: number,
];

export type FieldName =
  | "step"
  | "reward"
  | "availability"
  | "newNodes"
  | "newCredentials"
  | "newProfileFields"
  | "lateralMove"
  | "customerData"
  | "probe"
  | "escalation"
  | "exploitFailed"
  | "flag"
  | "localAddressUnlocked"
  | "discovered"
  | "owned"
  | "credentials"
  | "profiles"
  | "ownedNodes"
  | "nodeNames"
  | "privileges"
  | "properties"
  | "credentialNodes"
  | "credentialPorts"
  | "profileNames"
  | "profileFields";

export type MaskPart = "sources" | "targets" | "local" | "remote" | "profiles" | "credentials";

export interface Layout {
  variant: "base" | "web";
  fields: Record<FieldName, Field>;
  mask: Record<MaskPart, { offset: number; shape: number[] }>;
  /** What the numbers in observations and actions stand for. */
  names: Record<"nodes" | "properties" | "ports" | "local" | "remote" | "users", string[]>;
}

export type AgentContext = AnyContext<Layout>;
export type Agent = AnyAgent<Float32Array, Action>;

/** Joins the parts of the factored mask. */
export function isAllowed(layout: Layout, mask: Uint8Array, action: Readonly<Action>): boolean {
  const { sources, targets, local, remote, profiles, credentials } = layout.mask;
  const kind = action[0];
  const source = action[1];
  const target = action[2];
  const option = action[3];
  const identity = action[4];
  if (mask[sources.offset + source] !== 1) return false;
  if (kind === Kind.Local)
    return option < local.shape[1] && mask[local.offset + source * local.shape[1] + option] === 1;
  if (mask[targets.offset + target] !== 1) return false;
  if (kind === Kind.Connect)
    return (
      option < layout.names.ports.length &&
      identity < credentials.shape[0] &&
      mask[credentials.offset + identity] === 1
    );
  if (option >= remote.shape[1] || mask[remote.offset + target * remote.shape[1] + option] !== 1)
    return false;
  return (
    layout.variant === "base" ||
    (source !== target && identity < profiles.shape[0] && mask[profiles.offset + identity] === 1)
  );
}

/** A defender can leave no action allowed. */
const MOST_DRAWS = 10_000;

/**
 * CyberBattleSim's sampler: it draws a kind and then each part, until the mask allows the result.
 * The action that it returns is reused by the next call.
 */
export function createSampler({ layout, random }: Pick<AgentContext, "layout" | "random">) {
  const { discovered, owned, ownedNodes, credentials } = layout.fields;
  const options = [
    layout.names.local.length,
    layout.mask.remote.shape[1],
    layout.names.ports.length,
  ];
  const [profileCount] = layout.mask.profiles.shape;
  const action: Action = [0, 0, 0, 0, 0];
  const below = (count: number) => (count > 1 ? (random() * count) | 0 : 0);

  return (observation: Float32Array, mask: Uint8Array, mayConnect = true): Action => {
    const cached = observation[credentials.offset];
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const kind = below(mayConnect && cached > 0 ? 3 : 2);
      action[0] = kind;
      action[1] = observation[ownedNodes.offset + below(observation[owned.offset])] | 0;
      action[2] = kind === Kind.Local ? 0 : below(observation[discovered.offset]);
      action[3] = below(options[kind]);
      action[4] = kind === Kind.Local ? 0 : below(kind === Kind.Remote ? profileCount : cached);
      if (isAllowed(layout, mask, action)) break;
    }
    return action;
  };
}
