import { readFileSync } from "node:fs";
import { meanOf, stdevOf } from "@redoubt/runner";
import { createEnvironment, play } from "redoubt";
import randomAttacker from "../../../submissions/random-attacker/agent.ts";
import { isAllowed } from "./attacker.ts";
import { start } from "./testing/engines.ts";

const { lab, sequences, baselines } = JSON.parse(
  readFileSync(new URL("testing/recorded.json", import.meta.url), "utf8"),
);

function scenarioOf({
  network,
  honeytokens,
  goal,
  scripted_defender: scripted,
  defender,
  step_limit,
}) {
  const script = Object.entries(scripted?.reimage_at_step ?? {}).flatMap(([step, nodes]) =>
    nodes.map((node) => ({ step: Number(step), action: "reimage", node })),
  );
  return {
    ...(network === "lab" ? { arena: "attack-graph", ...lab } : { extends: network }),
    switches: honeytokens,
    goal: goal && { ownAtLeast: goal.own_at_least, ownFraction: goal.own_fraction },
    defender: scripted ? { kind: "script", sla: scripted.sla, script } : (defender ?? undefined),
    maxSteps: step_limit,
  };
}

test.each(sequences)("$id gives the recorded rewards, masks and counts", async (sequence) => {
  const scenario = scenarioOf(sequence);
  const engine = start(scenario);
  const environment = await createEnvironment({ scenario });
  const layout = environment.layout("attacker");
  const { observations, masks } = environment.reset();
  const read = (field) => observations.attacker[layout.fields[field].offset];

  for (const step of sequence.steps) {
    const { action } = engine.resolve(step);
    const in_mask = isAllowed(layout, masks.attacker, action);
    engine.step(...action);
    const { reward, terminated } = environment.step({ attacker: action });
    const { raw, trigger } = environment.details();
    const counts = Object.fromEntries(
      ["discovered", "credentials", "owned", "profiles"].map((name) => [name, read(name)]),
    );
    const seen = {
      reward,
      raw,
      in_mask,
      trigger,
      done: terminated,
      availability: +read("availability").toFixed(6),
      ...counts,
    };
    if (step.trigger_one_of) expect(step.trigger_one_of).toContain(trigger);
    const recorded = Object.keys(seen).filter((key) => key in step);
    expect(recorded.map((key) => [key, seen[key]])).toEqual(
      recorded.map((key) => [key, step[key]]),
    );
  }
  expect(environment.figures()).toMatchObject({
    score: sequence.total_reward,
    steps: sequence.length,
  });
});

test.each(baselines)("the random attacker on $id agrees with the original's", async (baseline) => {
  const { episodes: recordedEpisodes, episode_length: length } = baseline;
  const episodes = Math.min(1500, Math.round(600_000 / length.mean));
  const { figures } = await play(randomAttacker, { scenario: scenarioOf(baseline), episodes });
  const ours = {
    episode_reward: figures.score,
    episode_length: figures.steps,
    owned_at_end: figures.owned,
    reward_without_win: figures.score.map(
      (score, episode) => score - figures["cause:win"][episode],
    ),
  };
  const pairs = [
    ...Object.entries(ours).map(([name, values]) => [name, values, baseline[name]]),
    ...Object.entries(baseline.triggers_per_episode ?? {}).map(([name, recorded]) => [
      name,
      figures[`fired:${name}`],
      recorded,
    ]),
  ].filter(([, , recorded]) => recorded !== undefined);

  const strays = pairs.filter(([, values, { mean, sd }]) => {
    const spread = Math.max(sd, stdevOf(Float64Array.from(values)));
    // The recorded means have two decimals.
    return (
      Math.abs(meanOf(values) - mean) >
      3.5 * spread * Math.sqrt(1 / episodes + 1 / recordedEpisodes) + 0.005
    );
  });
  expect(pairs.length).toBeGreaterThan(1);
  expect(
    strays.map(([name, values, { mean }]) => `${name}: ${meanOf(values)}, not ${mean}`),
  ).toEqual([]);
});
