import { existsSync, readdirSync, readFileSync } from "node:fs";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { until, workspace } from "./testing/redoubt.ts";

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function descendantsOf(pid) {
  const threads = existsSync(`/proc/${pid}/task`) ? readdirSync(`/proc/${pid}/task`) : [];
  const children = threads.flatMap(
    (thread) => read(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

const commandOf = (pid) => read(`/proc/${pid}/cmdline`);
const isRunning = (pid) => /^State:\s+[^ZX]/m.test(read(`/proc/${pid}/status`));
const spinner = () => moduleBundle(acting("for (;;);"));
const sleeper = () =>
  folderWith({
    "submission.json": { name: "sleeper", command: ["sh", "-c", "sleep 777 & sleep 777"] },
  });

async function startRunning(bundle, flags, marker, count) {
  const scratch = folderWith();
  const space = workspace({}, { TMPDIR: scratch });
  const run = space.start(`evaluate ${flags} --tick-seconds 100`, bundle);
  const agents = () => descendantsOf(run.child.pid).filter((pid) => marker.test(commandOf(pid)));
  await until(() => agents().length >= count);
  await new Promise((resolve) => setTimeout(resolve, 500));
  return { ...space, ...run, scratch, agents: agents(), everyone: descendantsOf(run.child.pid) };
}

describeWith("linux", "bubblewrap")("an interruption", () => {
  test.each([
    ["SIGINT", "a module", spinner, "--workers 1", /module-host/, 1],
    ["SIGKILL", "a module on two threads", spinner, "--workers 2 --episodes 200", /module-host/, 2],
    ["SIGINT", "a confined command", sleeper, "--workers 1", /^sleep/, 10],
    ["SIGKILL", "a trusted command", sleeper, "--trust", /^sleep/, 10],
  ])(
    "by %s, of %s, leaves no process, file or result",
    async (signal, _, bundle, flags, marker, count) => {
      const { child, ended, everyone, json, scratch } = await startRunning(
        bundle(),
        flags,
        marker,
        count,
      );
      // To the whole group, as a terminal sends it.
      process.kill(-child.pid, signal);
      await ended;
      await until(() => !everyone.some(isRunning) && readdirSync(scratch).length === 0);
      expect((await json("leaderboard")).boards).toEqual([]);
    },
  );

  test("of the sandbox alone is not stored as the submission's failure", async () => {
    const { agents, ended, json } = await startRunning(spinner(), "--workers 1", /module-host/, 1);
    process.kill(Number(agents[0]), "SIGKILL");
    expect(await ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/the run was interrupted/),
    });
    expect((await json("leaderboard")).boards).toEqual([]);
  });
});
