import { expectOdds, setTable } from "../testing/episodes.ts";
import { Signal } from "./signals.ts";

const ALWAYS_SEEN = { scanAlertOdds: { aggressiveScan: 1, stealthScan: 1 } };

function attack(table, attacker, target) {
  table.red(attacker, "AggressiveScan", target);
  table.red(attacker, "Exploit", target);
  return table.footholdsOn(target).length > 0;
}

describe("ids", () => {
  test("a new foothold takes the highest live id + 1, and a freed id 0 goes to another", () => {
    const table = setTable();
    const [, second] = table.plant("RZA.u0", "RZA.u1 plain", "RZA.u2");
    table.blue("Restore RZA.u2");
    expect(table.plant("RZA.u3")[0].id).toBe(2);
    table.blue("Restore RZA.u3");
    table.blue("Restore RZA.u0");
    expect(second).toMatchObject({ id: 0, isAnchor: false });
  });

  test.each([
    ["dead", () => {}],
    ["a plain foothold's", (table) => table.plant("RZA.u5 plain")],
  ])("⚠ the acting id is any that was ever an anchor's, though it is now %s", (_, reuse) => {
    const odds = setTable({ red: ALWAYS_SEEN }).oddsOf((table) => {
      table.plant("RZA.u0", "RZA.u1");
      table.blue("Restore RZA.u1");
      reuse(table);
      table.red(1, "AggressiveScan", "RZA.u2");
      return table.signalsOn("RZA.u2") !== 0;
    });
    expectOdds(odds, 1 / 2);
  });

  test("an action is dropped if its acting id is dead before blue acts, and not if it dies after", () => {
    const degradedWhenRestoredIn = (lead) =>
      setTable().oddsOf((table) => {
        table.plant("RZA.u0 root", "RZA.u1");
        table.tick("Restore RZA.u1");
        table.wait(2 + lead);
        table.red(1, "Degrade", "RZA.u0");
        expect(table.figures().degrade).toBe(1);
        return table.failureOddsOn("RZA.u0") > 0;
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
    const isSeen = (prepare) => (table) => {
      table.plant("RZA.u0");
      prepare(table);
      table.red(1, scan, "RZA.u1");
      return table.field(0, "zone0.networkAlerts") === "0000000100000000";
    };
    expectOdds(setTable().oddsOf(isSeen(() => {})), odds);
    expect(
      setTable().oddsOf(
        isSeen((table) => table.blue("DeployDecoy RZA.u1")),
        100,
      ),
    ).toBe(1);
  });

  test("only the target zone's block on the anchor's zone stops scans and exploits", () => {
    const succeedsUnder = (block) => {
      const table = setTable();
      table.plant("OZA.u0");
      table.tick(`BlockTrafficZone ${block}`);
      return attack(table, 2, "RZA.u0");
    };
    expect([succeedsUnder("RZA <- OZA"), succeedsUnder("OZA <- RZA")]).toEqual([false, true]);
  });

  test("⚠ each anchor keeps its own scan results, which end with it", () => {
    const table = setTable();
    expectOdds(
      table.oddsOf(() => table.plant("RZA.u0", "RZA.u1") && attack(table, 1, "RZA.u2")),
      1 / 2,
    );

    table.reset().plant("RZA.u0");
    table.red(1, "AggressiveScan", "RZA.u2");
    table.blue("Restore RZA.u0");
    table.plant("RZA.u0");
    table.red(1, "Exploit", "RZA.u2");
    expect(table.footholdsOn("RZA.u2")).toEqual([]);
  });

  test("⚠ probing for decoys does nothing, and does not help the next exploit", () => {
    const odds = setTable({ blue: { decoys: { haraka: null, vsftpd: null } } }).oddsOf((table) => {
      table.plant("RZA.u0");
      table.blue("DeployDecoy RZA.u1");
      table.blue("DeployDecoy RZA.u1");
      table.red(1, "Probe", "RZA.u1");
      expect(table.alertedZones()).toEqual([]);
      return attack(table, 1, "RZA.u1");
    });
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
    const table = setTable({ services });
    const endsBy = (isSsh) => () =>
      table.plant("RZA.u0") &&
      attack(table, 1, "RZA.u1") &&
      (table.signalsOn("RZA.u1") & Signal.SshAlert) > 0 === isSsh;
    expectOdds(table.oddsOf(endsBy(true)), bySsh);
    expectOdds(table.oddsOf(endsBy(false)), bySql);
  });

  test("ssh alerts on the target, and with odds 0.95 on the anchor's host", () => {
    const odds = setTable().oddsOf((table) => {
      table.plant("RZA.u0");
      attack(table, 1, "RZA.u1");
      expect(table.signalsOn("RZA.u1")).toBe(
        Signal.ProcessAlert | Signal.ExploitAlert | Signal.NetworkAlert | Signal.SshAlert,
      );
      expect(table.signalsOn("RZA.u0") & Signal.AlertSource).toBe(Signal.AlertSource);
      expect(table.footholdsOn("RZA.u1")).toMatchObject([{ isAnchor: false, isRoot: false }]);
      return (table.signalsOn("RZA.u0") & Signal.NetworkAlert) !== 0;
    });
    expectOdds(odds, 0.95);
  });

  test("a source in another defender's zone is not pointed out", () => {
    const table = setTable({ red: ALWAYS_SEEN });
    table.plant("OZA.u0");
    table.red(2, "AggressiveScan", "RZA.u1");
    expect([table.signalsOn("RZA.u1"), table.signalsOn("OZA.u0")]).toEqual([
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
      const table = setTable({
        services,
        blue: { decoys: { apache: null, tomcat: null, haraka: null } },
      });
      const odds = table.oddsOf(() => {
        table.plant("RZA.u0");
        table.blue("DeployDecoy RZA.u1");
        return !attack(table, 1, "RZA.u1") && table.signalsOn("RZA.u1") === signals;
      });
      expectOdds(odds, 1 / 2);
    },
  );

  test("the recorded ports count, not those open now", () => {
    const odds = setTable().oddsOf((table) => {
      table.plant("RZA.u0");
      table.red(1, "AggressiveScan", "RZA.u1");
      for (let count = 0; count < 6; count++) table.blue("DeployDecoy RZA.u1");
      table.red(1, "Exploit", "RZA.u1");
      return table.footholdsOn("RZA.u1").length === 1;
    }, 100);
    expect(odds).toBe(1);
  });

  test("a foothold won in another attacker's zone passes to it as an anchor", () => {
    const table = setTable();
    table.plant("CON.s0", "RZA.u5");
    attack(table, 0, "RZA.s0");
    expect(table.footholdsOn("RZA.s0")).toMatchObject([{ id: 1, isAnchor: true }]);
    expect([...table.world.footholds.countOf]).toEqual([1, 2, 0, 0, 0, 0]);
  });
});

describe("on a held host", () => {
  test("Impact needs root, and stops ot; Degrade then spares it, and stops at 0", () => {
    const table = setTable();
    table.plant("OZA.u0");
    table.red(2, "Impact", "OZA.u0");
    table.red(2, "Degrade", "OZA.u0");
    expect([table.runningOn("OZA.u0"), table.failureOddsOn("OZA.u0")]).toEqual([["ot", "ssh"], 0]);
    table.red(2, "Escalate", "OZA.u0");
    expect(table.alertedZones()).toEqual([]);
    table.red(2, "Impact", "OZA.u0");
    expect([table.runningOn("OZA.u0"), table.failureOddsOn("OZA.u0")]).toEqual([["ssh"], 0]);
    for (let count = 0; count < 7; count++) table.red(2, "Degrade", "OZA.u0");
    expect(table.failureOddsOn("OZA.u0")).toBe(1);
  });

  test("⚠ an Impact that falls due is paid for, whether it succeeds, fails or is dropped", () => {
    const alwaysPays = (prepare, target, cost) =>
      setTable().oddsOf((table) => {
        prepare(table);
        table.red(2, "Impact", target);
        return table.figures().impact === -cost;
      }, 50);
    expect(alwaysPays((table) => table.plant("OZA.u0 root"), "OZA.u0", 1)).toBe(1);
    expect(alwaysPays((table) => table.plant("OZA.u0"), "ADM.u0", 3)).toBe(1);
    const killIdOne = (table) =>
      table.plant("OZA.u0 root", "OZA.u1") && table.blue("Restore OZA.u1");
    expect(alwaysPays(killIdOne, "OZA.u0", 1)).toBe(1);
  });

  test("⚠ but not if the attacker has no foothold at the end of the tick", () => {
    const table = setTable();
    table.plant("OZA.u0 root");
    table.tick("Restore OZA.u0");
    table.wait(2);
    table.red(2, "Impact", "OZA.u0");
    expect(table.figures()).toMatchObject({ impactAction: 1, impact: 0 });
  });

  test("Withdraw ends the footholds there, but id 0 only if it is the acting one", () => {
    const odds = setTable().oddsOf((table) => {
      table.plant("RZA.u0", "RZA.u1", "RZA.u0 plain");
      table.red(1, "Withdraw", "RZA.u0");
      expect(table.footholdsOn("RZA.u0").filter(({ isAnchor }) => !isAnchor)).toEqual([]);
      return table.footholdsOn("RZA.u0").length === 0;
    });
    expectOdds(odds, 1 / 2);
  });
});
