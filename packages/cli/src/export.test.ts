import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { acting, describeWith, moduleBundle, PYTHON } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { workspace } from "./testing/redoubt.ts";

/** As much of CybORG as a submission imports. An action is its name and its arguments. */
const ACTIONS = "CybORG/Simulator/Actions";
const anyAction = `def __getattr__(name):
    if not name[0].isupper() or name == "ConcreteActions": raise AttributeError(name)
    return lambda **arguments: [name, arguments]`;

/** Two episodes of three ticks. Each zone has one server, and in each tick one is exploited. */
const EVALUATION = `
import json, sys
from types import SimpleNamespace as Space
sys.path.insert(0, sys.argv[1])
from submission import Submission

zones = "restricted_zone_a operational_zone_a restricted_zone_b operational_zone_b"
zones += " admin_network office_network public_access_zone"
hosts = {
    f"{zone}_subnet_server_host_0": {
        "Interface": [{"ip_address": f"10.0.{index}.1", "Subnet": f"10.0.{index}.0/24"}],
        "System info": {"OSDistribution": "KALI"},
    }
    for index, zone in enumerate(zones.split())
}

def parallel_step(actions, messages):
    bits = {name: message.astype(int).tolist() for name, message in messages.items()}
    print(json.dumps({"actions": actions, "messages": bits}))
    observations = {name: {"success": "UNKNOWN"} for name in actions}
    observations["blue_agent_0"][next(iter(hosts))] = {"Processes": [{"PID": 4000}]}
    return observations, dict.fromkeys(actions, {}), dict.fromkeys(actions, False), {}

controller = Space(init_state=hosts, state=Space(mission_phase=0, blocks={}))
env = Submission.wrap(
    Space(reset=lambda: None, parallel_step=parallel_step, environment_controller=controller)
)
for _ in range(2):
    turns, _ = env.reset()
    for _ in range(3):
        actions = {name: agent.get_action(turns[name], None) for name, agent in Submission.AGENTS.items()}
        turns, *_ = env.step(actions)
`;

async function evaluateExported(bundle, env = {}) {
  const { folder, redoubt } = workspace({
    [`${ACTIONS}/__init__.py`]: anyAction,
    [`${ACTIONS}/ConcreteActions/ControlTraffic.py`]: anyAction,
    "evaluation.py": EVALUATION,
  });
  expect(await redoubt("export --to cyborg --out entry", bundle)).toMatchObject({ status: 0 });
  const options = { cwd: folder, env: { ...process.env, ...env }, encoding: "utf8" };
  return spawnSync(PYTHON, ["evaluation.py", "entry"], options);
}

describeWith("python")("an exported submission", () => {
  test("plays each episode afresh, and turns choices into CybORG's actions and messages", async () => {
    const body = `
      const { hosts, actions, fields } = context.layout;
      if (tick === 0) return { action: hosts[1].restore, message: 3 };
      if (tick === 2) return actions.findIndex(({ kind }) => kind === "block");
      if (observation[fields.exploitAlerts.offset]) return hosts[0].remove;
      if (tick === 1) console.log(observation.subarray(fields.messages.offset).slice(0, 8).join(""))`;
    const bundle = moduleBundle(acting(body), { wrappers: ["alert-detail"] });
    const { status, stdout, stderr } = await evaluateExported(bundle);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "11000000\n".repeat(8) });

    const ticks = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const own = { session: 0, agent: "blue_agent_0" };
    const zone = "restricted_zone_a_subnet";
    expect(ticks.slice(0, 3).map(({ actions }) => actions.blue_agent_0)).toEqual([
      ["Sleep", {}],
      ["Remove", { ...own, hostname: `${zone}_server_host_0` }],
      ["BlockTrafficZone", { ...own, from_subnet: "admin_network_subnet", to_subnet: zone }],
    ]);
    expect(ticks[0].messages.blue_agent_4).toEqual([1, 1, 0, 0, 0, 0, 0, 0]);
    expect(ticks.slice(3)).toEqual(ticks.slice(0, 3));
  });

  test.each(["sentinel", "ppo-per-host"])("of %s scores as the bundle does", async (name) => {
    const { folder, redoubt, json } = workspace();
    await redoubt("export --to cyborg --out entry", name);
    const client = installedPath("packages/python-client");
    const script = [`${client}/tests/cyborg/evaluation.py`, "entry", "0", "2"];
    const { stdout } = spawnSync(PYTHON, ["-B", "-m", "redoubt.cyborg", ...script], {
      cwd: folder,
      env: { ...process.env, PYTHONPATH: `${client}/src` },
    });
    const [first, second] = JSON.parse(stdout);
    const { results } = await json("evaluate --episodes 2", name);
    expect((first + second) / 2).toBe(results[0].mean);
  });

  test("says in one line that Redoubt is missing", async () => {
    expect(await evaluateExported("sleep", { REDOUBT_COMMAND: "./not-there" })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^This submission needs Redoubt: .*\n$/),
    });
  });

  test("says in one line where its agent failed", async () => {
    const bundle = moduleBundle(acting('if (tick === 1) throw new Error("lost")'));
    expect(await evaluateExported(bundle)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^redoubt: .*lost \(blue_agent_0, episode 0, tick 1, .*\n$/),
    });
  });
});

test.each([
  ["--to cyborg", "deep-q", 2, "deep-q plays the attack-graph arena, and CybORG takes only"],
  ["--to cyborg", moduleBundle("export default {{"), 1, "agent.ts"],
  ["--to cyborg --scenario toy-ctf", "sleep", 2, "CybORG plays only cage4"],
  ["--to onnx", "sleep", 2, "only a trained policy has a network"],
])("export %s refuses case %#, and writes nothing", async (flags, bundle, status, message) => {
  const { folder, redoubt } = workspace();
  expect(await redoubt(`export ${flags} --out out`, bundle)).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(folder, "out"))).toBe(false);
});

test("export replaces no file without --force", async () => {
  const { folder, redoubt } = workspace({ "out/submission.py": "mine" });
  expect(await redoubt("export sleep --to cyborg --out out")).toMatchObject({ status: 2 });
  expect(readFileSync(join(folder, "out/submission.py"), "utf8")).toBe("mine");
});
