import { join } from "node:path";
import { until } from "@redoubt/cli/testing/redoubt";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { checkOnce, Daemon } from "./index.ts";
import { instantOf } from "./schedule.ts";
import { jumpingClock } from "./testing/clocks.ts";
import { openGame, START, targetOf, tcpMock, webMock } from "./testing/games.ts";

const PERIOD = 60_000;
const at = (round, offset = 0) => Date.parse(START) + round * PERIOD + offset;
const iso = (time) => new Date(time).toISOString();
const seed = Buffer.from("seed");
const newDb = () => join(folderWith(), "live.db");
const port = await webMock((_, response) => response.end("<owner>red</owner>"));

const gameOf = (rounds, settings = {}, services = { http: { port, value: 5 } }) =>
  openGame([targetOf("box", services)], {
    period_s: PERIOD / 1000,
    end: iso(at(rounds)),
    ...settings,
  });

/** Runs a daemon to the game's end, or until its clock reaches its limit. */
async function play(game, db, clock, options) {
  const log = [];
  const daemon = new Daemon(game, {
    db,
    clock,
    seed,
    notify: (line) => log.push(line),
    ...options,
  });
  const stop = new AbortController();
  const running = daemon.run(stop.signal);
  if (clock.limit < Infinity) await until(() => clock.time >= clock.limit).then(() => stop.abort());
  await running;
  const { reports } = daemon;
  const rounds = reports.summariesAfter(-1, 500).map((round) => reports.withResults(round));
  const seen = {
    log,
    rounds,
    scores: reports.scores(),
    history: reports.history(),
    ...reports.targets(),
  };
  daemon.close();
  return { ...seen, statuses: rounds.map(({ status }) => status) };
}

test("the worked table gives red 53 and blue 17", async () => {
  const table = [
    ["-", "-", "-", "-"],
    ["red", "red", "red", "red"],
    ["blue", "red", "red", "blue"],
    ["blue", "red", "down", "blue"],
    ["blue", "down", "red", "blue"],
    ["-", "-", "blue", "-"],
    ["green", " RED ", "down", "down"],
  ];
  const clock = jumpingClock(at(-1));
  let checks = 0;
  const column = (place, value, optional) =>
    tcpMock((socket) => {
      checks++;
      const cell = table[Math.floor((clock.time - at(0)) / PERIOD)][place];
      socket.end({ down: "broken", "-": "hello" }[cell] ?? `hello <owner>${cell}</owner>`);
    }).then((port) => ({ service: "tcp", text: "hello", port, value, optional }));
  const game = await gameOf(
    7,
    {},
    {
      http: await column(0, 5, false),
      ssh: await column(1, 10, false),
      smtp: await column(2, 3, true),
      imap: await column(3, 2, true),
    },
  );
  const { rounds, scores, history, log } = await play(game, newDb(), clock);
  expect(rounds.map(({ points }) => points.red)).toEqual([0, 20, 13, 10, 0, 0, 10]);
  expect(rounds.map(({ points }) => points.blue)).toEqual([0, 0, 7, 7, 0, 3, 0]);
  expect(scores).toEqual([
    { rank: 1, team: "red", total: 53, last: 10, adjusted: 0 },
    { rank: 2, team: "blue", total: 17, last: 0, adjusted: 0 },
  ]);
  expect(history.map(({ totals }) => totals.red)).toEqual([0, 0, 20, 33, 43, 43, 43, 53]);
  expect(rounds.map(({ instant }) => instant)).toEqual(
    table.map((_, round) => iso(instantOf(game.schedule, seed, round, 0))),
  );
  expect([checks, log.length, log[2]]).toEqual([
    28,
    8,
    "Round 2: 4 of 4 services up; red +13, blue +7",
  ]);
});

test("checks are shuffled, and no more run at once than the concurrency", async () => {
  const order = [];
  let [open, most] = [0, 0];
  const slow = await webMock(({ url }, response) => {
    order.push(url);
    most = Math.max(most, ++open);
    setTimeout(() => response.end(`${open--}`), 20);
  });
  const paths = Array.from({ length: 16 }, (_, index) => `/${index}`);
  const services = Object.fromEntries(
    paths.map((path) => [path, { service: "http", port: slow, path }]),
  );
  const game = await gameOf(9, { concurrency: 4, timeout_ms: 5000 }, services);
  await checkOnce(game);
  await checkOnce(game);
  expect(order.slice(0, 16).sort()).toEqual(paths.toSorted());
  expect(order.slice(0, 16)).not.toEqual(order.slice(16));
  expect(most).toBeLessThanOrEqual(4);
  expect(most).toBeGreaterThan(1);
});

