import { initialPerceptron, NotANumberError, openModel, useBackend } from "@redoubt/policy";
import { allocateTeam, packFields, Random, streamWords } from "@redoubt/sim-core";
import { defaultSettings } from "../../recipe/defaults.ts";
import { initialAdam, openAdam } from "../adam.ts";
import { ppoUpdate } from "./ppo.ts";
import { createShard } from "./shard.ts";

/** Another arena altogether: a cue shows one of 3 doors, and that door pays 1, but a tick later. */
function doors(size, isShownOnce = false) {
  const agent = {
    name: "player",
    observation: { type: "float32", ...packFields([{ name: "cue", length: 3, high: 7 }]) },
    action: { type: "discrete", sizes: [3], mask: { length: 3, fixed: true } },
  };
  const { agents, observations, masks, actions } = allocateTeam([agent], size);
  const [live, rewards, scores, ticks, owed] = Array.from(
    { length: 5 },
    () => new Float64Array(size),
  );
  const streams = [];
  const right = [];
  const cue = (slot) => {
    observations.fill(0, 3 * slot, 3 * slot + 3);
    if (isShownOnce && ticks[slot] > 0) return;
    right[slot] = streams[slot].below(3);
    observations[3 * slot + right[slot]] = 7;
  };
  masks.fill(1);
  return {
    spec: {
      sides: [{ name: "player", agents: 1 }],
      agents: [agent],
      maxSteps: 11,
      figures: ["score"],
    },
    ...{ size, agents, live, rewards },
    reset(slot, seed, episode) {
      streams[slot] = new Random(streamWords(seed, episode, "doors", 1));
      scores[slot] = ticks[slot] = owed[slot] = 0;
      live[slot] = 1;
      cue(slot);
    },
    step() {
      for (let slot = 0; slot < size; slot++) {
        if (!live[slot]) continue;
        scores[slot] += rewards[slot] = owed[slot];
        owed[slot] = +(actions[slot] === right[slot]);
        live[slot] = +(++ticks[slot] < 11);
        cue(slot);
      }
    },
    readFigures: (slot, into) => into.set([scores[slot]]),
    ownReward: (slot) => rewards[slot],
  };
}

async function trainDoors(updates, changes = {}, isShownOnce = false) {
  const tf = await useBackend("wasm");
  const settings = {
    ...(await defaultSettings({ algorithm: "ppo", network: "flat" })),
    episodesPerUpdate: 31,
    minibatches: 4,
    learningRate: 0.02,
    ...changes,
  };
  const perceptron = initialPerceptron(
    { sizes: [3, 8, 4], memory: settings.memory },
    new Random(streamWords(0, 0, "", 1)),
  );
  using model = await openModel(perceptron, "wasm");
  using other = await openModel(perceptron, "wasm");
  const createBatch = (size) => doors(size, isShownOnce);
  const games = [{ side: { metrics: [{ figure: "score" }] }, createBatch }];
  const shards = [model, other].map((each) => createShard({ policy: each }, games, 16, settings));
  let learner = {
    policy: { network: "flat", ...perceptron },
    adam: initialAdam(perceptron.parameters.length),
    updates: 0,
  };
  const reports = [];
  for (let update = 0; update < updates; update++) {
    const result = await ppoUpdate({ shards, games: 1 }, settings, learner, update / updates);
    learner = result.state;
    reports.push({ ...result.report, tensors: tf.memory().numTensors });
  }
  return reports;
}

test("learns a tiny task through the contract alone, and leaks no tensor", async () => {
  const reports = await trainDoors(50);
  expect(reports[0]).toMatchObject({ steps: 31 * 11, learningRate: 0.02 });
  expect(reports[0].score).toBeLessThan(4.5);
  expect(reports.at(-1).score).toBeGreaterThan(9.5);
  expect(reports[25].learningRate).toBeCloseTo(0.01, 9);
  expect(reports.at(-1).tensors).toBe(reports[0].tensors);
});

test("memory learns a cue that is shown once, which a plain network cannot", async () => {
  const scoreWith = async (memory) => (await trainDoors(50, { memory }, true)).at(-1).score;
  expect(await scoreWith(4)).toBeGreaterThan(9);
  expect(await scoreWith(0)).toBeLessThan(5.5);
});

test.each([0, 4])(
  "before any step, training finds the probabilities that play gave, with memory %i",
  async (memory) => {
    const [report] = await trainDoors(1, { minibatches: 1, memory });
    expect(report).toMatchObject({ approxKl: 0, clipFraction: 0 });
  },
);

test("a loss that turns NaN is thrown", async () => {
  await expect(trainDoors(3, { rewardScale: 1e300 })).rejects.toThrow(NotANumberError);
});

test("gradients are averaged, and cut to the longest norm", async () => {
  const firstMoment = async (maxGradientNorm) => {
    using adam = await openAdam(await useBackend("wasm"), new Float32Array(2), initialAdam(2), {
      learningRate: 0.1,
      maxGradientNorm,
    });
    expect([...adam.step([Float32Array.of(6, 0), Float32Array.of(0, -8)])]).toEqual([
      expect.closeTo(-0.1, 4),
      expect.closeTo(0.1, 4),
    ]);
    return [...(await adam.save()).moments[0]];
  };
  expect(await firstMoment(100)).toEqual([expect.closeTo(0.3, 6), expect.closeTo(-0.4, 6)]);
  expect(await firstMoment(1)).toEqual([expect.closeTo(0.06, 6), expect.closeTo(-0.08, 6)]);
});
