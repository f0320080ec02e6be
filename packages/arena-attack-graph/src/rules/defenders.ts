import {
  Geometric,
  InputError,
  inField,
  NO_OPPONENT,
  type Random,
  type Script,
} from "@redoubt/sim-core";
import type { Network } from "../scenario/network.ts";
import type { DefenderData } from "../scenario/schema.ts";
import { COMMON_PORTS } from "../scenario/vocabularies.ts";
import { Vocabulary } from "../scenario/vocabulary.ts";
import type { Machines } from "./machines.ts";

export interface Defender extends Script {
  /** The attacker wins if availability falls below this. 0 by default. */
  readonly sla?: number;
  /** Called once for each episode. What it returns is called after each of the attacker's actions. */
  create?(machines: Machines, random: Random): (step: number) => void;
}

const DIRECTIONS = ["inbound", "outbound"] as const;

type DefenderKind = DefenderData["kind"];

const SETTINGS: Record<DefenderKind, string[]> = {
  none: [],
  "scan-and-reimage": ["sla", "probability", "capacity", "frequency"],
  "random-events": ["sla", "probability"],
  script: ["sla", "script"],
};

/** The scenario's own defender, and then the other stock ones with their usual settings. */
export function defendersOf(
  network: Network,
  source: string,
  own: DefenderData = { kind: NO_OPPONENT },
): Defender[] {
  const stray = Object.keys(own).find((key) => key !== "kind" && !SETTINGS[own.kind].includes(key));
  const others = (["none", "scan-and-reimage", "random-events"] as const).filter(
    (kind) => kind !== own.kind,
  );
  return inField(source, "defender", () => {
    if (stray) throw new InputError(`"${stray}" is no setting of ${own.kind}; leave it out`);
    return [own, ...others.map((kind) => ({ kind }))].map((data) => defenderOf(data, network));
  });
}

function defenderOf(data: DefenderData, network: Network): Defender {
  const { kind: name, sla } = data;
  if (name === "scan-and-reimage") return { name, sla: sla ?? 0.8, create: scanAndReimage(data) };
  if (name === "random-events") return { name, sla, create: randomEvents(data, network) };
  return name === "script" ? { name, sla, create: scripted(data, network) } : { name };
}

function scanAndReimage({
  probability = 0.6,
  capacity = 2,
  frequency = 5,
}: DefenderData): Defender["create"] {
  return (machines, random) => (step) => {
    if (step % frequency !== 0) return;
    for (let scan = 0; scan < capacity; scan++) {
      const node = random.below(machines.network.nodes.length);
      // Drawn in any case, so that two attackers meet the same scans.
      if (random.chance(probability) && machines.isOwned(node)) machines.reimage(node);
    }
  };
}

function randomEvents({ probability = 0.1 }: DefenderData, network: Network): Defender["create"] {
  const commonPorts = COMMON_PORTS.map((port) => network.names.ports.indexOf(port));
  const gaps = new Geometric(1 - probability);
  const count = network.nodes.length;
  return (machines, random) => {
    const { vulnerabilities, services, rules } = machines;
    const withoutOne = <Item>(items: readonly Item[]) =>
      items.toSpliced(random.below(items.length), 1);
    const passes = [
      function patch(node: number) {
        if (vulnerabilities[node].length > 0)
          machines.setVulnerabilities(node, withoutOne(vulnerabilities[node]));
      },
      function stopService(node: number) {
        if (services[node].length > 0)
          machines.setService(node, random.pick(services[node]).port, false);
      },
      function plant(node: number) {
        const own = vulnerabilities[node];
        const lacking = network.library.filter(
          ({ name }) => !own.some((each) => each.name === name),
        );
        if (lacking.length > 0) machines.setVulnerabilities(node, [...own, random.pick(lacking)]);
      },
      function deleteRule(node: number) {
        const directions = DIRECTIONS.filter((direction) => rules[direction][node].length > 0);
        if (directions.length === 0) return;
        const direction = random.pick(directions);
        machines.setRules(node, direction, withoutOne(rules[direction][node]));
      },
      function allowPort(node: number) {
        const port = random.pick(commonPorts);
        const direction = random.pick(DIRECTIONS);
        const before = rules[direction][node];
        if (!before.some((rule) => rule.port === port && rule.isAllowed))
          machines.setRules(node, direction, [...before, { port, isAllowed: true }]);
      },
    ];
    return () => {
      // Skips straight to each node that is affected.
      for (const pass of passes)
        for (
          let node = gaps.draw(random, count);
          node < count;
          node += 1 + gaps.draw(random, count)
        )
          pass(node);
    };
  };
}

function scripted({ script = [] }: DefenderData, network: Network): Defender["create"] {
  const nodes = new Vocabulary(
    "node",
    network.nodes.map(({ name }) => name),
  );
  const ports = new Vocabulary("port", network.names.ports);

  function compile({ action, direction = "inbound", ...named }: (typeof script)[number]) {
    const node = nodes.indexOf(named.node);
    if (action === "reimage") {
      if (!network.nodes[node].isReimageable)
        throw new InputError(`${named.node} is not "reimageable"`);
      return (machines: Machines) => machines.reimage(node);
    }
    if (named.port === undefined) throw new InputError(`"${action}" needs a "port"`);
    const port = ports.indexOf(named.port);
    if (action === "block" || action === "allow")
      return (machines: Machines) => machines.setRule(node, direction, port, action === "allow");
    if (!network.nodes[node].services.some((service) => service.port === port))
      throw new InputError(`${named.node} has no service on ${named.port}`);
    return (machines: Machines) => machines.setService(node, port, action === "start");
  }

  const orders = Map.groupBy(
    script.map((order, index) => ({
      step: order.step,
      obey: inField(`script.${index}`, "", () => compile(order)),
    })),
    ({ step }) => step,
  );
  return (machines) => (step) => {
    for (const { obey } of orders.get(step) ?? []) obey(machines);
  };
}
