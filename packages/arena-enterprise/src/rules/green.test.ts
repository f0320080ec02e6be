import { expectOdds, only, setTable, ZONES } from "../testing/episodes.ts";
import { Signal } from "./signals.ts";

/** A table on which only one zone has users. */
function withUsersIn(short, green, rest = {}) {
  const zones = { [ZONES[short]]: { users: { min: 10, max: 10 } } };
  return setTable({ green, hosts: { users: { min: 0, max: 0 } }, zones, ...rest });
}

function accessedZones(short) {
  const table = withUsersIn(short, { ...only("access"), falseNetworkAlertOdds: 1 });
  return [167, 167, 164].map((ticks) => {
    const seen = new Set();
    for (let tick = 0; tick < ticks; tick++) {
      table.tick();
      for (const zone of table.alertedZones()) seen.add(zone);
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
    const table = withUsersIn("OZA", only("access"));
    table.tick(`BlockTrafficZone ${block}`);
    table.wait(98);
    table.tick();
    expect(new Set(table.alertedZones())).toEqual(new Set(["RZA"]));
    expectOdds(-table.figures().access / 1000, 1 / 2);
    expect(table.tick(`AllowTrafficZone ${block}`)).toBe(0);
  },
);

test("⚠ the state of a server's services plays no part in access", () => {
  const table = withUsersIn("OZA", only("access"));
  for (let server = 0; server < 6; server++)
    table.world.services.degrade(table.host(`OZA.s${server}`), 100);
  table.wait(100);
  expect(table.figures().score).toBe(0);
});

test("⚠ phishing ignores blocks, raises no alert and leaves no file", () => {
  const table = withUsersIn("RZA", { ...only("work"), phishingOdds: 1 });
  for (const zone of Object.keys(ZONES))
    if (zone !== "RZA") table.tick(`BlockTrafficZone RZA <- ${zone}`);
  expect(table.footholdsOn("RZA.u0")).toEqual([]); // No attacker has any foothold yet.
  table.plant("CON.s0");
  expect([table.alertedZones(), table.filesOn("RZA.u0")]).toEqual([[], 0]);
  table.wait(5);
  expect(table.footholdsOn("RZA.u0")).toMatchObject([{ isAnchor: true, isRoot: false }]);
});

test("work that fails costs the zone's penalty, and brings neither alerts nor phishing", () => {
  const table = withUsersIn("OZA", { ...only("work"), phishingOdds: 1, falseProcessAlertOdds: 1 });
  table.world.services.degrade(table.host("OZA.u0"), 100);
  table.plant("CON.s0");
  expect([table.tick(), table.signalsOn("OZA.u0"), table.footholdsOn("OZA.u0")]).toEqual([
    -1,
    0,
    [],
  ]);
  expect(table.signalsOn("OZA.u1")).toBe(Signal.ProcessAlert);
  table.wait(170);
  expect(table.tick()).toBe(-10);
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
    const table = setTable({
      green,
      hosts: { users: { min: 0, max: 0 } },
      zones: { [ZONES.OZA]: { users: { min: 1, max: 1 } } },
      phaseTicks: [99_998, 1, 1],
    });
    table.world.services.degrade(table.host("OZA.u0"), 40);
    table.tick("BlockTrafficZone OZA <- RZA");
    const turns = 90_000;
    table.wait(turns - 1);
    const { work, access, processAlerts, networkAlerts } = table.figures();
    expectOdds(-work / turns, 0.4 / 3, turns);
    expectOdds(-access / turns, 0.5 / 3, turns);
    expectOdds(processAlerts / turns, (0.6 * odds) / 3, turns);
    expectOdds(networkAlerts / turns, (0.5 + 0.5 * odds) / 3, turns);
  },
);
