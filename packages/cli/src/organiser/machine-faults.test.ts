import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { workspace } from "../testing/redoubt.ts";
import { contest } from "../testing/serving.ts";

const ONE_LINE = (pattern) =>
  expect.stringMatching(new RegExp(`^redoubt: [^\n]*${pattern}[^\n]*\n$`));

/** Runs a shell script in the folder, with `redoubt` defined, and with bubblewrap's changes to the mounts. */
function shell(folder, script, ...mounts) {
  const define = 'NODE=$0 CLI=$1; redoubt() { "$NODE" "$CLI" "$@"; }';
  const args = ["sh", "-c", `${define}; ${script}`, process.execPath, installedPath("dist/cli.js")];
  return spawnSync("bwrap", ["--dev-bind", "/", "/", ...mounts, "--chdir", folder, ...args], {
    encoding: "utf8",
  });
}

describeWith("bubblewrap")("a fault of the machine", () => {
  const smallDisk = (folder, kb) => ["--size", `${kb * 1024}`, "--tmpfs", `${folder}/disk`];

  test("a full disk leaves the good zip as it was", () => {
    const { folder } = workspace();
    const large = moduleBundle(acting(""), {}, { weights: randomBytes(200_000) });
    const script = `redoubt pack sleep --out disk/a.zip >/dev/null; cp disk/a.zip good.zip
      redoubt pack "${large}" --out disk/a.zip --force; echo $?; cmp disk/a.zip good.zip; ls -A disk`;
    expect(shell(folder, script, ...smallDisk(folder, 64))).toMatchObject({
      stdout: "2\na.zip\n",
      stderr: ONE_LINE("no space left"),
    });
  });

  test("a full disk leaves the database with what it had", () => {
    const { folder } = workspace();
    const large = moduleBundle(acting(""), {}, { weights: randomBytes(2e6) });
    const script = `redoubt evaluate sleep --episodes 1 --db disk/a.db >/dev/null
      redoubt evaluate "${large}" --episodes 1 --db disk/a.db; redoubt leaderboard --db disk/a.db --json`;
    const { stdout, stderr } = shell(folder, script, ...smallDisk(folder, 1024));
    expect(stderr).toEqual(ONE_LINE("disk is full"));
    expect(JSON.parse(stdout).boards[0].entries).toMatchObject([{ submission: "sleep" }]);
  });

  test("output that cannot be written is said so, and a closed pipe loses no run", async () => {
    const { folder, json } = workspace();
    expect(shell(folder, "redoubt leaderboard >/dev/full")).toMatchObject({
      status: 1,
      stderr: ONE_LINE("no space left"),
    });
    const talker = moduleBundle(acting("console.log(tick)"));
    expect(
      shell(folder, `redoubt evaluate "${talker}" sleep --episodes 1 2>&1 | true`).stderr,
    ).toBe("");
    expect((await json("leaderboard")).boards[0].entries).toHaveLength(2);
  });

  test("a read-only database is read, even while it is served, and refuses to be written", async () => {
    const cup = contest({ episodes: 2 });
    await cup.redoubt("submit sleep random");
    const expected = await cup.json("leaderboard --run --competition cup.json");
    const readOnly = (line) =>
      shell(cup.folder, `redoubt ${line}`, "--ro-bind", cup.folder, cup.folder);
    const files = readdirSync(cup.folder);
    expect(JSON.parse(readOnly("leaderboard --competition cup.json --json").stdout)).toEqual(
      expected,
    );
    for (const line of [
      "compare sleep random",
      "compare sleep random --competition cup.json",
      "replay sleep",
      "results cup",
    ])
      expect(readOnly(line)).toMatchObject({ status: 0, stderr: "" });
    expect(readOnly("submit sentinel")).toMatchObject({ status: 2, stderr: ONE_LINE("read-only") });
    expect(readdirSync(cup.folder)).toEqual(files);

    const server = await cup.serve();
    await cup.redoubt("submit round-robin-v1");
    await server.settled();
    expect(JSON.parse(readOnly("leaderboard --json").stdout).boards[0].entries).toHaveLength(3);
  });
});

test("a deep chain of extends is refused", async () => {
  const chain = Array.from({ length: 3000 }, (_, index) => [
    `${index}.json`,
    { extends: index ? `${index - 1}.json` : "cage4" },
  ]);
  const { redoubt } = workspace(Object.fromEntries(chain));
  expect(await redoubt("evaluate sleep --scenario 2999.json")).toMatchObject({
    status: 2,
    stderr: ONE_LINE("over the limit of 100 files"),
  });
  expect((await redoubt("evaluate sleep --scenario 90.json --episodes 1")).status).toBe(0);
});

test("submit says that a zip is too large for the server", async () => {
  const cup = contest();
  const server = await cup.serve("--upload-mb 1");
  const line = `submit --server ${server.url} --token ${await cup.tokenFor("Owls")}`;
  const large = moduleBundle(acting(""), {}, { weights: randomBytes(30e6) });
  expect(await cup.redoubt(line, large)).toMatchObject({
    status: 2,
    stderr: ONE_LINE("over the limit of 1 MB"),
  });
});
