import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { until } from "@redoubt/cli/testing/redoubt";
import { contest, kill, zipOf } from "@redoubt/cli/testing/serving";
import { unzipBundle } from "@redoubt/runner";
import { acting, moduleBundle } from "@redoubt/runner/testing/bundles";
import Database from "better-sqlite3";

const TALKER = acting(`if (tick === 0) console.log("our secret plan")`);
const THROWER = acting(`throw new Error("our secret fault")`);

describe("a server with two teams", () => {
  const cup = contest({ wrappers: ["file-info"] });
  let server, owls, foxes, talker, thrower;
  const entry = (bundle) => `/boards/practice-cup/entries/${bundle}`;

  beforeAll(async () => {
    [owls, foxes] = [await cup.tokenFor("Owls"), await cup.tokenFor("Foxes")];
    server = await cup.serve("--upload-mb 1");
    talker = (await server.upload(owls, await zipOf(TALKER, { team: "Foxes" }))).body.bundle;
    thrower = (await server.upload(owls, await zipOf(THROWER, { name: "thrower" }))).body.bundle;
    await server.settled();
  });

  test("an upload gets the score that evaluate gives, under the token's team", async () => {
    const [local] = (
      await cup.json("evaluate sleep --scenario short.json --episodes 120 --seed 7 --db other.db")
    ).results;
    const expected = [
      { rank: 1, team: "Owls", bundle: talker, mean: local.mean, ci95: local.ci95 },
      { rank: null, team: "Owls", status: "error" },
    ];
    expect(await server.settled()).toMatchObject(expected);
    expect((await cup.json("leaderboard")).boards[0].entries).toMatchObject(expected);
  });

  test("logs, failures, replays and files are for their own team and the organiser", async () => {
    const paths = [`${entry(talker)}/replay`, `/bundles/${talker}`];
    const seenBy = async (token) => {
      const pages = ["/boards/practice-cup", entry(talker), entry(thrower), "/uploads", "/status"];
      const answers = await Promise.all(pages.map((path) => server.api(path, token)));
      return {
        secrets: [...new Set(JSON.stringify(answers).match(/our secret \w+/g))].sort(),
        codes: await Promise.all(paths.map(async (path) => (await server.api(path, token)).code)),
      };
    };
    const everything = { secrets: ["our secret fault", "our secret plan"], codes: [200, 200] };
    expect(await seenBy(owls)).toEqual(everything);
    expect(await seenBy(server.organiserToken)).toEqual(everything);
    expect(await seenBy(foxes)).toEqual({ secrets: [], codes: [403, 403] });
    expect(await seenBy(undefined)).toEqual({ secrets: [], codes: [401, 401] });
    expect(await seenBy("rdbt_wrong")).toEqual({ secrets: [], codes: [401, 401] });
  });

  test("a team gets its files back, with its own name in the manifest", async () => {
    const bundle = await unzipBundle((await server.api(`/bundles/${talker}`, owls)).body, "zip");
    expect(bundle).toMatchObject({ hash: talker, manifest: { team: "Owls" } });
    expect(`${bundle.files.get("agent.ts")}`).toBe(TALKER);
  });

  test("the organiser's other runs and their seeds are hidden from everyone else", async () => {
    await cup.redoubt("evaluate sleep --scenario short.json --episodes 2 --seed hush");
    const { boards } = (await server.api("/boards", server.organiserToken)).body;
    const { id } = boards.find(({ seed }) => seed === "hush");
    for (const token of [undefined, owls]) {
      expect((await server.api("/boards", token)).body.boards).toMatchObject([
        { id: "practice-cup" },
      ]);
      expect((await server.api(`/boards/${id}`, token)).code).toBe(404);
      expect((await server.api("/trainings", token)).code).toBe(token ? 403 : 401);
    }
  });

  test.each([
    ["no zip", 422, /not a readable zip/, () => "hello"],
    ["nothing", 422, /not a readable zip/, () => undefined],
    ["code that does not build", 422, /agent\.ts:1/, () => zipOf("export default (")],
    [
      "a wrapper that is not allowed",
      422,
      /padding is not allowed/,
      () => zipOf(TALKER, { wrappers: ["padding"] }),
    ],
    ["too large a zip", 413, /limit of 1 MB/, () => zipOf(TALKER, {}, { big: randomBytes(1.1e6) })],
  ])("%s is refused, and nothing is stored", async (_, code, message, body) => {
    expect(await server.upload(foxes, await body())).toMatchObject({
      code,
      body: { message: expect.stringMatching(message) },
    });
    expect((await server.api("/uploads", foxes)).body).toMatchObject({
      leftToday: 20,
      uploads: [],
    });
  });

  test("only a team's token in force can upload, and none is stored", async () => {
    const moles = await cup.tokenFor("Moles");
    expect((await server.api("/visitor", moles)).body.team).toBe("Moles");
    expect(await cup.json("token revoke Moles")).toEqual({ team: "Moles", revoked: 1 });
    const zip = await zipOf(TALKER);
    const codes = [];
    for (const token of [undefined, moles, server.organiserToken])
      codes.push((await server.upload(token, zip)).code);
    expect(codes).toEqual([401, 401, 403]);
    const stored = readdirSync(cup.folder).map((name) =>
      readFileSync(join(cup.folder, name), "latin1"),
    );
    expect(stored.join()).toContain("Moles");
    expect(stored.join()).not.toContain(moles.slice(5));
    expect((await cup.redoubt("token issue owls")).stderr).toMatch(
      /there is a team "Owls" already/,
    );
  });

  test("submit --server uploads a folder, and the same files from two teams are two entries", async () => {
    const folder = moduleBundle(TALKER, { name: "twin" });
    const submit = async (token) =>
      (await cup.json(`submit --server ${server.url} --token ${token}`, folder)).entries[0];
    const entries = [await submit(owls), await submit(owls), await submit(foxes)];
    expect(entries.map(({ team, isNew }) => [team, isNew])).toEqual([
      ["Owls", true],
      ["Owls", false],
      ["Foxes", true],
    ]);
    expect(entries[2].url).toBe(server.url + entry(entries[2].bundle));
    expect((await server.api(`/bundles/${entries[0].bundle}`, foxes)).code).toBe(403);
    expect(await cup.redoubt(`submit sleep --server ${server.url} --token rdbt_0`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("unknown or revoked"),
    });
    expect((await cup.redoubt(`submit sleep --server ${server.url}`)).stderr).toMatch(
      /REDOUBT_TOKEN/,
    );
  });
});

