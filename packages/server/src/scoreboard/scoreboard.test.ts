import { until } from "@redoubt/cli/testing/redoubt";
import { instantOf } from "@redoubt/live-scorer";
import { lineMock, targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { opening, servedGame } from "../testing/scoreboard.ts";

const http = {
  port: await webMock((_, response) => response.end("private reply <owner>red</owner>")),
  value: 5,
};
const ftp = {
  port: await lineMock("220 private reply\r\n", (line) =>
    /^USER/.test(line) ? "331 more" : `530 ${line}`,
  ),
  ...{ username: "private-user", password: "private-password" },
};
const iso = (time) => new Date(time).toISOString();
const PATHS = [
  "/game",
  "/scores",
  "/targets",
  "/history",
  "/actions",
  "/rounds",
  "/rounds/0",
  "/rounds/1",
];

let served;
beforeEach(async () => {
  served = await servedGame([targetOf("open", { http }), targetOf("shut", { http, ftp })]);
});
afterEach(() => served.close());

const call = (path, init) => fetch(`${served.url}/api${path}`, init);
const api = async (path) => (await call(path)).json();

test("the API follows a game from before its start to its end", async () => {
  expect(await api("/game")).toEqual({
    ...{ name: "game", start: iso(opening(0)), end: iso(opening(3)), period_s: 60 },
    ...{ teams: ["red", "blue"], state: "pending", window: null },
  });
  expect((await api("/scores")).scores.map(({ rank }) => rank)).toEqual([1, 1]);
  const service = { id: "http", value: 5, optional: false, reason: null };
  expect(await api("/targets")).toMatchObject({
    round: null,
    targets: [
      { name: "open", eligible: null, services: [{ ...service, up: null, owner: null }] },
      {},
    ],
  });

  await served.playUntil(2);
  expect(await api("/game")).toMatchObject({
    state: "running",
    window: { round: 2, start: iso(opening(2)), end: iso(opening(3)) },
  });
  expect((await api("/scores")).scores).toEqual([
    { rank: 1, team: "red", total: 10, last: 5, adjusted: 0 },
    { rank: 2, team: "blue", total: 0, last: 0, adjusted: 0 },
  ]);
  const owned = { ...service, up: true, owner: "red" };
  const down = { id: "ftp", value: 1, optional: false, up: false, reason: "auth", owner: null };
  expect(await api("/targets")).toEqual({
    round: 1,
    targets: [
      { name: "open", title: "open", team: null, eligible: true, blockedBy: [], services: [owned] },
      {
        name: "shut",
        title: "shut",
        team: null,
        eligible: false,
        blockedBy: ["ftp"],
        services: [owned, down],
      },
    ],
  });
  const second = await api("/rounds/1");
  expect(second).toMatchObject({ round: 1, status: "scored", points: { red: 5, blue: 0 } });
  expect(second.results).toContainEqual({ target: "shut", ...down });
  expect(await api("/rounds?after=0")).toEqual({ rounds: [second] });
  expect((await api("/rounds?limit=1")).rounds.map(({ round }) => round)).toEqual([0]);

  await served.playUntil(3);
  expect(await api("/game")).toMatchObject({ state: "ended", window: null });
});

test("a list has 100 rounds unless more are asked for", async () => {
  await served.close();
  served = await servedGame([targetOf("open", { http })], { end: undefined });
  await served.sleepUntil(600);
  expect((await api("/rounds")).rounds).toHaveLength(100);
  const { rounds } = await api("/rounds?limit=500");
  expect(rounds).toHaveLength(500);
  expect(rounds[499]).toEqual({
    round: 499,
    status: "missed",
    instant: null,
    points: {},
    results: [],
  });
});

test("bad requests get 400, 404 and 405", async () => {
  const status = async (...args) => (await call(...args)).status;
  for (const query of [
    "?limit=501",
    "?limit=0",
    "?limit=",
    "?after=x",
    "?after=1.5",
    "?after=1&after=2",
    "/x",
    "/-1",
  ])
    expect([query, await status(`/rounds${query}`)]).toEqual([query, 400]);
  expect(await status("/events", { headers: { "last-event-id": "x" } })).toBe(400);
  expect([await status("/rounds/0"), await status("/nothing")]).toEqual([404, 404]);
  for (const method of ["POST", "PUT", "DELETE", "HEAD", "OPTIONS"]) {
    const { status, headers } = await call("/scores", { method });
    expect([status, headers.get("allow")]).toEqual([405, "GET"]);
  }
});

test("each round is one event, and a stream resumes and is cleaned up", async () => {
  const gone = new AbortController();
  async function watch(headers) {
    const { body } = await call("/events", { headers, signal: gone.signal });
    let text = "";
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(
        new WritableStream({
          write(more) {
            text += more;
          },
        }),
      )
      .catch(() => {});
    return () =>
      [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)].map(([, id, data]) => [
        id,
        JSON.parse(data).points.red,
      ]);
  }
  const early = await watch();
  await served.playUntil(2);
  const [late, resumed] = [await watch(), await watch({ "last-event-id": "0" })];
  await served.playUntil(3);
  await until(() => [early, late, resumed].every((events) => events().at(-1)?.[0] === "2"));
  const all = ["0", "1", "2"].map((id) => [id, 5]);
  expect([early(), resumed(), late()]).toEqual([all, all.slice(1), all.slice(2)]);
  gone.abort();
  await until(() => served.daemon.listenerCount("change") === 0);
});

test("an action is an event of its own kind, which leaves the last round's id standing", async () => {
  const { body } = await call("/events");
  served.organiser.adjust("red", 3, "a report");
  let text = "";
  for await (const more of body.pipeThrough(new TextDecoderStream())) {
    text += more;
    if (text.endsWith("}\n\n")) break;
  }
  expect(text).toMatch(
    /^retry: \d+\n\nevent: action\ndata: .*"red gained 3 points: a report"\}\n\n$/,
  );
});

test("no answer or log line holds a setting, a reply, or anything of the next instant", async () => {
  await served.playUntil(1);
  const everything = async () =>
    [
      ...(await Promise.all(PATHS.map(async (path) => (await call(path)).text()))),
      ...served.log,
    ].join("\n");
  const before = await everything();
  expect(before).not.toMatch(/private|127\.0\.0\.1/);

  const instant = instantOf(served.game.schedule, served.seed, 1, 0);
  expect(before).not.toMatch(new RegExp(`${instant}|${iso(instant)}`));
  served.clock.limit = instant - 1;
  await until(() => served.clock.time === instant - 1);
  expect(await everything()).toBe(before);
  await served.playUntil(2);
  expect((await api("/rounds/1")).instant).toBe(iso(instant));
});
