import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Game } from "@redoubt/arenas";
import { decodePolicy, openModel } from "@redoubt/policy";
import { describeWith, SHORT_GAME } from "@redoubt/runner/testing/bundles";
import { DecisionRows, readScenario } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { Collector, decodeCheckpoint, playRollout } from "@redoubt/trainer";
import { until, workspace } from "./testing/redoubt.ts";

/** An update is 240 steps. */
const RECIPE = {
  scenario: ["short.json"],
  episodesPerUpdate: 8,
  minibatches: 2,
  testEpisodes: 1,
  evaluateEvery: 5,
  evaluationEpisodes: 20,
};
const TRAIN = "train --recipe set-up/quick.json --backend wasm --workers 2";

function training() {
  const space = workspace({ "set-up/short.json": SHORT_GAME, "set-up/quick.json": RECIPE });
  const path = (name) => join(space.folder, name);
  const read = (name) => readFileSync(path(name));
  const rows = (out) => {
    const [header, ...lines] = `${read(`${out}/metrics.csv`)}`
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    return lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
  };
  const checkpoint = (out) => decodeCheckpoint(read(`${out}/checkpoint.safetensors`), out);
  const stored = () => {
    using store = new Store(path("redoubt.db"));
    return store.trainings
      .list()
      .map((run) => ({ ...run, metrics: store.trainings.metricsOf(run.id) }));
  };
  return { ...space, path, read, rows, checkpoint, stored };
}

const counting = (count) => Array.from({ length: count }, (_, index) => index + 1);

test("the result is a bundle of the best policy, which plays as it did in training", async () => {
  const { json, redoubt, path, read, rows, checkpoint, stored } = training();
  const result = await json(`${TRAIN} --steps 3000 --out mine --team Us`);
  expect(result).toMatchObject({ status: "done", backend: "wasm", updates: 13, steps: 3120 });

  const evaluations = rows("mine").filter(({ evaluation }) => evaluation !== "");
  expect(evaluations.map(({ update }) => update)).toEqual(["5", "10", "13"]);
  expect(result.best.evaluation).toBe(Math.max(...evaluations.map(({ evaluation }) => evaluation)));
  const { results } = await json(
    "evaluate mine --scenario set-up/short.json --episodes 20 --seed",
    "validation 0",
  );
  expect(results[0]).toMatchObject({ submission: "mine", mean: result.best.evaluation });

  const logProbabilitiesOf = async (policy) => {
    const { recipe } = checkpoint("mine").plan;
    const collector = new Collector(await Game.open(readScenario(SHORT_GAME)), recipe);
    const rows = new DecisionRows(collector.encoder.inputs, collector.encoder.choices);
    using model = await openModel(policy, "wasm");
    const chunk = { seed: 9, first: 0, count: 2 };
    const { samples } = await playRollout(collector, chunk, { model, rows }, recipe);
    return samples.map(({ logProbability }) => logProbability);
  };
  const saved = await logProbabilitiesOf(decodePolicy(read("mine/policy.safetensors"), "policy"));
  expect(new Set(saved).size).toBeGreaterThan(50);
  expect(saved).toEqual(await logProbabilitiesOf(checkpoint("mine").best.policy));

  expect(stored()).toMatchObject([{ name: "mine", status: "done", updates: 13 }]);
  expect(stored()[0].metrics.map(({ score }) => `${score}`)).toEqual(
    rows("mine").map(({ score }) => score),
  );
  expect(readdirSync(path("mine")).filter((name) => name.includes("tfevents"))).toHaveLength(1);

  await redoubt("pack mine");
  const { entries } = await json("submit mine mine.zip");
  expect(entries).toMatchObject([{ team: "Us", isNew: true }, { isNew: false }]);
});

test.each([
  ["SIGINT", 130],
  ["SIGKILL", null],
])("after %s, --resume ends with the very weights of an unbroken run", async (signal, status) => {
  const { start, json, path, rows, checkpoint, stored } = training();
  const { child, ended } = start(`${TRAIN} --steps 24000 --out broken`);
  await until(() => existsSync(path("broken/metrics.csv")) && rows("broken").length > 6);
  process.kill(-child.pid, signal);
  expect((await ended).status).toBe(status);
  expect(checkpoint("broken").learner.updates).toBeLessThan(100);

  expect(await json("train --resume --out broken --backend wasm --workers 2")).toMatchObject({
    status: "done",
    updates: 100,
  });
  expect(rows("broken").map(({ update }) => Number(update))).toEqual(counting(100));
  expect(stored()[0].metrics.map(({ update }) => update)).toEqual(counting(100));
  await json(`${TRAIN} --steps 24000 --out whole`);
  expect(checkpoint("broken").learner).toEqual(checkpoint("whole").learner);
  expect(checkpoint("broken").best).toEqual(checkpoint("whole").best);
});

