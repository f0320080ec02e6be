import { type Network, takesNode } from "./network.ts";
import { type Reach, reachOf } from "./reach.ts";

const MOST_NODES_NAMED = 8;

/** Why the attacker can never reach its goal, if that is so. */
export function whyUnreachable(network: Network): string | undefined {
  const { goal, nodes } = network;
  const reach = reachOf(network);
  if (goal.flag && !reach.hasFlag) return "no flag can be taken";
  const isLost = (node: number) => !reach.owned.has(node);
  if (goal.own.some(isLost)) return explain(network, reach, goal.own.filter(isLost));

  const { size } = reach.owned;
  if (size >= goal.ownAtLeast && size / nodes.length >= goal.ownFraction) return undefined;
  const key = size < goal.ownAtLeast ? "ownAtLeast" : "ownFraction";
  const shortfall = `at most ${size} of the ${nodes.length} nodes can be owned, and "${key}" is ${goal[key]}`;
  const lost = [...nodes.keys()].filter(isLost);
  return lost.length === 0 ? shortfall : `${shortfall}. ${explain(network, reach, lost)}`;
}

/** Those that can be found come first, since the others often lie behind them. */
function explain(network: Network, reach: Reach, lost: readonly number[]): string {
  const sentences = lost
    .toSorted((a, b) => +reach.discovered.has(b) - +reach.discovered.has(a))
    .slice(0, MOST_NODES_NAMED)
    .map((node) => `${network.nodes[node].name} cannot be owned: ${whyLost(network, reach, node)}`);
  const more = lost.length - sentences.length;
  return [...sentences, ...(more > 0 ? [`Nor can ${more} more`] : [])].join(". ");
}

function whyLost({ nodes, library, names }: Network, reach: Reach, index: number): string {
  const node = nodes[index];
  if (!reach.discovered.has(index)) {
    const leaks = (other: Pick<typeof node, "vulnerabilities">) =>
      other.vulnerabilities.find(({ alternatives }) =>
        alternatives.some(({ outcome }) => outcome.nodes.includes(index)),
      );
    const holder = nodes.find(leaks);
    const leak = leaks(holder ?? { vulnerabilities: library });
    return leak
      ? `${leak.name} of ${holder?.name ?? "the library"} leaks it, but can never be used`
      : "no vulnerability leaks it";
  }
  const services = node.services.map(
    (service) => `its ${names.ports[service.port]} ${reach.whyShut(node, service)}`,
  );
  const exploits = [...library, ...node.vulnerabilities]
    .filter(({ alternatives }) => alternatives.some(({ outcome }) => takesNode(outcome)))
    .map(({ name, isLocal }) =>
      isLocal ? `${name} is local` : `the precondition of ${name} never holds`,
    );
  return (
    [...services, ...exploits].join("; ") || "it has no service, and no vulnerability takes it"
  );
}
