import { contest } from "@redoubt/cli/testing/serving";
import { readScenario } from "@redoubt/sim-core";

const cup = contest({ red: ["finite-state", "discovery"], weights: { red: { discovery: 3 } } });
let server, entries;

beforeAll(async () => {
  await cup.redoubt("submit round-robin-v1 random");
  server = await cup.serve();
  entries = await server.settled();
});

test("it listens on loopback, and ranks as the command does", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(entries).toHaveLength(2);
  expect(entries).toEqual((await cup.json("leaderboard --competition cup.json")).boards[0].entries);
});

test("an entry's report agrees with its stored episodes", async () => {
  const { bundle, submission } = entries[1];
  const { runs } = (await server.api(`/boards/practice-cup/entries/${bundle}`)).body;
  const flags = "--scenario short.json --red discovery --episodes 120 --seed 7 --db other.db";
  const [{ scores, mean, figures }] = (await cup.json(`evaluate ${submission} ${flags}`)).results;
  const { worst, best, breakdowns } = runs[1];
  expect(runs[1].mean).toBe(mean);
  expect(worst[0]).toEqual({
    score: Math.min(...scores),
    episode: scores.indexOf(Math.min(...scores)),
  });
  expect(best[0].score).toBe(Math.max(...scores));
  expect(breakdowns.cause).toContainEqual({
    figure: "restore",
    title: "restore",
    mean: figures.restore,
  });

  const replay = await server.api(
    `/boards/practice-cup/entries/${bundle}/replay?opponent=1&episode=113`,
  );
  expect(replay.body).toMatchObject({ red: "discovery", score: scores[113], discrepancy: null });
});

test("a comparison is the command's", async () => {
  const [a, b] = entries;
  const { body } = await server.api(`/boards/practice-cup/comparison?a=${a.bundle}&b=${b.bundle}`);
  expect(body).toMatchObject(
    await cup.json(`compare ${a.submission} ${b.submission} --competition cup.json`),
  );
});

test("a board that has not changed is not sent again, and one that has is", async () => {
  const { headers } = await server.api("/boards/practice-cup");
  const again = () =>
    server.api("/boards/practice-cup", null, { headers: { "if-none-match": headers.get("etag") } });
  const before = (await server.api("/status")).body.standings;
  expect((await again()).code).toBe(304);
  await cup.redoubt("submit sleep");
  expect((await again()).body.entries).toHaveLength(3);
  expect((await server.api("/status")).body.standings).not.toBe(before);
});

test("the organiser's own runs need the organiser's link, even from this machine and with no teams", async () => {
  const codes = async (token) =>
    Promise.all(
      ["/trainings", "/boards/trial-1", `/bundles/${entries[0].bundle}`].map(
        async (path) => (await server.api(path, token)).code,
      ),
    );
  expect(await codes()).toEqual([401, 404, 401]);
  expect(await codes(server.organiserToken)).toEqual([200, 200, 200]);
});

test("a scenario of the organiser's own is secret, unless it is shared", async () => {
  const sheetOf = async ({ api }) => (await api("/competitions")).body.competitions[0];
  const {
    ownScenarios: [hash],
    sides,
  } = await sheetOf(server);
  expect(sides[0].practise).toBe("npx redoubt evaluate my-agent");
  expect((await server.api(`/scenarios/${hash}`)).code).toBe(404);

  const sharing = await cup.serve("--share-scenarios");
  cup.write("fetched.json", (await sharing.api(`/scenarios/${hash}`)).body);
  expect(readScenario("fetched.json", cup.folder).hash).toBe(hash);
  expect((await sheetOf(sharing)).sides[0].practise).toMatch(
    "--scenario ./short.json --red finite-state",
  );
});

test.each([
  ["/boards/practice-cup?format=xml", 400, /format/],
  ["/boards/practice-cup/entries/FIRST?by=speed", 400, /unknown metric/],
  ["/boards/nothing", 404, /no such leaderboard/],
  ["/boards/practice-cup/entries/nothing", 404, /no such entry/],
  ["/boards/practice-cup/comparison?a=1", 400, /'b'/],
  ["/boards/practice-cup/entries/FIRST/replay?episode=120", 400, /from 0 to 119/],
  ["/boards/practice-cup/entries/FIRST/replay?episode=-1", 400, /episode/],
  ["/boards/practice-cup/entries/FIRST/replay?opponent=2", 400, /no run against that opponent/],
  ["/trainings/nothing", 404, /no such training/],
  ["/nothing", 404, /nothing at this path/],
])("%s is answered with %i and the cause", async (path, code, message) => {
  const { body, ...answer } = await server.api(
    path.replace("FIRST", entries[0].bundle),
    server.organiserToken,
  );
  expect([answer.code, body.message]).toEqual([code, expect.stringMatching(message)]);
});

test.each([
  [() => `--port ${new URL(server.url).port}`, /address already in use.*--port/],
  [() => "--port 70000", /--port must be/],
  [() => "--port 0 --competition cup.json,cup.json", /two competitions are called cup/],
  [() => "--port 0 --redis localhost", /--redis takes a URL/],
])("a server that cannot start says why in one line (%#)", async (flags, message) => {
  const { status, stderr } = await cup.redoubt(`serve ${flags()}`);
  expect([status, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});
