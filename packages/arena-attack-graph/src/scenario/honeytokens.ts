import { inField } from "@redoubt/sim-core";
import {
  alternativesOf,
  type OutcomeData,
  type Scenario,
  type VulnerabilityData,
} from "./schema.ts";
import { vocabulariesOf } from "./vocabularies.ts";
import { Vocabulary } from "./vocabulary.ts";

const KINDS = ["nodes", "properties", "detectionPoints"] as const;

/**
 * A scenario is written with every honeytoken in place. This takes out those that are not switched
 * on: their nodes, whatever reveals their properties, and every alternative that fires their points.
 */
export function applySwitches(scenario: Scenario, source: string): Scenario {
  const { honeytokens = {}, switches = [] } = scenario;
  const tokens = Object.entries(honeytokens);
  inField(source, "switches", () =>
    new Vocabulary("honeytoken", Object.keys(honeytokens)).indicesOf(switches),
  );
  if (tokens.length === 0) return scenario;

  const names = vocabulariesOf(scenario, source);
  const [nodes, properties, points] = KINDS.map((kind) => {
    for (const [name, token] of tokens)
      inField(source, `honeytokens.${name}.${kind}`, () => names[kind].indicesOf(token[kind]));
    const partsOf = (isOn: boolean) =>
      tokens.flatMap(([name, token]) =>
        switches.includes(name) === isOn ? (token[kind] ?? []) : [],
      );
    const kept = partsOf(true);
    return new Set(partsOf(false).filter((part) => !kept.includes(part)));
  });
  const isReal = (property: string) => !properties.has(property);

  function stripOutcome(outcome: OutcomeData): OutcomeData {
    const stripped = { ...outcome };
    if (outcome.nodes) stripped.nodes = outcome.nodes.filter((node) => !nodes.has(node));
    if (outcome.credentials)
      stripped.credentials = outcome.credentials.filter(([node]) => !nodes.has(node));
    if (outcome.probe) stripped.probe = outcome.probe.filter(isReal);
    const findsNothing = stripped.probe?.length === 0 && Object.keys(outcome).length === 1;
    return findsNothing ? { probeFailure: true } : stripped;
  }

  function stripAll(byName: Record<string, VulnerabilityData> = {}) {
    const entries = Object.entries(byName).flatMap(([name, data]) => {
      const alternatives = alternativesOf(data)
        .filter(({ outcome: { detectionPoint } }) => !points.has(detectionPoint as string))
        .map((alternative) => ({ ...alternative, outcome: stripOutcome(alternative.outcome) }));
      if (alternatives.length === 0) return [];
      const changed = data.outcome ? { outcome: alternatives[0].outcome } : { alternatives };
      return [[name, { ...data, ...(data.outcome || data.alternatives ? changed : {}) }] as const];
    });
    return Object.fromEntries(entries);
  }

  const remaining = Object.entries(scenario.nodes ?? {})
    .filter(([name]) => !nodes.has(name))
    .map(([name, node]) => [
      name,
      {
        ...node,
        properties: node.properties?.filter(isReal),
        vulnerabilities: stripAll(node.vulnerabilities),
      },
    ]);
  return {
    ...scenario,
    // A precondition may still name what is gone, and finds it false.
    properties: names.properties.names,
    ports: names.ports.names,
    nodes: Object.fromEntries(remaining),
    library: stripAll(scenario.library),
  };
}
