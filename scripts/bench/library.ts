// One measurement of the library, in a process of its own. Prints steps a second, and its peak memory in MB.
import {
  type AgentContext,
  type ArenaName,
  type BatchedAgent,
  type CreateAgent,
  createBatch,
  createEnvironment,
  createGym,
  type PlayOptions,
  play,
} from "redoubt";
import mutator from "../../submissions/mutator/agent.ts";
import random from "../../submissions/random/agent.ts";
import randomAttacker from "../../submissions/random-attacker/agent.ts";
import randomInputs from "../../submissions/random-inputs/agent.ts";
import roundRobin from "../../submissions/round-robin-v1/agent.ts";

export type LibraryCase = Pick<PlayOptions<ArenaName>, "scenario" | "batchSize"> & {
  episodes: number;
  red?: string;
  /** Whether the process has played the same once before. */
  isSecond?: boolean;
  agent: keyof typeof AGENTS;
};

const TICKS = 498;
const { agent, isSecond, ...options }: LibraryCase = JSON.parse(process.argv[2]);
const sum = (values: number[]) => values.reduce((total, value) => total + value);

async function stepSingle(): Promise<number> {
  const environment = await createEnvironment();
  const actions: Record<string, number> = {};
  for (let episode = 0; episode < options.episodes; episode++) {
    for (let step = environment.reset(), tick = 0; !step.truncated; tick++) {
      for (const name of environment.agents)
        actions[name] = environment.layout(name).hosts[tick % 16].restore;
      step = environment.step(actions);
    }
  }
  return options.episodes * TICKS;
}

/** With the actions of environments.py: Restores in turn, or a mix of all that differs between slots. */
async function stepBatch(isMixed: boolean): Promise<number> {
  const size = options.batchSize ?? 1;
  const batch = await createBatch({ size });
  const plans = batch.spec.agents.map(({ layout: { hosts, actions } }) =>
    Array.from({ length: TICKS }, (_, tick) =>
      Int32Array.from({ length: size }, (_, slot) =>
        isMixed
          ? (((tick + 1) * (slot + 7919) * 31 + tick * tick) % 10_007) % actions.length
          : hosts[Math.floor(tick / 5) % hosts.length].restore,
      ),
    ),
  );
  started = performance.now();
  for (let first = 0; first < options.episodes; first += size) {
    for (let slot = 0; slot < size; slot++) batch.reset(slot, 0, first + slot);
    for (let tick = 0; tick < TICKS; tick++) {
      for (const [agent, plan] of plans.entries()) batch.agents[agent].actions.set(plan[tick]);
      batch.step();
    }
  }
  return options.episodes * TICKS;
}

/** An episode of 256 steps, with the second byte at each of its values. */
async function stepGym(): Promise<number> {
  const gym = await createGym(options.scenario);
  const action = new Int32Array(gym.inputSize).fill(42);
  for (let episode = 0; episode < options.episodes; episode++) {
    gym.reset();
    for (action[1] = 0; action[1] < 256; action[1]++) gym.step(action);
  }
  return options.episodes * 256;
}

/** Round-robin as a batched agent, which alone is given a large batch whole. */
function batchedRoundRobin(contexts: AgentContext[]): BatchedAgent {
  const { hosts, actions, fields, sleep } = contexts[0].layout;
  const turns = new Int32Array(contexts.length).fill(hosts.length - 1);
  const busyTicks = new Int32Array(contexts.length);
  const chosen = new Int32Array(contexts.length);
  return {
    act(observations, masks) {
      const width = observations.length / chosen.length;
      for (let row = 0; row < chosen.length; row++) {
        chosen[row] = sleep;
        if (busyTicks[row]-- > 0) continue;
        const foundFile = observations[row * width + fields.files.offset + turns[row]] === 1;
        while (!foundFile) {
          turns[row] = (turns[row] + 1) % hosts.length;
          if (masks[row * actions.length + hosts[turns[row]].analyse]) break;
        }
        chosen[row] = foundFile ? hosts[turns[row]].restore : hosts[turns[row]].analyse;
        busyTicks[row] = actions[chosen[row]].duration - 1;
      }
      return chosen;
    },
  };
}
batchedRoundRobin.isBatched = true;

const defend = async (defender: CreateAgent) =>
  (await play(defender, { wrappers: ["file-info"], ...options })).scores.length * TICKS;
const fuzz = async (fuzzer: typeof mutator, wrappers: string[]) =>
  sum((await play(fuzzer, { arena: "coverage", wrappers, ...options })).figures.runs);

/** Each returns how many steps it took. */
const AGENTS = {
  "round-robin": () => defend(roundRobin),
  "batched round-robin": () => defend(batchedRoundRobin),
  random: () => defend(random),
  single: stepSingle,
  batch: () => stepBatch(false),
  "mixed batch": () => stepBatch(true),
  "random-attacker": async () =>
    sum((await play(randomAttacker, { arena: "attack-graph", ...options })).figures.steps),
  "random-inputs": () => fuzz(randomInputs, []),
  mutator: () => fuzz(mutator, ["sparse"]),
  gym: stepGym,
};

let started = performance.now();
if (isSecond) {
  await AGENTS[agent]();
  started = performance.now();
}
const steps = await AGENTS[agent]();
console.log((steps * 1000) / (performance.now() - started), process.resourceUsage().maxRSS / 1024);
