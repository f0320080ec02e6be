import { Game } from "@redoubt/arenas";
import { DecisionRows, playChunk, Random, readScenario, streamWords } from "@redoubt/sim-core";
import { initialPerceptron, Model } from "./perceptron.ts";
import { findEncoding } from "./policy-file.ts";
import { PolicyTeam } from "./policy-team.ts";
import { Softmax } from "./softmax.ts";
import { useBackend } from "./tensorflow.ts";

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
  ["per-host", ["alert-detail", "aligned-padding"], LARGER],
])(
  "%s with %s decides just when it is idle, within the mask",
  async (network, wrappers, scenario) => {
    const game = await Game.open(readScenario(scenario));
    const batch = game.createBatch(4, wrappers);
    const encoder = findEncoding(game.side, network).createEncoder(batch.spec);
    const sizes = [encoder.inputs, 8, encoder.choices + 1];
    const model = new Model(
      await useBackend("wasm"),
      initialPerceptron(sizes, new Random(streamWords(0, 0, "", 1))),
    );
    const decisions = new DecisionRows(encoder.inputs, encoder.choices);
    const decided = new Set();
    const team = new PolicyTeam(batch, encoder, model, new Softmax(), {
      decisions,
      record: (seat) => decided.add(seat),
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
    const amplified = wrappers.includes("file-info") ? [16] : [];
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
