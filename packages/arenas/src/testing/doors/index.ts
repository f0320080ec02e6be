// The smallest arena with two sides. Each tick, a thief tries one of three doors, and a guard watches
// one. Both see which door is weak. The guard scores if they meet, and otherwise the thief does.

import {
  type Arena,
  allocateTeam,
  type Batch,
  checkActions,
  packFields,
  Random,
  type Script,
  type Scripts,
  streamWords,
} from "@redoubt/sim-core";

const DOORS = ["left", "middle", "right"];
const SIDES = ["guard", "thief"];
const TICKS = 10;

interface Habit extends Script {
  choose(weakDoor: number): number;
}

const HABITS: Habit[] = [
  { name: "obvious", choose: (weakDoor) => weakDoor },
  { name: "stubborn", choose: () => 0 },
];

export const doors: Arena<unknown, Habit> = {
  name: "doors",
  rulesVersion: 1,
  sides: SIDES.map((name) => ({
    name,
    metrics: [{ figure: name, title: "Points", better: "higher" }],
  })),
  defaultScenario: { arena: "doors" },
  compile: () => ({ scripts: { guard: HABITS, thief: HABITS }, createBatch }),
  narrate: (recording) =>
    (recording as { weakDoors: number[] }).weakDoors.map(
      (door) => `The ${DOORS[door]} door is weak.`,
    ),
};

function createBatch(size: number, scripts: Scripts<Habit>): Batch {
  const open = SIDES.filter((side) => !scripts[side]);
  const specs = open.map((name) => ({
    name,
    observation: {
      type: "uint8" as const,
      ...packFields([{ name: "weak", length: DOORS.length, high: 1 }]),
    },
    action: {
      type: "discrete" as const,
      sizes: [DOORS.length],
      labels: DOORS,
      mask: { length: DOORS.length, parts: {}, fixed: true },
    },
    messageBits: 0,
    layout: {},
  }));
  const { agents, observations, masks } = allocateTeam(specs, size);
  masks.fill(1);
  const rewards = new Float64Array(open.length * size);
  const [live, truncated] = [new Uint8Array(size), new Uint8Array(size)];
  const episodes: { random: Random; weakDoor: number; points: number[] }[] = [];

  function weakenDoor(slot: number): void {
    const episode = episodes[slot];
    episode.weakDoor = episode.random.below(DOORS.length);
    for (const { observations } of agents)
      observations.set(
        DOORS.map((_, door) => +(door === episode.weakDoor)),
        slot * DOORS.length,
      );
  }

  function playTick(slot: number): void {
    const { weakDoor, points } = episodes[slot];
    const [watched, tried] = SIDES.map(
      (side) => scripts[side]?.choose(weakDoor) ?? agents[open.indexOf(side)].actions[slot],
    );
    const winner = watched === tried ? 0 : 1;
    points[winner]++;
    if (open.includes(SIDES[winner])) rewards[open.indexOf(SIDES[winner]) * size + slot] = 1;
    truncated[slot] = +(points[0] + points[1] === TICKS);
    live[slot] = 1 - truncated[slot];
    weakenDoor(slot);
  }

  return {
    spec: {
      sides: open.map((name) => ({ name, agents: 1, score: name })),
      agents: specs,
      maxSteps: TICKS,
      figures: SIDES,
      breakdowns: {},
      state: { type: "float32", shape: [0], fields: {} },
    },
    ...{ size, agents, rewards, live, truncated, terminated: new Uint8Array(size) },
    reset(slot, seed, episode) {
      episodes[slot] = {
        random: new Random(streamWords(seed, episode, "doors", 1)),
        weakDoor: 0,
        points: [0, 0],
      };
      weakenDoor(slot);
      live[slot] = 1;
      truncated[slot] = 0;
    },
    step() {
      for (const [agent, spec] of specs.entries()) checkActions(spec, agents[agent].actions, live);
      rewards.fill(0);
      for (let slot = 0; slot < size; slot++) if (live[slot]) playTick(slot);
    },
    readFigures: (slot, into) => into.set(episodes[slot].points),
    isIdle: () => true,
    ownReward: (slot, agent) => rewards[agent * size + slot],
    readState() {},
    memory: () => ({ parts: [observations, rewards, live, truncated, episodes] }),
    record(slot) {
      const weakDoors: number[] = [];
      return {
        capture: () => weakDoors.push(episodes[slot].weakDoor),
        finish: () => ({ weakDoors }),
      };
    },
  };
}
