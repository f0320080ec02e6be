import { checkSchema, fieldError, inField, type ScenarioDocument } from "@redoubt/sim-core";
import { compileNetwork } from "./compile.ts";
import { activeDirectory } from "./generators/active-directory.ts";
import { chain } from "./generators/chain.ts";
import { randomTraffic } from "./generators/random-traffic.ts";
import { applySwitches } from "./honeytokens.ts";
import type { Network } from "./network.ts";
import { reachOf } from "./reach.ts";
import { type Scenario, scenarioSchema } from "./schema.ts";
import { whyUnreachable } from "./unreachable.ts";

export interface Loaded {
  scenario: Scenario;
  network: Network;
  warnings: string[];
}

export function loadScenario({ data, source }: ScenarioDocument): Loaded {
  const scenario = generate(checkSchema(scenarioSchema, data, source), source);
  // So that a mistake in a honeytoken is found while that is switched off.
  if (scenario.honeytokens) compileNetwork(scenario, source);
  const network = compileNetwork(applySwitches(scenario, source), source);
  // Nobody can know what a drawn network will let an attacker own.
  if (scenario.generator && !scenario.generator.chain && scenario.goal === undefined)
    network.goal = {
      ...network.goal,
      ownFraction: 0,
      ownAtLeast: Math.max(2, reachOf(network).owned.size),
    };
  const obstacle = whyUnreachable(network);
  const warnings = obstacle ? [`${source}: goal: cannot be reached: ${obstacle}`] : [];
  return { scenario, network, warnings };
}

function generate(scenario: Scenario, source: string): Scenario {
  const { generator, nodes } = scenario;
  if (Object.keys(generator ?? {}).length + (nodes ? 1 : 0) !== 1)
    throw fieldError(source, "", 'give either "nodes", or a "generator" with one key');
  const generated = inField(source, "generator", () => {
    if (generator?.chain) return chain(generator.chain);
    if (generator?.randomTraffic) return randomTraffic(generator.randomTraffic);
    return generator?.activeDirectory && activeDirectory(generator.activeDirectory);
  });
  return { ...generated, ...scenario };
}
