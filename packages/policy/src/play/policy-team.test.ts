import { Game } from "@redoubt/arenas";
import { DecisionRows, playChunk, Random, readScenario, streamWords } from "@redoubt/sim-core";
import { openModel } from "../models/architectures.ts";
import { initialPerceptron } from "../models/perceptron-weights.ts";
import { findEncoding } from "../policy.ts";
import { Categorical } from "./distributions.ts";
import { PolicyTeam } from "./policy-team.ts";

const SHORT = { extends: "cage4", phaseTicks: [30, 30, 30] };
const LARGER = {
  ...SHORT,
  hosts: { users: { min: 20, max: 30 } },
  blue: { durations: { analyse: 4 } },
};

test.each([
  ["flat", ["aligned-padding", "file-info"], SHORT],
  ["flat", ["padding"], SHORT],
  ["per-host", ["alert-detail"], SHORT],
  ["per-host-v2", ["alert-detail"], SHORT],
  ["per-host-v2", ["alert-detail", "aligned-padding"], LARGER],
  ["host-cells", ["file-info"], LARGER],
  ["per-host", ["alert-detail", "aligned-padding"], LARGER],
])(
  "%s with %s decides just when it is idle, within the mask",
  async (network, wrappers, scenario) => {
    const game = await Game.open(readScenario(scenario));
    const batch = game.createBatch(4, wrappers);
    const encoder = findEncoding(game.side, network).createEncoder(batch.spec);
    const sizes = [encoder.inputs, 8, encoder.choices + 1];
    using model = await openModel(
      initialPerceptron({ sizes }, new Random(streamWords(0, 0, "", 1))),
      "wasm",
    );
    const decisions = new DecisionRows(encoder.inputs, encoder.choices);
    const decided = new Set();
    const team = new PolicyTeam(batch, encoder, model, new Categorical(), {
      rows: decisions,
      onDecision: (seat) => decided.add(seat),
    });
    const faults = [];
    const step = () => {
      for (const [agent, { actions, masks }] of batch.agents.entries()) {
        const { action, layout } = batch.spec.agents[agent];
        for (let slot = 0; slot < 4; slot++) {
          const isIdle = batch.isIdle(slot, agent);
          const isAllowed = isIdle
            ? masks[slot * action.sizes[0] + actions[slot]]
            : actions[slot] === layout.sleep;
          if (decided.has(slot * 5 + agent) !== isIdle || !isAllowed) faults.push({ agent, slot });
        }
      }
      decided.clear();
      batch.step();
    };
    await playChunk({ ...batch, step }, team, { seed: 1, first: 0, count: 4 });
    expect(faults).toEqual([]);
    expect(decisions.count).toBeGreaterThan(400);
    const amplified = wrappers.includes("file-info") && network === "flat" ? [16] : [];
    const outliers = decisions.featuresFrom(0).filter((value) => !(value >= 0 && value <= 3));
    expect([...new Set(outliers)]).toEqual(amplified);
  },
);

test.each([
  ["flat", /agents of one size; add a wrapper/],
  ["per-host", /needs .* alert-detail/],
])("%s says which wrapper it lacks", async (network, message) => {
  const game = await Game.open(readScenario("cage4"));
  const { spec } = game.createBatch(1);
  expect(() => findEncoding(game.side, network).createEncoder(spec)).toThrow(message);
});

test("a model with memory is told of each new episode, and whose each decision is", async () => {
  const game = await Game.open(readScenario(SHORT));
  const batch = game.createBatch(3, ["alert-detail"]);
  const encoder = findEncoding(game.side, "per-host").createEncoder(batch.spec);
  let memory;
  const counter = {
    resetMemory(seats) {
      memory = Array(seats).fill(0);
    },
    forward(rows, first) {
      for (let decision = first; decision < rows.count; decision++) memory[rows.seats[decision]]++;
      return new Float32Array(rows.rows * rows.outputs);
    },
  };
  const team = new PolicyTeam(batch, encoder, counter, new Categorical());
  for (const count of [3, 2]) {
    const idleTicks = Array(5 * count).fill(0);
    const step = () => {
      for (const seat of idleTicks.keys())
        idleTicks[seat] += batch.isIdle((seat / 5) | 0, seat % 5);
      batch.step();
    };
    await playChunk({ ...batch, step }, team, { seed: 1, first: 0, count });
    expect(memory).toEqual(idleTicks);
  }
});
