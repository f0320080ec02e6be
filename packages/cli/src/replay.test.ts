import { join } from "node:path";
import { acting, moduleBundle, SHORT_GAME } from "@redoubt/runner/testing/bundles";
import Database from "better-sqlite3";
import { workspace } from "./testing/redoubt.ts";

const FLAGS = "--scenario short.json --episodes 130";

async function stored(bundle) {
  const place = workspace({ "short.json": SHORT_GAME });
  const [{ scores }] = (await place.json(`evaluate ${FLAGS}`, bundle)).results;
  const alter = (sql) => new Database(join(place.folder, "redoubt.db")).exec(sql).close();
  return { ...place, scores, alter };
}

test("any stored episode plays again, even where a module's episodes share its variables", async () => {
  const sharing =
    "let calls = 0; export default () => ({ act: (_, mask) => calls++ % mask.length });";
  const { json, scores } = await stored(moduleBundle(sharing));
  for (const episode of [0, 57, 129]) {
    const replay = await json(`replay test --episode ${episode}`);
    expect(replay).toMatchObject({ episode, score: scores[episode], discrepancy: null });
    expect(replay.recording.frames.at(-1).score).toBe(scores[episode]);
  }
  expect((await json("replay test")).score).toBe(Math.min(...scores));
  expect((await json("replay test --episode best")).score).toBe(Math.max(...scores));
});

test("the text has the penalties, or only what one defender saw, and no terminal escape", async () => {
  const code = acting("if (tick === 0) return context.layout.hosts[0].restore");
  const { redoubt } = await stored(moduleBundle(code, { name: "a\u001b[2Jb" }));
  const text = async (flags) =>
    (await redoubt(`replay --episode 3 ${flags}`.trim(), "a\u001b[2Jb")).stdout;
  const truth = await text("");
  expect(truth).toMatch(/^a\\u001b\[2Jb on short against finite-state, seed 0, episode 3/);
  expect(truth).toContain("   0  penalty  -1 for Restore of restricted zone a server 0");
  expect(truth).toContain("red_agent_0");
  const seen = await text("--as blue_agent_0");
  expect(seen).toContain("   4  blue     blue_agent_0: Restore restricted zone a server 0 done");
  expect(seen).not.toMatch(/red_agent|blue_agent_1|penalty|held as/);
});

test("an episode that comes out differently is reported, and one of other rules refused", async () => {
  const { redoubt, json, alter, scores } = await stored("sleep");
  alter(
    "UPDATE episodes SET score = 5, figures = json_replace(figures, '$[0]', 5) WHERE episode = 1",
  );
  expect(await json("replay sleep --episode 1")).toMatchObject({
    score: scores[1],
    storedScore: 5,
  });
  expect(await redoubt("replay sleep --episode 1")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /not the stored episode: its score is -?\d+, and the stored one is 5/,
    ),
  });
  alter("UPDATE trials SET rules_version = 0");
  expect(await redoubt("replay sleep")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("rules version 0"),
  });
});

test("it plays a bundle that has no run yet, and replaces no file unasked", async () => {
  const { redoubt } = workspace({ "taken.html": "mine" });
  expect((await redoubt("replay sleep --out taken.html")).stderr).toMatch(/exists already/);
  expect((await redoubt("replay sleep --episodes 2 --episode 2")).stderr).toMatch(
    /from 0 to 1, not 2/,
  );
  expect((await redoubt("replay sleep --as nobody")).stderr).toMatch(/unknown agent "nobody"/);
  expect((await redoubt("replay sleep --tick 498 --out new.html")).stderr).toMatch(
    /tick .* 0 to 497, not 498/,
  );
  expect((await redoubt("replay sleep --tick 3")).stderr).toMatch(/add --out/);
});
