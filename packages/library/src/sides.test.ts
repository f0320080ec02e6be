import triage from "../../../submissions/triage/agent.ts";
import { createEnvironment, evaluate, play } from "./index.ts";

test("an agent in this process meets a bundle as its own bundle would", async () => {
  const run = { blue: "credential-lookup", episodes: 20 };
  expect((await play(triage, { side: "defender", ...run })).scores).toEqual(
    (await evaluate("triage", { ...run, workers: 1 })).scores,
  );
});

test("an environment has both sides' seats and rewards, and cannot wait for a bundle", async () => {
  const env = await createEnvironment({ arena: "attack-graph", side: "both", seed: 0 });
  env.reset();
  env.step({ attacker: [0, 0, 0, 0, 0], defender: 0 });
  const { score, defenderScore } = env.figures();
  expect(env.sideRewards()).toEqual({ attacker: score, defender: defenderScore });
  await expect(createEnvironment({ side: "defender" })).rejects.toThrow(
    /cannot wait for the bundle deep-q/,
  );
});
