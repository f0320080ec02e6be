import { isDeepStrictEqual } from "node:util";
import { type AgentBuffers, type AgentSpec, InputError, type Recorder } from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import { HOST_FIELDS } from "../observation/true-state.ts";
import type { View } from "../observation/view.ts";
import { RED_ACTION_NAMES } from "../rules/actions.ts";
import type { Engine } from "../rules/engine.ts";
import type { DefenderId, HostId, Slot } from "../rules/ids.ts";
import { CAUSES, Figure } from "../rules/ledger.ts";
import { Outcome, SIGNAL_COUNT, Signal } from "../rules/signals.ts";
import { NONE, type Rules } from "../scenario/compile.ts";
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

/** Reads one episode from the engine's arrays between ticks, so the rules do no work for it. */
export function createRecorder(
  { world, blue, red }: Engine,
  slot: Slot,
  team: readonly Member[],
): Recorder {
  const { rules, network, ledger, sensors } = world;
  if (network.hostsPerEpisode * rules.ticks > MAX_RECORDED) {
    throw new InputError(
      `a replay holds up to ${MAX_RECORDED} slots times ticks, and this scenario has ${network.hostsPerEpisode} times ${rules.ticks}`,
    );
  }
  const first = network.firstHost(slot);
  const frames: Frame[] = [];
  /** The present hosts' indices within the episode. The network is drawn only at the reset. */
  let indices: number[] = [];
  let states: HostState[] = [];
  let payments: Frame["penalties"] = [];
  const placeOf = (host: HostId) => indices.indexOf(host - first);

  ledger.listen((amount, cause, host) => {
    if (amount > 0 && network.slotOf[network.zoneOf(host)] === slot)
      payments.push({ cause: CAUSES[cause - Figure.Restore], host, points: -amount });
  });

  function readHost(index: number, host: HostId): HostState {
    const has = (field: keyof typeof HOST_FIELDS) =>
      Boolean(HOST_FIELDS[field](world, first + index));
    const holder = has("root") ? "root" : "user";
    return {
      host,
      holder: has("held") ? holder : null,
      isAnchor: has("anchored"),
      hasDecoy: has("decoy"),
      isImpacted: has("impacted"),
      failureOdds: HOST_FIELDS.failureOdds(world, first + index),
    };
  }

  function changedBlocks(): Block[] {
    const { items, length } = blue.changedBlocks;
    const count = rules.zones.length;
    return [...items.subarray(0, length)]
      .filter((cell) => Math.floor(cell / count ** 2) === slot)
      .map((cell) => ({
        zone: Math.floor(cell / count) % count,
        from: cell % count,
        isBlocked: network.blocks[cell] === 1,
      }));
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
    const defender: DefenderId = slot * team.length + agent;
    const action = blue.underWay(defender);
    const idle = onlyMessage(agent, messages[slot]);
    if (action === NONE) return idle;
    const { kind, host, miss } = view.actions[action];
    const submitted = actions[slot];
    const isIgnored = submitted !== action && submitted !== spec.layout.sleep;
    return {
      ...idle,
      kind: miss ? "monitor" : kind,
      label: spec.action.labels[action],
      host: host === NONE ? null : indices.indexOf(host),
      ticksLeft: blue.ticksLeft[defender],
      hasFailed: blue.outcomes[defender] === Outcome.Failed,
      ...(isIgnored && { ignored: spec.action.labels[submitted] }),
    };
  }

  return {
    capture() {
      if (frames.length === 0) {
        const isPresent = network.isPresent.subarray(first, network.firstHost(slot + 1));
        indices = [...isPresent.keys()].filter((index) => isPresent[index] === 1);
        states = indices.map((_, host) => cleanHost(host));
      }
      const before = states;
      states = indices.map(readHost);
      frames.push({
        phase: network.phase[slot],
        score: (frames.at(-1)?.score ?? 0) + ledger.rewards[slot],
        hosts: states.filter((state, host) => !isDeepStrictEqual(state, before[host])),
        blocks: changedBlocks(),
        alerts: indices.flatMap((index, host) => {
          const signals = sensors.signals[first + index];
          return signals === 0 ? [] : { host, signals: named(signals), seen: named(seenOn(index)) };
        }),
        blue: team.map(moveOf),
        red: red.movesOf(slot).map(({ attacker, action, target, hasSucceeded }) => ({
          attacker,
          kind: RED_ACTION_NAMES[action as number],
          host: placeOf(target),
          hasSucceeded,
        })),
        penalties: payments.map((payment) => ({ ...payment, host: placeOf(payment.host) })),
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
