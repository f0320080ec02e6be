import { crc32, deflateSync } from "node:zlib";
import { describeWith } from "@redoubt/runner/testing/bundles";
import * as fc from "fast-check";
import { createEnvironment, createGym } from "redoubt";
import { actionOf, stepBytes } from "./testing/targets.ts";

async function play(scenario, ...inputs) {
  const gym = await createGym(scenario);
  gym.reset();
  const steps = inputs.map((bytes) => {
    const { reward, done, info, observation } = stepBytes(gym, bytes);
    return { reward, done, status: info.status, counts: observation.filter(Boolean).join() };
  });
  const all = (key) => steps.map((step) => step[key]);
  return {
    rewards: all("reward"),
    dones: all("done"),
    statuses: all("status"),
    counts: all("counts"),
  };
}

const isRising = (values) =>
  values.every((value, index) => index === 0 || value > values[index - 1]);
const trapped = (count) => ({
  rewards: Array(count).fill(0),
  dones: Array(count).fill(true),
  statuses: Array(count).fill("trap"),
  counts: Array(count).fill(""),
});

test("simple_bits: each longer prefix is a new path with a higher reward", async () => {
  const { rewards, dones } = await play("FuzzSimpleBits-v0", [1], [1, 2], [1, 2, 3], [1, 2, 3, 4]);
  expect([isRising(rewards), dones]).toEqual([true, [false, false, false, false]]);
});

test("simple_bits: a repeat earns the same, and is done; then a new path is not", async () => {
  const { rewards, dones } = await play("FuzzSimpleBits-v0", [1, 1], [1, 1], []);
  expect([rewards[1], dones]).toEqual([rewards[0], [false, true, false]]);
});

test("simple_bits: each rule traps", async () => {
  expect(
    await play("FuzzSimpleBits-v0", [1, 2, 3, 4, 5], [17, 1], [...Array(10).fill(0), 1]),
  ).toEqual(trapped(3));
});

test("simple_loop: counts do not make a path", async () => {
  const { rewards, dones, statuses, counts } = await play(
    "FuzzSimpleLoop-v0",
    [42, 4],
    [42, 8],
    [42, 13],
    [42, 64],
  );
  expect(counts[1]).not.toBe(counts[0]);
  expect([dones, statuses]).toEqual([
    [false, true, true, false],
    ["ok", "ok", "trap", "ok"],
  ]);
  expect(rewards[3]).toBeGreaterThan(rewards[1]);
});

test("checksum_2_2: each valid record is a path of its own, and both trap", async () => {
  expect((await play("FuzzChecksum_2_2-v0", [], [44, 1, 1], [0, 0, 0, 46, 2, 1])).dones).toEqual([
    false,
    false,
    false,
  ]);
  expect(
    await play("FuzzChecksum_2_2-v0", [44, 1, 1, 46, 2, 1], [186, 200, 200, 87, 150, 150]),
  ).toEqual(trapped(2));
});

test.each([2, 4, 8].flatMap((k) => [2, 4, 8].map((n) => [k, n])))(
  "checksum_%i_%i traps exactly when all its records are valid",
  async (k, n) => {
    const gym = await createGym(`FuzzChecksum_${k}_${n}-v0`);
    const record = fc.uint8Array({ minLength: n, maxLength: n });
    await fc.assert(
      fc.property(
        fc.array(record, { minLength: k, maxLength: k }),
        fc.nat(k),
        (records, broken) => {
          const bytes = records.flatMap((data, index) => [
            (data.reduce((a, b) => a + b, 42 + index) + +(index === broken)) & 255,
            ...data,
          ]);
          expect(gym.stepRaw(actionOf(gym, bytes)).status).toBe(broken === k ? "trap" : "ok");
        },
      ),
      { numRuns: 20 },
    );
    expect(gym).toMatchObject({ inputSize: 72, dictSize: 257, eof: 256 });
  },
);

const SIGNATURE = [137, 80, 78, 71, 13, 10, 26, 10];
function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  const word = (value) => [24, 16, 8, 0].map((shift) => (value >> shift) & 255);
  return [...word(data.length), ...body, ...word(crc32(Uint8Array.from(body)))];
}
const HEADER = [...SIGNATURE, ...chunk("IHDR", [0, 0, 0, 1, 0, 0, 0, 1, 8, 6, 0, 0, 0])];
const IMAGE = [
  ...HEADER,
  ...chunk("IDAT", deflateSync(Buffer.from([0, 1, 2, 3, 4]))),
  ...chunk("IEND", []),
];

