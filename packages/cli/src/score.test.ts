import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GAME_DEFAULTS, readGame } from "@redoubt/live-scorer";
import {
  flood,
  gameFiles,
  listening,
  targetOf,
  tcpMock,
  webMock,
} from "@redoubt/live-scorer/testing/games";
import { usageOf } from "@redoubt/runner";
import { installedPath, REASONS } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import * as fc from "fast-check";
import { compiledProject, examples, page } from "./testing/docs.ts";
import { until, workspace } from "./testing/redoubt.ts";
import { freePort, kill, scoring } from "./testing/serving.ts";

// Connections are counted, since on a loaded machine a short check can end before its request.
let visits = 0;
const web = createServer((_, response) => response.end("<owner>red</owner>"));
const port = await listening(web.on("connection", () => visits++));
const http = { port, value: 5 };

test("--once says what is up, who owns it and why anything is down, and stores nothing", async () => {
  const noisy = await tcpMock((socket) => socket.end("\u001b[2Jbroken"));
  const typo = await tcpMock((socket) => socket.end("<owner>rde</owner>"));
  const { folder, redoubt, json } = workspace(
    gameFiles([
      targetOf("good", { http, tcp: { port: typo } }),
      targetOf("bad\u001b", { http, tcp: { port: noisy, text: "hello" } }),
    ]),
  );
  const { status, stdout } = await redoubt("score game.json --once");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^good +http +5 +required +up +red$/m);
  expect(stdout).toMatch(/tcp +1 +required +down +- +mismatch: .*\\u001b\[2Jbroken$/m);
  expect(stdout).toMatch(/tcp +1 +required +up +- +its claim names no team: rde$/m);
  expect(stdout).toContain("bad\\u001b pays nobody: it needs tcp.");
  expect(stdout).not.toContain("\u001b");
  expect(await json("score game.json --once")).toMatchObject({
    points: { red: 5, blue: 0 },
    targets: [{ name: "good", eligible: true }, { eligible: false }],
  });
  expect(readdirSync(folder)).toEqual(["game.json", "targets"]);
});

test("bad usage, a taken port and a target outside the allow-list end with one line, and contact nothing", async () => {
  const { redoubt } = workspace({
    ...gameFiles([targetOf("box", { http })], { allow: ["127.0.0.2/32"] }),
    "open.json": gameFiles([])["game.json"],
  });
  const before = visits;
  const cases = {
    score: /either a game file or --demo/,
    "score game.json": /outside the allow-list/,
    "score game.json --once": /outside the allow-list/,
    [`score open.json --listen 127.0.0.1:${port}`]: /EADDRINUSE.*--listen/,
  };
  for (const [line, message] of Object.entries(cases)) {
    const { status, stdout, stderr } = await redoubt(line);
    expect([status, stdout, stderr.trim().split("\n")]).toEqual([
      2,
      "",
      [expect.stringMatching(message)],
    ]);
  }
  expect(visits).toBe(before);
});

test("kills at random moments leave no partial or doubled round, and a second daemon is kept out", async () => {
  const services = Object.fromEntries(
    Array.from({ length: 60 }, (_, index) => [`s${index}`, { service: "http", ...http }]),
  );
  const place = workspace(
    gameFiles([targetOf("box", services)], {
      start: new Date().toISOString(),
      period_s: 0.2,
      timeout_ms: 100,
    }),
  );
  const announced = [];
  // Each kill comes a few checks into a round, at its end, or just after it.
  for (const [checks, wait] of await fc.sample(
    fc.tuple(fc.constantFrom(1, 30, 60, 60, 120), fc.nat(6)),
    { numRuns: 10 },
  )) {
    const running = await scoring(place);
    const last = visits + checks;
    while (visits < last) await sleep(1);
    await sleep(wait);
    await kill(running);
    announced.push(...(running.output.match(/(?<=^Round )\d+(?=: \d)/gm) ?? []).map(Number));
  }
  const running = await scoring(place);
  expect(await place.redoubt("score game.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("another daemon"),
  });
  await until(() => /services up/.test(running.output));
  expect(await kill(running, "SIGINT")).toBe(0);

  const game = new Store(join(place.folder, "redoubt.db")).liveGame("game");
  const rounds = game.roundsAfter(-1, 10_000);
  expect(rounds.map(({ round }) => round)).toEqual([...rounds.keys()]);
  expect(announced).toEqual([...new Set(announced)]);
  expect(rounds.filter(({ instant }) => instant !== null).map(({ round }) => round)).toEqual(
    expect.arrayContaining(announced),
  );
  for (const { round, instant } of rounds) {
    const results = game.resultsOf(round);
    expect(results).toHaveLength(instant === null ? 0 : 60);
    const due = results.every(({ reason }) => reason === null) ? 300 : 0;
    expect(game.pointsIn(round).get("red")).toBe(instant === null ? undefined : due);
  }
}, 300_000);

