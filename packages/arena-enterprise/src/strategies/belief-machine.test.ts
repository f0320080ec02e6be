import { RedAction } from "../rules/actions.ts";
import { createSimulation, expectOdds } from "../testing/episodes.ts";
import { beliefStrategy } from "./belief-machine.ts";

/** A table on which each belief has an action of its own, so that a choice shows the belief. */
const TELLS = {
  K: "discover",
  KD: "aggressiveScan",
  S: "stealthScan",
  SD: "probe",
  U: "exploit",
  UD: "escalate",
  R: "impact",
  RD: "degrade",
};

function mindOf(extras = {}) {
  const sim = createSimulation();
  const actions = Object.fromEntries(
    Object.entries(TELLS).map(([belief, action]) => [belief, { [action]: 1 }]),
  );
  const player = beliefStrategy("telling", { actions, ...extras }).createBatchedPlayer(sim.world);
  player.reset(1, sim.host("RZA.u0"));
  const targets = new Int32Array(6);
  const choose = () => ({
    belief: Object.keys(TELLS)[player.choose(1, targets)],
    host: targets[1],
  });
  return {
    choose,
    host: sim.host,
    learns: (host, how = "foothold") => player.learned(1, sim.host(host), how),
    loses: (host) => player.lost(1, sim.host(host)),
    does: (action, host) => player.succeeded(1, RedAction[action], sim.host(host)),
    beliefIn: (host) =>
      Array.from({ length: 200 }, choose).find((choice) => choice.host === sim.host(host))?.belief,
  };
}

test("⚠ the very first footholds enter as U, and later ones as K", () => {
  const mind = mindOf();
  mind.learns("RZA.u0");
  mind.learns("RZA.u1");
  mind.choose();
  mind.learns("RZA.u2");
  expect(["RZA.u0", "RZA.u1", "RZA.u2"].map(mind.beliefIn)).toEqual(["U", "U", "K"]);
});

test("successes move a belief on and keep its mark, and a lost host is K with D", () => {
  const mind = mindOf();
  mind.learns("RZA.u0");
  mind.choose();
  mind.learns("RZA.u1", "discover");
  const after = (action) => mind.does(action, "RZA.u1") ?? mind.beliefIn("RZA.u1");
  const steps = [
    "Exploit",
    "StealthScan",
    "Escalate",
    "Discover",
    "Exploit",
    "AggressiveScan",
    "Escalate",
    "Impact",
  ];
  expect(steps.map(after)).toEqual(["K", "S", "S", "SD", "UD", "UD", "RD", "RD"]);
  mind.loses("RZA.u1");
  expect(mind.beliefIn("RZA.u1")).toBe("KD");
});

test("a host exploited outside its zones is finished with for good", () => {
  const mind = mindOf();
  mind.learns("RZA.u0");
  mind.choose();
  mind.learns("OZA.s0", "escalate");
  mind.does("AggressiveScan", "OZA.s0");
  mind.does("Exploit", "OZA.s0");
  mind.learns("OZA.s0", "escalate");
  expect(mind.beliefIn("OZA.s0")).toBeUndefined();
});

test("weights pick the belief first, and then named servers are favoured", () => {
  const beliefWeights = { K: 20, KD: 20, S: 20, SD: 20, U: 10, UD: 10, R: 0, RD: 0 };
  const mind = mindOf({ beliefWeights, serverOdds: 0.75 });
  mind.learns("RZA.u0");
  mind.does("Escalate", "RZA.u0");
  expect(mind.choose().belief).toBe("R");
  mind.loses("RZA.u0");
  mind.learns("OZA.s0", "escalate");
  for (const host of ["RZA.s1", "RZA.u1"]) mind.learns(host, "discover");
  const choices = Array.from({ length: 4000 }, mind.choose);
  const shareOf = (host) =>
    choices.filter((choice) => choice.host === mind.host(host)).length / 4000;
  expectOdds(shareOf("RZA.u0"), 1 / 2, 4000);
  expectOdds(shareOf("OZA.s0"), 3 / 8, 4000);
  expectOdds(shareOf("RZA.s1"), 1 / 16, 4000);
});

test("Discover shows a whole known zone, and Escalate on a first server the servers that it knows", () => {
  const heard = [];
  const moves = [RedAction.Discover, RedAction.Escalate];
  const create = ({ attacker, startHost }) => ({
    learned: (host, how) => heard.push(`${how} ${host.name}`),
    choose: () => ({
      action: moves.shift() ?? RedAction.Sleep,
      target: attacker === 1 ? { id: sim.host("RZA.s0") } : startHost,
    }),
  });
  const sim = createSimulation({ strategy: () => ({ name: "listening", create }) });
  sim.plant("RZA.s0");
  sim.wait(4);
  expect(heard.filter((news) => news.startsWith("discover restricted_zone_a"))).toHaveLength(16);
  expect(heard.slice(17)).toEqual([
    "escalate operational_zone_a_subnet_server_host_0",
    "escalate contractor_network_subnet_server_host_0",
  ]);
});
