import { describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { until, workspace } from "./testing/redoubt.ts";
import { contest, startRedis, whenReady, zipOf } from "./testing/serving.ts";

const DEFENDER = { arena: "attack-graph", side: "defender" };
const ATTACKER = { arena: "attack-graph" };
const defending = (body) => `export default ({ layout, actionLabels }) => {
  let tick = -1;
  return { act(view, mask) { tick++; ${body}; return layout.wait; } };
};`;
const attacking = (body) => `import { createSampler } from "redoubt/attacker";
export default (context) => {
  const sample = createSampler(context);
  let tick = -1;
  return { act(view, mask) { tick++; ${body}; return sample(view, mask); } };
};`;
const defender = (name, body = "") => moduleBundle(defending(body), { name, ...DEFENDER });
const attacker = (name, body = "") => moduleBundle(attacking(body), { name, ...ATTACKER });
const standings = ({ entries }) =>
  entries.map(({ submission, status }) => `${submission} ${status}`);

test("two bundles meet in the same episodes whichever is scored, and each keeps its own log", async () => {
  const { json } = workspace();
  const noisy = defender("noisy", 'if (tick === 0) console.log("of the defender")');
  const loud = attacker("loud", 'if (tick === 0) console.log("of the attacker")');
  const [[attack], [defence]] = [
    (await json("evaluate --episodes 110 --workers 2", loud, "--defender", noisy)).results,
    (await json("evaluate --episodes 110 --workers 1", noisy, "--attacker", loud)).results,
  ];
  expect(attack).toMatchObject({ scenario: "intrusion", red: "noisy", figures: defence.figures });
  expect([attack.mean, defence.mean]).toEqual([attack.figures.score, attack.figures.defenderScore]);
  expect([new Set(attack.log.split("\n")), new Set(defence.log.split("\n"))]).toEqual([
    new Set(["of the attacker", ""]),
    new Set(["of the defender", ""]),
  ]);
  const replay = await json("replay noisy --attacker loud --episode 105");
  expect(replay).toMatchObject({ score: defence.scores[105], discrepancy: null });
});

test("neither side's process is given the other's seats or view", async () => {
  const spy = `let told = false;
export default (context) => ({ act(view, mask) {
    const { agent, layout } = context;
    if (!told) console.log(JSON.stringify([agent, Object.keys(layout.fields), view.buffer.byteLength / view.length]));
    told = true;
    return layout.sleep ?? [0, 0];
  } });`;
  const [blue, red] = [
    moduleBundle(spy, { name: "b" }),
    moduleBundle(spy, { name: "r", side: "red" }),
  ];
  const { json } = workspace();
  const seenBy = async (...line) =>
    (await json("evaluate --episodes 1", ...line)).results[0].log
      .trim()
      .split("\n")
      .map((text) => JSON.parse(text));
  const [ofBlue, ofRed] = [await seenBy(blue, "--red", red), await seenBy(red, "--blue", blue)];
  expect(
    [ofBlue, ofRed].map((seen) => seen.map(([agent]) => agent.replace(/_.*_/, "")).join()),
  ).toEqual(["blue0,blue1,blue2,blue3,blue4", "red0,red1,red2,red3,red4,red5"]);
  expect(new Set(ofBlue[0][1]).intersection(new Set(ofRed[0][1])).size).toBe(0);
  // Each array lies in a buffer that holds nothing else.
  expect([...ofBlue, ...ofRed].map(([, , rows]) => rows)).toEqual(Array(11).fill(1));
});

test("a red bundle's score is what blue loses, and a built-in red is ranked beside it", async () => {
  const [blues, reds] = (
    await workspace().json("tournament --episodes 10 sentinel saboteur finite-state")
  ).boards;
  expect(blues.opponents.map(({ scenario, red }) => `${scenario} ${red}`)).toEqual([
    "duel saboteur",
    "duel finite-state",
  ]);
  expect(reds.entries.map(({ mean }) => -mean)).toEqual(blues.entries[0].means);
});

test("a failure is charged to the side that failed, however long the other had to wait", async () => {
  const { json, redoubt } = workspace();
  const endless = defender("endless", "while (tick === 3) {}");
  const { results } = await json(
    "evaluate random-attacker --episodes 2 --tick-seconds 0.3 --defender",
    endless,
  );
  expect(results).toMatchObject([{ status: "timeout", isOpponents: true }]);
  expect(results[0].message).toMatch(/^the opponent endless failed: it used over 0.3 s.*tick 3/);
  const broken = moduleBundle("export default (", { name: "broken", ...ATTACKER });
  expect((await json("evaluate triage --attacker", broken)).results).toMatchObject([
    { status: "invalid", isOpponents: true },
  ]);
  for (const [line, message] of [
    ["evaluate triage --attacker triage", /the opponent triage: .*"defender".*"attacker"/],
    ["evaluate triage --defender none", /triage plays defender; name its opponent with --attacker/],
    ["evaluate triage --scenario chain-4", /has no "defence"/],
    ["evaluate deep-q --defender nobody", /unknown defender "nobody".*or a bundle/],
  ])
    expect(await redoubt(line)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
});

test("a tournament ranks both sides, leaves out those that fail, and plays only what is new", async () => {
  const { json, redoubt } = workspace();
  const line = "tournament --episodes 40 credential-lookup random-attacker triage none";
  const [attackers, defenders] = (await json(line)).boards;
  expect(standings(attackers)).toEqual(["credential-lookup ok", "random-attacker ok"]);
  expect(standings(defenders).toSorted()).toEqual(["none ok", "triage ok"]);
  const [best] = attackers.entries;
  expect(best.worst).toMatchObject({ opponent: 0, mean: Math.min(...best.means) });
  expect(best.mean).toBeCloseTo((best.means[0] + best.means[1]) / 2);

  const frail = defender("frail", 'if (tick === 99) throw new Error("tired")');
  const again = await redoubt(line, frail);
  expect(again).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Played 2 of 6 pairs"),
  });
  expect(again.stdout).toMatch(/Cross table.*\n\s*attacker +triage +none\n/);
  const after = (await json(line, frail)).boards;
  expect(after[0].entries.map(({ mean }) => mean)).toEqual(
    attackers.entries.map(({ mean }) => mean),
  );
  expect(after[1].entries.at(-1)).toMatchObject({
    submission: "frail",
    status: "error",
    rank: null,
  });
});

