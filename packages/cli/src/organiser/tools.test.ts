import { readFileSync } from "node:fs";
import { join } from "node:path";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { parse } from "csv-parse/sync";
import { until, workspace } from "../testing/redoubt.ts";
import { contest, kill, zipOf } from "../testing/serving.ts";

const IDLE = acting("");
const BROKEN = acting(`throw new Error("no")`);
const names = ({ entries }) => entries.map(({ submission }) => submission).sort();

describe("a course with a roster", () => {
  const roster = "\ufeffName;Team\r\nA;Owls\r\nB;Owls\r\nC;Foxes\r\nD;=Moles\r\nE;Hares\r\n";
  const cup = contest({ episodes: 5 }, { "roster.csv": roster });
  let server, tokens;
  const send = async (team, name, code = IDLE) =>
    server.upload(tokens[team], await zipOf(code, { name }));
  const desk = async (team) => (await server.api("/uploads", tokens[team])).body;
  const finalistOf = async (team) =>
    (await desk(team)).uploads.find(({ finalistIn }) => finalistIn.length > 0).submission;

  test("every team gets one token, once", async () => {
    const rows = parse((await cup.redoubt("token issue --roster roster.csv")).stdout, {
      bom: true,
      columns: true,
    });
    expect(rows.map(({ team }) => team)).toEqual(["Owls", "Foxes", "'=Moles", "Hares"]);
    tokens = Object.fromEntries(rows.map(({ team, token }) => [team, token]));
    expect(await cup.json("token issue --roster roster.csv")).toMatchObject({
      tokens: [],
      kept: { length: 4 },
    });
    server = await cup.serve("--uploads-per-day 2");
  });

  test("an upload that fails does not use the quota", async () => {
    await send("Hares", "broken", BROKEN);
    await server.settled();
    expect((await desk("Hares")).leftToday).toBe(2);
  });

  test("a team with no upload left chooses its finalist, but not a rival's or a failed one", async () => {
    const { bundle } = (await send("Owls", "early")).body;
    await send("Owls", "late");
    await server.settled();
    expect([(await send("Owls", "third")).code, await finalistOf("Owls")]).toEqual([429, "late"]);
    const choose = (team, name) =>
      cup.redoubt(`finalist ${name} --server ${server.url} --token ${tokens[team]}`);
    expect((await choose("Owls", "early")).status).toBe(0);
    expect(await finalistOf("Owls")).toBe("early");
    expect((await server.api(`/finalist/${bundle}`, tokens.Foxes, { method: "PUT" })).code).toBe(
      404,
    );
    expect((await choose("Hares", "broken")).stderr).toMatch(
      /has failed, and cannot be a finalist/,
    );
  });

  test("a withdrawn entry leaves the board, stops playing, and cannot be uploaded again", async () => {
    await send("Foxes", "fair");
    await send(
      "Foxes",
      "endless",
      acting("for (let i = 0; i < 1e9; i++) sum += i % 7", "let sum = 0;"),
    );
    const playing = async () => (await server.api("/status")).body.playing.length;
    await until(playing);
    expect((await cup.redoubt("withdraw endless --competition cup.json")).status).toBe(0);
    expect(names({ entries: await server.settled() })).toEqual(["broken", "early", "fair", "late"]);
    await until(async () => (await playing()) === 0);

    await send("'=Moles", "cheat");
    await cup.redoubt("withdraw cheat --competition cup.json");
    expect(await send("'=Moles", "cheat")).toMatchObject({
      code: 409,
      body: { message: expect.stringMatching(/withdrawn/) },
    });
  });

  test("a backup made while it is served has the latest runs", async () => {
    expect((await cup.redoubt("backup copy.db")).status).toBe(0);
    expect(
      (await cup.json("leaderboard --competition cup --db copy.db")).boards[0].entries,
    ).toEqual((await cup.json("leaderboard --competition cup")).boards[0].entries);
    expect((await cup.redoubt("backup copy.db")).stderr).toMatch(/exists already/);
    expect((await cup.redoubt("backup redoubt.db --force")).stderr).toMatch(/a database in use/);
  });

  test("past the deadline, nothing is uploaded or chosen", async () => {
    cup.edit({ deadline: "2020-06-01T12:00[Europe/Paris]" });
    await cup.redoubt("leaderboard --run --competition cup.json");
    expect(await send("Hares", "tardy")).toMatchObject({
      code: 409,
      body: { message: "the deadline of cup passed at 2020-06-01 10:00 UTC" },
    });
    const [{ bundle }] = (await desk("Owls")).uploads;
    expect((await server.api(`/finalist/${bundle}`, tokens.Owls, { method: "PUT" })).code).toBe(
      409,
    );
  });

  test("the results have a row for each team, with practice apart from the final", async () => {
    const [final, practice] = (await cup.json("close cup.json")).boards;
    expect(names(final)).toEqual(["early", "fair"]);
    await cup.redoubt("results cup.json --out results.csv");
    const rows = parse(readFileSync(join(cup.folder, "results.csv")), { bom: true, columns: true });
    const means = {
      final_mean: `${final.entries[0].mean}`,
      practice_mean: `${practice.entries[0].mean}`,
    };
    expect(rows).toMatchObject([
      { team: "Foxes", entries: "1", submission: "fair", final_rank: "1", ...means },
      { team: "Owls", entries: "2", submission: "early", final_rank: "1", ...means },
      { team: "Hares", entries: "1", practice_status: "error", final_status: "" },
      { team: "'=Moles", entries: "0", practice_status: "absent", final_status: "absent" },
    ]);
    expect((await cup.redoubt("withdraw fair --competition cup")).stderr).toMatch(
      /is drawn, and its entries stand/,
    );
  });

  test("the organiser's link works after a restart, until it is revoked", async () => {
    const { organiserToken } = server;
    await kill(server, "SIGINT");
    server = await cup.serve();
    expect((await server.api("/visitor", organiserToken)).body.isOrganiser).toBe(true);
    expect(await cup.json("token revoke --organiser")).toEqual({ revoked: 2 });
    expect((await server.api("/visitor", organiserToken)).code).toBe(401);
  });
});

