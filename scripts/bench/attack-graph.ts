import type { LibraryCase } from "./library.ts";
import {
  type Benchmarks,
  libraryRun,
  pythonSteps,
  replaying,
  timed,
  whole,
  withPython,
} from "./measuring.ts";

/** On chain-10: measured once, on the machine and by the method that docs/benchmarks.md gives. */
const CYBERBATTLESIM_STEPS_PER_SECOND = 1107;

const speed = (steps: number) =>
  `${whole(steps)} steps/s, ${whole(steps / CYBERBATTLESIM_STEPS_PER_SECOND)}× CyberBattleSim on chain-10`;

const library = (options: Omit<LibraryCase, "agent">) => async () => {
  const { steps, mb } = await libraryRun({ agent: "random-attacker", ...options });
  return `${speed(steps)}, ${mb} MB`;
};

const python = (size: number, rounds: number) =>
  withPython(async () => speed(await pythonSteps("chain-10", size, rounds)));

export const ATTACK_GRAPH: Benchmarks = {
  "attack graph, chain-10": library({ scenario: "chain-10", episodes: 3000 }),
  "attack graph, toy-ctf": library({ scenario: "toy-ctf", episodes: 2000 }),
  "attack graph, web": library({ scenario: "web", episodes: 40_000 }),
  "attack graph, scan-and-reimage": library({ red: "scan-and-reimage", episodes: 2000 }),
  "attack graph, random-events": library({ red: "random-events", episodes: 300 }),
  "attack graph, random-traffic-1": library({ scenario: "random-traffic-1", episodes: 1000 }),
  "attack graph, chain-100": library({ scenario: "chain-100", episodes: 1500 }),
  "attack graph, chain-1000": library({ scenario: "chain-1000", episodes: 1500 }),
  "attack graph, Python, one environment": python(1, 40),
  "attack graph, Python, batch of 256": python(256, 8),
  "attack graph, evaluate random-attacker": timed("evaluate random-attacker"),
  "attack graph, the same for 5,000 episodes": timed("evaluate random-attacker --episodes 5000"),
  "attack graph, evaluate deep-q": timed("evaluate deep-q"),
  "attack graph, replay on chain-1000": replaying("credential-lookup --scenario chain-1000"),
  "attack graph, honeytoken report": timed("honeytokens", 1),
};
