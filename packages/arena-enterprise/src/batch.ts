import {
  allocateTeam,
  type Batch,
  checkActions,
  checkBatchBytes,
  checkIndex,
  checkWholeNumber,
  joinMemories,
  type TeamBuffers,
} from "@redoubt/sim-core";
import { describeAgent, type Layout } from "./observation/layout.ts";
import { createObserver } from "./observation/observer.ts";
import { describeState, writeState } from "./observation/true-state.ts";
import type { View } from "./observation/view.ts";
import { createRecorder } from "./replay/recorder.ts";
import { createReporter } from "./reports/reporter.ts";
import { createEngine } from "./rules/engine.ts";
import type { Incident } from "./rules/incidents.ts";
import { describeFigures } from "./rules/ledger.ts";
import type { Rules } from "./scenario/compile.ts";
import type { BatchedStrategy } from "./strategies/batched.ts";
import type { RedStrategy } from "./strategies/strategy.ts";

/** About what the simulator's arrays take for each position of each zone. */
const BYTES_PER_HOST = 100;

/** Adapts the engine to the environment contract. */
export function createBatch(
  rules: Rules,
  strategy: RedStrategy | BatchedStrategy,
  views: View[],
  size: number,
): Batch<Layout, Uint8Array> {
  checkBatchBytes(size, rules.zones.length * rules.slots * BYTES_PER_HOST);
  const specs = views.map(describeAgent);
  const state = describeState(rules);
  const buffers = allocateTeam(specs, size) as TeamBuffers<Uint8Array>;
  const { actions } = buffers;
  const actionLists = views.map((view) => view.actions);
  const incidents: Incident[] | undefined = views.some((view) => view.hasReports) ? [] : undefined;
  const engine = createEngine(rules, strategy, size, actionLists, actions, incidents);
  const reporter = incidents && createReporter(engine, views, incidents);
  const observer = createObserver(engine, views, specs, buffers);
  const { network, ledger } = engine.world;
  const { live } = network;
  const team = views.map((view, agent) => ({ view, spec: specs[agent], ...buffers.agents[agent] }));
  const defenderIn = (slot: number, agent: number) =>
    checkIndex("slot", slot, size) * specs.length + checkIndex("agent", agent, specs.length);

  return {
    spec: {
      sides: [{ name: "blue", agents: specs.length, score: "score" }],
      agents: specs,
      maxSteps: rules.ticks,
      ...describeFigures(rules),
      state,
    },
    size,
    agents: buffers.agents.map((own, agent) =>
      views[agent].hasReports ? { ...own, reports: reporter?.reports[agent] } : own,
    ),
    rewards: ledger.rewards,
    // The game has no end of its own: the clock cuts it off.
    terminated: new Uint8Array(size),
    truncated: engine.isOver,
    live,
    changes: observer.changes,
    reset(slot, seed, episode) {
      checkIndex("slot", slot, size);
      checkWholeNumber("the episode", episode, 0, Number.MAX_SAFE_INTEGER);
      engine.reset(slot, seed, episode);
      observer.reset(slot);
      reporter?.reset(slot, seed, episode);
    },
    step() {
      for (const member of team) checkActions(member.spec, member.actions, live);
      observer.beforeTick();
      reporter?.beforeTick();
      engine.playTick();
      observer.afterTick();
      reporter?.afterTick();
    },
    readFigures: (slot, into) => ledger.read(checkIndex("slot", slot, size), into),
    isIdle: (slot, agent) => engine.blue.ticksLeft[defenderIn(slot, agent)] === 0,
    ownReward: (slot, agent) => ledger.ownRewards[defenderIn(slot, agent)],
    readState: (slot, into) => writeState(engine, checkIndex("slot", slot, size), state, into),
    details: reporter && ((slot) => reporter.truth(checkIndex("slot", slot, size))),
    record: (slot) => createRecorder(engine, checkIndex("slot", slot, size), team),
    memory: () =>
      joinMemories([
        engine.memory(),
        observer.memory,
        reporter?.memory ?? { parts: [] },
        { parts: [actions, buffers.messages] },
      ]),
  };
}
