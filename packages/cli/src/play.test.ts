import { workspace } from "./testing/redoubt.ts";

const browser = { source: "client_browser", profile: "NoAuth" };
const WEB_SCRIPT = [
  { kind: "local", node: "client_browser", vulnerability: "ScanPageSource", note: "ignored" },
  { kind: "remote", ...browser, target: "GET_/v2/messages", vulnerability: "V2toV1" },
  { kind: "remote", ...browser, target: "POST_/v2/register", vulnerability: "" },
];

test("a script's steps are printed as JSON, or explained", async () => {
  const { json, redoubt } = workspace({ "script.json": WEB_SCRIPT });
  expect(
    (await json("play --scenario web --honeytokens HT3,HT1 --script script.json")).steps,
  ).toMatchObject([
    { reward: 23, raw: 23, done: false, trigger: null },
    { reward: -31, raw: -31, done: false, trigger: "HT1_v2tov1" },
    { reward: 16, raw: 16, done: false, trigger: null },
  ]);
  const { stdout } = await redoubt("play --honeytokens HT1 --script script.json");
  expect(stdout).toMatch(
    /1\. local client_browser ScanPageSource: \+23\n +\+15 first use, \+3 new nodes, \+6 new properties, -1 cost/,
  );
  expect(stdout).toMatch(
    /learnt the profile patient \(id UUIDfake\)\n.*\nHT1_v2tov1 fired at step: 2\n$/,
  );
});

test("a script that goes wrong names the step, and shows how far it came", async () => {
  const { redoubt } = workspace({
    "script.json": WEB_SCRIPT.with(1, { ...WEB_SCRIPT[1], target: "GET_/v3" }),
    "long.json": WEB_SCRIPT,
  });
  const { status, stdout, stderr } = await redoubt(
    "play --scenario web --script script.json --json",
  );
  expect([status, JSON.parse(stdout).steps.length]).toEqual([2, 1]);
  expect(stderr).toMatch(
    /script\.json: step 2: unknown node "GET_\/v3"; use one of: client_browser, GET_\/v2,/,
  );
  expect((await redoubt("play --scenario web --max-steps 2 --script long.json")).stderr).toMatch(
    /step 3: the episode has ended already/,
  );
});

test("a person plays to the goal at the prompt, and a slip costs no step", async () => {
  const { child, ended } = workspace().start("play --scenario tiny");
  child.stdin.end(
    [
      "local client SearchEdgeHistory",
      "remote client Website",
      "dance",
      "look",
      "remote client Website ScanPageSource",
      'remote client "Website.Directory" NavigateWebDirectoryFurther',
      "connect client Website SSH ReusedMySqlCred-web",
    ].join("\r\n"),
  );
  const { status, stdout } = await ended;
  expect(stdout).toMatch(/"remote" needs its "vulnerability"\nunknown command "dance"/);
  expect(stdout).toMatch(/\+5000 winning reward, \+1000 the node's value, -1000 replaced/);
  expect([status, stdout.split("\n").at(-2)]).toEqual([
    0,
    "Score 5031 after step 4; the raw rewards sum to 1031.",
  ]);
});

test("a goal that cannot be reached is a warning on standard error", async () => {
  const { redoubt } = workspace({
    "all.json": { extends: "toy-ctf", goal: { ownFraction: 1 } },
    "none.json": [],
  });
  expect(await redoubt("play --scenario all.json --script none.json --json")).toEqual({
    status: 0,
    stdout: '{"steps":[]}\n',
    stderr: expect.stringMatching(
      /^redoubt: warning: all\.json: goal: cannot be reached: [^\n]*\n$/,
    ),
  });
});

test("a coverage script's actions may stop short, and go on past done", async () => {
  const { json, redoubt } = workspace({
    "script.json": [[1], [1, 256, 7], [1, 2, 3, 4, 5], []],
    "bad.json": [[1], [257]],
  });
  const { steps } = await json("play --scenario FuzzSimpleBits-v0 --script script.json");
  expect(steps.map(({ done, status }) => `${done} ${status}`)).toEqual([
    "false ok",
    "true ok",
    "true trap",
    "false ok",
  ]);
  expect([steps[1].reward, steps[2].reward]).toEqual([steps[0].reward, 0]);
  expect((await redoubt("play --scenario FuzzSimpleBits-v0 --script bad.json")).stderr).toMatch(
    /step 2: the action must be a whole number from 0 to 256/,
  );
  expect((await redoubt("play --scenario cage4")).stderr).toMatch(/cannot be played by hand/);
});
