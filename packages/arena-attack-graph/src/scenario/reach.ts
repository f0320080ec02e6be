import { Truth } from "./formula.ts";
import { allows, type Facts, type Network, type Outcome, takesNode } from "./network.ts";

export interface Reach {
  owned: number;
  hasFlag: boolean;
}

/** The most that an attacker could achieve with no defender. Whatever the order of play decides is granted. */
export function reachOf({ nodes, library, isGlobal }: Network): Reach {
  const discovered = new Set<number>();
  const owned = new Set<number>();
  const secrets = new Set<number>();
  /** Profile fields, global properties and the like, by keys such as "role 2". */
  const learnt = new Set(["user 0"]);
  const outboundPorts = new Set<number>();
  const used = new Set<number>();
  let node = 0;

  const maybe = (isPossible: boolean) => (isPossible ? Truth.Maybe : Truth.False);
  const facts: Facts = {
    hasProperty: (property) =>
      maybe(isGlobal[property] || nodes[node].properties.includes(property)),
    hasReached: (level) =>
      maybe(learnt.has(`level ${level} ${node}`) || (nodes[node].reached & (1 << level)) > 0),
    isUser: (user) => maybe(learnt.has(`user ${user}`)),
    hasId: (id) => maybe(learnt.has(`id ${id}`)),
    hasRole: (role) => maybe(learnt.has(`role ${role}`)),
    isLocalAddress: () => maybe(learnt.has("local address")),
  };

  function own(node: number): void {
    owned.add(node);
    discovered.add(node);
    const { outbound } = nodes[node];
    for (const { port } of outbound) if (allows(outbound, port)) outboundPorts.add(port);
  }

  function gain(outcome: Outcome): void {
    for (const leaked of outcome.nodes) discovered.add(leaked);
    for (const secret of outcome.secrets) secrets.add(secret);
    for (const { user, id, roles } of outcome.profiles)
      for (const key of [`user ${user}`, `id ${id}`, ...roles.map((role) => `role ${role}`)])
        learnt.add(key);
    if (outcome.unlocksLocalAddress) learnt.add("local address");
    if (outcome.isFlag) learnt.add("flag");
    if (takesNode(outcome)) own(node);
    learnt.add(`level ${outcome.escalation} ${node}`);
  }

  function visit(): void {
    const { services, inbound, vulnerabilities, firstHistory } = nodes[node];
    const opens = ({ port, isRunning, secrets: accepted }: (typeof services)[number]) =>
      isRunning &&
      outboundPorts.has(port) &&
      allows(inbound, port) &&
      [...accepted].some((secret) => secrets.has(secret));
    if (!owned.has(node) && services.some(opens)) own(node);
    for (const { isLocal, alternatives } of [...library, ...vulnerabilities]) {
      if (isLocal && !owned.has(node)) continue;
      for (const { holds, outcome, history } of alternatives) {
        if (used.has(firstHistory + history) || holds(facts) === Truth.False) continue;
        used.add(firstHistory + history);
        gain(outcome);
      }
    }
  }

  for (const [index, { isStart }] of nodes.entries()) if (isStart) own(index);
  for (let progress = -1; progress < used.size + owned.size; ) {
    progress = used.size + owned.size;
    for (node of discovered) visit();
  }
  return { owned: owned.size, hasFlag: learnt.has("flag") };
}

/** Why the attacker can never reach its goal, if that is so. */
export function whyUnreachable(network: Network): string | undefined {
  const { goal, nodes } = network;
  const { owned, hasFlag } = reachOf(network);
  if (goal.flag && !hasFlag) return "no flag can be taken";
  const key = owned < goal.ownAtLeast ? "ownAtLeast" : "ownFraction";
  if (owned >= goal.ownAtLeast && owned / nodes.length >= goal.ownFraction) return undefined;
  return `at most ${owned} of the ${nodes.length} nodes can be owned, and "${key}" is ${goal[key]}`;
}