test("a hundred endless bodies at once stay within 300 MB", async () => {
  const endless = await webMock((_, response) => flood(response, "a"));
  const services = Object.fromEntries(
    Array.from({ length: 100 }, (_, index) => [`s${index}`, { service: "http", port: endless }]),
  );
  const { child, ended } = workspace(
    gameFiles([targetOf("box", services)], { timeout_ms: 60_000 }),
  ).start("score game.json --once --json");
  let peak = 0;
  for (; child.exitCode === null; await sleep(10))
    peak = Math.max(peak, (await usageOf(child.pid)).memoryMb);
  const [target] = JSON.parse((await ended).stdout).targets;
  expect(new Set(target.services.map(({ reason }) => reason))).toEqual(new Set(["too_large"]));
  expect(peak).toBeLessThan(300);
});

test("the demo plays rounds, and leaves no file", async () => {
  const place = workspace();
  const running = await scoring(place, "score --demo --json --listen 127.0.0.1:0");
  await until(async () => (await running.api("/scores")).scores[0].total > 0);
  expect((await running.api("/targets")).targets).toHaveLength(4);
  expect(await kill(running, "SIGINT")).toBe(0);
  expect(readdirSync(place.folder)).toEqual([]);
});

describe("plug-ins", () => {
  const plugIn = (name, check, parse = "settings") =>
    `export default { name: "${name}", parse: (settings) => ${parse}, async check(settings, context) { ${check} } };`;

  test("one that misbehaves downs only its own service", async () => {
    const forever = "await new Promise(() => {})";
    const cases = {
      throws: ['throw new Error("with " + settings.password)', "verifier_error"],
      "throws-later": [
        `setTimeout(() => { throw new Error("late") }); ${forever}`,
        "verifier_error",
      ],
      rejects: [`Promise.reject(new Error("stray")); ${forever}`, "verifier_error"],
      "in-a-listener": [
        `(await context.connect(${port})).end("x").on("data", () => null.x); ${forever}`,
        "verifier_error",
      ],
      hangs: [`setInterval(() => {}, 99); ${forever}`, "timeout"],
      "returns-nothing": ["", "verifier_error"],
      "invents-a-reason": ['return { up: false, reason: "bored" }', "verifier_error"],
      "cannot-connect": [`await context.connect(${await freePort()})`, "refused"],
    };
    const names = Object.keys(cases);
    const services = Object.fromEntries(
      names.map((name) => [name, { optional: true, password: "hunter2", timeout_ms: 1000 }]),
    );
    const { status, stdout, stderr } = await workspace({
      ...gameFiles([targetOf("box", { http, ...services })], {
        plugins: names.map((name) => `${name}.mjs`),
      }),
      ...Object.fromEntries(names.map((name) => [`${name}.mjs`, plugIn(name, cases[name][0])])),
    }).redoubt("score game.json --once --json");
    const { points, targets } = JSON.parse(stdout);
    expect(targets[0].services.map(({ reason }) => reason)).toEqual([
      null,
      ...names.map((name) => cases[name][1]),
    ]);
    expect([status, stderr, points.red]).toEqual([1, "", 5]);
    expect(stdout).not.toContain("hunter2");
  });

  test.each([
    [plugIn("http", ""), /game\.json: plugins\.0: .* is a second verifier called "http"/],
    ["export default 1", /plugins\.0: .* is no verifier/],
    ["export default {", /plugins\.0: .* cannot be loaded/],
    [
      plugIn("own", "", "{ throw new Error(JSON.stringify(settings)) }"),
      /0\.json: own: \{"password":"•••"\}/,
    ],
  ])("fault %# stops start-up", async (code, message) => {
    const files = gameFiles([targetOf("box", { own: { password: "hunter2" } })], {
      plugins: ["own.mjs"],
    });
    expect(await workspace({ ...files, "own.mjs": code }).redoubt("score game.json")).toMatchObject(
      {
        status: 2,
        stderr: expect.stringMatching(message),
      },
    );
  });
});

describe("the manual", () => {
  test("its game and target load, and it names every setting and reason", async () => {
    const [game, target, teams, mail] = examples("live-scoring", "json");
    const own = workspace({ "game.json": teams, "targets/mail.json": mail }).folder;
    expect((await readGame(join(own, "game.json"))).targets).toHaveLength(2);
    const { folder } = workspace({ "game.json": game, "targets/shop.json": target });
    expect((await readGame(join(folder, "game.json"))).targets[0].services).toHaveLength(3);
    for (const name of [...Object.keys(GAME_DEFAULTS), ...REASONS])
      expect(page("live-scoring")).toContain(`| \`${name}\` |`);
  });

  test("its plug-in compiles against the built package, and scores", async () => {
    const motd = {
      port: await tcpMock((socket) =>
        socket.on("data", () => socket.end("OK <owner>blue</owner>")),
      ),
    };
    const { folder } = compiledProject(
      {
        "motd.mts": examples("live-scoring", "ts")[0],
        ...gameFiles([targetOf("box", { motd })], { plugins: ["motd.mjs"] }),
      },
      { types: ["node"], typeRoots: [installedPath("node_modules/@types")], skipLibCheck: true },
    );
    const { status, stdout } = await workspace().redoubt(
      "score --once --json",
      join(folder, "game.json"),
    );
    expect([status, JSON.parse(stdout).points]).toEqual([0, { red: 0, blue: 1 }]);
  });
});
