import { isDeepStrictEqual } from "node:util";
import { type AgentBuffers, type AgentSpec, InputError, type Recorder } from "@redoubt/sim-core";
import type { Engine } from "../engine/engine.ts";
import type { Layout } from "../observation/layout.ts";
import type { View } from "../observation/view.ts";
import { Figure, HostMark, NONE, Outcome, SIGNAL_COUNT, Signal } from "../rules/codes.ts";
import { CAUSES } from "../rules/figures.ts";
import type { Rules } from "../scenario/compile.ts";
import {
  type Block,
  type BlueMove,
  cleanHost,
  type Frame,
  type HostState,
  onlyMessage,
  type RecordedZone,
  type Recording,
  type SignalName,
} from "./recording.ts";

/** Host positions times ticks: 70 times an episode of cage4. */
const MAX_RECORDED = 5_000_000;

type Member = AgentBuffers & { view: View; spec: AgentSpec<Layout> };

/** Reads one episode from the engine between ticks, so the rules do no work for it. */
export function createRecorder(engine: Engine, slot: number, team: readonly Member[]): Recorder {
  const { rules, core } = engine;
  const positions = rules.zones.length * rules.slots;
  if (positions * rules.ticks > MAX_RECORDED) {
    throw new InputError(
      `a replay holds up to ${MAX_RECORDED} slots times ticks, and this scenario has ${positions} times ${rules.ticks}`,
    );
  }
  const frames: Frame[] = [];
  /** The present hosts' indices within the episode. The network is drawn only at the reset. */
  let indices: number[] = [];
  let states: HostState[] = [];
  let payments: Frame["penalties"] = [];
  const blocks: Block[] = rules.zones.flatMap(({ index: zone }) =>
    rules.zones.map(({ index: from }) => ({ zone, from, isBlocked: false })),
  );

  engine.listen(slot, (host, cause, amount) => {
    if (amount > 0) payments.push({ cause: CAUSES[cause - Figure.Restore], host, points: -amount });
  });

  function readHost(index: number, host: number): HostState {
    const has = (mark: HostMark) => (core.hostMarks(slot, index) & mark) !== 0;
    const holder = has(HostMark.Root) ? "root" : "user";
    return {
      host,
      holder: has(HostMark.Held) ? holder : null,
      isAnchor: has(HostMark.Anchored),
      ...(has(HostMark.Phished) && { isPhished: true }),
      hasDecoy: has(HostMark.Decoy),
      isImpacted: has(HostMark.Impacted),
      failureOdds: core.failureOdds(slot, index),
    };
  }

  function changedBlocks(): Block[] {
    const changed = blocks.filter(
      ({ zone, from, isBlocked }) => core.blocks(slot, zone, from) !== Number(isBlocked),
    );
    return changed.map((block) => ({ ...Object.assign(block, { isBlocked: !block.isBlocked }) }));
  }

  /** From the observation itself, so that a replay cannot show more than the agent got. */
  function seenOn(index: number): number {
    const zone = Math.floor(index / rules.slots);
    const { view, spec, observations } = team[rules.zones[zone].defender];
    const row = slot * spec.observation.shape[0];
    let signals = 0;
    for (const panel of view.panels) {
      if (panel.shows !== "signal" || !panel.zones.includes(zone)) continue;
      const cell = panel.zones.indexOf(zone) * rules.slots + (index % rules.slots);
      signals |=
        panel.signal * observations[row + spec.observation.fields[panel.name].offset + cell];
    }
    return signals;
  }

  function moveOf({ view, spec, actions, messages }: Member, agent: number): BlueMove {
    const action = core.underWay(slot, agent);
    const idle = onlyMessage(agent, messages[slot]);
    if (action === NONE) return idle;
    const { kind, host, miss } = view.actions[action];
    const submitted = actions[slot];
    const seesOutcome = view.hasReports || view.panels.some(({ shows }) => shows === "outcome");
    const isIgnored = submitted !== action && submitted !== spec.layout.sleep;
    return {
      ...idle,
      kind: miss ? "monitor" : kind,
      label: spec.action.labels[action],
      host: host === NONE ? null : indices.indexOf(host),
      ticksLeft: core.ticksLeft(slot, agent),
      hasFailed: core.outcome(slot, agent) === Outcome.Failed,
      ...(seesOutcome && { seesOutcome }),
      ...(isIgnored && { ignored: spec.action.labels[submitted] }),
    };
  }

  return {
    capture() {
      if (frames.length === 0) {
        indices = [...Array(positions).keys()].filter((index) => core.isPresent(slot, index));
        states = indices.map((_, host) => cleanHost(host));
      }
      const before = states;
      states = indices.map(readHost);
      frames.push({
        phase: core.phase(slot),
        score: (frames.at(-1)?.score ?? 0) + engine.rewards[slot],
        hosts: states.filter((state, host) => !isDeepStrictEqual(state, before[host])),
        blocks: changedBlocks(),
        alerts: indices.flatMap((index, host) => {
          const signals = core.signals(slot, index);
          return signals === 0 ? [] : { host, signals: named(signals), seen: named(seenOn(index)) };
        }),
        blue: team.map(moveOf),
        red: engine.redMoves(slot).map(({ attacker, kind, target, hasSucceeded }) => ({
          attacker,
          kind,
          host: indices.indexOf(target),
          hasSucceeded,
        })),
        penalties: payments.map((payment) => ({ ...payment, host: indices.indexOf(payment.host) })),
      });
      payments = [];
    },

    finish: (): Recording => ({
      zones: describeZones(rules),
      hosts: indices.map((index) => describeHost(rules, index)),
      defenders: team.map(({ spec }) => spec.name),
      frames,
    }),
  };
}

const named = (signals: number) =>
  Array.from({ length: SIGNAL_COUNT }, (_, bit) => signals & (1 << bit))
    .filter((signal) => signal !== 0)
    .map((signal) => Signal[signal] as SignalName);

function describeZones({ zones, scenario }: Rules): RecordedZone[] {
  return zones.map(({ name, defender, attacker, knows }) => ({
    name,
    defender: defender === NONE ? null : defender,
    isEntrance: scenario.red.startInside.includes(attacker),
    knows: [...knows],
  }));
}

function describeHost({ zones, slots, serverSlots }: Rules, index: number) {
  const [zone, position] = [Math.floor(index / slots), index % slots];
  const isServer = position < serverSlots;
  const number = isServer ? position : position - serverSlots;
  return { name: zones[zone].hostNames[position], zone, isServer, number };
}
