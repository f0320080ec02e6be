import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workspace } from "@redoubt/cli/testing/redoubt";
import { moduleBundle } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { testConformance } from "@redoubt/sim-core/testing/conformance";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { doors } from "./testing/doors/index.ts";

const { scripts, createBatch } = doors.compile();

describe.each([
  ["the guard", { thief: scripts.thief[0] }],
  ["the thief", { guard: scripts.guard[1] }],
  ["both sides", {}],
])("with %s open", (_, lineup) => testConformance((size) => createBatch(size, lineup)));

/** A copy of this checkout, with one more folder and one more line, built. */
function buildWithDoors() {
  const root = folderWith();
  const own = (path) => join(root, path);
  for (const path of ["packages", "scripts", "package.json", "node_modules/@redoubt"])
    cpSync(installedPath(path), own(path), { recursive: true, verbatimSymlinks: true });
  mkdirSync(own("node_modules"), { recursive: true });
  for (const folder of [".", "node_modules"]) {
    const copied = readdirSync(own(folder));
    for (const name of readdirSync(installedPath(folder)).filter(
      (name) => ![...copied, "dist", ".git"].includes(name),
    ))
      symlinkSync(installedPath(`${folder}/${name}`), own(`${folder}/${name}`));
  }

  cpSync(own("packages/arenas/src/testing/doors"), own("packages/arenas/src/doors"), {
    recursive: true,
  });
  const registry = own("packages/arenas/src/registry.ts");
  const line = 'doors: async () => (await import("./doors/index.ts")).doors,';
  writeFileSync(registry, readFileSync(registry, "utf8").replace(/^};$/m, `${line}\n};`));
  execFileSync(process.execPath, ["scripts/build.ts"], { cwd: root });
  return own("dist/cli.js");
}

test("an arena that is one folder and one line is evaluated, trained and ranked, on either side", async () => {
  const rules = {
    scenarios: ["doors.json"],
    blue: ["obvious", "stubborn"],
    side: "thief",
    episodes: 150,
    seed: 1,
  };
  const { json, redoubt } = workspace(
    { "doors.json": { arena: "doors" }, "cup.json": rules },
    {},
    buildWithDoors(),
  );
  const bundle = (name, side, action) =>
    moduleBundle(`export default () => ({ act: (weak) => ${action} });`, {
      name,
      arena: "doors",
      side,
    });
  const [guard, thief] = [
    bundle("watchful", undefined, "weak.indexOf(1)"),
    bundle("fixed", "thief", "1"),
  ];
  const { results } = await json("evaluate", guard, thief);
  expect(results).toMatchObject([
    { red: "obvious", mean: 10 },
    { red: "obvious", metrics: [{ figure: "thief" }] },
  ]);
  expect((await json("leaderboard")).boards.map(({ side }) => side)).toEqual(["guard", "thief"]);

  const training =
    "--scenario doors.json --side thief --blue obvious,stubborn --steps 20000 --backend wasm";
  expect(await json(`train ${training} --out learned`)).toMatchObject({ status: "done" });
  await redoubt("submit learned", guard, thief);
  const [{ entries }] = (await json("leaderboard --run --competition cup.json")).boards;
  expect(entries.map(({ submission }) => submission)).toEqual(["learned", "fixed"]);
  expect(entries[0].mean).toBeGreaterThan(9.5);
  expect((await redoubt("replay learned")).stdout).toMatch(/The \w+ door is weak/);
});