test("a result is never replaced unasked, nor resumed with another recipe", async () => {
  const { json, redoubt, path, read } = training();
  await json(`${TRAIN} --steps 1 --out mine`);
  writeFileSync(path("mine/notes.txt"), "mine");
  const before = read("mine/checkpoint.safetensors");
  const refusal = async (line) => {
    const { status, stderr } = await redoubt(line);
    expect(status).toBe(2);
    return stderr;
  };
  expect(await refusal(`${TRAIN} --out mine`)).toMatch(/mine: has a .* already; pass --resume/);
  expect(await refusal("train --resume --out mine --clip 0.1")).toMatch(
    /clip was 0.2 and is now 0.1/,
  );
  expect(await refusal("train --resume --out other")).toMatch(/no checkpoint/);
  expect(await refusal("train --force --out mine --wrappers file-info")).toMatch(/alert-detail/);
  writeFileSync(
    path("set-up/short.json"),
    JSON.stringify({ ...SHORT_GAME, phaseTicks: [9, 9, 9] }),
  );
  expect(await refusal(`${TRAIN} --resume --out mine`)).toMatch(/scenario has other contents/);
  expect(read("mine/checkpoint.safetensors")).toEqual(before);

  expect(await json("train --resume --out mine --steps 480")).toMatchObject({ updates: 2 });
  expect(await json(`${TRAIN} --steps 1 --out mine --force`)).toMatchObject({ updates: 1 });
  expect(`${read("mine/notes.txt")}`).toBe("mine");
  writeFileSync(path("mine/checkpoint.safetensors"), before.with(-9, 77));
  expect(await refusal("train --resume --out mine")).toMatch(/is damaged/);
});

test("a loss that turns NaN stops the run, and the last good policy stays", async () => {
  const { json, redoubt, checkpoint, stored } = training();
  const { status, stdout } = await redoubt(
    `${TRAIN} --steps 24000 --out mine --learning-rate 1e30`,
  );
  expect([status, stdout]).toEqual([1, expect.stringMatching(/The loss turned NaN/)]);
  expect(checkpoint("mine").learner.policy.parameters.every(Number.isFinite)).toBe(true);
  expect(stored()[0].status).toBe("diverged");
  expect((await json("evaluate mine --episodes 2")).results[0].status).toBe("ok");
});

test("a script is imitated in its own episodes, and a policy's weights are taken over", async () => {
  const { json, rows, checkpoint } = training();
  const imitating = "--from round-robin-v1 --imitation-updates 10 --memory 2 --pooling";
  await json(`${TRAIN} ${imitating} --steps 2640 --evaluate-every 99 --out pupil`);
  const teacher = "evaluate round-robin-v1 --scenario set-up/short.json --episodes 8 --seed";
  const { results } = await json(teacher, "training\n0");
  const all = rows("pupil");
  expect(Number(all[0].score)).toBe(results[0].mean);
  expect(all[9].policyLoss / all[0].policyLoss).toBeLessThan(0.7);
  expect(Math.abs(all[10].policyLoss)).toBeLessThan(0.2);

  await json(`${TRAIN} --from pupil --steps 1 --learning-rate 1e-30 --out heir`);
  const { parameters, ...shape } = checkpoint("pupil").best.policy;
  expect(checkpoint("heir").best.policy).toMatchObject(shape);
  const inherited = checkpoint("heir").best.policy.parameters;
  expect(parameters.filter((value, at) => Math.abs(value - inherited[at]) > 1e-20)).toHaveLength(0);
});

test("a flat policy trains on a mix, and says so when a scenario does not fit it", async () => {
  const { json, redoubt, path, rows } = training();
  const mix = "--scenario set-up/short.json,cage4 --red sleep,random --episodes-per-update 1";
  await json(`${TRAIN} ${mix} --network flat --hidden 8 --steps 1056 --out mine`);
  expect(rows("mine").map(({ steps }) => Number(steps))).toEqual([30, 60, 558, 1056]);

  writeFileSync(path("big.json"), JSON.stringify({ ...SHORT_GAME, hosts: { users: { max: 20 } } }));
  expect((await json("evaluate mine --scenario big.json")).results[0]).toMatchObject({
    status: "invalid",
    message: expect.stringMatching(/has 258 inputs and 242 actions, but this scenario/),
  });
  expect(
    (await redoubt("train --network flat --scenario cage4,big.json --out two")).stderr,
  ).toMatch(/big.json: its network has 258/);
});

test.each([
  ["--minutes 1 --steps 5", /give one budget/],
  ["--minutes soon", /--minutes takes a number/],
  ["--network deep", /network: unknown value "deep"; use one of: per-host-v2, per-host, /],
  ["--side purple", /unknown side "purple"; use one of: blue, /],
  ["--scenario cage4 --side attacker", /unknown side "attacker"; use one of: blue/],
  ["--hidden 64,0", /hidden.1: must be at least 1/],
  ["--hidden 2048,2048,2048", /over the limit/],
  ["--red nobody", /unknown red strategy "nobody"/],
  ["--recipe set-up/short.json", /short.json: unknown key "extends"/],
  ["--seed 1,2,1", /the seeds 1, 2, 1 are not all different/],
  ["--from nobody", /from: .*nobody/],
  ["--from deep-q --scenario cage4", /attack-graph/],
  ["--from credential-lookup --scenario chain-4", /cannot be imitated/],
  ["--from sentinel --imitation-updates 0", /sentinel has no weights that fit/],
  ["--network flat --critic central", /flat has no central critic/],
  ["--reward progress", /no measure of progress/],
  ["--seed 1 --seed 2", /--seed is given twice/],
])("%s is refused in one line, and nothing is written", async (flags, message) => {
  const { redoubt, folder } = training();
  const { status, stderr } = await redoubt(`train --out mine ${flags}`);
  expect([status, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
  expect(readdirSync(folder)).toEqual(["set-up"]);
});

describeWith("native backend")("the native backend", () => {
  test("trains as WASM does", async () => {
    const { json, rows } = training();
    const line = "train --recipe set-up/quick.json --workers 2 --steps 240";
    expect(await json(`${line} --out native --backend native`)).toMatchObject({
      status: "done",
      backend: "native",
    });
    await json(`${line} --out wasm --backend wasm`);
    expect(Number(rows("native")[0].valueLoss)).toBeCloseTo(Number(rows("wasm")[0].valueLoss), 4);
  });
});
