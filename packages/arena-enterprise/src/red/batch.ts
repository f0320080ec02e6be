import {
  type Batch,
  type Changes,
  checkActions,
  checkIndex,
  joinMemories,
} from "@redoubt/sim-core";
import { createBatch } from "../batch.ts";
import type { View } from "../observation/view.ts";
import { withRedViews } from "./recorder.ts";
import { RedSeats } from "./seats.ts";

/** Red gains what blue loses, so each of its figures is the negative of one of blue's. */
export const RED_SCORE = "redScore";
const redPart = (figure: string) => `red:${figure.replace(/^\w+:/, "")}`;

/** Blue's batch, with a seat for each attacker beside it. */
export function createTwoSidedBatch(views: View[], size: number): Batch {
  const [{ rules }] = views;
  const seats = new RedSeats(rules, size);
  const blue = createBatch(views, seats, size);
  const { spec, live } = blue;
  const defenders = spec.agents.length;
  const parts = Object.values(spec.breakdowns).flat();
  const negated = ["score", ...parts].map((figure) => spec.figures.indexOf(figure));
  const zoneFigures = rules.attackerZones.map((zones) =>
    zones.map((zone) => spec.figures.indexOf(spec.breakdowns.zone[zone])),
  );
  const rewards = new Float64Array(2 * size);
  const stepped = new Uint8Array(size);
  /** For each slot and attacker: what blue has paid in its zones, in all and in the last tick. */
  const [takings, ownRewards] = [0, 1].map(() => new Float64Array(size * rules.attackerCount));
  const attackerAt = (agent: number) =>
    checkIndex("agent", agent, defenders + rules.attackerCount) - defenders;

  function shareOut(slot: number): void {
    for (let attacker = 0; attacker < rules.attackerCount; attacker++) {
      const player = slot * rules.attackerCount + attacker;
      let total = 0;
      for (const figure of zoneFigures[attacker]) total -= seats.figure(slot, figure);
      ownRewards[player] = total - takings[player];
      takings[player] = total;
    }
  }

  return {
    ...blue,
    spec: {
      ...spec,
      sides: [
        ...spec.sides,
        {
          name: "red",
          agents: rules.attackerCount,
          score: RED_SCORE,
          breakdowns: Object.fromEntries(
            Object.entries(spec.breakdowns).map(([split, figures]) => [
              split,
              figures.map(redPart),
            ]),
          ),
        },
      ],
      agents: [...spec.agents, ...seats.specs],
      figures: [...spec.figures, RED_SCORE, ...parts.map(redPart)],
    },
    agents: [...blue.agents, ...seats.buffers.agents],
    rewards,
    changes: undefined,
    changesBySide: [blue.changes as Changes, seats.log],
    reset(slot, seed, episode) {
      blue.reset(slot, seed, episode);
      seats.afterReset(slot);
      rewards[slot] = rewards[size + slot] = 0;
      for (const values of [takings, ownRewards])
        values.fill(0, slot * rules.attackerCount, (slot + 1) * rules.attackerCount);
    },
    step() {
      // Both sides first, so that a refused step changes nothing.
      for (const [agent, each] of spec.agents.entries())
        checkActions(each, blue.agents[agent].actions, live);
      for (const [agent, each] of seats.specs.entries())
        checkActions(each, seats.buffers.agents[agent].actions, live);
      stepped.set(live);
      seats.beforeTick();
      blue.step();
      seats.afterTick(stepped);
      ownRewards.fill(0);
      for (let slot = 0; slot < size; slot++) {
        rewards[slot] = blue.rewards[slot];
        rewards[size + slot] = 0 - rewards[slot];
        if (rewards[slot] !== 0) shareOut(slot);
      }
    },
    readFigures(slot, into) {
      blue.readFigures(slot, into);
      for (const [place, figure] of negated.entries())
        into[spec.figures.length + place] = 0 - into[figure];
    },
    isIdle: (slot, agent) =>
      attackerAt(agent) < 0
        ? blue.isIdle(slot, agent)
        : seats.isReady(checkIndex("slot", slot, size), attackerAt(agent)),
    ownReward: (slot, agent) =>
      attackerAt(agent) < 0
        ? blue.ownReward(slot, agent)
        : ownRewards[checkIndex("slot", slot, size) * rules.attackerCount + attackerAt(agent)],
    record: (slot) => withRedViews(blue.record(slot), seats, slot),
    memory: () => joinMemories([blue.memory(), { parts: [rewards, takings, ownRewards] }]),
  };
}
