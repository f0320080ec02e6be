import { acting, moduleBundle } from "@redoubt/runner/testing/bundles";
import { contest, kill, zipOf } from "../testing/serving.ts";

const IDLE = acting("");
/** Each of the five defenders holds its own share. */
const holding = (mb) => acting("held[0]++", `const held = new Uint8Array(${mb / 5} * 2 ** 20);`);
const WASTEFUL = acting("return context.layout.hosts[0].restore");
const places = (entries) =>
  entries.map(({ submission, rank, status }) => `${submission} ${rank ?? status}`);

test("close plays under the limits that serve was given, and both show one final", async () => {
  const cup = contest({ episodes: 5 });
  const [owls, foxes] = [await cup.tokenFor("Owls"), await cup.tokenFor("Foxes")];
  const server = await cup.serve("--memory-mb 2048");
  await server.upload(owls, await zipOf(holding(1200), { name: "large" }));
  await server.upload(foxes, await zipOf(WASTEFUL, { name: "small" }));
  expect(places(await server.settled())).toEqual(["large 1", "small 2"]);

  const { boards, state } = await cup.json("close cup.json");
  expect([state, boards[0].limits.memoryMb, ...places(boards[0].entries)]).toEqual([
    "finished",
    2048,
    "large 1",
    "small 2",
  ]);
  expect(await server.settled("final-cup")).toEqual(boards[0].entries);
  const { bundle } = boards[0].entries[0];
  expect(
    (await server.api(`/boards/final-cup/entries/${bundle}/replay`)).body.discrepancy,
  ).toBeNull();
});

test("a changed flag or file changes an open competition for all, and no result of other limits counts", async () => {
  const cup = contest({ episodes: 5 });
  const server = await cup.serve();
  await server.upload(await cup.tokenFor("Owls"), await zipOf(holding(300), { name: "large" }));
  const shown = async () => places(await server.settled());
  expect(await shown()).toEqual(["large 1"]);

  const lowered = await cup.redoubt("leaderboard --run --competition cup.json --memory-mb 200");
  expect(lowered.stderr).toMatch(
    /cup: the rules have changed in memoryMb\. 1 run of 1 bundle will be played/,
  );
  expect(await shown()).toEqual(["large memory"]);

  cup.edit({ limits: { memoryMb: 600 } });
  expect((await cup.redoubt("leaderboard --competition cup.json")).stderr).toMatch(
    /keeps its stored rules/,
  );
  expect(await shown()).toEqual(["large memory"]);
  await cup.redoubt("leaderboard --run --competition cup.json");
  expect(await shown()).toEqual(["large 1"]);
});

describe("a closed competition", () => {
  const cup = contest({ episodes: 5 });
  let owls, closed;
  beforeAll(async () => {
    owls = await cup.tokenFor("Owls");
    const server = await cup.serve();
    await server.upload(owls, await zipOf(IDLE, { name: "old", wrappers: ["file-info"] }));
    closed = (await cup.json("close cup.json")).boards;
    await kill(server, "SIGINT");
  });
  afterEach(() => cup.edit({}));

  test.each([
    { wrappers: [] },
    { episodes: 6 },
    { limits: { memoryMb: 256 } },
    { description: "Next year" },
  ])("refuses its file with %j", async (change) => {
    cup.edit(change);
    for (const line of ["close cup.json", "serve --port 0 --competition cup.json"])
      expect(await cup.redoubt(line)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/cup is closed, .* a new "id"/),
      });
    expect((await cup.json("leaderboard --competition cup")).boards).toEqual(closed);
  });

  test("keeps its limits whatever the flags", async () => {
    const { stdout, stderr } = await cup.redoubt("close cup.json --json --memory-mb 128");
    expect([JSON.parse(stdout).boards, stderr]).toEqual([
      closed,
      expect.stringMatching(/keeps the limits/),
    ]);
  });

  test("is still shown, and still closed, after a restart without --competition", async () => {
    const server = await cup.serve("", "");
    expect(await server.settled("final-cup")).toEqual(closed[0].entries);
    expect(await server.upload(owls, await zipOf(IDLE))).toMatchObject({
      code: 409,
      body: { message: "cup is closed" },
    });
  });

  test("hands neither its uploads nor its final to next year's file", async () => {
    cup.edit({ id: "cup 2028" });
    const server = await cup.serve("", "--competition cup.json,cup");
    const { boards } = (await server.api("/boards")).body;
    expect(boards.map(({ id, isEmpty }) => [id, isEmpty])).toEqual([
      ["practice-cup 2028", true],
      ["final-cup", false],
      ["practice-cup", false],
    ]);
    expect((await server.upload(owls, await zipOf(IDLE))).body.boards).toEqual([
      "practice-cup 2028",
    ]);
    expect(await server.settled("practice-cup 2028")).toHaveLength(1);
    expect(await server.settled("practice-cup")).toEqual(closed[1].entries);
  });
});

test("bundles with init's team are each in the final, and close names any that its own team displaces", async () => {
  const cup = contest({ episodes: 5 });
  for (const name of ["first", "second"]) await cup.redoubt(`init ${name}`);
  const versions = ["v1", "v2"].map((name) => moduleBundle(IDLE, { name, team: "Owls" }));
  await cup.redoubt("submit first second", ...versions);
  const { boards, notes } = await cup.json("close cup.json");
  expect(boards[0].entries.map(({ submission }) => submission).sort()).toEqual([
    "first",
    "second",
    "v2",
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/^Owls has one finalist, v2 \(\w+\), and so not v1/),
    "cup is closed, and its final is played: 3 of 3 finalists finished.",
  ]);
});
