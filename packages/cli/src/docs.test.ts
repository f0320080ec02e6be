import { spawnSync } from "node:child_process";
import { DEFAULT_LIMITS } from "@redoubt/runner";
import { describeWith, moduleBundle, PYTHON } from "@redoubt/runner/testing/bundles";
import { installedPath, readScenario } from "@redoubt/sim-core";
import { createEnvironment } from "redoubt";
import { compiledProject, examples, page } from "./testing/docs.ts";
import { workspace } from "./testing/redoubt.ts";

const missingFrom = (text, names) => names.filter((name) => !text.includes(name));

test("the library's examples type-check against the built package, and run", () => {
  const sources = Object.fromEntries(
    examples("library", "ts").map((code, index) => [`example${index}.mts`, code]),
  );
  const { node } = compiledProject(sources);
  expect(Object.keys(sources)).toHaveLength(10);
  for (const name of Object.keys(sources))
    expect(node(name.replace(".mts", ".mjs"))).toMatchObject({ status: 0, stderr: "" });
});

test("the example agent plays the example scenario, and the example competition loads", async () => {
  const { json } = workspace({
    "lab.json": examples("scenarios", "json")[0],
    "cup.json": examples("competitions", "json")[0],
  });
  const bundle = moduleBundle(
    examples("agents", "ts")[0],
    JSON.parse(examples("agents", "json")[0]),
  );
  const [result] = (await json("evaluate --scenario lab.json --episodes 5", bundle)).results;
  expect(result.figures["zone:lab_subnet"]).toBeLessThan(0);
  expect((await json("leaderboard --competition cup.json")).boards[0].opponents).toHaveLength(4);
});

test("the attack graph's examples play", async () => {
  const [office, scripted] = examples("networks", "json");
  const { json } = workspace({
    "moves.json": examples("attack-graph", "json")[0],
    "office.json": office,
    "scripted.json": scripted,
  });
  const { steps } = await json("play --scenario tiny --script moves.json");
  expect(steps.map(({ raw }) => raw)).toEqual([11, 11, 9, 1000]);

  const [attacker] = examples("attack-graph", "ts");
  compiledProject({ "agent.mts": attacker });
  const bundle = moduleBundle(attacker, { arena: "attack-graph" });
  const figuresOn = async (scenario) =>
    (await json(`evaluate --scenario ${scenario}`, bundle)).results[0].figures;
  const watched = await figuresOn("office.json --honeytokens page");
  expect(watched.won).toBe(1);
  expect(watched.caught).toBeGreaterThan(0);
  expect((await figuresOn("scripted.json")).reimagings).toBeGreaterThan(0);
});

test("the coverage gym's example target builds and runs", async () => {
  const { folder, json } = workspace({
    "target.ts": examples("coverage", "ts")[0],
    "mine.json": examples("coverage", "json")[0],
    "inputs.json": [[], [0, 2], [0, 2 + 79]],
  });
  const flags = page("coverage")
    .match(/`asc (.*?)`/)[1]
    .split(" ");
  const asc = installedPath("node_modules/assemblyscript/bin/asc.js");
  expect(spawnSync(process.execPath, [asc, ...flags], { cwd: folder }).status).toBe(0);
  const { steps } = await json("play --scenario mine.json --script inputs.json");
  expect(steps.map(({ status }) => status)).toEqual(["ok", "ok", "trap"]);
  expect(steps[1].reward).toBeGreaterThan(steps[0].reward);
});

test.each(["attack-graph", "coverage"])(
  "every field and figure of the arena %s is documented",
  async (arena) => {
    const { spec } = await createEnvironment({
      arena,
      wrappers: arena === "coverage" ? ["sparse"] : [],
    });
    const names = [
      ...Object.keys(spec.agents[0].observation.fields),
      ...spec.figures.filter((name) => !name.includes(":")),
    ];
    expect(
      missingFrom(
        page(arena),
        names.map((name) => `\`${name}\``),
      ),
    ).toEqual([]);
  },
);

test("every command, flag and limit is documented", async () => {
  const { redoubt } = workspace();
  const commands = (await redoubt("--help")).stdout.match(/(?<=^ {2}redoubt )\w+/gm);
  const helps = await Promise.all(commands.map((name) => redoubt(`${name} --help`)));
  const flags = helps
    .flatMap(({ stdout }) => stdout.match(/--[a-z-]+/g))
    .filter((flag) => flag !== "--version");
  expect(
    missingFrom(page("commands") + page("confinement") + page("training"), [
      ...commands.map((name) => `| \`${name}`),
      ...flags,
    ]),
  ).toEqual([]);
  expect(
    missingFrom(
      page("confinement"),
      Object.entries(DEFAULT_LIMITS).map(([key, value]) => `\`${key}\` | ${value} |`),
    ),
  ).toEqual([]);
});

test("every field, figure and scenario key is documented", async () => {
  const { spec } = await createEnvironment({ wrappers: ["file-info", "alert-detail"] });
  const fields = Object.entries(spec.agents[0].observation.fields);
  const rows = fields.slice(0, 7).map(([name, { length }]) => `| \`${name}\` | ${length} |`);
  const names = [
    ...fields.map(([name]) => name),
    ...Object.keys(spec.state.fields),
    ...spec.figures.filter((name) => !/^(zone:|phase)/.test(name)),
  ];
  expect(missingFrom(page("enterprise"), [...rows, ...names.map((name) => `\`${name}\``)])).toEqual(
    [],
  );
  const { data } = readScenario("cage4");
  const keys = ["hosts", "blue", "green", "red"].flatMap((part) =>
    Object.keys(data[part]).map((key) => `\`${part}.${key}`),
  );
  expect(missingFrom(page("scenarios"), keys)).toEqual([]);
});

describeWith("python")("the Python examples", () => {
  const { agents, scripts } = Object.groupBy(examples("python", "python"), (code) =>
    code.includes("redoubt.run") ? "agents" : "scripts",
  );

  test.each(agents)("agent %# plays", async (agent) => {
    const { json } = workspace({
      "a/agent.py": agent,
      "a/submission.json": { name: "a", command: ["python3", "agent.py"] },
    });
    expect(await json("validate a --trust --python", PYTHON)).toMatchObject({ status: "ok" });
  });

  test.each(scripts)("script %# runs", (script) => {
    const env = { ...process.env, PYTHONPATH: installedPath("packages/python-client/src") };
    expect(spawnSync(PYTHON, ["-B", "-c", script], { env, encoding: "utf8" })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^-?\d/),
    });
  });
});
