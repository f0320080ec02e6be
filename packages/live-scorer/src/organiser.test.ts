import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { until } from "@redoubt/cli/testing/redoubt";
import { opening, servedGame } from "@redoubt/server/testing/scoreboard";
import * as fc from "fast-check";
import { instantOf } from "./index.ts";
import { Rulings } from "./rulings.ts";
import { gameFiles, targetOf, webMock } from "./testing/games.ts";

let visits = 0;
let onVisit;
/** Its page claims it for the team in the path. */
const port = await webMock(({ url }, response) => {
  visits++;
  onVisit?.();
  response.end(`<owner>${decodeURIComponent(url.slice(1))}</owner>`);
});
const heldBy = (team, value = 5) => ({ service: "http", port, path: `/${team}`, value });
const endAt = (round) => new Date(opening(round)).toISOString();

let served;
let organiser;
async function serve(services = { web: heldBy("red") }, settings = {}) {
  served = await servedGame([targetOf("box", services)], { end: endAt(9), ...settings });
  ({ organiser } = served);
}
afterEach(async () => {
  onVisit = undefined;
  await served?.close();
  served = undefined;
});

const api = async (path) => (await fetch(`${served.url}/api${path}`)).json();
const totals = async () =>
  Object.fromEntries((await api("/scores")).scores.map(({ team, total }) => [team, total]));
const statuses = async () => (await api("/rounds")).rounds.map(({ status }) => status);
const write = (name, data) =>
  writeFileSync(join(dirname(served.game.path), name), JSON.stringify(data));
const editGame = (changes) =>
  write("game.json", gameFiles([], { period_s: 60, end: endAt(9), ...changes })["game.json"]);

describe("a pause", () => {
  test("checks nothing, and a round with time left after it is still played", async () => {
    await serve();
    await served.playUntil(1);
    organiser.pause("lunch");
    expect(() => organiser.pause()).toThrow("paused already");
    const before = visits;
    await served.playUntil(3);
    served.clock.limit = instantOf(served.game.schedule, served.seed, 3, 0) + 1;
    await until(() => served.clock.time === served.clock.limit);
    expect([visits, (await api("/game")).state]).toEqual([before, "paused"]);
    organiser.resume();
    expect(() => organiser.resume()).toThrow("not paused");
    await served.playUntil(4);
    await served.sleepUntil(6);
    expect(await statuses()).toEqual(["scored", "paused", "paused", "scored", "missed", "missed"]);
    expect(await totals()).toEqual({ red: 10, blue: 0 });
    expect((await api("/history")).gaps).toEqual([
      { status: "paused", first: 1, last: 2, start: endAt(1), end: endAt(3) },
      { status: "missed", first: 4, last: 5, start: endAt(4), end: endAt(6) },
    ]);
  });

  test("that comes during the checks drops them", async () => {
    await serve();
    onVisit = () => organiser.pause();
    await served.playUntil(1);
    expect([await statuses(), await totals()]).toEqual([["paused"], { red: 0, blue: 0 }]);
  });

  test("covers exactly the unchecked rounds from its own to its resume's", async () => {
    const steps = fc.array(fc.tuple(fc.nat(4), fc.integer({ min: -1, max: 3 })), { maxLength: 5 });
    await fc.assert(
      fc.property(steps, fc.nat(20), fc.nat(20), (pauses, first, length) => {
        let round = 0;
        const spans = pauses.map(([wait, rounds]) => {
          const from = round + wait;
          round = from + Math.max(0, rounds);
          return [from, from + rounds];
        });
        const actions = spans.flatMap(([from, to]) => [
          { kind: "pause", round: from },
          { kind: "resume", round: to },
        ]);
        const gaps = new Rulings({ teams: [] }, actions).gapsIn(first, first + length - 1);
        expect(gaps.flatMap((gap) => Array(gap.last - gap.first + 1).fill(gap.status))).toEqual(
          Array.from({ length }, (_, index) =>
            spans.some(([from, to]) => from <= first + index && first + index <= to)
              ? "paused"
              : "missed",
          ),
        );
      }),
    );
  });
});

test("adjustments and void rounds change every total, and are listed", async () => {
  await serve();
  await served.playUntil(2);
  served.clock.time++;
  organiser.adjust(" BLUE ", -20, "scanned the scorer");
  organiser.rule("void", 0);
  organiser.rule("void", 1, "the switch failed");
  organiser.rule("restore", 0);
  expect(await totals()).toEqual({ red: 5, blue: -20 });
  await served.playUntil(4);
  expect((await api("/scores")).scores).toEqual([
    { rank: 1, team: "red", total: 15, last: 5, adjusted: 0 },
    { rank: 2, team: "blue", total: -20, last: 0, adjusted: -20 },
  ]);
  expect(await api("/rounds/1")).toMatchObject({
    status: "void",
    points: { red: 0 },
    results: [{ up: true }],
  });
  expect(
    (await api("/history")).history.map(({ totals }) => `${totals.red} ${totals.blue}`),
  ).toEqual(["0 0", "5 0", "5 0", "10 -20", "15 -20"]);
  for (const [refused, message] of [
    [() => organiser.rule("void", 1), "round 1 is void"],
    [() => organiser.rule("void", 4), "round 4 is not scored yet"],
    [() => organiser.rule("restore", 2), "round 2 is scored"],
    [() => organiser.adjust("green", 1, "why"), 'unknown team "green"; use one of: red, blue'],
    [() => organiser.adjust("red", 1, " "), "the reason must have"],
  ])
    expect(refused).toThrow(message);
  expect((await api("/actions")).actions.map(({ text }) => text)).toEqual([
    "blue lost 20 points: scanned the scorer",
    "Round 0 was voided",
    "Round 1 was voided: the switch failed",
    "Round 0 counts again",
  ]);
});

