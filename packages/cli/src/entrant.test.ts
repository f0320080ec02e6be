import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeWith, moduleBundle, PYTHON } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { workspace } from "./testing/redoubt.ts";

test("init, validate, pack and submit", async () => {
  const { folder, redoubt, json } = workspace();
  const agent = join(folder, "mine/agent.ts");
  await redoubt("init mine --team Blue");
  const typeCheck = () =>
    spawnSync(process.execPath, [installedPath("node_modules/typescript/bin/tsc"), "-p", "mine"], {
      cwd: folder,
      encoding: "utf8",
    }).stdout;
  expect(typeCheck()).toBe("");
  expect(await json("validate mine")).toMatchObject({ status: "ok", episodes: 5 });

  const packed = await json("pack mine");
  expect(packed).toMatchObject({
    path: "mine.zip",
    files: ["agent.ts", "submission.json", "tsconfig.json"],
  });
  expect((await json("submit mine.zip mine")).entries).toEqual(
    [true, false].map((isNew) => ({
      submission: "mine",
      team: "Blue",
      bundle: packed.bundle,
      isNew,
    })),
  );

  appendFileSync(
    agent,
    "export const wrong = (context: AgentContext) => context.layout.nothing;\n",
  );
  expect(typeCheck()).toMatch(/'nothing' does not exist on type 'Layout'/);
  for (const line of ["init mine", "pack mine"])
    expect(await redoubt(line)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--force/),
    });
  expect(readFileSync(agent, "utf8")).toContain("wrong");

  await redoubt("submit mine");
  expect((await json("leaderboard --competition official")).boards[0].entries).toMatchObject([
    { bundle: packed.bundle, status: "missing" },
    { status: "missing" },
  ]);
  expect((await redoubt("compare mine sleep --episodes 6")).stdout).toMatch(/mine is better/);
  expect((await redoubt("init mine --force")).status).toBe(0);
  expect(readFileSync(agent, "utf8")).not.toContain("wrong");
});

test("a bundle that does not build is neither packed nor entered", async () => {
  const { redoubt, json } = workspace();
  const broken = moduleBundle("export default {{");
  for (const verb of ["pack --out b.zip", "submit", "validate"]) {
    const { status, stdout, stderr } = await redoubt(verb, broken);
    expect([status, stdout + stderr]).toEqual([
      1,
      expect.stringMatching(/invalid: agent\.ts:1:\d+: /),
    ]);
  }
  expect((await json("leaderboard --competition official")).boards[0].entries).toEqual([]);
});

test("a database kept inside a bundle's folder does not become part of it", async () => {
  const { json, redoubt } = workspace();
  await redoubt("init .");
  const hashOf = async () =>
    (await json("evaluate . --episodes 1 --db results.sqlite")).results[0].bundle;
  expect(await hashOf()).toBe(await hashOf());
});

describeWith("bubblewrap", "python")("in Python", () => {
  test("the starter gets exactly the TypeScript round-robin's scores", async () => {
    const { redoubt, json } = workspace();
    await redoubt("init snake --language python");
    const { results } = await json(
      "evaluate snake round-robin-v1 --episodes 130 --seed 9 --python",
      PYTHON,
    );
    expect(results[0].scores).toHaveLength(130);
    expect(results[0].scores).toEqual(results[1].scores);
  });

  const challengeBundle = (choice) => ({
    "a/submission.json": { name: "a", command: ["python3", "agent.py"] },
    "a/agent.py": `
import random, redoubt, numpy

class MyAgent:
    def __init__(self, name):
        self.name = name
    def get_action(self, observation, action_space):
        assert observation.dtype == numpy.int64 and len(observation) in (92, 210)
        return ${choice}

redoubt.run_challenge_agent(MyAgent)
`,
  });

  test.each([
    ["action_space.sample()", "ok"],
    ["random.randrange(82) if numpy.random.rand() < 0.5 else numpy.int64(49)", "ok"],
    ["random.SystemRandom().randrange(82)", "unrepeatable"],
  ])("a challenge agent that returns %s is %s", async (choice, status) => {
    expect(
      await workspace(challengeBundle(choice)).json("validate a --python", PYTHON),
    ).toMatchObject({ status });
  });

  test("context.random gives a TypeScript agent's numbers, and messages arrive", async () => {
    const { json } = workspace({
      "py/submission.json": { name: "py", command: ["python3", "agent.py"] },
      "py/agent.py": `
import redoubt

class Agent:
    def __init__(self, context):
        self.random = context.random
    def act(self, observation, mask):
        return {"action": int(self.random() * 60) + int(observation[-8:].sum()), "message": int(self.random() * 256)}

redoubt.run(Agent)
`,
    });
    const twin = moduleBundle(`export default ({ random }) => ({
      act: (observation) => ({ action: Math.floor(random() * 60) + observation.slice(-8).reduce((a, b) => a + b), message: Math.floor(random() * 256) }),
    })`);
    const { results } = await json("evaluate --episodes 4 py", twin, "--python", PYTHON);
    expect(results[0].figures).toEqual({ ...results[1].figures, score: expect.any(Number) });
    expect(results[0].scores).toEqual(results[1].scores);
  });

  test("without bubblewrap a command is refused, unless it is trusted, which is marked", async () => {
    const python = spawnSync(PYTHON, ["-c", "import sys; print(sys.executable, end='')"], {
      encoding: "utf8",
    }).stdout;
    const { redoubt, json } = workspace(challengeBundle("49"), { PATH: "/nowhere" });
    expect(await redoubt("evaluate a --python", python)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/bubblewrap, which is not installed; .*--trust/),
    });
    expect((await json("leaderboard")).boards).toEqual([]);
    expect((await json("evaluate a --episodes 2 --trust --python", python)).results).toMatchObject([
      { status: "ok", trusted: true },
    ]);
    expect((await redoubt("leaderboard")).stdout).toMatch(/1 +a .* unconfined/);
  });

  test("an interpreter without numpy is bad input, and not the submission's failure", async () => {
    const { redoubt, folder } = workspace(challengeBundle("49"));
    spawnSync(PYTHON, ["-m", "venv", "--without-pip", join(folder, "bare")]);
    expect(await redoubt("evaluate a --python bare")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/needs a python3 with numpy/),
    });
  });
});
