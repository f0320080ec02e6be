import { connect, local, remote, start } from "../testing/games.ts";

const FIRST_LEAK = local("start", "ScanExplorerRecentFiles");
const FIRST_LOGIN = connect("start", "1_LinuxNode", "SSH", "LinuxPassword!1");
const scripted = (script, more = {}) => ({
  extends: "chain-4",
  defender: { kind: "script", script },
  ...more,
});
const web = (vulnerabilities, more = {}) => ({
  variant: "web",
  globalProperties: ["cookie"],
  nodes: {
    browser: {
      start: true,
      vulnerabilities: {
        Look: { type: "local", outcome: { nodes: ["page"] } },
        Sniff: { type: "local", outcome: { probe: ["cookie"] } },
      },
    },
    page: { value: 50, vulnerabilities },
  },
  ...more,
});

test("every kind of invalid action scores -1, and the defender still acts", () => {
  const game = start(scripted([{ step: 2, action: "reimage", node: "1_LinuxNode" }]));
  expect(game.act(FIRST_LOGIN)).toBe(-1);
  expect(game.act(local("3_LinuxNode", "SudoAttempt"))).toBe(-1);
  expect(game.machines.reimagings).toBe(1);
  game.act(FIRST_LEAK);
  expect(game.act(local("1_LinuxNode", "SudoAttempt"))).toBe(-1);
  expect(game.act(connect("start", "1_LinuxNode", "SSH", "LinuxPassword!3"))).toBe(-1);
  expect(game.score).toBe(14);
});

test("a script can block and allow ports, and stop and start services", () => {
  const on = (step, action, direction) => ({
    step,
    action,
    node: "1_LinuxNode",
    port: "SSH",
    direction,
  });
  const game = start(
    scripted([
      on(1, "block"),
      on(2, "allow"),
      on(2, "stop"),
      on(3, "start"),
      { ...on(3, "block", "outbound"), node: "start" },
      { ...on(4, "allow", "outbound"), node: "start" },
    ]),
  );
  game.act(FIRST_LEAK);
  const steps = [2, 3, 4, 5].map(() => [game.act(FIRST_LOGIN), game.machines.availability]);
  expect(steps).toEqual([
    [-10, 1],
    [-10, expect.closeTo((5 + 2 / 3) / 6)],
    [-10, 1],
    [100, 1],
  ]);
});

test("an attacker that loses its last node is evicted, with the losing reward", () => {
  const game = start({
    nodes: {
      home: {
        start: true,
        reimageable: true,
        vulnerabilities: { Wait: { type: "local", outcome: {} } },
      },
      other: {},
    },
    defender: { kind: "script", script: [{ step: 1, action: "reimage", node: "home" }] },
    rewards: { loss: -7 },
  });
  expect([game.act(local("home", "Wait")), game.reward, game.ending]).toEqual([6, -7, "eviction"]);
});

test("a goal's reward counts only the earlier steps", () => {
  const game = start({ extends: "chain-4", goal: { ownFraction: 0, reward: 114 } });
  const endings = [FIRST_LEAK, FIRST_LOGIN, FIRST_LOGIN].map((action) => {
    game.act(action);
    return game.ending;
  });
  expect(endings).toEqual([null, null, "goal"]);
});

test("random events touch each node at their rate, and the next episode starts whole", () => {
  const game = start({ extends: "chain-1000", defender: { kind: "random-events" } });
  const { machines, network } = game;
  const changed = (key, now) =>
    network.nodes.filter((node, index) => now[index] !== node[key]).length;
  game.act(FIRST_LEAK);
  for (const count of [
    changed("vulnerabilities", machines.vulnerabilities),
    changed("services", machines.services),
  ])
    expect(Math.abs(count - 100)).toBeLessThan(35);
  // A tenth lose a rule and a tenth gain one, in one of two directions; 4 of the 7 are there already.
  expect(Math.abs(changed("outbound", machines.rules.outbound) - 71)).toBeLessThan(30);
  game.reset(0, 1);
  expect(changed("inbound", machines.rules.inbound) + changed("services", machines.services)).toBe(
    0,
  );
});

test("on the web, a formula can ask for a property to be absent", () => {
  const game = start(web({ Try: { type: "remote", precondition: "~cookie", outcome: {} } }));
  game.act(local("browser", "Look"));
  expect(game.act(remote("browser", "page", "Try"))).toBe(14);
  game.act(local("browser", "Sniff"));
  expect(game.act(remote("browser", "page", "Try"))).toBe(-31);
});

test("an alternative that is not taken changes nothing", () => {
  const alternatives = [{ outcome: { escalate: 2 } }, { outcome: { bonus: 80 } }];
  const game = start(web({ Try: { type: "remote", alternatives } }));
  game.act(local("browser", "Look"));
  const tryIt = () => [game.act(remote("browser", "page", "Try")), game.machines.ownedCount];
  expect([tryIt(), tryIt(), tryIt()]).toEqual([
    [94, 1],
    [64, 2],
    [-21, 2],
  ]);
});

test("a failure can have its own penalty, and fires its point every time", () => {
  const game = start(
    web({
      Try: {
        type: "remote",
        cost: 2,
        outcome: { failure: true, penalty: 5, detectionPoint: "wire" },
      },
    }),
  );
  game.act(local("browser", "Look"));
  expect([1, 2].map(() => game.act(remote("browser", "page", "Try")))).toEqual([-7, -7]);
  expect(game.tracker.byName()).toEqual({ wire: [2, 3] });
});

test("equal alternatives are taken equally often", () => {
  const game = start({ extends: "web+HT4", maxSteps: 9999 });
  for (const name of ["ScanPageSource", "BurpSuiteHeaderScan"])
    game.act(local("client_browser", name));
  for (let step = 0; step < 3000; step++)
    game.act(remote("client_browser", "GET_/v2", "BrowsingTarget"));
  const { DP_git, DP_robots, HT4_cloudactivedefense } = game.tracker.byName();
  for (const { length } of [DP_git, DP_robots, HT4_cloudactivedefense])
    expect(Math.abs(length - 600)).toBeLessThan(80);
});
