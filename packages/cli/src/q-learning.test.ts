import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import { parse } from "csv-parse/sync";
import { until, workspace } from "./testing/redoubt.ts";

test("tabular Q learns the shortest chain, and to win the web game", async () => {
  const { json } = workspace();
  const [chain, web] = await Promise.all([
    json("train --algorithm tabular-q --steps 100000 --scored-exploration 0 --out chain"),
    json("train --algorithm tabular-q --steps 100000 --honeytokens HT2 --out web"),
  ]);
  expect([chain.backend, chain.best.evaluation]).toEqual(["none", 22]);
  expect(web.best.evaluation).toBeGreaterThanOrEqual(289);
  const { results } = await json("evaluate chain web --episodes 3");
  expect(results.map(({ scenario, figures }) => [scenario, figures.won])).toEqual([
    ["chain-10", 1],
    ["web+HT2", 1],
  ]);
});

test("deep Q learns the shortest chain", async () => {
  const { folder, json } = workspace();
  const flags =
    "--scenario chain-4 --max-steps 200 --steps 12000 --exploration-decay 1500 --backend wasm";
  expect((await json(`train --algorithm dqn ${flags} --out chain`)).best.evaluation).toBe(10);
  const [header, first] = readFileSync(join(folder, "chain/metrics.csv"), "utf8")
    .split("\n")
    .map((line) => line.split(","));
  const row = Object.fromEntries(header.map((name, column) => [name, first[column]]));
  expect([row.policyLoss, +row.valueLoss > 0, +row.exploration < 0.9]).toEqual(["", true, true]);
});

test("deep Q learns a tree in which every host has vulnerabilities of its own", async () => {
  const hostOf = (host) => ({
    start: host === 0,
    services: { SSH: [`key${host}`] },
    vulnerabilities: {
      ...(host < 7 && {
        [`Find${host}`]: {
          type: "local",
          outcome: { nodes: [1, 2].map((child) => `host${2 * host + child}`) },
        },
      }),
      [`Leak${host}`]: {
        type: "remote",
        outcome: { credentials: [[`host${host}`, "SSH", `key${host}`]] },
      },
    },
  });
  const nodes = Object.fromEntries(
    Array.from({ length: 15 }, (_, host) => [`host${host}`, hostOf(host)]),
  );
  const { json } = workspace({ "tree.json": { arena: "attack-graph", nodes } });
  const { comparison } = await json(
    "train --algorithm dqn --scenario tree.json --steps 12000 --out tree",
  );
  // Seven finds, and a leak and a connect for each of 14 hosts.
  expect(comparison.policy.stepsToGoal).toBe(35);
  expect(comparison.baselines[1].means.stepsToGoal).toBeGreaterThan(300);
});

test.each(["dqn --backend wasm", "tabular-q --reward-clipping"])(
  "%s goes on from a checkpoint exactly as it would have",
  async (algorithm) => {
    const { folder, redoubt } = workspace();
    const line = `train --algorithm ${algorithm} --scenario web --episodes-per-update 4 --evaluation-episodes 1`;
    await Promise.all([
      redoubt(`${line} --steps 1000 --out whole`),
      redoubt(`${line} --steps 400 --out halves`),
    ]);
    await redoubt("train --resume --steps 1000 --backend wasm --out halves");
    const losses = (name) =>
      readFileSync(join(folder, name, "metrics.csv"), "utf8")
        .split("\n")
        .map((row) =>
          row
            .split(",")
            .filter((_, column) => [4, 9].includes(column))
            .join(),
        );
    expect(losses("halves")).toEqual(losses("whole"));
    expect(losses("whole").length).toBeGreaterThan(5);
  },
);

test("a checkpoint of the first release is resumed", async () => {
  const { folder, json } = workspace();
  cpSync(installedPath("packages/trainer/src/testing/checkpoint-1"), join(folder, "old"), {
    recursive: true,
  });
  expect(await json("train --resume --steps 600 --backend wasm --out old")).toMatchObject({
    status: "done",
    updates: 6,
  });
  const widths = readFileSync(join(folder, "old/metrics.csv"), "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split(",").length);
  expect(widths).toEqual(Array(7).fill(16));
});

// Release 0.2.0 wrote these files. `expected.json` has what it made of them next.
test.each(["ppo", "dqn", "tabular-q"])(
  "%s of release 0.2.0 plays and resumes as it did",
  async (name) => {
    const { folder, json } = workspace();
    const fixtures = installedPath("packages/trainer/src/testing/checkpoint-2");
    const { mean, valueLosses } = JSON.parse(readFileSync(join(fixtures, "expected.json")))[name];
    cpSync(join(fixtures, name), join(folder, "old"), { recursive: true });
    expect((await json("evaluate old --episodes 3")).results[0].mean).toBe(mean);
    await json("train --resume --steps 300 --backend wasm --workers 1 --out old");
    const rows = parse(readFileSync(join(folder, "old/metrics.csv")), { columns: true });
    expect(rows.map(({ valueLoss }) => Number(valueLoss))).toEqual(
      valueLosses.map((loss) => expect.closeTo(loss, 6)),
    );
  },
);

test("a folder that one run is training into is refused to another", async () => {
  const { start, redoubt } = workspace();
  const { child, ended } = start("train --algorithm tabular-q --minutes 1 --out busy");
  let printed = "";
  child.stderr.on("data", (text) => {
    printed += text;
  });
  await until(() => printed.includes("Training"));
  for (const flag of ["--resume", "--force"])
    expect((await redoubt(`train ${flag} --out busy`)).stderr).toMatch(
      /busy: another run is training into it/,
    );
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
});

test.each([
  ["--algorithm sarsa", /algorithm: unknown value "sarsa"; use one of: ppo, dqn, tabular-q/],
  ["--algorithm dqn --clip 0.1", /"clip" is no setting of dqn/],
  ["--algorithm tabular-q --scenario cage4", /per-host-v2 has no states for a table/],
  ["--scenario web --network per-node", /needs an attack graph of the base game/],
  [
    "--scenario FuzzSimpleBits-v0 --network flat",
    /flat network needs an arena with discrete actions/,
  ],
  ["--algorithm dqn --keep-by luck", /unknown metric "luck"/],
  ["--algorithm dqn --replay-size 9000000", /"replaySize" can be at most/],
])("train %s is refused", async (flags, message) => {
  expect(await workspace().redoubt(`train ${flags} --out x`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