test("the learned defender outlasts scan-and-reimage with more uptime, and no trivial one comes near it", async () => {
  const every = (start) =>
    `const next = actionLabels.findIndex((label, action) => mask[action] && label.startsWith("${start}")); if (next > 0) return next`;
  const trivial = ["Block", "Block 12_WindowsNode RDP", "Reimage"].map((start) =>
    defender(start, every(start)),
  );
  const line = "tournament --episodes 100 deep-q intruder-hunt none scan-and-reimage";
  const [learned, ...others] = (await workspace().json(line, ...trivial)).boards[1].entries;
  expect(learned.submission).toBe("intruder-hunt");
  expect(Math.max(...others.map(({ mean }) => mean))).toBeLessThan(learned.mean / 2);
  const scans = others.find(({ submission }) => submission === "scan-and-reimage");
  expect(learned.others.stepsHeld).toBeGreaterThan(scans.others.stepsHeld);
  expect(learned.others.uptime).toBeGreaterThan(scans.others.uptime);
});

const CUP = { scenarios: ["intrusion"], red: undefined, side: "both", episodes: 20 };

describeWith("redis-server")("a competition for both sides", () => {
  test("takes uploads of both, plays them on workers, and has a final for each", async () => {
    const cup = contest({
      ...CUP,
      opponents: [{ scenario: "intrusion", defender: "triage", weight: 2 }],
    });
    const redis = await startRedis(cup.folder);
    await whenReady(cup.start(`worker --workers 1 --redis ${redis}`).child, /Ready/);
    const [ants, bees] = [await cup.tokenFor("Ants"), await cup.tokenFor("Bees")];
    const { api, upload, settled } = await cup.serve(`--redis ${redis}`);
    const send = async (token, code, manifest) =>
      (await upload(token, await zipOf(code, manifest))).body;
    const ant = await send(ants, attacking(""), { name: "ant", ...ATTACKER });
    const wall = await send(ants, defending(""), { name: "wall", ...DEFENDER });
    await send(bees, defending('throw new Error("a secret")'), { name: "leaky", ...DEFENDER });
    expect([ant.boards, wall.boards]).toEqual([
      ["practice-cup@attacker"],
      ["practice-cup@defender"],
    ]);

    expect(standings({ entries: await settled(wall.boards[0]) })).toEqual([
      "wall ok",
      "leaky error",
    ]);
    let report;
    await until(async () => {
      report = (await api(`/boards/${ant.boards[0]}/entries/${ant.bundle}`, ants)).body;
      return report.runs.every(({ status }) => status !== "missing");
    });
    expect(report.board.opponents.map(({ red, weight }) => [red, weight])).toEqual([
      ["none", 0.25],
      ["triage", 0.5],
      ["wall", 0.25],
      ["leaky", 0],
    ]);
    expect(report.standing.status).toBe("ok");
    expect(JSON.stringify(report)).not.toContain("a secret");

    expect((await cup.redoubt(`close cup.json --redis ${redis}`)).status).toBe(0);
    const { teams } = await cup.json("results cup.json");
    expect(
      teams.flatMap(({ team, side, final }) => (final ? `${team} ${side} ${final.rank}` : [])),
    ).toEqual(["Ants attacker 1", "Ants defender 1"]);
  });
});

test.each([
  [{ scenarios: undefined, red: undefined }, /scenarios: is missing/],
  [{ blue: ["sentinel"] }, /blue: entries play blue/],
  [
    { opponents: [{ scenario: "short.json", red: "finite-state" }] },
    /opponents.0: finite-state is met/,
  ],
  [{ opponents: [{ scenario: "cage4", red: "./absent" }] }, /opponents.0: unknown red strategy/],
])("a competition with %j is refused", async (keys, message) => {
  const { status, stderr } = await contest(keys).redoubt("leaderboard --competition cup.json");
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
