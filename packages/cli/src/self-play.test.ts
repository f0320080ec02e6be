import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { moduleBundle } from "@redoubt/runner/testing/bundles";
import { workspace } from "./testing/redoubt.ts";

const SMALL = "--episodes-per-update 4 --evaluation-episodes 4 --workers 1";
const BRIEF = { extends: "intrusion", maxSteps: 20 };

test("a side trains against a mix of bundles, and will not go on against one that has changed", async () => {
  const { json, redoubt } = workspace({ "brief.json": BRIEF });
  const source = "export default () => ({ act: () => [1, 0, 0, 0, 0] });";
  const idle = moduleBundle(source, { arena: "attack-graph" });
  const line = `train --side defender --scenario brief.json ${SMALL} --out mine`;
  expect(await json(`${line} --steps 200 --attacker`, `deep-q,${idle}`)).toMatchObject({
    status: "done",
  });
  expect((await json("evaluate mine --episodes 4")).results).toMatchObject([
    { status: "ok", red: "deep-q" },
  ]);
  expect(await json("train --resume --steps 400 --workers 1 --out mine")).toMatchObject({
    status: "done",
  });

  writeFileSync(join(idle, "agent.ts"), `${source}\n`);
  expect((await redoubt("train --resume --steps 600 --out mine")).stderr).toMatch(
    /blue has other contents now/,
  );
  const broken = moduleBundle("export default () => ({ act() { throw 1; } });", {
    name: "broken",
    arena: "attack-graph",
  });
  expect(await redoubt(`${line} --force --algorithm dqn --attacker`, broken)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("the opponent broken failed"),
  });
});

test("self-play trains each side against a pool of the other's policies, and resumes", async () => {
  const { folder, json } = workspace({ "brief.json": BRIEF });
  const first = await json(
    `train --self-play --scenario brief.json --steps 400 ${SMALL} --out duo`,
  );
  expect(first).toMatchObject({
    status: "done",
    sides: { attacker: { status: "done" }, defender: { status: "done" } },
  });
  const pool = readdirSync(join(folder, "duo/pool"));
  expect(pool).toEqual(
    expect.arrayContaining(["attacker-1", "attacker-2", "defender-1", "defender-2"]),
  );
  const { red } = JSON.parse(readFileSync(join(folder, "duo/attacker/recipe.json")));
  expect(red.slice(0, 2).map((name) => basename(name))).toEqual(["none", "defender-1"]);

  const again = await json("train --self-play --resume --steps 600 --workers 1 --out duo");
  expect(again.sides.attacker.steps).toBeGreaterThanOrEqual(300);
  const { boards } = await json(
    "tournament duo/attacker duo/defender --scenario brief.json --episodes 4",
  );
  expect(boards.map(({ entries: [{ submission, status }] }) => `${submission} ${status}`)).toEqual([
    "duo-attacker ok",
    "duo-defender ok",
  ]);
});

test("exploit reports how much worse a bundle does against the strongest response", async () => {
  const { json } = workspace({ "brief.json": BRIEF });
  const found = await json(
    "exploit credential-lookup --scenario brief.json --steps 500 --attempts 2 --episodes 30 --workers 1",
  );
  const [strongest, other] = found.responses;
  expect(found.usual.opponent).toBe("none");
  expect(strongest.mean).toBeLessThanOrEqual(other.mean);
  expect(found.exploitability).toBeCloseTo(found.usual.mean - strongest.mean);
  const line = `evaluate credential-lookup --scenario brief.json --episodes 30 --defender ${strongest.out}`;
  expect((await json(line)).results[0].mean).toBe(strongest.mean);
});
