import { Truth } from "./formula.ts";
import {
  allows,
  type Facts,
  type Network,
  type Node,
  type Outcome,
  type Service,
  takesNode,
} from "./network.ts";

export interface Reach {
  discovered: ReadonlySet<number>;
  owned: ReadonlySet<number>;
  hasFlag: boolean;
  /** Why no connection to that service of that node can work, if none can. */
  whyShut(node: Node, service: Service): string | undefined;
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

  function whyShut({ inbound }: Node, { port, isRunning, secrets: accepted }: Service) {
    if (!isRunning) return "is stopped";
    if (!allows(inbound, port)) return "is blocked by its firewall";
    if (!outboundPorts.has(port)) return "is blocked outbound by every node that can be owned";
    return accepted.isDisjointFrom(secrets) ? "accepts no secret that can be leaked" : undefined;
  }

  function visit(): void {
    const { services, vulnerabilities, firstHistory } = nodes[node];
    if (!owned.has(node) && services.some((service) => !whyShut(nodes[node], service))) own(node);
    for (const { isLocal, alternatives } of [...library, ...vulnerabilities]) {
      if (isLocal && !owned.has(node)) continue;
      for (const { holds, outcome, history } of alternatives) {
        if (used.has(firstHistory + history) || holds(facts) === Truth.False) continue;
        used.add(firstHistory + history);
        gain(outcome);
      }
    }
  }

  for (const [index, { startPrivilege }] of nodes.entries()) if (startPrivilege > 0) own(index);
  for (let progress = -1; progress < used.size + owned.size;) {
    progress = used.size + owned.size;
    for (node of discovered) visit();
  }
  return { discovered, owned, whyShut, hasFlag: learnt.has("flag") };
}