test("submit --competition enters one competition alone", async () => {
  const cup = contest({ episodes: 2 });
  await cup.redoubt("submit sleep --competition cup.json");
  await cup.redoubt("submit random");
  const entered = async (name) =>
    names((await cup.json(`leaderboard --competition ${name}`)).boards[0]);
  expect([await entered("cup.json"), await entered("official")]).toEqual([
    ["random", "sleep"],
    ["random"],
  ]);
  expect((await cup.redoubt("submit mutator --competition cup.json")).stderr).toMatch(
    /is for the arena coverage/,
  );
});

test("close fails, and draws no final, if nobody has a score", async () => {
  const cup = contest({ episodes: 2 });
  await cup.redoubt("submit", moduleBundle(BROKEN));
  expect(await cup.redoubt("close cup.json")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cup is closed, but has no final/),
  });
});

describeWith("bubblewrap")("an entry that this machine cannot play", () => {
  const PYTHON = {
    "submission.json": JSON.stringify({ name: "snake", command: ["python3", "agent.py"] }),
    "agent.py": "import redoubt",
  };
  const NO_PYTHON = "--python nowhere";

  test("is refused at upload", async () => {
    const cup = contest();
    const server = await cup.serve(NO_PYTHON);
    expect(
      await server.upload(await cup.tokenFor("Owls"), await zipOf("", {}, PYTHON)),
    ).toMatchObject({
      code: 422,
      body: { message: expect.stringMatching(/^this server cannot play it/) },
    });
  });

  test("or else says why it waits, holds up nobody, and can be withdrawn from a closing", async () => {
    const cup = contest({ episodes: 2 });
    await cup.redoubt("submit", folderWith(PYTHON), "sleep");
    const { status, stdout } = await cup.redoubt(`close cup.json --json ${NO_PYTHON}`);
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({
      status: 2,
      state: "waiting",
      boards: [
        {
          entries: [
            { rank: 1 },
            { status: "missing", obstacle: expect.stringMatching(/nowhere does not run/) },
          ],
        },
      ],
    });
    await cup.redoubt("withdraw snake --competition cup.json");
    expect(await cup.json("close cup.json")).toMatchObject({ state: "finished" });
  });
});

test("names that are typed in another case mean the same", async () => {
  const { json } = workspace();
  const [result] = (await json("evaluate Sleep --red Finite-State --scenario CAGE4 --episodes 1"))
    .results;
  expect(result).toMatchObject({
    submission: "sleep",
    red: "finite-state",
    scenario: "cage4",
    status: "ok",
  });
  expect(
    (await json("evaluate Random-Attacker --scenario Chain-6 --episodes 1")).results[0].scenario,
  ).toBe("chain-6");
  expect((await json("leaderboard --red FINITE-STATE --by Score")).boards).toHaveLength(1);
  expect((await json("leaderboard --competition Official")).boards[0].competition).toBe("official");
});
