import { type Batch, checkIndex, checkWholeNumber, joinMemories } from "@redoubt/sim-core";
import { Engine, type RedSide } from "./engine/engine.ts";
import { describeAgent, type Layout } from "./observation/layout.ts";
import { describeState, writeState } from "./observation/true-state.ts";
import type { View } from "./observation/view.ts";
import { createRecorder } from "./replay/recorder.ts";
import { createReporter } from "./reports/reporter.ts";
import { describeFigures } from "./rules/figures.ts";

/** Adapts the engine to the environment contract. */
export function createBatch(
  views: View[],
  strategy: RedSide,
  size: number,
): Batch<Layout, Uint8Array> {
  const specs = views.map(describeAgent);
  const engine = new Engine(views, specs, strategy, size);
  const { rules, core, buffers } = engine;
  const state = describeState(rules);
  const { figures, breakdowns, measures } = describeFigures(rules);
  const reporter = views.some((view) => view.hasReports)
    ? createReporter(engine, views)
    : undefined;
  const team = views.map((view, agent) => ({ view, spec: specs[agent], ...buffers.agents[agent] }));
  const checkSlot = (slot: number) => checkIndex("slot", slot, size);
  const checkAgent = (agent: number) => checkIndex("agent", agent, specs.length);

  return {
    spec: {
      sides: [{ name: "blue", agents: specs.length, score: "score" }],
      agents: specs,
      maxSteps: rules.ticks,
      figures,
      breakdowns,
      measures,
      state,
    },
    size,
    agents: buffers.agents.map((own, agent) =>
      views[agent].hasReports ? { ...own, reports: reporter?.reports[agent] } : own,
    ),
    rewards: engine.rewards,
    // The game has no end of its own: the clock cuts it off.
    terminated: new Uint8Array(size),
    truncated: engine.isOver,
    live: engine.live,
    changes: engine.changes,
    reset(slot, seed, episode) {
      checkSlot(slot);
      checkWholeNumber("the episode", episode, 0, Number.MAX_SAFE_INTEGER);
      engine.reset(slot, seed, episode);
      reporter?.reset(slot, seed, episode);
    },
    step() {
      reporter?.beforeTick();
      engine.step();
      reporter?.afterTick();
    },
    readFigures(slot, into) {
      checkSlot(slot);
      for (const figure of figures.keys()) into[figure] = core.figure(slot, figure);
    },
    isIdle: (slot, agent) => engine.isIdle(checkSlot(slot), checkAgent(agent)),
    ownReward: (slot, agent) => engine.ownReward(checkSlot(slot), checkAgent(agent)),
    readState: (slot, into) => writeState(engine, checkSlot(slot), state, into),
    details: reporter && ((slot) => reporter.truth(checkSlot(slot))),
    record: (slot) => createRecorder(engine, checkSlot(slot), team),
    memory: () => joinMemories([engine.describeMemory(), reporter?.memory ?? { parts: [] }]),
  };
}
