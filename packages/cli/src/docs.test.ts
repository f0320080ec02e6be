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
  expect(Object.keys(sources)).toHaveLength(6);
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
  const [agent, ...scripts] = examples("python", "python");

  test("the agent plays", async () => {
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
      stdout: expect.stringMatching(/^-\d/),
    });
  });
});
