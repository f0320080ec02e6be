import { readScenario } from "@redoubt/sim-core";
import { footholdsOn, signalledHosts } from "../engine/core.ts";
import { Engine } from "../engine/engine.ts";
import { describeAgent } from "../observation/layout.ts";
import { plainView } from "../observation/view.ts";
import { RedAction } from "../rules/codes.ts";
import { describeFigures } from "../rules/figures.ts";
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
  const engine = new Engine(views, specs, strategy ?? obedient, 1);
  const { core, buffers } = engine;

  const sim = {
    engine,
    host,
    specs,
    buffers,

    /** Starts another episode, with other luck. */
    reset() {
      orders = Array.from({ length: rules.attackerCount }, () => []);
      engine.reset(0, "table", episodes++);
      return sim;
    },

    /** Plays a tick in which the defenders submit the actions with these labels, or else Sleep. */
    tick(...labels) {
      for (const [agent, { layout }] of specs.entries()) buffers.actions[agent] = layout.sleep;
      for (const label of labels.map(spelt)) {
        const agent = specs.findIndex(({ action }) => action.labels.includes(label));
        buffers.actions[agent] = specs[agent].action.labels.indexOf(label);
      }
      engine.step();
      return engine.rewards[0];
    },

    wait(ticks) {
      for (let tick = 0; tick < ticks; tick++) sim.tick();
    },

    /** Plays a defender's action up to the tick in which it takes effect. */
    blue(label) {
      sim.tick(label);
      while (specs.some((_, agent) => core.ticksLeft(0, agent))) sim.tick();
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
      for (const [where, ...marks] of wanted.map((text) => text.split(" ")))
        core.stageFoothold(0, host(where), !marks.includes("plain"), marks.includes("root"));
      sim.tick();
      return sim;
    },

    wear: (short, points) => core.stageWear(0, host(short), points),
    footholdsOn: (short) => footholdsOn(core, 0, host(short)),
    signalsOn: (short) => core.signals(0, host(short)),
    filesOn: (short) => core.files(0, host(short)),
    failureOddsOn: (short) => core.failureOdds(0, host(short)),

    runningOn(short) {
      const all = [
        ...Object.keys(rules.scenario.services),
        ...Object.keys(rules.scenario.blue.decoys),
      ];
      return all.filter((_, bit) => core.running(0, host(short)) & (1 << bit)).sort();
    },

    /** The short names of the zones that have any signal now. */
    alertedZones: () =>
      signalledHosts(core, 0).map((host) => Object.keys(ZONES)[rules.zoneOf(host).index]),

    field(agent, name) {
      const { offset, length } = specs[agent].layout.fields[name];
      return buffers.agents[agent].observations.subarray(offset, offset + length).join("");
    },

    figures() {
      const { figures } = describeFigures(rules);
      return Object.fromEntries(figures.map((name, index) => [name, core.figure(0, index)]));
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
