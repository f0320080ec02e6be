import { allocateTeam, readScenario } from "@redoubt/sim-core";
import { describeAgent } from "../observation/layout.ts";
import { createObserver } from "../observation/observer.ts";
import { plainView } from "../observation/view.ts";
import { RedAction } from "../rules/actions.ts";
import { createEngine } from "../rules/engine.ts";
import { Foothold } from "../rules/footholds.ts";
import { describeFigures } from "../rules/ledger.ts";
import { checkScenario } from "../scenario/check.ts";
import { Rules } from "../scenario/compile.ts";

export const ZONES = {
  ADM: "admin_network_subnet",
  CON: "contractor_network_subnet",
  NET: "internet_subnet",
  OFF: "office_network_subnet",
  OZA: "operational_zone_a_subnet",
  OZB: "operational_zone_b_subnet",
  PUB: "public_access_zone_subnet",
  RZA: "restricted_zone_a_subnet",
  RZB: "restricted_zone_b_subnet",
};

/** "RZA.s0" is that zone's first server, and "RZA.u3" its fourth user host. */
const spelt = (text) =>
  text
    .replace(/\.s(?=\d)/, "_server_host_")
    .replace(/\.u(?=\d)/, "_user_host_")
    .replace(/\b[A-Z]{3}/g, (short) => ZONES[short]);

export const only = (activity) => ({
  activityWeights: { nothing: 0, access: 0, work: 0, [activity]: 1 },
});
const QUIET = {
  ...only("nothing"),
  falseNetworkAlertOdds: 0,
  falseProcessAlertOdds: 0,
  phishingOdds: 0,
};

/**
 * One episode to set situations up in: every position has a host that runs just `services`, users do nothing,
 * nobody starts inside, and attackers do as they are told.
 */
export function createSimulation({
  green = {},
  red = {},
  hosts = {},
  services = [],
  strategy,
  ...rest
} = {}) {
  const optionalServices = { from: services, min: services.length, max: services.length };
  const rules = new Rules(
    checkScenario(
      readScenario({
        extends: "constant-size",
        green: { ...QUIET, ...green },
        red: { startInside: [], ...red },
        hosts: { optionalServices, ...hosts },
        ...rest,
      }),
    ),
  );
  const names = rules.zones.flatMap(({ hostNames }) => hostNames);
  const host = (short) => names.indexOf(spelt(short));
  let orders = [];
  let episodes = 0;
  const obedient = {
    name: "obedient",
    create: ({ attacker, startHost }) => ({
      choose: () => orders[attacker].shift() ?? { action: RedAction.Sleep, target: startHost },
    }),
  };
  const views = Array.from({ length: rules.defenderCount }, (_, defender) =>
    plainView(rules, defender),
  );
  const specs = views.map(describeAgent);
  const buffers = allocateTeam(specs, 1);
  const engine = createEngine(
    rules,
    strategy?.(rules) ?? obedient,
    1,
    views.map(({ actions }) => actions),
    buffers.actions,
  );
  const observer = createObserver(engine, views, specs, buffers);
  const { world } = engine;
  const { footholds, ledger, sensors, network } = world;

  const sim = {
    world,
    host,
    specs,
    buffers,

    /** Starts another episode, with other luck. */
    reset() {
      orders = Array.from({ length: rules.attackerCount }, () => []);
      engine.reset(0, "table", episodes++);
      observer.reset(0);
      return sim;
    },

    /** Plays a tick in which the defenders submit the actions with these labels, or else Sleep. */
    tick(...labels) {
      for (const [agent, { layout }] of specs.entries()) buffers.actions[agent] = layout.sleep;
      for (const label of labels.map(spelt)) {
        const agent = specs.findIndex(({ action }) => action.labels.includes(label));
        buffers.actions[agent] = specs[agent].action.labels.indexOf(label);
      }
      observer.beforeTick();
      engine.playTick();
      observer.afterTick();
      return ledger.rewards[0];
    },

    wait(ticks) {
      for (let tick = 0; tick < ticks; tick++) sim.tick();
    },

    /** Plays a defender's action up to the tick in which it takes effect. */
    blue(label) {
      sim.tick(label);
      while (engine.blue.ticksLeft.some(Boolean)) sim.tick();
    },

    order(attacker, action, target) {
      orders[attacker].push({ action: RedAction[action], target: { id: host(target) } });
    },

    /** Plays an attacker's action up to the tick in which it takes effect. */
    red(attacker, action, target) {
      sim.order(attacker, action, target);
      sim.wait(rules.redDurations[RedAction[action]]);
    },

    /** Gives footholds to their zones' attackers, and plays a tick for them to settle in. */
    plant(...wanted) {
      const planted = wanted.map((text) => {
        const [where, ...marks] = text.split(" ");
        const foothold = new Foothold(host(where), 1000, !marks.includes("plain"));
        footholds.add(foothold);
        if (marks.includes("root")) footholds.makeRoot(foothold);
        return foothold;
      });
      sim.tick();
      return planted;
    },

    footholdsOn: (short) => footholds.allOn(host(short)),
    signalsOn: (short) => sensors.signals[host(short)],
    filesOn: (short) => sensors.files[host(short)],
    failureOddsOn: (short) => world.services.failureOdds[host(short)],

    runningOn(short) {
      const all = [
        ...Object.keys(rules.scenario.services),
        ...Object.keys(rules.scenario.blue.decoys),
      ];
      return all.filter((_, bit) => world.services.running[host(short)] & (1 << bit)).sort();
    },

    /** The short names of the zones that have any signal now. */
    alertedZones: () =>
      [...sensors.signalled.items.subarray(0, sensors.signalled.length)].map(
        (id) => Object.keys(ZONES)[network.zoneOf(id)],
      ),

    field(agent, name) {
      const { offset, length } = specs[agent].layout.fields[name];
      return buffers.agents[agent].observations.subarray(offset, offset + length).join("");
    },

    figures() {
      const { figures } = describeFigures(rules);
      const values = new Float64Array(figures.length);
      ledger.read(0, values);
      return Object.fromEntries(figures.map((name, index) => [name, values[index]]));
    },

    /** How often `happens` is true, over many new episodes. */
    oddsOf(happens, trials = 1000) {
      let count = 0;
      for (let trial = 0; trial < trials; trial++) count += Number(happens(sim.reset()));
      return count / trials;
    },
  };
  return sim.reset();
}

/** Within four standard errors. */
export function expectOdds(measured, expected, trials = 1000) {
  expect(Math.abs(measured - expected)).toBeLessThanOrEqual(
    4 * Math.sqrt((expected * (1 - expected)) / trials),
  );
}
