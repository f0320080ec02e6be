import { RedAction } from "../rules/codes.ts";
import { BELIEFS } from "../scenario/schema.ts";
import { createSimulation, expectOdds } from "../testing/episodes.ts";

/** Each belief has one action, so that a move shows the belief. The others sleep. */
function playedBy(tells, extras = {}) {
  const actions = Object.fromEntries(
    BELIEFS.map((belief) => [belief, { [tells[belief] ?? "sleep"]: 1 }]),
  );
  const sim = createSimulation({
    strategy: { name: "telling", table: { actions, ...extras } },
    phaseTicks: [20_000, 1, 1],
  });
  /** What attacker 1 does to each host in the next ticks. */
  function watch(ticks) {
    const moves = Array.from({ length: ticks }, () => {
      sim.tick();
      return sim.engine.redMoves(0).filter(({ attacker }) => attacker === 1);
    }).flat();
    return (host) =>
      moves.filter(({ target }) => target === sim.host(host)).map(({ kind }) => kind);
  }
  return { sim, watch };
}

const distinct = (kinds) => [...new Set(kinds)];

test("⚠ the very first footholds enter as U, and later ones as K", () => {
  const { sim, watch } = playedBy({ U: "probe", K: "degrade" });
  sim.plant("RZA.u0", "RZA.u1").plant("RZA.u2");
  const kinds = ["RZA.u0", "RZA.u1", "RZA.u2"].map(watch(200)).map(distinct);
  expect(kinds).toEqual([["probe"], ["probe"], ["degrade"]]);
});

test("successes move a belief on and keep its mark, and a lost host is K with D", () => {
  const marked = { KD: "stealthScan", SD: "exploit", UD: "escalate", RD: "degrade" };
  const { sim, watch } = playedBy({ U: "discover", K: "discover", S: "probe", ...marked });
  const conquest = ["stealthScan", "exploit", "escalate", "degrade"];
  sim.plant("RZA.u0");
  expect(distinct(watch(2000)("RZA.u1"))).toEqual(conquest);
  sim.blue("Restore RZA.u1");
  sim.wait(2);
  expect(distinct(watch(2000)("RZA.u1")).slice(-3)).toEqual(conquest.slice(1));
});

test("a host exploited outside its zones is finished with for good", () => {
  const { sim, watch } = playedBy({ U: "escalate", R: "escalate", K: "stealthScan", S: "exploit" });
  sim.plant("RZA.s0");
  expect(watch(500)("OZA.s0")).toEqual(["stealthScan", "exploit"]);
});

test("weights pick the belief first, and then named servers are favoured", () => {
  const beliefWeights = { K: 30, KD: 20, S: 20, SD: 20, U: 10, UD: 10, R: 0, RD: 0 };
  const { sim, watch } = playedBy({ U: "probe", K: "probe" }, { beliefWeights, serverOdds: 0.75 });
  sim.plant("RZA.s0", "RZA.u0").plant("RZA.s1", "RZA.u1", "RZA.u2");
  const counts = ["RZA.s0", "RZA.u0", "RZA.s1", "RZA.u1", "RZA.u2"]
    .map(watch(8000))
    .map(({ length }) => length);
  const total = counts.reduce((sum, count) => sum + count);
  for (const [index, odds] of [3 / 16, 1 / 16, 9 / 16, 3 / 32, 3 / 32].entries())
    expectOdds(counts[index] / total, odds, total);
});

test("a belief of weight 0 is picked when there is no other", () => {
  const beliefWeights = Object.fromEntries(BELIEFS.map((belief) => [belief, +(belief !== "U")]));
  const { sim, watch } = playedBy({ U: "probe" }, { beliefWeights });
  sim.plant("RZA.u0");
  expect(distinct(watch(10)("RZA.u0"))).toEqual(["probe"]);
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
  const sim = createSimulation({ strategy: { name: "listening", create } });
  sim.plant("RZA.s0");
  sim.wait(4);
  expect(heard.filter((news) => news.startsWith("discover restricted_zone_a"))).toHaveLength(16);
  expect(heard.slice(17)).toEqual([
    "escalate operational_zone_a_subnet_server_host_0",
    "escalate contractor_network_subnet_server_host_0",
  ]);
});
