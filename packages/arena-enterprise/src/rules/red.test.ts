import { createSimulation, expectOdds } from "../testing/episodes.ts";
import { Signal } from "./codes.ts";

const ALWAYS_SEEN = { scanAlertOdds: { aggressiveScan: 1, stealthScan: 1 } };

function attack(sim, attacker, target) {
  sim.red(attacker, "AggressiveScan", target);
  sim.red(attacker, "Exploit", target);
  return sim.footholdsOn(target).length > 0;
}

describe("ids", () => {
  test("a new foothold takes the highest live id + 1, and a freed id 0 goes to another", () => {
    const sim = createSimulation();
    sim.plant("RZA.u0", "RZA.u1 plain", "RZA.u2");
    sim.blue("Restore RZA.u2");
    expect(sim.plant("RZA.u3").footholdsOn("RZA.u3")).toMatchObject([{ id: 2 }]);
    sim.blue("Restore RZA.u3");
    sim.blue("Restore RZA.u0");
    expect(sim.footholdsOn("RZA.u1")).toMatchObject([{ id: 0, isAnchor: false }]);
  });

  test.each([
    ["dead", () => {}],
    ["a plain foothold's", (sim) => sim.plant("RZA.u5 plain")],
  ])("⚠ the acting id is any that was ever an anchor's, though it is now %s", (_, reuse) => {
    const odds = createSimulation({ red: ALWAYS_SEEN }).oddsOf((sim) => {
      sim.plant("RZA.u0", "RZA.u1");
      sim.blue("Restore RZA.u1");
      reuse(sim);
      sim.red(1, "AggressiveScan", "RZA.u2");
      return sim.signalsOn("RZA.u2") !== 0;
    });
    expectOdds(odds, 1 / 2);
  });

  test("an action is dropped if its acting id is dead before blue acts, and not if it dies after", () => {
    const degradedWhenRestoredIn = (lead) =>
      createSimulation().oddsOf((sim) => {
        sim.plant("RZA.u0 root", "RZA.u1");
        sim.tick("Restore RZA.u1");
        sim.wait(2 + lead);
        sim.red(1, "Degrade", "RZA.u0");
        expect(sim.figures().degrade).toBe(1);
        return sim.failureOddsOn("RZA.u0") > 0;
      });
    expect(degradedWhenRestoredIn(0)).toBe(1);
    expectOdds(degradedWhenRestoredIn(1), 1 / 2);
  });
});

describe("scans", () => {
  test.each([
    ["AggressiveScan", 0.75],
    ["StealthScan", 0.25],
  ])("%s is seen with odds %d, and always by a decoy", (scan, odds) => {
    const isSeen = (prepare) => (sim) => {
      sim.plant("RZA.u0");
      prepare(sim);
      sim.red(1, scan, "RZA.u1");
      return sim.field(0, "zone0.networkAlerts") === "0000000100000000";
    };
    expectOdds(createSimulation().oddsOf(isSeen(() => {})), odds);
    expect(
      createSimulation().oddsOf(
        isSeen((sim) => sim.blue("DeployDecoy RZA.u1")),
        100,
      ),
    ).toBe(1);
  });

  test("only the target zone's block on the anchor's zone stops scans and exploits", () => {
    const succeedsUnder = (block) => {
      const sim = createSimulation();
      sim.plant("OZA.u0");
      sim.tick(`BlockTrafficZone ${block}`);
      return attack(sim, 2, "RZA.u0");
    };
    expect([succeedsUnder("RZA <- OZA"), succeedsUnder("OZA <- RZA")]).toEqual([false, true]);
  });

  test("⚠ each anchor keeps its own scan results, which end with it", () => {
    const sim = createSimulation();
    expectOdds(
      sim.oddsOf(() => sim.plant("RZA.u0", "RZA.u1") && attack(sim, 1, "RZA.u2")),
      1 / 2,
    );

    sim.reset().plant("RZA.u0");
    sim.red(1, "AggressiveScan", "RZA.u2");
    sim.blue("Restore RZA.u0");
    sim.plant("RZA.u0");
    sim.red(1, "Exploit", "RZA.u2");
    expect(sim.footholdsOn("RZA.u2")).toEqual([]);
  });

  test("⚠ probing for decoys does nothing, and does not help the next exploit", () => {
    const odds = createSimulation({ blue: { decoys: { haraka: null, vsftpd: null } } }).oddsOf(
      (sim) => {
        sim.plant("RZA.u0");
        sim.blue("DeployDecoy RZA.u1");
        sim.blue("DeployDecoy RZA.u1");
        sim.red(1, "Probe", "RZA.u1");
        expect(sim.alertedZones()).toEqual([]);
        return attack(sim, 1, "RZA.u1");
      },
    );
    expectOdds(odds, 1 / 2);
  });
});

