// One measurement of the library, in a process of its own. Prints steps a second.
import { createEnvironment, type PlayOptions, play } from "redoubt";
import random from "../../submissions/random/agent.ts";
import roundRobin from "../../submissions/round-robin-v1/agent.ts";

export type LibraryCase = PlayOptions & {
  episodes: number;
  agent: "round-robin" | "random" | "single";
};

const TICKS = 498;
const { agent, ...options }: LibraryCase = JSON.parse(process.argv[2]);

async function stepSingle(): Promise<void> {
  const environment = await createEnvironment();
  const actions: Record<string, number> = {};
  for (let episode = 0; episode < options.episodes; episode++) {
    for (let step = environment.reset(), tick = 0; !step.truncated; tick++) {
      for (const name of environment.agents)
        actions[name] = environment.layout(name).hosts[tick % 16].restore;
      step = environment.step(actions);
    }
  }
}

const started = performance.now();
if (agent === "single") await stepSingle();
else await play(agent === "random" ? random : roundRobin, { wrappers: ["file-info"], ...options });
console.log((options.episodes * TICKS * 1000) / (performance.now() - started));