describe("after a restart", () => {
  test("the instant is kept if it is ahead, drawn again if it has passed, and missed in the margin", async () => {
    const game = await gameOf(1);
    const first = instantOf(game.schedule, seed, 0, 0);
    async function instantAfterRestartAt(time) {
      const db = newDb();
      expect((await play(game, db, jumpingClock(at(0), first - 1))).rounds).toEqual([]);
      const { rounds } = await play(game, db, jumpingClock(time), { seed: Buffer.from("unused") });
      return rounds[0].instant && Date.parse(rounds[0].instant);
    }
    expect(await instantAfterRestartAt(first - 1)).toBe(first);
    expect(await instantAfterRestartAt(first + 1)).toBeGreaterThan(first + 1);
    expect(await instantAfterRestartAt(at(1, -10_001))).toBe(at(1, -10_000));
    expect(await instantAfterRestartAt(at(1, -10_000))).toBe(null);
  });

  test("downtime is missed, and edits leave history alone", async () => {
    const db = newDb();
    await play(await gameOf(1), db, jumpingClock(at(0)));
    const edited = await gameOf(
      5,
      { teams: ["RED", "new"] },
      { web: { service: "http", port, value: 7 } },
    );
    const { rounds, statuses, scores, log } = await play(edited, db, jumpingClock(at(4)));
    expect(statuses).toEqual(["scored", "missed", "missed", "missed", "scored"]);
    expect(rounds.flatMap(({ results }) => results)).toMatchObject([
      { id: "http", value: 5 },
      { id: "web", value: 7 },
    ]);
    expect(scores.map(({ team, total }) => [team, total])).toEqual([
      ["RED", 12],
      ["new", 0],
    ]);
    expect(log[0]).toBe("Rounds 1 to 3: missed");
  });

  test("a clock that stepped back repeats no round", async () => {
    const db = newDb();
    await play(await gameOf(2), db, jumpingClock(at(0)));
    const { log, scores } = await play(await gameOf(3), db, jumpingClock(at(-1)));
    expect([log, scores[0].total]).toEqual([["Round 2: 1 of 1 service up; red +5"], 15]);
  });

  test("start and period can change only before the game begins", async () => {
    const db = newDb();
    await play(await gameOf(9, { period_s: 90 }), db, jumpingClock(at(-2), at(-1)));
    await play(await gameOf(1), db, jumpingClock(at(-1)));
    for (const [settings, message] of [
      [{ period_s: 90 }, /period_s: was 60 when this game began/],
      [{ start: iso(at(1)) }, /start: was 2030-03-01T09:00:00.000Z when/],
    ])
      await expect(play(await gameOf(9, settings), db, jumpingClock(at(-1)))).rejects.toThrow(
        message,
      );
  });
});

test("a machine that sleeps through rounds misses them", async () => {
  const clock = jumpingClock(at(0));
  const { sleep } = clock;
  clock.sleep = (...args) => (clock.time === at(0) ? sleep(2 * PERIOD, args[1]) : sleep(...args));
  expect((await play(await gameOf(3), newDb(), clock)).statuses).toEqual([
    "missed",
    "missed",
    "scored",
  ]);
});

test("a long history is thinned, and a start in the far past is refused", async () => {
  const { history } = await play(await gameOf(1001), newDb(), jumpingClock(at(1000)));
  expect(history.length).toBeLessThanOrEqual(301);
  expect(history.at(-1)).toEqual({
    rounds: 1001,
    time: iso(at(1001)),
    totals: { red: 5, blue: 0 },
  });
  await expect(play(await gameOf(2e6), newDb(), jumpingClock(at(2e6)))).rejects.toThrow(
    /start: is over/,
  );
});

test("stopping in the middle of a round stores none of it", async () => {
  const stop = new AbortController();
  const silent = await tcpMock(() => stop.abort());
  const game = await gameOf(1, {}, { http: { port: silent } });
  const daemon = new Daemon(game, { db: newDb(), clock: jumpingClock(at(0)), notify() {} });
  await daemon.run(stop.signal);
  expect(daemon.reports.roundCount()).toBe(0);
  daemon.close();
});
