import { readScenario } from "@redoubt/sim-core";
import { createResolver } from "../naming.ts";
import { defendersOf } from "../rules/defenders.ts";
import { Engine } from "../rules/engine.ts";
import { loadScenario } from "../scenario/load.ts";

export const load = (scenario) =>
  loadScenario(
    readScenario(typeof scenario === "string" ? scenario : { arena: "attack-graph", ...scenario }),
  );

/** An engine that has been reset, with `act` for actions by name, which returns the raw reward. */
export function start(given, seed = 0) {
  const { scenario, network } = load(given);
  const engine = new Engine(
    network,
    defendersOf(network, "scenario", scenario.defender)[0],
    scenario.maxSteps ?? Infinity,
  );
  const resolve = createResolver(engine);
  engine.reset(seed, 0);
  const act = (named) => {
    engine.step(...resolve(named).action);
    return engine.raw;
  };
  return Object.assign(engine, { act, resolve });
}

export const local = (node, vulnerability) => ({ kind: "local", node, vulnerability });
export const remote = (source, target, vulnerability, more) => ({
  kind: "remote",
  source,
  target,
  vulnerability,
  ...more,
});
export const connect = (source, target, port, credential) => ({
  kind: "connect",
  source,
  target,
  port,
  credential,
});
