import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Game } from "@redoubt/arenas";
import { limitsOf, locateBundle, readBundle, resampleMeans, runOf, suiteOf } from "@redoubt/runner";
import { readScenario } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import Database from "better-sqlite3";
import { openDatabase } from "./database.ts";
import { Store } from "./index.ts";
import { MIGRATIONS } from "./migrations.ts";

const bundle = await readBundle(locateBundle("sleep"));
const scenarios = ["cage4", "more-phishing"].map((name) => readScenario(name));
const suiteIn = async (scenario, opponent) =>
  suiteOf([runOf((await Game.open(scenario, { opponent })).match, 0, 2)]);
const suite = await suiteIn(scenarios[0]);
const newPath = (files) => join(folderWith(files), "test.db");

function storeRun(store, outcome, on = suite) {
  using draft = store.runs.draft();
  draft.addChunk({ first: 0, count: 2 }, Float64Array.of(-1, 7, -3, 7));
  store.exclusively(() => {
    store.bundles.save(bundle, "blue");
    for (const scenario of scenarios) store.trials.saveScenario(scenario);
    draft.commit(on, bundle.hash, outcome);
  });
}

const common = { seconds: 1, log: "", isTrusted: false };
const success = {
  ...common,
  status: "ok",
  mean: -2,
  stdev: 1,
  figures: { score: -2, other: 7 },
  resampledMeans: resampleMeans(Float64Array.of(-1, -3)),
  spec: { breakdowns: {}, figures: ["score", "other"] },
};
const failure = { ...common, status: "timeout", message: "slow" };
const runsIn = (store) =>
  store.trials.list().flatMap(({ suite }) => store.runs.of(suite, bundle.hash));

test("a run keeps its bundle's bytes, and every episode's score and figures", () => {
  const path = newPath();
  const writer = new Store(path);
  storeRun(writer, success);
  writer[Symbol.dispose]();

  const store = new Store(path);
  const [run] = runsIn(store);
  expect(run).toMatchObject({
    bundle: bundle.hash,
    status: "ok",
    mean: -2,
    figures: success.figures,
    resampledMeans: success.resampledMeans,
  });
  expect(store.runs.scoresOf(run.id)).toEqual([-1, -3]);
  expect(store.bundles.load(bundle.hash).files).toEqual(bundle.files);
  expect(openDatabase(path).prepare("SELECT figures FROM episodes").pluck().all()).toEqual([
    "[-1,7]",
    "[-3,7]",
  ]);
});

test("a run is stored whole or not at all", () => {
  const path = newPath();
  const store = new Store(path);
  openDatabase(path).exec(
    "CREATE TRIGGER full BEFORE INSERT ON episodes WHEN new.episode = 1 BEGIN SELECT raise(ABORT, 'disk full'); END",
  );
  expect(() => storeRun(store, success)).toThrow("disk full");
  expect([store.bundles.list(), store.trials.list()]).toEqual([[], []]);
});

test("playing again replaces a run, but a failure never replaces a score", () => {
  const store = new Store(newPath());
  const statusesAfter = (outcome) =>
    storeRun(store, outcome) ?? runsIn(store).map(({ status }) => status);
  expect([failure, success, success, failure].map(statusesAfter)).toEqual([
    ["timeout"],
    ["ok"],
    ["ok"],
    ["ok"],
  ]);
  expect(store.runs.scoresOf(runsIn(store)[0].id)).toHaveLength(2);
});

test("runs share a trial only if scenario, rules version, red, seed and episodes all agree", async () => {
  const store = new Store(newPath());
  const suites = [
    suite,
    await suiteIn(scenarios[1]),
    { ...suite, rulesVersion: 99 },
    await suiteIn(scenarios[0], "random"),
    { ...suite, seed: "00" },
    { ...suite, episodes: 3 },
  ];
  for (const each of [...suites, { ...suite, seed: "0" }]) storeRun(store, success, each);
  expect(suites.map((each) => store.trials.of(each)[0].id)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(runsIn(store)).toHaveLength(6);
});

test("a run counts only under its own limits, unless the suite has none", () => {
  const store = new Store(newPath());
  const under = (memoryMb) => ({ ...suite, limits: memoryMb ? limitsOf({ memoryMb }) : null });
  storeRun(store, success, under(2048));
  storeRun(store, failure, under(1024));
  const statuses = [2048, 1024, 512, null].map(
    (mb) => store.runs.of(under(mb), bundle.hash)[0]?.status,
  );
  expect(statuses).toEqual(["ok", "timeout", undefined, "ok"]);
});

test("an older database is migrated with its data, and a failed migration changes nothing", () => {
  const path = newPath();
  const store = new Store(path);
  store.bundles.save(bundle, "blue");
  store[Symbol.dispose]();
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
