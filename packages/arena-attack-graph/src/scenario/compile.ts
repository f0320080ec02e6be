import { fieldError, InputError, inField } from "@redoubt/sim-core";
import { pricesOf } from "../rules/prices.ts";
import { VulnerabilityCompiler } from "./compile-vulnerability.ts";
import type { Defence, Goal, Network, Node, Rule, Service, Vulnerability } from "./network.ts";
import type { NodeData, Scenario } from "./schema.ts";
import { DEFAULT_PORTS, levelOf, type Vocabularies, vocabulariesOf } from "./vocabularies.ts";

const BASE_GOAL: Goal = {
  reward: 0,
  own: [],
  ownAtLeast: 0,
  ownFraction: 1,
  availabilityBelow: 1,
  flag: false,
};
const WEB_GOAL: Goal = { ...BASE_GOAL, reward: -Infinity, ownFraction: 0, flag: true };

const USUAL_DEFENCE: Omit<Defence, "entries"> = {
  sla: 0.8,
  downtimeCost: 10,
  compromiseCost: 2,
  exploitAlertOdds: 0.3,
  loginAlertOdds: 0.5,
  falseAlertOdds: 0.005,
  scanOdds: 0.6,
};

/** Checks every name in a scenario, and turns it into an index. */
export function compileNetwork(scenario: Scenario, source: string): Network {
  const { nodes: byName = {}, globalProperties, initialProperties } = scenario;
  if (!Object.values(byName).some(({ start }) => start))
    throw fieldError(source, "nodes", 'none has "start": true; say where the attacker begins');

  const isWeb = scenario.variant === "web";
  const names = vocabulariesOf(scenario, source);
  const propertiesIn = (field: string, list?: string[]) =>
    inField(source, field, () => names.properties.indicesOf(list));
  const global = propertiesIn("globalProperties", globalProperties);
  const initial = propertiesIn("initialProperties", initialProperties);
  const compiler = new VulnerabilityCompiler(names, isWeb, source);
  const library = compiler.compileAll("library", scenario.library);

  let histories = 0;
  const nodes = names.nodes.names.map((name) => {
    const data = byName[name];
    const field = `nodes.${name}`;
    const own = compiler.compileAll(
      `${field}.vulnerabilities`,
      data.vulnerabilities,
      library.histories,
    );
    const firstHistory = histories;
    histories += own.histories;
    return inField(source, field, () => {
      const machine = compileMachine(data, names, initial);
      checkProbes(own.vulnerabilities, [...machine.properties, ...global], names);
      return { name, ...machine, vulnerabilities: own.vulnerabilities, firstHistory };
    });
  });
  const optionsOf = inField(source, "vulnerabilitySlots", () =>
    isWeb
      ? webOptions(nodes, library.vulnerabilities, scenario.vulnerabilitySlots)
      : everyName(names.remote.names),
  );

  return {
    isWeb,
    nodes: nodes.map((node) => ({ ...node, remoteSlots: optionsOf(node) })),
    library: library.vulnerabilities,
    credentials: compiler.credentials,
    names: {
      properties: names.properties.names,
      ports: names.firewallPorts.names,
      local: names.local.names,
      remote: names.remote.names,
      secrets: names.secrets.names,
      users: names.users.names,
      ids: names.ids.names,
      roles: names.roles.names,
      detectionPoints: names.detectionPoints.names,
    },
    connectPorts: names.ports.names.length,
    isGlobal: names.properties.names.map((_, property) => global.includes(property)),
    histories,
    prices: pricesOf(isWeb, scenario.rewards ?? {}),
    goal: inField(source, "goal.own", () => compileGoal(scenario, names)),
    defence: scenario.defence && {
      ...USUAL_DEFENCE,
      ...scenario.defence,
      entries: inField(source, "defence.entries", () =>
        names.nodes.indicesOf(scenario.defence?.entries),
      ),
    },
  };
}

/** Naming nodes replaces the usual goal of owning all, or of taking the flag. */
function compileGoal({ variant, defence, goal = {} }: Scenario, names: Vocabularies): Goal {
  // Where the goal also needs some downtime, a defender wins by doing nothing.
  const usual = {
    ...(variant === "web" ? WEB_GOAL : BASE_GOAL),
    ...(defence && { availabilityBelow: Infinity }),
  };
  const own = names.nodes.indicesOf(goal.own);
  return { ...usual, ...(goal.own && { ownFraction: 0, flag: false }), ...goal, own };
}

function compileMachine(data: NodeData, names: Vocabularies, initial: readonly number[]) {
  const { properties: labels = [], services = {}, firewall = {}, privilege } = data;
  if (privilege !== undefined && !data.start)
    throw new InputError('"privilege" needs "start": true');
  const properties = names.properties.indicesOf(labels.filter((label) => levelOf(label) === 0));
  const rulesOf = (given: typeof firewall.inbound = { allow: DEFAULT_PORTS }): Rule[] => [
    ...names.firewallPorts.indicesOf(given.block).map((port) => ({ port, isAllowed: false })),
    ...names.firewallPorts.indicesOf(given.allow).map((port) => ({ port, isAllowed: true })),
  ];
  return {
    startPrivilege: data.start ? (privilege ?? 1) : 0,
    value: data.value ?? 0,
    properties,
    initialProperties: properties.filter((property) => initial.includes(property)),
    reached: labels.reduce(
      (bits, label) => bits | (1 << levelOf(label)),
      privilege ? 1 << privilege : 0,
    ),
    services: Object.entries(services).map(([port, given]): Service => {
      const {
        secrets,
        running = true,
        weight = 1,
      } = Array.isArray(given) ? { secrets: given } : given;
      return {
        port: names.ports.indexOf(port),
        secrets: new Set(names.secrets.indicesOf(secrets)),
        isRunning: running,
        weight,
      };
    }),
    inbound: rulesOf(firewall.inbound),
    outbound: rulesOf(firewall.outbound),
    isReimageable: data.reimageable ?? !data.start,
    weight: data.weight ?? 1,
  };
}

function checkProbes(own: readonly Vulnerability[], present: number[], names: Vocabularies): void {
  for (const { name, alternatives } of own) {
    const probed = alternatives.flatMap(({ outcome }) => outcome.probe);
    const absent = probed.find((property) => !present.includes(property));
    if (absent === undefined) continue;
    throw new InputError(
      `"${name}" reveals ${names.properties.names[absent]}, which the node lacks; add it to its properties`,
    );
  }
}

type Exploitable = Pick<Node, "vulnerabilities">;

function everyName(names: readonly string[]): (node: Exploitable) => number[] {
  const options = names.map((_, index) => index);
  return () => options;
}

/** The target's own remote vulnerabilities fill the first options, and the global ones the last. */
function webOptions(
  nodes: readonly Exploitable[],
  library: readonly Vulnerability[],
  wanted?: number,
) {
  const remoteOf = (all: readonly Vulnerability[]) =>
    all.flatMap(({ isLocal, index }) => (isLocal ? [] : index));
  const most = Math.max(...nodes.map((node) => remoteOf(node.vulnerabilities).length));
  const length = wanted ?? most;
  if (length < most) throw new InputError(`must be at least ${most}, which one node has`);
  return ({ vulnerabilities }: Exploitable) => {
    const own = remoteOf(vulnerabilities);
    return [...Array.from({ length }, (_, option) => own[option] ?? -1), ...remoteOf(library)];
  };
}
