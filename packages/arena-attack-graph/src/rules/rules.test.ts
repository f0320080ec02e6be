import { connect, local, remote, start } from "../testing/engines.ts";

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
  const engine = start(scripted([{ step: 2, action: "reimage", node: "1_LinuxNode" }]));
  expect(engine.act(FIRST_LOGIN)).toBe(-1);
  expect(engine.act(local("3_LinuxNode", "SudoAttempt"))).toBe(-1);
  expect(engine.machines.reimagings).toBe(1);
  engine.act(FIRST_LEAK);
  expect(engine.act(local("1_LinuxNode", "SudoAttempt"))).toBe(-1);
  expect(engine.act(connect("start", "1_LinuxNode", "SSH", "LinuxPassword!3"))).toBe(-1);
  expect(engine.score).toBe(14);
});

test("a script can block and allow ports, and stop and start services", () => {
  const on = (step, action, direction) => ({
    step,
    action,
    node: "1_LinuxNode",
    port: "SSH",
    direction,
  });
  const engine = start(
    scripted([
      on(1, "block"),
      on(2, "allow"),
      on(2, "stop"),
      on(3, "start"),
      { ...on(3, "block", "outbound"), node: "start" },
      { ...on(4, "allow", "outbound"), node: "start" },
    ]),
  );
  engine.act(FIRST_LEAK);
  const steps = [2, 3, 4, 5].map(() => [engine.act(FIRST_LOGIN), engine.machines.availability]);
  expect(steps).toEqual([
    [-10, 1],
    [-10, expect.closeTo((5 + 2 / 3) / 6)],
    [-10, 1],
    [100, 1],
  ]);
});

test("an attacker that loses its last node is evicted, with the losing reward", () => {
  const engine = start({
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
  expect([engine.act(local("home", "Wait")), engine.reward, engine.ending]).toEqual([
    6,
    -7,
    "eviction",
  ]);
});

test("a goal's reward counts only the earlier steps", () => {
  const engine = start({ extends: "chain-4", goal: { ownFraction: 0, reward: 114 } });
  const endings = [FIRST_LEAK, FIRST_LOGIN, FIRST_LOGIN].map((action) => {
    engine.act(action);
    return engine.ending;
  });
  expect(endings).toEqual([null, null, "goal"]);
});

test("random events touch each node at their rate, and the next episode starts whole", () => {
  const engine = start({ extends: "chain-1000", defender: { kind: "random-events" } });
  const { machines, network } = engine;
  const changed = (key, now) =>
    network.nodes.filter((node, index) => now[index] !== node[key]).length;
  engine.act(FIRST_LEAK);
  for (const count of [
    changed("vulnerabilities", machines.vulnerabilities),
    changed("services", machines.services),
  ])
    expect(Math.abs(count - 100)).toBeLessThan(35);
  // A tenth lose a rule and a tenth gain one, in one of two directions; 4 of the 7 are there already.
  expect(Math.abs(changed("outbound", machines.rules.outbound) - 71)).toBeLessThan(30);
  engine.reset(0, 1);
  expect(changed("inbound", machines.rules.inbound) + changed("services", machines.services)).toBe(
    0,
  );
});

test("on the web, a formula can ask for a property to be absent", () => {
  const engine = start(web({ Try: { type: "remote", precondition: "~cookie", outcome: {} } }));
  engine.act(local("browser", "Look"));
  expect(engine.act(remote("browser", "page", "Try"))).toBe(14);
  engine.act(local("browser", "Sniff"));
  expect(engine.act(remote("browser", "page", "Try"))).toBe(-31);
});

test("an alternative that is not taken changes nothing", () => {
  const alternatives = [{ outcome: { escalate: 2 } }, { outcome: { bonus: 80 } }];
  const engine = start(web({ Try: { type: "remote", alternatives } }));
  engine.act(local("browser", "Look"));
  const tryIt = () => [engine.act(remote("browser", "page", "Try")), engine.machines.ownedCount];
  expect([tryIt(), tryIt(), tryIt()]).toEqual([
    [94, 1],
    [64, 2],
    [-21, 2],
  ]);
});

test("a failure can have its own penalty, and fires its point every time", () => {
  const engine = start(
    web({
      Try: {
        type: "remote",
        cost: 2,
        outcome: { failure: true, penalty: 5, detectionPoint: "wire" },
      },
    }),
  );
  engine.act(local("browser", "Look"));
  expect([1, 2].map(() => engine.act(remote("browser", "page", "Try")))).toEqual([-7, -7]);
  expect(engine.tracker.byName()).toEqual({ wire: [2, 3] });
});

test("equal alternatives are taken equally often", () => {
  const engine = start({ extends: "web+HT4", maxSteps: 9999 });
  for (const name of ["ScanPageSource", "BurpSuiteHeaderScan"])
    engine.act(local("client_browser", name));
  for (let step = 0; step < 3000; step++)
    engine.act(remote("client_browser", "GET_/v2", "BrowsingTarget"));
  const { DP_git, DP_robots, HT4_cloudactivedefense } = engine.tracker.byName();
  for (const { length } of [DP_git, DP_robots, HT4_cloudactivedefense])
    expect(Math.abs(length - 600)).toBeLessThan(80);
});