describe("a renamed team", () => {
  test("keeps its points, and claims under each of its names", async () => {
    await serve({ old: heldBy("red"), new: heldBy("Foxes", 100), typo: heldBy("blu") });
    await served.playUntil(1);
    organiser.adjust("red", 1, "a report");
    organiser.rename("red", "Foxes");
    await served.playUntil(2);
    organiser.rename("foxes", "Wolves");
    await served.playUntil(3);
    expect(await totals()).toEqual({ Wolves: 216, blue: 0 });
    expect((await api("/rounds/0")).points).toEqual({ Wolves: 5, blue: 0 });
    expect((await api("/targets")).targets[0].services[0].owner).toBe("Wolves");
    expect(() => organiser.rename("blue", "RED")).toThrow('"RED" names the team "Wolves"');
    expect(served.log.filter((line) => line.includes("typo"))).toEqual([
      "  typo on box is unowned: its claim names no team: blu",
    ]);
    expect(JSON.stringify([await api("/rounds"), await api("/targets")])).not.toContain("names no");

    editGame({ teams: ["red", "blue", "Wolves"] });
    await expect(organiser.reload(served.db)).rejects.toThrow('"red" and "Wolves" are one team');
    editGame({ teams: ["Wolves", "blue"] });
    await organiser.reload(served.db);
    await served.playUntil(4);
    expect(await totals()).toEqual({ Wolves: 321, blue: 0 });
  });

  test("gets its points back if the game file was changed first", async () => {
    await serve();
    await served.playUntil(1);
    editGame({ teams: ["Foxes", "blue"] });
    await organiser.reload(served.db);
    expect(await totals()).toEqual({ red: 5, Foxes: 0, blue: 0 });
    served.newOrganiser().rename("red", "foxes");
    expect(await totals()).toEqual({ Foxes: 5, blue: 0 });
  });
});

test("a reload takes effect whole, or says why not and changes nothing", async () => {
  await serve();
  await served.playUntil(1);
  const extra = { web: heldBy("blue", 7) };
  write("targets/1.json", targetOf("extra", extra));
  for (const [spoil, message] of [
    [() => write("targets/2.json", {}), /2\.json: "name" is missing.*The game is as it was/],
    [() => write("targets/2.json", targetOf("far", extra, "127.0.0.2")), /outside the allow-list/],
    [() => editGame({ period_s: 90 }), /period_s: was 60/],
  ]) {
    editGame({ allow: ["127.0.0.1"] });
    spoil();
    await expect(organiser.reload(served.db)).rejects.toThrow(message);
  }
  await served.playUntil(2);
  expect([await totals(), await api("/actions")]).toEqual([{ red: 10, blue: 0 }, { actions: [] }]);

  editGame({ teams: ["red", "blue", "green"] });
  write("targets/2.json", { ...targetOf("own", { web: heldBy("red", 1) }), team: "green" });
  expect(await organiser.reload(served.db)).toMatchObject({ targets: 3, isRunning: true });
  expect((await api("/targets")).targets.map(({ eligible }) => eligible)).toEqual([
    true,
    null,
    null,
  ]);
  await served.playUntil(3);
  expect(await totals()).toEqual({ red: 15, blue: 7, green: 1 });
});

test("one definition gives each team a target, which pays it for uptime whatever it says", async () => {
  const closed = await webMock((_, response) => response.writeHead(500).end());
  const teams = [
    { name: "red", net: 1, web: port },
    { name: "blue", net: 1, web: port },
    { name: "green", net: 1, web: closed },
  ];
  const shop = targetOf("Shop", { web: { ...heldBy("red"), port: "{{web}}" } }, "127.0.0.{{net}}");
  served = await servedGame([{ ...shop, each_team: true }], { teams });
  served.organiser.rename("blue", "Jays");
  await served.playUntil(2);
  expect(await totals()).toEqual({ red: 10, Jays: 10, green: 0 });
  expect((await api("/targets")).targets).toMatchObject([
    { name: "Shop (red)", title: "Shop", team: "red", eligible: true },
    { name: "Shop (blue)", title: "Shop", team: "Jays", eligible: true },
    { name: "Shop (green)", team: "green", blockedBy: ["web"] },
  ]);
});
