import { expectOdds, only, setTable } from "../testing/episodes.ts";
import { Signal } from "./signals.ts";

/** Attacker 1 breaks into RZA.u1 by ssh, from an anchor on RZA.u0. */
function breakIn(table) {
  table.red(1, "AggressiveScan", "RZA.u1");
  table.red(1, "Exploit", "RZA.u1");
}

test("⚠ an episode has 498 ticks, in phases that start at ticks 167 and 334", () => {
  const table = setTable();
  const phases = [];
  while (table.world.network.live[0] === 1) {
    table.tick();
    phases.push(table.field(0, "phase"));
  }
  expect([phases.length, phases.indexOf("1"), phases.indexOf("2")]).toEqual([498, 167, 334]);
});

test("an action takes effect in its last tick, and what a busy defender submits is ignored", () => {
  const table = setTable();
  table.plant("RZA.u0", "RZA.u1");
  table.tick("Restore RZA.u0");
  for (let tick = 0; tick < 3; tick++) table.tick("Restore RZA.u1");
  expect(table.footholdsOn("RZA.u0")).toHaveLength(1);
  table.tick();
  expect(table.footholdsOn("RZA.u0")).toHaveLength(0);
  table.wait(10);
  expect(table.footholdsOn("RZA.u1")).toHaveLength(1);
});

test("⚠ every Restore submitted for a present host costs 1, busy or not", () => {
  const table = setTable({
    hosts: { users: { min: 3 } },
    zones: { restricted_zone_a_subnet: { users: { max: 3 } } },
  });
  expect([
    table.tick("Restore RZA.u0"),
    table.tick("Restore RZA.u1"),
    table.tick("Restore RZA.u9"),
  ]).toEqual([-1, -1, 0]);
});

test("an action on an absent slot is a one-tick Sleep", () => {
  const table = setTable({
    hosts: { users: { min: 3 } },
    zones: { restricted_zone_a_subnet: { users: { max: 3 } } },
  });
  table.tick("Restore RZA.u9");
  table.tick("BlockTrafficZone RZA <- CON");
  expect(table.field(0, "zone0.blocks")).toBe("010000000");
});

test("⚠ a host works normally while it is being restored", () => {
  const table = setTable({ green: { ...only("work"), falseProcessAlertOdds: 1 } });
  table.tick("Restore RZA.u0");
  for (let tick = 0; tick < 4; tick++) {
    expect(table.tick()).toBe(0);
    expect(table.signalsOn("RZA.u0")).toBe(Signal.ProcessAlert);
  }
});

test("Restore ends footholds, clears files and decoys, and mends services", () => {
  const table = setTable();
  table.plant("OZA.u0");
  for (const action of ["Escalate", "Impact", "Degrade"]) table.red(2, action, "OZA.u0");
  table.blue("DeployDecoy OZA.u0");
  expect(table.failureOddsOn("OZA.u0")).toBeCloseTo(0.1);
  table.blue("Restore OZA.u0");
  expect([
    table.footholdsOn("OZA.u0"),
    table.filesOn("OZA.u0"),
    table.failureOddsOn("OZA.u0"),
  ]).toEqual([[], 0, 0]);
  expect(table.runningOn("OZA.u0")).toEqual(["ot", "ssh"]);
});

test("⚠ Analyse finds the user file and the root file alike, for one tick", () => {
  const table = setTable();
  table.plant("RZA.u0");
  breakIn(table);
  table.red(1, "Escalate", "RZA.u0");
  table.blue("Analyse RZA.u1");
  expect(table.signalsOn("RZA.u1")).toBe(Signal.File | Signal.UserFile);
  table.blue("Analyse RZA.u0");
  expect([table.signalsOn("RZA.u0"), table.signalsOn("RZA.u1")]).toEqual([
    Signal.File | Signal.RootFile,
    0,
  ]);
});

test("Remove ends a suspect foothold and leaves its file, but spares root and unsuspected ones", () => {
  const table = setTable();
  table.plant("RZA.u0");
  breakIn(table);
  table.blue("Remove RZA.u0");
  table.blue("Remove RZA.u1");
  expect([table.footholdsOn("RZA.u0").length, table.footholdsOn("RZA.u1").length]).toEqual([1, 0]);
  expect(table.filesOn("RZA.u1")).toBe(Signal.UserFile);

  breakIn(table);
  table.red(1, "Escalate", "RZA.u1");
  table.blue("Remove RZA.u1");
  expect(table.footholdsOn("RZA.u1")).toHaveLength(1);
});

test("⚠ the suspect list outlives a Restore, so Remove ends one phished foothold in nine", () => {
  const odds = setTable().oddsOf((table) => {
    table.plant("RZA.u0");
    breakIn(table);
    table.blue("Restore RZA.u1");
    table.world.footholds.plantAnchor(table.host("RZA.u1"), table.world.redStreams[1]);
    table.blue("Remove RZA.u1");
    return table.footholdsOn("RZA.u1").length === 0;
  });
  expectOdds(odds, 1 / 9);
});

test("a decoy takes a process number, so that later ones are higher", () => {
  const table = setTable({
    hosts: { processNumberStep: { min: 5, max: 5 } },
    blue: { decoys: { apache: null, tomcat: null, haraka: null } },
  });
  table.plant("RZA.u0");
  table.blue("DeployDecoy RZA.u1");
  table.blue("DeployDecoy RZA.u1");
  breakIn(table);
  expect(table.footholdsOn("RZA.u1")[0].process).toBe(15);
});

test("a decoy is eligible only while its port is closed", () => {
  const table = setTable({ services: ["web", "mail"] });
  for (let count = 0; count < 40; count++) table.blue("DeployDecoy RZA.u0");
  expect(table.runningOn("RZA.u0")).toEqual(["mail", "ssh", "tomcat", "vsftpd", "web"]);
});

test("⚠ vsftpd opens port 80, which rules out apache", () => {
  const odds = setTable().oddsOf((table) => {
    for (let count = 0; count < 30; count++) table.blue("DeployDecoy RZA.u0");
    return table.runningOn("RZA.u0").includes("apache");
  });
  // Only if it is drawn before vsftpd.
  expectOdds(odds, 1 / 2);
});

test("deploying vsftpd again mends that one service", () => {
  const table = setTable({ blue: { decoys: { apache: null, tomcat: null, haraka: null } } });
  table.plant("RZA.u0 root");
  table.blue("DeployDecoy RZA.u0");
  table.red(1, "Degrade", "RZA.u0");
  expect(table.failureOddsOn("RZA.u0")).toBeCloseTo(0.2);
  table.blue("DeployDecoy RZA.u0");
  expect(table.failureOddsOn("RZA.u0")).toBeCloseTo(0.1);
});
