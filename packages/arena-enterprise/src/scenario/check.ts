import { checkSchema, fieldError, type ScenarioDocument, unknownName } from "@redoubt/sim-core";
import { RED_ACTION_NAMES } from "../rules/actions.ts";
import { BUILT_IN_STRATEGIES } from "../strategies/built-in.ts";
import {
  LIMITS,
  positionsOf,
  type Range,
  type Scenario,
  scenarioSchema,
  sizesOf,
} from "./schema.ts";

/** Checks a scenario's shape, and then that its fields agree with each other. */
export function checkScenario({ data, source }: ScenarioDocument): Scenario {
  const scenario = checkSchema(scenarioSchema, data, source);
  for (const check of [totals, hosts, zones, pairs, players, red]) {
    for (const [field, problem] of check(scenario)) throw fieldError(source, field, problem);
  }
  return scenario;
}

type Problems = Generator<[field: string, problem: string]>;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function* known(field: string, what: string, names: string[] = [], among: string[]): Problems {
  for (const name of names)
    if (!among.includes(name)) yield [field, unknownName(what, name, among)];
}

function* ordered(field: string, { min, max }: Range): Problems {
  if (min > max) yield [field, `min (${min}) is above max (${max}); lower min or raise max`];
}

function* totals(scenario: Scenario): Problems {
  const ticks = sum(scenario.phaseTicks);
  if (ticks > LIMITS.ticks)
    yield ["phaseTicks", `add up to ${ticks}; the limit is ${LIMITS.ticks} ticks`];
  const zoneCount = Object.keys(scenario.zones).length;
  const { slots } = positionsOf(scenario);
  if (zoneCount * slots > LIMITS.slots) {
    yield [
      "hosts",
      `${zoneCount} zones of ${slots} slots are over the limit of ${LIMITS.slots} slots; use fewer`,
    ];
  }
  if (sum(Object.values(scenario.green.activityWeights)) === 0) {
    yield ["green.activityWeights", "are all 0; make at least one positive"];
  }
}

function* hosts({ hosts, services }: Scenario): Problems {
  for (const key of ["servers", "users", "optionalServices", "processNumberStep"] as const) {
    yield* ordered(`hosts.${key}`, hosts[key]);
  }
  const { from, max } = hosts.optionalServices;
  yield* known("hosts.services", "service", hosts.services, Object.keys(services));
  yield* known("hosts.optionalServices.from", "service", from, Object.keys(services));
  if (max > from.length) {
    yield [
      "hosts.optionalServices.max",
      `must be at most ${from.length}, the number of services in "from"`,
    ];
  }
}

function* zones(scenario: Scenario): Problems {
  const phases = scenario.phaseTicks.length;
  for (const [name, zone] of Object.entries(scenario.zones)) {
    const field = `zones.${name}`;
    const { servers, users } = sizesOf(scenario, zone);
    yield* ordered(`${field}.servers`, servers);
    yield* ordered(`${field}.users`, users);
    yield* known(`${field}.services`, "service", zone.services, Object.keys(scenario.services));
    yield* known(`${field}.knows`, "zone", zone.knows, Object.keys(scenario.zones));
    if (servers.max + users.max > 0) {
      if (zone.attacker === undefined)
        yield [field, 'has hosts, so it needs an "attacker" to hold them'];
      if (zone.penalties === undefined) yield [field, 'has hosts, so it needs "penalties"'];
    }
    if (zone.attacker !== undefined && servers.min + users.min === 0) {
      yield [field, "has an attacker but may draw no hosts; raise servers.min or users.min"];
    }
    for (const [cause, amounts] of Object.entries(zone.penalties ?? {})) {
      if (amounts.length !== phases) {
        yield [
          `${field}.penalties.${cause}`,
          `has ${amounts.length} values; give ${phases}, one for each phase`,
        ];
      }
    }
  }
}

function* pairs({ zones, phaseTicks }: Scenario): Problems {
  const canonical = (phases: number[]) => [...new Set(phases)].sort().join();
  for (const [name, zone] of Object.entries(zones)) {
    const others = Object.keys(zones).filter((other) => other !== name);
    for (const relation of ["partners", "mayTalkTo"] as const) {
      for (const [other, phases] of Object.entries(zone[relation] ?? {})) {
        const field = `zones.${name}.${relation}`;
        yield* known(field, "zone", [other], others);
        if (phases.some((phase) => phase >= phaseTicks.length)) {
          yield [`${field}.${other}`, `use only phases 0 to ${phaseTicks.length - 1}`];
        }
        const mirrored = new Map(Object.entries(zones[other][relation] ?? {})).get(name);
        if (mirrored && canonical(mirrored) !== canonical(phases)) {
          yield [
            `${field}.${other}`,
            `disagrees with zones.${other}.${relation}.${name}; state the pair once`,
          ];
        }
      }
    }
  }
}

function* players({ zones, red }: Scenario): Problems {
  for (const role of ["defender", "attacker"] as const) {
    const numbers = new Set(Object.values(zones).flatMap((zone) => zone[role] ?? []));
    for (let number = 0; number < Math.max(1, numbers.size); number++) {
      if (!numbers.has(number))
        yield ["zones", `no zone has "${role}": ${number}; number them from 0, with no gaps`];
    }
    if (role === "attacker") {
      yield* known("red.startInside", role, red.startInside.map(String), [...numbers].map(String));
    }
  }
}

function* red({ red, services }: Scenario): Problems {
  yield* known("red.impactedService", "service", [red.impactedService], Object.keys(services));
  yield* known("red.exploitOrder", "exploit", red.exploitOrder, Object.keys(red.exploits));
  for (const name of Object.keys(red.exploits)) {
    if (!red.exploitOrder.includes(name))
      yield ["red.exploitOrder", `does not list "${name}"; add it`];
  }
  const builtIn = BUILT_IN_STRATEGIES.map(({ name }) => name);
  const strategies = [...Object.keys(red.strategies), ...builtIn];
  yield* known("red.defaultStrategy", "red strategy", [red.defaultStrategy], strategies);
  for (const [name, { actions }] of Object.entries(red.strategies)) {
    if (builtIn.includes(name))
      yield [`red.strategies.${name}`, "is built in; choose another name"];
    for (const [belief, odds] of Object.entries(actions)) {
      const field = `red.strategies.${name}.actions.${belief}`;
      yield* known(field, "action", Object.keys(odds), [...RED_ACTION_NAMES, "sleep"]);
      const total = sum(Object.values(odds));
      if (Math.abs(total - 1) > 1e-6) {
        yield [
          field,
          `the probabilities ${JSON.stringify(odds)} sum to ${+total.toFixed(6)}; make them sum to 1`,
        ];
      }
    }
  }
}
