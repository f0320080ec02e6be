import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { openDatabase } from "./database.ts";
import { Store, tryLock } from "./index.ts";
import { MIGRATIONS } from "./migrations.ts";

const newPath = () => join(folderWith(), "test.db");
const result = { target: "box", id: "http", value: 5, optional: false, reason: null, owner: "red" };
const commit = (game, round) =>
  game.commit(
    { round, instant: 7 },
    [{ ...result, reply: "hi", note: null }],
    new Map([["red", 5]]),
  );

function gameIn(path, name = "cup") {
  const game = new Store(path).liveGame(name);
  game.setTerms({ start: 0, period: 10, seed: Buffer.from("seed") });
  return game;
}

test("a round is stored once, whole or not at all, and apart from other games", () => {
  const path = newPath();
  const game = gameIn(path);
  commit(game, 0);
  commit(gameIn(path, "other"), 0);
  expect(() => commit(game, 0)).toThrow("UNIQUE");
  openDatabase(path).exec(
    "CREATE TRIGGER full BEFORE INSERT ON live_points BEGIN SELECT raise(ABORT, 'disk full'); END",
  );
  expect(() => commit(game, 1)).toThrow("disk full");
  expect([game.nextRound(), game.resultsOf(0), game.resultsOf(1)]).toEqual([1, [result], []]);
  expect([...game.pointsIn(0, 9)]).toEqual([["red", 5]]);
});

test("a database of schema 3 opens with every row", () => {
  const path = newPath();
  const old = openDatabase(path, MIGRATIONS.slice(0, 3));
  old.exec(`
    INSERT INTO bundles VALUES ('b', 'sleep', 'us', '', 'enterprise', '[]', 'then');
    INSERT INTO bundle_files VALUES ('b', 'agent.ts', x'00');
    INSERT INTO scenarios VALUES ('s', 'enterprise', '{}');
    INSERT INTO trials VALUES (1, 's', 1, 'random', '0', 1, 'cage4', 'higher', '{}');
    INSERT INTO runs VALUES (1, 1, 'b', 'ok', NULL, 0, 1, 'then', -3, 0, '{}', x'', '');
    INSERT INTO episodes VALUES (1, 0, -3, '[]');
    INSERT INTO trainings VALUES ('t', 'ppo', 'wasm', '{}', 'done', 'then', 'then');
    INSERT INTO training_metrics VALUES ('t', 1, '{}');
    INSERT INTO tokens VALUES ('h', 'us', 'then', NULL);
    INSERT INTO uploads VALUES (1, 'us', 'b', 'then');
    INSERT INTO closings VALUES ('cup', 'then', '["b"]', NULL, NULL);`);
  const tables = old.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const rowsIn = (db) => tables.map((table) => db.prepare(`SELECT * FROM ${table}`).all());
  const before = rowsIn(old);
  old.close();
  expect(before.map((rows) => rows.length)).toEqual(tables.map(() => 1));

  commit(gameIn(path), 0);
  expect(new Store(path).runs.scoresOf(1)).toEqual([-3]);
  expect(rowsIn(openDatabase(path))).toMatchObject(before);
});

test("a lock has one holder at a time", () => {
  const path = newPath();
  const lock = tryLock(path);
  expect(tryLock(path)).toBeUndefined();
  lock.release();
  expect(tryLock(path)).toBeDefined();
  expect(() => tryLock(join(folderWith(), "missing", "lock"))).toThrow("cannot be used as a lock");
});
