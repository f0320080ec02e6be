import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { workspace } from "@redoubt/cli/testing/redoubt";
import { readBundle, zipBundle } from "@redoubt/runner";
import { describeWith, PYTHON, run } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";

const TESTS = installedPath("packages/python-client/tests/cyborg");
const ENTRY = `${TESTS}/entry`;

function python(args, { cwd = TESTS, path = [] } = {}) {
  const PYTHONPATH = [installedPath("packages/python-client/src"), ...path].join(delimiter);
  const env = { ...process.env, PYTHONPATH, PYTHONDONTWRITEBYTECODE: "1" };
  return spawnSync(PYTHON, args, { cwd, env, encoding: "utf8" });
}
const underStandIn = (args, options) => python(["-m", "redoubt.cyborg", ...args], options);

/** An entry whose wrapper runs `body` before each step, and whose agents act at random. */
const entryThat = (body, top = "") => ({
  "submission.py": `${top}
from CybORG.Agents import RandomAgent
from CybORG.Agents.Wrappers import BlueFlatWrapper

class Wrapper(BlueFlatWrapper):
    steps = 0
    def step(self, actions):
        self.steps += 1
        state = self.env.environment_controller.state
        ${body}
        return super().step(actions)

class Submission:
    AGENTS = {f"blue_agent_{number}": RandomAgent() for number in range(5)}
    wrap = Wrapper
`,
});
const scored = (files, options) => run(folderWith(files), { python: PYTHON, ...options });

describeWith("python")("the stand-in for CybORG", () => {
  test("passes its own tests", () => {
    const { status, stderr } = underStandIn(["-m", "unittest", "discover"]);
    expect(stderr).toMatch(/Ran [1-9]\d* tests .*\s+OK\s*$/);
    expect(status).toBe(0);
  }, 300_000);

  test("takes the place of an installed CybORG only when asked, and then in children too", () => {
    const cwd = folderWith({
      "CybORG/__init__.py": "CYBORG_VERSION = 'installed'",
      "site/sitecustomize.py": "print('customised')",
      "version.py": "import redoubt.cyborg, CybORG; print(CybORG.CYBORG_VERSION)",
      "parent.py":
        "import subprocess, sys; subprocess.run([sys.executable, 'version.py']); exit(3)",
    });
    expect(python(["version.py"], { cwd }).stdout).toBe("installed\n");
    expect(underStandIn(["parent.py"], { cwd, path: ["site"] })).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/customised\n4\.0\n/),
    });
  });
});

describeWith("python", "bubblewrap")("a challenge submission", () => {
  test("scores what the challenge's own loop gives it, and is marked, replayed and refused", async () => {
    const { json, redoubt } = workspace({
      "cup.json": { scenarios: ["cage4"], episodes: 2, seed: 0, wrappers: ["file-info"] },
    });
    const flags = `--seed 7 --python ${PYTHON}`;
    const [result] = (await json(`evaluate --episodes 3 ${flags}`, ENTRY)).results;
    const scores = JSON.parse(underStandIn(["evaluation.py", ENTRY, "7", "3"]).stdout);
    expect(result).toMatchObject({ submission: "Sweeper", status: "ok", scores });
    expect(result.mean).toBeGreaterThan(-400);

    const { boards } = await json("leaderboard");
    expect(boards[0].entries).toMatchObject([{ team: "Tests", challenge: true }]);
    const replay = await json(`replay --episode 1 ${flags}`, ENTRY);
    expect(replay.score).toBe(scores[1]);
    const refusal = await redoubt("submit --competition cup.json", ENTRY);
    expect(refusal.stdout + refusal.stderr).toContain("a challenge submission is not allowed here");
  }, 120_000);

  test("is the same bundle in the challenge's zip, whose imports are relative", async () => {
    const files = {
      ...entryThat("", "from . import near\nimport far"),
      "near.py": "",
      "far.py": "",
    };
    const inside = Object.entries(files).map(([name, text]) => [
      `submission/${name}`,
      Buffer.from(text),
    ]);
    const zip = `${folderWith({ "entry.zip": await zipBundle({ files: new Map(inside) }) })}/entry.zip`;
    expect((await readBundle(zip)).hash).toBe((await readBundle(folderWith(files))).hash);
    const [first, again] = [await run(zip, { python: PYTHON }), await scored(files)];
    expect(first).toMatchObject({ status: "ok", scores: again.scores });
  });

  test.each([
    ["state.sessions['red_agent_0']", "the sessions of red_agent_0 while it is scored"],
    ["state.hosts['root_internet_host_0'].files", "Host.files while it is scored"],
    ["state.hosts['contractor_network_subnet_user_host_0'].events", "no defender watches it"],
    ["self.env.get_true_state({})", "get_true_state while it is scored"],
    ["self.env.reset(seed=1)", "choosing the seed"],
    ["self.env.reset()", "a reset within an episode"],
  ])("cannot use %s", async (use, message) => {
    const outcome = await scored(entryThat(`if self.steps == 35: ${use}`));
    expect(outcome).toMatchObject({ status: "error", message: expect.stringContaining(message) });
    expect(outcome.message).toContain("(episode 1, tick 3, at submission.py:10)");
  });

  test("cannot change its score, or end an episode, by what its wrapper returns", async () => {
    const lie = `return super().step(actions)[0], {}, *[dict.fromkeys(self.agents, True)] * 2, {}`;
    const [honest, lying] = [await scored(entryThat("")), await scored(entryThat(lie))];
    expect(honest.mean).toBeLessThan(0);
    expect(lying.scores).toEqual(honest.scores);
  });

  test("has one allowance of CPU time for all of a chunk's episodes", async () => {
    const spin = "end = time.process_time() + 0.01\n        while time.process_time() < end: pass";
    const options = { episodes: 20, limits: { cpuSeconds: 1 } };
    expect(await scored(entryThat(spin, "import time"), options)).toMatchObject({
      status: "timeout",
    });
  });

  test("is alone in having its wrapper", async () => {
    const manifest = { name: "nosy", command: ["true"], wrappers: ["CybORG"] };
    await expect(readBundle(folderWith({ "submission.json": manifest }))).rejects.toThrow(
      "for challenge submissions only",
    );
  });
});
