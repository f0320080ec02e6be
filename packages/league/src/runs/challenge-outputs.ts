import { join } from "node:path";
import type { Bundle, Outcome, Success, Suite } from "@redoubt/runner";
import { matchTitle } from "../boards/wording.ts";

const NAMES = ["summary.json", "summary.txt", "scores.txt"];

export const challengePaths = (folder: string) => NAMES.map((name) => join(folder, name));

/** The files that the challenge's own evaluation script writes, by path. */
export function challengeOutputs(
  folder: string,
  { manifest }: Bundle,
  { seed, episodes, opponents }: Suite,
  outcome: Outcome & Success,
): Map<string, string> {
  const { name, team, technique } = manifest;
  const { mean, stdev, spec, seconds } = outcome;
  const end = Date.now();
  const agents = Object.fromEntries(spec.agents.map((agent) => [agent.name, name]));
  const summary = {
    submission: { author: name, team, technique },
    parameters: { seed, episode_length: spec.maxSteps, max_episodes: episodes },
    time: {
      start: pythonTime(end - seconds * 1000),
      end: pythonTime(end),
      elapsed: pythonDuration(seconds),
    },
    reward: { mean, stdev },
    agents,
  };
  const text = [
    `Redoubt, ${matchTitle(opponents[0])}`,
    `Author: ${name}, Team: ${team}, Technique: ${technique}`.replace(/\p{Cc}/gu, " "),
    `Average reward is: ${mean} with a standard deviation of ${stdev}`,
    `Using agents ${JSON.stringify(agents)}`,
  ];
  const contents = [
    JSON.stringify(summary, null, 2),
    text.join("\n"),
    `reward_mean: ${mean}\nreward_stdev: ${stdev}`,
  ];
  return new Map(challengePaths(folder).map((path, index) => [path, `${contents[index]}\n`]));
}

// As Python prints a datetime and a timedelta, which is what the challenge's readers parse.
const pythonTime = (milliseconds: number) =>
  new Date(milliseconds).toISOString().replace("T", " ").replace("Z", "000");
const pythonDuration = (seconds: number) =>
  Math.floor(seconds / 3600) + pythonTime(seconds * 1000).slice(13);
