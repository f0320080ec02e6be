// A scenario as the rules read it: every name has become an index. It never changes.

import type { Formula, Truth } from "./formula.ts";

/** What a precondition can ask about the node and the action. */
export interface Facts {
  hasProperty(property: number): Truth;
  hasReached(privilege: number): Truth;
  isUser(user: number): Truth;
  hasId(id: number): Truth;
  hasRole(role: number): Truth;
  isLocalAddress(): Truth;
}

export interface Credential {
  node: number;
  port: number;
  secret: number;
}

export interface ProfileLeak {
  user: number;
  /** -1 if it is not leaked. */
  id: number;
  roles: number[];
}

/** No list holds anything twice. */
export interface Outcome {
  /** Those that it leaks, and then those of its credentials. */
  nodes: number[];
  credentials: number[];
  secrets: number[];
  probe: number[];
  profiles: ProfileLeak[];
  unlocksLocalAddress: boolean;
  isLateral: boolean;
  /** 0 if it is none. */
  escalation: number;
  isCustomerData: boolean;
  bonus: number;
  isFlag: boolean;
  isProbeFailure: boolean;
  isTrap: boolean;
  isFailure: boolean;
  /** What a failure costs, in place of the usual price. */
  penalty: number | undefined;
  /** -1 if it has none. */
  detectionPoint: number;
}

export interface Alternative {
  holds: Formula<Facts>;
  mentionsLocalAddress: boolean;
  outcome: Outcome;
  /** Its place among a node's use histories. */
  history: number;
}

export interface Vulnerability {
  name: string;
  isLocal: boolean;
  /** Its name's place among the local names, or among the remote ones. */
  index: number;
  cost: number;
  alternatives: Alternative[];
}

export interface Service {
  port: number;
  secrets: ReadonlySet<number>;
  isRunning: boolean;
  weight: number;
}

export interface Rule {
  port: number;
  isAllowed: boolean;
}

export interface Node {
  name: string;
  /** The level at which the attacker owns it when an episode begins, or 0. */
  startPrivilege: number;
  value: number;
  properties: number[];
  /** Those of them that become known when it is leaked. */
  initialProperties: number[];
  /** A bit for each `privilege_L` that it starts with. */
  reached: number;
  services: readonly Service[];
  inbound: readonly Rule[];
  outbound: readonly Rule[];
  vulnerabilities: readonly Vulnerability[];
  /** For each option of a remote action on it, the index of a remote name, or -1. */
  remoteSlots: readonly number[];
  isReimageable: boolean;
  weight: number;
  /** Where its use histories begin. */
  firstHistory: number;
}

export interface Goal {
  reward: number;
  own: readonly number[];
  ownAtLeast: number;
  ownFraction: number;
  availabilityBelow: number;
  flag: boolean;
}

/** The defender's own game. docs/sides.md explains each number. */
export interface Defence {
  /** The attacker starts on one of these, drawn for each episode; or with none, on the start nodes. */
  entries: readonly number[];
  sla: number;
  downtimeCost: number;
  compromiseCost: number;
  exploitAlertOdds: number;
  loginAlertOdds: number;
  falseAlertOdds: number;
  scanOdds: number;
}

export interface Network {
  isWeb: boolean;
  nodes: Node[];
  library: readonly Vulnerability[];
  credentials: Credential[];
  names: Record<
    "properties" | "local" | "remote" | "secrets" | "users" | "ids" | "roles" | "detectionPoints",
    string[]
  > & {
    /** Those that an attacker can connect to, and then those that only firewalls name. */
    ports: string[];
  };
  connectPorts: number;
  isGlobal: boolean[];
  histories: number;
  prices: Float64Array;
  goal: Goal;
  defence: Defence | undefined;
}

/** The first rule that names the port decides, and with none it is blocked. */
export function allows(rules: readonly Rule[], port: number): boolean {
  for (const rule of rules) if (rule.port === port) return rule.isAllowed;
  return false;
}

export const takesNode = ({ isLateral, escalation }: Outcome) => isLateral || escalation > 0;
