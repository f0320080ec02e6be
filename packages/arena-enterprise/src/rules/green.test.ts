import { createSimulation, expectOdds, only, ZONES } from "../testing/episodes.ts";
import { Signal } from "./codes.ts";

/** A simulation in which only one zone has users. */
function withUsersIn(short, green, rest = {}) {
  const zones = { [ZONES[short]]: { users: { min: 10, max: 10 } } };
  return createSimulation({ green, hosts: { users: { min: 0, max: 0 } }, zones, ...rest });
}

function accessedZones(short) {
  const sim = withUsersIn(short, { ...only("access"), falseNetworkAlertOdds: 1 });
  return [167, 167, 164].map((ticks) => {
    const seen = new Set();
    for (let tick = 0; tick < ticks; tick++) {
      sim.tick();
      for (const zone of sim.alertedZones()) seen.add(zone);
    }
    return [...seen].sort().join(" ");
  });
}

test("⚠ the headquarters' zones are not each other's partners", () => {
  for (const zone of ["ADM", "OFF", "PUB"])
    expect(accessedZones(zone)).toEqual(Array(3).fill(`${zone} RZA RZB`));
});

test("partners change with the phase", () => {
  expect(accessedZones("RZA")).toEqual([
    "ADM OFF OZA PUB RZA RZB",
    "ADM OFF PUB RZA",
    "ADM OFF OZA PUB RZA",
  ]);
  expect(accessedZones("OZB")).toEqual(["OZB RZB", "OZB RZB", "OZB"]);
  expect(accessedZones("CON")).toEqual([
    "ADM OFF PUB RZA RZB",
    "ADM OFF PUB RZB",
    "ADM OFF PUB RZA",
  ]);
});

test.each(["OZA <- RZA", "RZA <- OZA"])(
  "access fails across the block %s, and alerts the server",
  (block) => {
    const sim = withUsersIn("OZA", only("access"));
    sim.tick(`BlockTrafficZone ${block}`);
    sim.wait(98);
    sim.tick();
    expect(new Set(sim.alertedZones())).toEqual(new Set(["RZA"]));
    expectOdds(-sim.figures().access / 1000, 1 / 2);
    expect(sim.tick(`AllowTrafficZone ${block}`)).toBe(0);
  },
);

test("⚠ the state of a server's services plays no part in access", () => {
  const sim = withUsersIn("OZA", only("access"));
  for (let server = 0; server < 6; server++) sim.wear(`OZA.s${server}`, 100);
  sim.wait(100);
  expect(sim.figures().score).toBe(0);
});

test("⚠ phishing ignores blocks, raises no alert and leaves no file", () => {
  const sim = withUsersIn("RZA", { ...only("work"), phishingOdds: 1 });
  for (const zone of Object.keys(ZONES))
    if (zone !== "RZA") sim.tick(`BlockTrafficZone RZA <- ${zone}`);
  expect(sim.footholdsOn("RZA.u0")).toEqual([]); // No attacker has any foothold yet.
  sim.plant("CON.s0");
  expect([sim.alertedZones(), sim.filesOn("RZA.u0")]).toEqual([[], 0]);
  sim.wait(5);
  expect(sim.footholdsOn("RZA.u0")).toMatchObject([{ isAnchor: true, isRoot: false }]);
});

test("work that fails costs the zone's penalty, and brings neither alerts nor phishing", () => {
  const sim = withUsersIn("OZA", { ...only("work"), phishingOdds: 1, falseProcessAlertOdds: 1 });
  sim.wear("OZA.u0", 100);
  sim.plant("CON.s0");
  expect([sim.tick(), sim.signalsOn("OZA.u0"), sim.footholdsOn("OZA.u0")]).toEqual([-1, 0, []]);
  expect(sim.signalsOn("OZA.u1")).toBe(Signal.ProcessAlert);
  sim.wait(170);
  expect(sim.tick()).toBe(-10);
});

test.each([0.01, 0.4, 1])(
  "skipping to rare turns keeps the odds of every outcome, at odds %d",
  (odds) => {
    const activityWeights = { nothing: 1, access: 1, work: 1 };
    const green = {
      activityWeights,
      falseNetworkAlertOdds: odds,
      falseProcessAlertOdds: odds,
      phishingOdds: odds,
    };
    const sim = createSimulation({
      green,
      hosts: { users: { min: 0, max: 0 } },
      zones: { [ZONES.OZA]: { users: { min: 1, max: 1 } } },
      phaseTicks: [99_998, 1, 1],
    });
    sim.wear("OZA.u0", 40);
    sim.tick("BlockTrafficZone OZA <- RZA");
    const turns = 90_000;
    sim.wait(turns - 1);
    const { work, access, processAlerts, networkAlerts } = sim.figures();
    expectOdds(-work / turns, 0.4 / 3, turns);
    expectOdds(-access / turns, 0.5 / 3, turns);
    expectOdds(processAlerts / turns, (0.6 * odds) / 3, turns);
    expectOdds(networkAlerts / turns, (0.5 + 0.5 * odds) / 3, turns);
  },
);
