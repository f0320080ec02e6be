import { createSimulation, expectOdds, only } from "../testing/episodes.ts";
import { Signal } from "./codes.ts";

/** Attacker 1 breaks into RZA.u1 by ssh, from an anchor on RZA.u0. */
function breakIn(sim) {
  sim.red(1, "AggressiveScan", "RZA.u1");
  sim.red(1, "Exploit", "RZA.u1");
}

test("⚠ an episode has 498 ticks, in phases that start at ticks 167 and 334", () => {
  const sim = createSimulation();
  const phases = [];
  while (sim.engine.live[0] === 1) {
    sim.tick();
    phases.push(sim.field(0, "phase"));
  }
  expect([phases.length, phases.indexOf("1"), phases.indexOf("2")]).toEqual([498, 167, 334]);
});

test("an action takes effect in its last tick, and what a busy defender submits is ignored", () => {
  const sim = createSimulation();
  sim.plant("RZA.u0", "RZA.u1");
  sim.tick("Restore RZA.u0");
  for (let tick = 0; tick < 3; tick++) sim.tick("Restore RZA.u1");
  expect(sim.footholdsOn("RZA.u0")).toHaveLength(1);
  sim.tick();
  expect(sim.footholdsOn("RZA.u0")).toHaveLength(0);
  sim.wait(10);
  expect(sim.footholdsOn("RZA.u1")).toHaveLength(1);
});

test("⚠ every Restore submitted for a present host costs 1, busy or not", () => {
  const sim = createSimulation({
    hosts: { users: { min: 3 } },
    zones: { restricted_zone_a_subnet: { users: { max: 3 } } },
  });
  expect([
    sim.tick("Restore RZA.u0"),
    sim.tick("Restore RZA.u1"),
    sim.tick("Restore RZA.u9"),
  ]).toEqual([-1, -1, 0]);
});

test("an action on an absent slot is a one-tick Sleep", () => {
  const sim = createSimulation({
    hosts: { users: { min: 3 } },
    zones: { restricted_zone_a_subnet: { users: { max: 3 } } },
  });
  sim.tick("Restore RZA.u9");
  sim.tick("BlockTrafficZone RZA <- CON");
  expect(sim.field(0, "zone0.blocks")).toBe("010000000");
});

test("⚠ a host works normally while it is being restored", () => {
  const sim = createSimulation({ green: { ...only("work"), falseProcessAlertOdds: 1 } });
  sim.tick("Restore RZA.u0");
  for (let tick = 0; tick < 4; tick++) {
    expect(sim.tick()).toBe(0);
    expect(sim.signalsOn("RZA.u0")).toBe(Signal.ProcessAlert);
  }
});

test("Restore ends footholds, clears files and decoys, and mends services", () => {
  const sim = createSimulation();
  sim.plant("OZA.u0");
  for (const action of ["Escalate", "Impact", "Degrade"]) sim.red(2, action, "OZA.u0");
  sim.blue("DeployDecoy OZA.u0");
  expect(sim.failureOddsOn("OZA.u0")).toBeCloseTo(0.1);
  sim.blue("Restore OZA.u0");
  expect([sim.footholdsOn("OZA.u0"), sim.filesOn("OZA.u0"), sim.failureOddsOn("OZA.u0")]).toEqual([
    [],
    0,
    0,
  ]);
  expect(sim.runningOn("OZA.u0")).toEqual(["ot", "ssh"]);
});

test("⚠ Analyse finds the user file and the root file alike, for one tick", () => {
  const sim = createSimulation();
  sim.plant("RZA.u0");
  breakIn(sim);
  sim.red(1, "Escalate", "RZA.u0");
  sim.blue("Analyse RZA.u1");
  expect(sim.signalsOn("RZA.u1")).toBe(Signal.File | Signal.UserFile);
  sim.blue("Analyse RZA.u0");
  expect([sim.signalsOn("RZA.u0"), sim.signalsOn("RZA.u1")]).toEqual([
    Signal.File | Signal.RootFile,
    0,
  ]);
});

test("Remove ends a suspect foothold and leaves its file, but spares root and unsuspected ones", () => {
  const sim = createSimulation();
  sim.plant("RZA.u0");
  breakIn(sim);
  sim.blue("Remove RZA.u0");
  sim.blue("Remove RZA.u1");
  expect([sim.footholdsOn("RZA.u0").length, sim.footholdsOn("RZA.u1").length]).toEqual([1, 0]);
  expect(sim.filesOn("RZA.u1")).toBe(Signal.UserFile);

  breakIn(sim);
  sim.red(1, "Escalate", "RZA.u1");
  sim.blue("Remove RZA.u1");
  expect(sim.footholdsOn("RZA.u1")).toHaveLength(1);
});

test("⚠ the suspect list outlives a Restore, so Remove ends one phished foothold in nine", () => {
  const odds = createSimulation().oddsOf((sim) => {
    sim.plant("RZA.u0");
    breakIn(sim);
    sim.blue("Restore RZA.u1");
    sim.plant("RZA.u1");
    sim.blue("Remove RZA.u1");
    return sim.footholdsOn("RZA.u1").length === 0;
  });
  expectOdds(odds, 1 / 9);
});

test("a decoy takes a process number, so that later ones are higher", () => {
  const sim = createSimulation({
    hosts: { processNumberStep: { min: 5, max: 5 } },
    blue: { decoys: { apache: null, tomcat: null, haraka: null } },
  });
  sim.plant("RZA.u0");
  sim.blue("DeployDecoy RZA.u1");
  sim.blue("DeployDecoy RZA.u1");
  breakIn(sim);
  expect(sim.footholdsOn("RZA.u1")[0].process).toBe(15);
});

test("a decoy is eligible only while its port is closed", () => {
  const sim = createSimulation({ services: ["web", "mail"] });
  for (let count = 0; count < 40; count++) sim.blue("DeployDecoy RZA.u0");
  expect(sim.runningOn("RZA.u0")).toEqual(["mail", "ssh", "tomcat", "vsftpd", "web"]);
});

test("⚠ vsftpd opens port 80, which rules out apache", () => {
  const odds = createSimulation().oddsOf((sim) => {
    for (let count = 0; count < 30; count++) sim.blue("DeployDecoy RZA.u0");
    return sim.runningOn("RZA.u0").includes("apache");
  });
  // Only if it is drawn before vsftpd.
  expectOdds(odds, 1 / 2);
});

test("deploying vsftpd again mends that one service", () => {
  const sim = createSimulation({ blue: { decoys: { apache: null, tomcat: null, haraka: null } } });
  sim.plant("RZA.u0 root");
  sim.blue("DeployDecoy RZA.u0");
  sim.red(1, "Degrade", "RZA.u0");
  expect(sim.failureOddsOn("RZA.u0")).toBeCloseTo(0.2);
  sim.blue("DeployDecoy RZA.u0");
  expect(sim.failureOddsOn("RZA.u0")).toBeCloseTo(0.1);
});

test("the figures count compromises of defended hosts, clean hosts, and the Restores that were needed", () => {
  const sim = createSimulation();
  sim.plant("RZA.u0", "RZA.u0 plain", "RZA.u1", "CON.u0");
  sim.blue("Restore RZA.u0");
  sim.blue("Restore RZA.u0");
  const defendedHostTicks = 11 * 7 * 16;
  expect(sim.figures()).toMatchObject({
    compromises: 2,
    heldHostTicks: 5 + 11,
    cleanHostTicks: defendedHostTicks - 16,
    defendedHostTicks,
    restores: 2,
    neededRestores: 1,
  });
});