describe("exploits", () => {
  test.each([
    [[], 1, 0],
    [["web"], 1, 0],
    [["sql"], 1, 0],
    [["web", "mail"], 1 / 2, 0],
    [["web", "sql"], 1 / 2, 0],
    [["web", "sql", "mail"], 1 / 3, 1 / 3],
  ])("⚠ with ssh and %j, the last option is discarded", (services, bySsh, bySql) => {
    const sim = createSimulation({ services });
    const endsBy = (isSsh) => () =>
      sim.plant("RZA.u0") &&
      attack(sim, 1, "RZA.u1") &&
      (sim.signalsOn("RZA.u1") & Signal.SshAlert) > 0 === isSsh;
    expectOdds(sim.oddsOf(endsBy(true)), bySsh);
    expectOdds(sim.oddsOf(endsBy(false)), bySql);
  });

  test("ssh alerts on the target, and with odds 0.95 on the anchor's host", () => {
    const odds = createSimulation().oddsOf((sim) => {
      sim.plant("RZA.u0");
      attack(sim, 1, "RZA.u1");
      expect(sim.signalsOn("RZA.u1")).toBe(
        Signal.ProcessAlert | Signal.ExploitAlert | Signal.NetworkAlert | Signal.SshAlert,
      );
      expect(sim.signalsOn("RZA.u0") & Signal.AlertSource).toBe(Signal.AlertSource);
      expect(sim.footholdsOn("RZA.u1")).toMatchObject([{ isAnchor: false, isRoot: false }]);
      return (sim.signalsOn("RZA.u0") & Signal.NetworkAlert) !== 0;
    });
    expectOdds(odds, 0.95);
  });

  test("a source in another defender's zone is not pointed out", () => {
    const sim = createSimulation({ red: ALWAYS_SEEN });
    sim.plant("OZA.u0");
    sim.red(2, "AggressiveScan", "RZA.u1");
    expect([sim.signalsOn("RZA.u1"), sim.signalsOn("OZA.u0")]).toEqual([
      Signal.NetworkAlert | Signal.ScanAlert,
      0,
    ]);
  });

  test.each([
    [["mail"], Signal.NetworkAlert | Signal.ScanAlert],
    [["mail", "web"], 0],
  ])(
    "with %j and a decoy on port 80, a failed web exploit gives signals %d",
    (services, signals) => {
      const sim = createSimulation({
        services,
        blue: { decoys: { apache: null, tomcat: null, haraka: null } },
      });
      const odds = sim.oddsOf(() => {
        sim.plant("RZA.u0");
        sim.blue("DeployDecoy RZA.u1");
        return !attack(sim, 1, "RZA.u1") && sim.signalsOn("RZA.u1") === signals;
      });
      expectOdds(odds, 1 / 2);
    },
  );

  test("the recorded ports count, not those open now", () => {
    const odds = createSimulation().oddsOf((sim) => {
      sim.plant("RZA.u0");
      sim.red(1, "AggressiveScan", "RZA.u1");
      for (let count = 0; count < 6; count++) sim.blue("DeployDecoy RZA.u1");
      sim.red(1, "Exploit", "RZA.u1");
      return sim.footholdsOn("RZA.u1").length === 1;
    }, 100);
    expect(odds).toBe(1);
  });

  test("a foothold won in another attacker's zone passes to it as an anchor", () => {
    const sim = createSimulation();
    sim.plant("CON.s0", "RZA.u5");
    attack(sim, 0, "RZA.s0");
    expect(sim.footholdsOn("RZA.s0")).toMatchObject([{ id: 1, isAnchor: true }]);
    expect(sim.plant("CON.s1").footholdsOn("CON.s1")).toMatchObject([{ id: 1 }]);
  });
});

describe("on a held host", () => {
  test("Impact needs root, and stops ot; Degrade then spares it, and stops at 0", () => {
    const sim = createSimulation();
    sim.plant("OZA.u0");
    sim.red(2, "Impact", "OZA.u0");
    sim.red(2, "Degrade", "OZA.u0");
    expect([sim.runningOn("OZA.u0"), sim.failureOddsOn("OZA.u0")]).toEqual([["ot", "ssh"], 0]);
    sim.red(2, "Escalate", "OZA.u0");
    expect(sim.alertedZones()).toEqual([]);
    sim.red(2, "Impact", "OZA.u0");
    expect([sim.runningOn("OZA.u0"), sim.failureOddsOn("OZA.u0")]).toEqual([["ssh"], 0]);
    for (let count = 0; count < 7; count++) sim.red(2, "Degrade", "OZA.u0");
    expect(sim.failureOddsOn("OZA.u0")).toBe(1);
  });

  test("⚠ an Impact that falls due is paid for, whether it succeeds, fails or is dropped", () => {
    const alwaysPays = (prepare, target, cost) =>
      createSimulation().oddsOf((sim) => {
        prepare(sim);
        sim.red(2, "Impact", target);
        return sim.figures().impact === -cost;
      }, 50);
    expect(alwaysPays((sim) => sim.plant("OZA.u0 root"), "OZA.u0", 1)).toBe(1);
    expect(alwaysPays((sim) => sim.plant("OZA.u0"), "ADM.u0", 3)).toBe(1);
    const killIdOne = (sim) => sim.plant("OZA.u0 root", "OZA.u1") && sim.blue("Restore OZA.u1");
    expect(alwaysPays(killIdOne, "OZA.u0", 1)).toBe(1);
  });

  test("⚠ but not if the attacker has no foothold at the end of the tick", () => {
    const sim = createSimulation();
    sim.plant("OZA.u0 root");
    sim.tick("Restore OZA.u0");
    sim.wait(2);
    sim.red(2, "Impact", "OZA.u0");
    expect(sim.figures()).toMatchObject({ impactAction: 1, impact: 0 });
  });

  test("Withdraw ends the footholds there, but id 0 only if it is the acting one", () => {
    const odds = createSimulation().oddsOf((sim) => {
      sim.plant("RZA.u0", "RZA.u1", "RZA.u0 plain");
      sim.red(1, "Withdraw", "RZA.u0");
      expect(sim.footholdsOn("RZA.u0").filter(({ isAnchor }) => !isAnchor)).toEqual([]);
      return sim.footholdsOn("RZA.u0").length === 0;
    });
    expectOdds(odds, 1 / 2);
  });
});
