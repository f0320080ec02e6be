import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Match } from "@redoubt/arenas";
import { locateBundle, readBundle, resampleMeans } from "@redoubt/runner";
import { readScenario } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import Database from "better-sqlite3";
import { openDatabase } from "./database.ts";
import { Store } from "./index.ts";
import { MIGRATIONS } from "./migrations.ts";

const bundle = await readBundle(locateBundle("sleep"));
const match = await Match.open(readScenario("cage4"));
const trial = { match, seed: 0, episodes: 2 };
const newPath = (files) => join(folderWith(files), "test.db");

function draft(store, on = trial, scores = [-1, -3]) {
  const run = store.draftRun(bundle, on);
  run.addChunk(
    { first: 0, count: scores.length },
    Float64Array.from(scores.flatMap((score) => [score, 7])),
    ["score", "other"],
  );
  return run;
}

const common = { seconds: 1, log: "", isTrusted: false };
const success = {
  ...common,
  status: "ok",
  mean: -2,
  stdev: 1,
  figures: { score: -2, other: 7 },
  resampledMeans: resampleMeans(Float64Array.of(-1, -3)),
  spec: { breakdowns: {} },
};
const failure = { ...common, status: "timeout", message: "slow" };
const runsIn = (store) => store.trials().flatMap(({ id }) => store.runsOf(id));

test("a run keeps its bundle's bytes, and every episode's score and figures", () => {
  const path = newPath();
  const writer = new Store(path);
  draft(writer).commit(success);
  writer.close();

  const store = new Store(path);
  const [run] = runsIn(store);
  expect(run).toMatchObject({
    bundle: bundle.hash,
    status: "ok",
    mean: -2,
    figures: success.figures,
    resampledMeans: success.resampledMeans,
  });
  expect(store.scoresOf(run.id)).toEqual([-1, -3]);
  expect(store.bundle(bundle.hash).files).toEqual(bundle.files);
  expect(openDatabase(path).prepare("SELECT figures FROM episodes").pluck().all()).toEqual([
    "[-1,7]",
    "[-3,7]",
  ]);
});

test("a run is stored whole or not at all", () => {
  const path = newPath();
  const store = new Store(path);
  const run = draft(store);
  expect(new Store(path).bundles()).toEqual([]);
  openDatabase(path).exec(
    "CREATE TRIGGER full BEFORE INSERT ON episodes WHEN new.episode = 1 BEGIN SELECT raise(ABORT, 'disk full'); END",
  );
  expect(() => run.commit(success)).toThrow("disk full");
  expect([store.bundles(), store.trials()]).toEqual([[], []]);
});

test("playing again replaces a run, but a failure never replaces a score", () => {
  const store = new Store(newPath());
  const statusesAfter = (outcome) =>
    draft(store).commit(outcome) ?? runsIn(store).map(({ status }) => status);
  expect([failure, success, success, failure].map(statusesAfter)).toEqual([
    ["timeout"],
    ["ok"],
    ["ok"],
    ["ok"],
  ]);
  expect(store.scoresOf(runsIn(store)[0].id)).toHaveLength(2);
});

test("runs share a trial only if scenario, rules version, red, seed and episodes all agree", async () => {
  const store = new Store(newPath());
  const trials = [
    trial,
    { ...trial, match: await Match.open(readScenario("more-phishing")) },
    {
      ...trial,
      match: Object.create(match, { arena: { value: { ...match.arena, rulesVersion: 99 } } }),
    },
    { ...trial, match: match.against("random") },
    { ...trial, seed: "00" },
    { ...trial, episodes: 3 },
  ];
  for (const each of [...trials, { ...trial, seed: "0" }]) draft(store, each).commit(success);
  expect(trials.map((each) => store.findTrial(each).id)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(runsIn(store)).toHaveLength(6);
});

test("an older database is migrated with its data, and a failed migration changes nothing", () => {
  const path = newPath();
  const store = new Store(path);
  store.submit(bundle);
  store.close();
  const addNote = "ALTER TABLE bundles ADD COLUMN note TEXT DEFAULT 'new'";
  expect(() => openDatabase(path, [...MIGRATIONS, addNote, "NONSENSE"])).toThrow();
  expect(
    openDatabase(path, [...MIGRATIONS, addNote])
      .prepare("SELECT name, note FROM bundles")
      .all(),
  ).toEqual([{ name: "sleep", note: "new" }]);
});

test.each([
  [
    "from a newer release",
    (path) => openDatabase(path, [...MIGRATIONS, "CREATE TABLE later (x)"]).close(),
    /has schema version \d+, .*upgrade Redoubt/,
  ],
  [
    "of another program",
    (path) => new Database(path).exec("CREATE TABLE notes (x)").close(),
    /another program's database/,
  ],
  ["that is no database", null, /test\.db: is not a database/],
])("a file %s is refused untouched", (_, make, message) => {
  const path = newPath(make ? {} : { "test.db": "my notes" });
  make?.(path);
  const before = readFileSync(path);
  expect(() => new Store(path)).toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});
