import { usageOf } from "@redoubt/runner";
import type { LibraryCase } from "./library.ts";
import {
  type Benchmarks,
  command,
  libraryRun,
  median,
  PYTHON,
  pythonSteps,
  replaying,
  whole,
  withPython,
} from "./measuring.ts";

/** Measured once, on the machine and by the method that docs/benchmarks.md gives. */
const CYBORG_STEPS_PER_SECOND = 35.95;
const TICKS = 498;
const TEN_TIMES_THE_HOSTS = {
  extends: "cage4",
  hosts: { servers: { min: 10, max: 60 }, users: { min: 30, max: 100 } },
};

const speed = (steps: number) =>
  `${whole(steps)} steps/s, ${whole(steps / CYBORG_STEPS_PER_SECOND)}× CybORG`;

const library = (options: LibraryCase) => async () => speed((await libraryRun(options)).steps);

const evaluation = (bundle: string, episodes: number) => async () => {
  const seconds = await median(3, () => command(`evaluate ${bundle} --episodes ${episodes}`));
  return `${seconds.toFixed(2)} s, ${speed((episodes * TICKS) / seconds)}`;
};

/** `rounds` of 64 episodes, and the evaluation that ends every run. */
const training = (flags: string, rounds: number) => async () => {
  const steps = rounds * 64 * TICKS;
  const seconds = await command(`train --out policy --force --steps ${steps} ${flags}`.trim());
  return `${whole(steps / seconds)} steps/s`;
};

const peakMemory = (episodes: number) => async () => {
  let peak = 0;
  await command(`evaluate round-robin-v2 --episodes ${episodes}`, async (pid) => {
    const { memoryMb } = await usageOf(pid);
    peak = Math.max(peak, memoryMb);
  });
  return `${Math.round(peak)} MB`;
};

const pythonEnvironment = (size: number, rounds: number, actions = "cage4") =>
  withPython(async () => speed(await pythonSteps(actions, size, rounds)));

export const ENTERPRISE: Benchmarks = {
  "library, round-robin": library({ agent: "round-robin", episodes: 20_000 }),
  "library, batches of 1,000": library({ agent: "round-robin", episodes: 10_000, batchSize: 1000 }),
  "library, a batched agent on 1,000": library({
    agent: "batched round-robin",
    episodes: 10_000,
    batchSize: 1000,
  }),
  "library, a second batch": library({ agent: "round-robin", episodes: 10_000, isSecond: true }),
  "library, random defenders": library({ agent: "random", episodes: 3000 }),
  "library, discovery red": library({ agent: "round-robin", episodes: 5000, red: "discovery" }),
  "library, stealthy-red": library({
    agent: "round-robin",
    episodes: 2000,
    scenario: "stealthy-red",
  }),
  "library, ten times the hosts": library({
    agent: "round-robin",
    episodes: 3000,
    scenario: TEN_TIMES_THE_HOSTS,
  }),
  "library, single environment": library({ agent: "single", episodes: 2000 }),
  "evaluate, 100 episodes": async () => {
    const seconds = await median(9, () => command("evaluate round-robin-v2"));
    return `${seconds.toFixed(2)} s, ${whole((100 * TICKS) / CYBORG_STEPS_PER_SECOND / seconds)}× CybORG`;
  },
  "evaluate, 20,000 episodes": evaluation("round-robin-v2", 20_000),
  "evaluate, sentinel": evaluation("sentinel", 5000),
  "evaluate, sentinel against saboteur": evaluation("sentinel --red saboteur", 5000),
  "evaluate, ppo-per-host": evaluation("ppo-per-host", 2000),
  "evaluate, ppo-flat": evaluation("ppo-flat", 1000),
  "evaluate, Python agent, 1,000 episodes": withPython(async () => {
    await command("init snake --language python");
    return evaluation(`snake --python ${PYTHON}`, 1000)();
  }),
  "memory, 1,000 episodes": peakMemory(1000),
  "memory, 20,000 episodes": peakMemory(20_000),
  "memory, 100,000 episodes": peakMemory(100_000),
  "Python, one environment": pythonEnvironment(1, 60),
  "Python, batch of 256": pythonEnvironment(256, 12),
  "library, batch of 256 as Python's": library({
    agent: "batch",
    episodes: 12 * 256,
    batchSize: 256,
  }),
  "Python, batch of 256, mixed actions": pythonEnvironment(256, 6, "mixed"),
  "library, batch of 256 as Python's, mixed actions": library({
    agent: "mixed batch",
    episodes: 6 * 256,
    batchSize: 256,
  }),
  "train, default recipe": training("", 100),
  "train, per-host": training("--network per-host", 100),
  "train, per-host, native backend": training("--network per-host --backend native", 50),
  "train, flat network": training("--network flat", 15),
  "replay, one episode": replaying("round-robin-v2"),
};
