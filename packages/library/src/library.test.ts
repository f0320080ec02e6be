import {
  appendObservation,
  createBatch,
  createEnvironment,
  InputError,
  play,
  RedAction,
} from "./index.ts";
import { recordedDefenders } from "./testing/recorded-defenders.ts";

const sleepAll = (environment) =>
  Object.fromEntries(environment.agents.map((name) => [name, environment.layout(name).sleep]));

test("scores are the same at any batch size", async () => {
  const run = (batchSize) =>
    play(recordedDefenders.random, { episodes: 23, seed: "any text", batchSize });
  const one = await run(1);
  for (const batchSize of [2, 7, 100]) expect(await run(batchSize)).toEqual(one);
  expect(new Set(one.scores).size).toBeGreaterThan(20);
});

test("a single environment plays the seed's episodes in order", async () => {
  const environment = await createEnvironment({ seed: 5 });
  const playOut = (options) => {
    let score = 0;
    for (let step = environment.reset(options); !step.truncated; score += step.reward)
      step = environment.step(sleepAll(environment));
    return score;
  };
  const { scores } = await play(recordedDefenders.sleep, { seed: 5, episodes: 3 });
  expect([playOut(), playOut(), playOut({ episode: 2 }), playOut({ seed: 5 })]).toEqual([
    ...scores,
    scores[0],
  ]);
  expect(() => environment.step(sleepAll(environment))).toThrow(/call reset\(\) first/);
  environment.reset();
  expect(() => environment.step({ blue_agent_0: 0 })).toThrow(/no action for blue_agent_1/);
});

test("an absent host's actions are labelled invalid", async () => {
  const environment = await createEnvironment({ wrappers: ["padding"] });
  const mask = environment.reset().masks.blue_agent_0;
  const labels = environment.actionLabels("blue_agent_0");
  expect(labels.map((label) => Number(!label.startsWith("[")))).toEqual([...mask]);
  expect(
    labels.some((label) => label.startsWith("[Invalid] Analyse restricted_zone_a_subnet_")),
  ).toBe(true);
  expect(labels.slice(82)).toEqual(Array(160).fill("[Padding] Sleep"));
});

test.each([
  [["file-info"], [108, 258], [82, 242]],
  [["padding"], [210, 210], [242, 242]],
  [
    ["file-info", "padding"],
    [258, 258],
    [242, 242],
  ],
  [
    ["aligned-padding", "file-info"],
    [258, 258],
    [242, 242],
  ],
  [["alert-detail"], [92 + 6 * 16 + 3, 210 + 6 * 48 + 3], [82, 242]],
])("%j gives observations of %j and %j actions", async (wrappers, lengths, sizes) => {
  const { spec } = await createBatch({ wrappers, size: 1 });
  const ends = [spec.agents[0], spec.agents[4]];
  expect([
    ends.map(({ observation }) => observation.shape[0]),
    ends.map(({ action }) => action.sizes[0]),
  ]).toEqual([lengths, sizes]);
});

test("the two paddings differ in where things are", async () => {
  const at = async (wrapper) => {
    const [{ layout, action }] = (await createBatch({ wrappers: [wrapper, "file-info"], size: 1 }))
      .spec.agents;
    return [
      action.labels[16],
      layout.sleep,
      layout.fields.messages.offset,
      layout.fields.files.offset,
    ];
  };
  expect(await at("padding")).toEqual(["Monitor", 49, 60, 210]);
  expect(await at("aligned-padding")).toEqual(["[Padding] Sleep", 145, 178, 210]);
});

test("alert-detail tells how the last action stands", async () => {
  const environment = await createEnvironment({ wrappers: ["alert-detail"] });
  environment.reset();
  const after = (action) =>
    environment
      .step({ ...sleepAll(environment), blue_agent_0: action })
      .observations.blue_agent_0.slice(-3)
      .join("");
  // Analyse for two ticks, Sleep, Block, and the same Block again.
  expect([0, 49, 49, 58, 58].map(after)).toEqual(["100", "010", "000", "010", "001"]);
});

test("a user's wrapper can keep a memory for each episode, and an agent finds it in its layout", async () => {
  const clock = appendObservation({
    name: "clock",
    high: 255,
    length: () => 1,
    create: () => (_, into) => into[0]++,
  });
  const seen = [];
  const createAgent = ({ agent, layout }) => ({
    act(observation) {
      if (agent === "blue_agent_4") seen.push(observation[layout.fields.clock.offset]);
      return layout.sleep;
    },
  });
  await play(createAgent, {
    scenario: { extends: "cage4", phaseTicks: [1, 1, 1] },
    wrappers: [clock],
    episodes: 2,
    batchSize: 1,
  });
  expect(seen).toEqual([1, 2, 3, 1, 2, 3]);
});

test("a user's red strategy plays, and one that names no real host is refused", async () => {
  const red = (pick) => ({
    name: "mine",
    create: ({ startHost }) => ({
      choose: () => ({ action: RedAction.Impact, target: pick(startHost) }),
    }),
  });
  const { figures } = await play(recordedDefenders.sleep, {
    red: red((host) => host),
    episodes: 1,
  });
  // Attacker 0's Impacts fall due in the odd ticks, and cost 5 in phase 0.
  expect(figures["zone:contractor_network_subnet"]).toEqual([-5 * 83]);
  await expect(play(recordedDefenders.sleep, { red: red(() => undefined) })).rejects.toThrow(
    /mine must choose a RedAction and a host/,
  );
});

test.each([
  [
    { red: "blue", size: 1 },
    /unknown red strategy "blue"; use one of: finite-state, discovery, random, sleep/,
  ],
  [{ wrappers: ["files"], size: 1 }, /unknown wrapper "files"/],
  [{ scenario: { arena: "chess" }, size: 1 }, /arena: unknown arena "chess"/],
  [{ size: 0 }, /batch size must be a whole number from 1/],
  [{ scenario: { extends: "cage4", hosts: { users: { max: 1000 } } }, size: 16_000 }, /over 1 GB/],
])("%j is refused", async (options, message) => {
  await expect(createBatch(options)).rejects.toThrow(message);
  await expect(createBatch(options)).rejects.toBeInstanceOf(InputError);
});
