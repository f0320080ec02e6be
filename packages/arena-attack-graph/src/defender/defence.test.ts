import { Game } from "@redoubt/arenas";
import { readScenario } from "@redoubt/sim-core";
import { figuresOf, streamFor, testConformance } from "@redoubt/sim-core/testing/conformance";
import { createSampler, Kind } from "../attacker.ts";

const open = async (patch = {}, size = 1) =>
  (
    await Game.open(readScenario({ extends: "intrusion", ...patch }), { opponent: null })
  ).createBatch(size);

describe("with both sides open", () => testConformance((size) => open({ maxSteps: 60 }, size)));

const QUIET = { exploitAlertOdds: 0, loginAlertOdds: 0, falseAlertOdds: 0, scanOdds: 1 };
const IDLE = [Kind.Remote, 0, 0, 0, 0];

/** One episode, in which the attacker starts on node 3 of the chain. */
async function started(defence, seed = 0) {
  const batch = await open({ defence: { entries: ["3_LinuxNode"], ...defence } });
  batch.reset(0, seed, 0);
  const [attacker, defender] = batch.agents;
  const { layout, action } = batch.spec.agents[1];
  const step = (order, attack = IDLE) => {
    attacker.actions.set(attack);
    defender.actions[0] = action.labels.indexOf(order);
    batch.step();
  };
  const seen = (field) =>
    layout.nodes.flatMap(({ name, index }) => {
      const value = defender.observations[layout.fields[field].offset + index];
      return value === 0 ? [] : `${name} ${value}`;
    });
  return { batch, attacker, defender, step, seen };
}

test("an eviction pays for every step to the limit, less the downtime that is still to come", async () => {
  const { batch, step, seen } = await started(QUIET);
  step("Scan 4_WindowsNode");
  expect(seen("scans")).toEqual(["4_WindowsNode 1"]);
  step("Scan 3_LinuxNode");
  expect(seen("scans")).toEqual(["3_LinuxNode 2"]);
  step("Reimage 3_LinuxNode");
  const figures = figuresOf(batch);
  expect(figures).toMatchObject({ evicted: 1, stepsHeld: 300 });
  expect(figures["defence:downtime"]).toBeCloseTo((-10 * 15) / 22);
  expect(figures["defence:compromise"]).toBeCloseTo((-2 * 2) / 22);
});

test("a block costs availability until it is lifted, and a re-imaging lasts as the view says", async () => {
  const { batch, step, seen } = await started(QUIET);
  step("Block 4_WindowsNode RDP");
  step("Allow 4_WindowsNode RDP");
  expect(figuresOf(batch).availability).toBeCloseTo(1 - 1 / 3 / 22);
  step("Reimage 9_LinuxNode");
  expect(figuresOf(batch).availability).toBe(1);
  for (let left = 16; left > 0; left--) {
    expect(seen("down")).toEqual([`9_LinuxNode ${left}`]);
    // The mask rules it out, so it does not start again.
    step(left > 1 ? "Reimage 9_LinuxNode" : "Wait");
  }
  expect([seen("down"), figuresOf(batch).reimagings]).toEqual([[], 1]);
});

test("with no alert, the defender sees the same whatever the attacker does and wherever it is", async () => {
  const viewsOf = async (entry, isActive) => {
    const { batch, attacker, defender, step } = await started({
      ...QUIET,
      falseAlertOdds: 0.05,
      entries: [entry],
    });
    const stream = streamFor(entry);
    const sample = createSampler({
      layout: batch.spec.agents[0].layout,
      random: () => stream.next(),
    });
    const views = Array.from({ length: 40 }, () => {
      step("Wait", isActive ? sample(attacker.observations, attacker.masks) : IDLE);
      return `${defender.observations} ${defender.masks}`;
    });
    return { views, discovered: figuresOf(batch).discovered };
  };
  const [idle, active] = [
    await viewsOf("3_LinuxNode", false),
    await viewsOf("8_WindowsNode", true),
  ];
  expect(active.discovered).toBeGreaterThan(idle.discovered);
  expect(active.views).toEqual(idle.views);
});

test("the attacker sees nothing of alerts and scans", async () => {
  const viewsOf = async (defence, order) => {
    const { attacker, step } = await started(defence);
    return Array.from({ length: 10 }, (_, option) => {
      step(order, [Kind.Local, 0, 0, option % 5, 0]);
      return `${attacker.observations} ${attacker.masks}`;
    });
  };
  expect(await viewsOf({ exploitAlertOdds: 1 }, "Scan 3_LinuxNode")).toEqual(
    await viewsOf(QUIET, "Wait"),
  );
});