test("the daily limit holds for uploads that arrive together, and lapses after 24 hours", async () => {
  const cup = contest();
  const token = await cup.tokenFor("Owls");
  const server = await cup.serve("--uploads-per-day 1");
  const zip = await zipOf(TALKER);
  const answers = await Promise.all([1, 2, 3].map(() => server.upload(token, zip)));
  expect(answers.map(({ code }) => code).sort()).toEqual([201, 429, 429]);
  const yesterday = new Date(Date.now() - 24.1 * 3600e3).toISOString();
  new Database(join(cup.folder, "redoubt.db"))
    .exec(`UPDATE uploads SET uploaded_at = '${yesterday}'`)
    .close();
  expect((await server.upload(token, zip)).code).toBe(201);
});

test("an accepted upload survives a kill in mid-run, and is scored once", async () => {
  const cup = contest({ episodes: 600 });
  const token = await cup.tokenFor("Owls");
  const first = await cup.serve("--workers 1");
  await first.upload(
    token,
    await zipOf(acting("for (let i = 0; i < 2e4; i++) sum += i % 7", "let sum = 0;")),
  );
  await until(async () => (await first.api("/status")).body.scoring?.done > 0);
  await kill(first);
  const db = new Database(join(cup.folder, "redoubt.db"));
  const stored = () =>
    db
      .prepare("SELECT finished_at, count(*) AS episodes FROM runs JOIN episodes ON run = id")
      .get();
  expect(stored().episodes).toBe(0);

  const second = await cup.serve();
  expect(await second.settled()).toMatchObject([{ rank: 1, team: "Owls" }]);
  const once = stored();
  expect(once.episodes).toBe(600);
  expect(await kill(second, "SIGINT")).toBe(0);
  const third = await cup.serve();
  await third.upload(token, await zipOf(acting("")));
  await third.settled();
  expect(db.prepare("SELECT finished_at FROM runs ORDER BY id").pluck().all()).toEqual([
    once.finished_at,
    expect.any(String),
  ]);
  db.close();
});

test("closing plays each team's last scored upload on a new seed, and ends the uploads", async () => {
  const cup = contest();
  const [owls, foxes] = [await cup.tokenFor("Owls"), await cup.tokenFor("Foxes")];
  const server = await cup.serve();
  const send = async (token, name, code = TALKER) =>
    server.upload(token, await zipOf(code, { name }));
  await send(owls, "kept");
  await send(owls, "dropped");
  await send(owls, "kept");
  await send(owls, "broken", THROWER);
  const { bundle } = (await send(foxes, "only")).body;
  await cup.redoubt("submit", moduleBundle(TALKER, { name: "impostor", team: "Owls" }));
  expect((await server.api("/boards/final-cup")).code).toBe(404);

  const [final, practice] = (await cup.json("close cup.json")).boards;
  expect(final).toMatchObject({ stage: "final", seed: expect.stringMatching(/^[0-9a-f]{32}$/) });
  expect(final.entries.map(({ submission, status }) => `${submission} ${status}`).sort()).toEqual([
    "kept ok",
    "only ok",
  ]);
  expect(practice).toMatchObject({ stage: "closed", seed: 7, entries: { length: 5 } });
  expect(await server.settled("final-cup")).toEqual(final.entries);

  expect(await send(foxes, "late")).toMatchObject({ code: 409 });
  await cup.redoubt("submit sleep");
  expect((await cup.json("close cup.json")).boards).toEqual([final, practice]);
  const replay = await server.api(`/boards/final-cup/entries/${bundle}/replay`);
  expect(replay.body).toMatchObject({ seed: final.seed, discrepancy: null });
  expect((await server.api(`/bundles/${bundle}`, owls)).code).toBe(403);
});

test("a sender that asks us to hang up, as nginx does, can finish a refused upload and hear why", async () => {
  const cup = contest();
  const server = await cup.serve("--upload-mb 1");
  const half = Buffer.alloc(2 ** 20);
  for (const [token, status] of [
    [await cup.tokenFor("Owls"), 413],
    ["rdbt_wrong", 401],
  ]) {
    const headers = {
      authorization: `Bearer ${token}`,
      connection: "close",
      "content-length": 2 * half.length,
      "content-type": "application/zip",
    };
    const upload = request(`${server.url}/api/uploads`, { method: "POST", headers });
    const answered = once(upload, "response");
    upload.write(half);
    expect(await Promise.race([answered, pause(300, "waiting")])).toBe("waiting");
    upload.end(half);
    const [response] = await answered;
    expect(response.resume().statusCode).toBe(status);
  }
});