function testDecoder(scenario, inputs) {
  test("the further that a PNG gets, the higher the reward", async () => {
    const { rewards, statuses } = await play(scenario, ...inputs);
    expect([isRising(rewards), new Set(statuses)]).toEqual([true, new Set(["ok"])]);
  });

  test("an input gives the same matrix whatever ran before it, and in any environment", async () => {
    const [used, fresh] = await Promise.all([createGym(scenario), createGym(scenario)]);
    expect(used).toMatchObject({ inputSize: 1024, dictSize: 284, eof: 283 });
    const expected = Buffer.from(stepBytes(fresh, IMAGE).observation);
    await fc.assert(
      fc.property(
        fc.nat(IMAGE.length),
        fc.nat(255),
        fc.nat(IMAGE.length),
        (place, byte, length) => {
          stepBytes(used, IMAGE.toSpliced(place, 1, byte).slice(0, length + 20));
          expect(expected.equals(stepBytes(used, IMAGE).observation)).toBe(true);
        },
      ),
    );
  });
}

// LodePNG looks at nothing shorter than a header.
describe("LodePNG", () =>
  testDecoder("FuzzLodePNG-v0", [[], [...SIGNATURE, ...Array(30).fill(0)], HEADER, IMAGE]));
describeWith("libpng")("libpng", () =>
  testDecoder("FuzzLibPNG-v0", [[], SIGNATURE, HEADER, IMAGE]),
);

test("tokens and bytes are joined up to the first EOF", async () => {
  const gym = await createGym("FuzzLodePNG-v0");
  const inputOf = (...entries) => [
    ...gym.stepRaw([...entries, ...Array(1024 - entries.length).fill(27 + 9)]).inputData,
  ];
  expect(inputOf(0, 3, 27, 282, 283, 1)).toEqual([...SIGNATURE, ...Buffer.from("IHDR"), 0, 255]);
  expect([inputOf(283).length, inputOf().length, inputOf(...Array(1024).fill(0)).length]).toEqual([
    0, 1024, 8192,
  ]);
});

test("a bad action runs nothing, even if the fault comes after an EOF", async () => {
  const gym = await createGym("FuzzSimpleLoop-v0");
  const good = actionOf(gym, [42]);
  for (const bad of [
    good.slice(1),
    [...good, 0],
    good.with(7, 257),
    good.with(7, -1),
    good.with(0, 0.5),
    42,
  ]) {
    expect(() => gym.step(bad)).toThrow(/the action must be/);
    expect(() => gym.stepRaw(bad)).toThrow(/the action must be/);
  }
  expect(gym.step(good).info.totalCoverage.toJSON()).toMatchObject({
    paths: 1,
    pathsWithCounts: 1,
  });
});

test("records add up without wrapping, stepRaw leaves the episode alone, and reset clears it", async () => {
  const gym = await createGym("FuzzSimpleLoop-v0");
  const raws = [
    [42, 200],
    [42, 201],
    [42, 13],
  ].map((bytes) => gym.stepRaw(actionOf(gym, bytes)).stepCoverage);
  const merged = raws.reduce((total, coverage) => total.merge(coverage));
  expect(merged.toJSON()).toMatchObject({ crashes: 1, paths: 1, pathsWithCounts: 2 });
  expect(Math.max(...merged.counts.values())).toBe(401);

  const { done, reward, observation, info } = stepBytes(gym, [42, 200]);
  expect([done, info.totalCoverage.transitions]).toEqual([false, reward]);
  expect(Buffer.from(info.stepCoverage.matrix()).equals(observation)).toBe(true);
  expect(gym.reset().some(Boolean)).toBe(false);
  expect(stepBytes(gym, [42, 200]).done).toBe(false);
});

test("a scored episode goes on past done, and its sparse view holds the matrix", async () => {
  const scenario = { extends: "FuzzSimpleLoop-v0", maxSteps: 4 };
  const [dense, sparse] = await Promise.all(
    [[], ["sparse"]].map((wrappers) => createEnvironment({ scenario, wrappers })),
  );
  for (const environment of [dense, sparse]) environment.reset();
  const flags = [[42, 64], [42, 70], [42, 13], []].map((bytes) => {
    const [matrix, list] = [dense, sparse].map((environment) =>
      environment.step({ fuzzer: actionOf(environment.layout("fuzzer"), bytes) }),
    );
    const [, length, ...entries] = list.observations.fuzzer.subarray(0, 50);
    const cells = [...matrix.observations.fuzzer].flatMap((count, cell) =>
      count > 0 ? 256 * cell + count : [],
    );
    expect([length, entries.filter(Boolean).sort((a, b) => a - b)]).toEqual([matrix.reward, cells]);
    return [matrix.terminated, matrix.truncated];
  });
  expect(flags).toEqual([
    [false, false],
    [true, false],
    [true, false],
    [false, true],
  ]);
  expect(dense.figures()).toMatchObject({
    paths: 2,
    pathsWithCounts: 3,
    crashes: 1,
    runs: 4,
    lastDiscovery: 4,
  });
});
