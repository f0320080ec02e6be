import { isDeepStrictEqual } from "node:util";
import { type AgentBuffers, type AgentSpec, InputError, type Recorder } from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";
import { HOST_FIELDS } from "../observation/true-state.ts";
import type { View } from "../observation/view.ts";
import { RED_ACTION_NAMES } from "../rules/actions.ts";
import type { Game } from "../rules/engine.ts";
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

/** Slots times ticks: 70 times an episode of cage4. */
const MAX_RECORDED = 5_000_000;

type Seat = AgentBuffers & { view: View; spec: AgentSpec<Layout> };

/** Reads one episode from the game's arrays between ticks, so the rules do no work for it. */
export function createRecorder(
  { world, blue, red }: Game,
  episode: number,
  seats: readonly Seat[],
): Recorder {
  const { rules, network, ledger, sensors } = world;
  if (network.hostsPerEpisode * rules.ticks > MAX_RECORDED) {
    throw new InputError(
      `a replay holds up to ${MAX_RECORDED} slots times ticks, and this scenario has ${network.hostsPerEpisode} times ${rules.ticks}`,
    );
  }
  const first = network.firstHost(episode);
  const frames: Frame[] = [];
  /** The present hosts' ids within the episode. The network is drawn only at the reset. */
  let ids: number[] = [];
  let states: HostState[] = [];
  let payments: Frame["penalties"] = [];
  const placeOf = (host: number) => ids.indexOf(host - first);

  ledger.listen((amount, cause, host) => {
    if (amount > 0 && network.episodeOf[network.zoneOf(host)] === episode)
      payments.push({ cause: CAUSES[cause - Figure.Restore], host, points: -amount });
  });

  function readHost(id: number, host: number): HostState {
    const has = (field: keyof typeof HOST_FIELDS) => Boolean(HOST_FIELDS[field](world, first + id));
    const holder = has("root") ? "root" : "user";
    return {
      host,
      holder: has("held") ? holder : null,
      isAnchor: has("anchored"),
      hasDecoy: has("decoy"),
      isImpacted: has("impacted"),
      failureOdds: HOST_FIELDS.failureOdds(world, first + id),
    };
  }

  function changedBlocks(): Block[] {
    const { items, length } = blue.changedBlocks;
    const count = rules.zones.length;
    return [...items.subarray(0, length)]
      .filter((cell) => Math.floor(cell / count ** 2) === episode)
      .map((cell) => ({
        zone: Math.floor(cell / count) % count,
        from: cell % count,
        isBlocked: network.blocks[cell] === 1,
      }));
  }

  /** From the observation itself, so that a replay cannot show more than the agent got. */
  function seenOn(id: number): number {
    const zone = Math.floor(id / rules.slots);
    const { view, spec, observations } = seats[rules.zones[zone].defender];
    const row = episode * spec.observation.shape[0];
    let signals = 0;
    for (const panel of view.panels) {
      if (panel.shows !== "signal" || !panel.zones.includes(zone)) continue;
      const cell = panel.zones.indexOf(zone) * rules.slots + (id % rules.slots);
      signals |=
        panel.signal * observations[row + spec.observation.fields[panel.name].offset + cell];
    }
    return signals;
  }

  function moveOf({ view, spec, actions, messages }: Seat, seat: number): BlueMove {
    const defender = episode * seats.length + seat;
    const action = blue.underWay(defender);
    const idle = onlyMessage(seat, messages[episode]);
    if (action === NONE) return idle;
    const { kind, host } = view.actions[action];
    const submitted = actions[episode];
    const isIgnored = submitted !== action && submitted !== spec.layout.sleep;
    return {
      ...idle,
      kind,
      label: spec.action.labels[action],
      host: host === NONE ? null : ids.indexOf(host),
      ticksLeft: blue.ticksLeft[defender],
      hasFailed: blue.outcomes[defender] === Outcome.Failed,
      ...(isIgnored && { ignored: spec.action.labels[submitted] }),
    };
  }

  return {
    capture() {
      if (frames.length === 0) {
        const slots = network.isPresent.subarray(first, network.firstHost(episode + 1));
        ids = [...slots.keys()].filter((id) => slots[id] === 1);
        states = ids.map((_, host) => cleanHost(host));
      }
      const before = states;
      states = ids.map(readHost);
      frames.push({
        phase: network.phase[episode],
        score: (frames.at(-1)?.score ?? 0) + ledger.rewards[episode],
        hosts: states.filter((state, host) => !isDeepStrictEqual(state, before[host])),
        blocks: changedBlocks(),
        alerts: ids.flatMap((id, host) => {
          const signals = sensors.signals[first + id];
          return signals === 0 ? [] : { host, signals: named(signals), seen: named(seenOn(id)) };
        }),
        blue: seats.map(moveOf),
        red: red.movesOf(episode).map(({ attacker, action, target, hasSucceeded }) => ({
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
      hosts: ids.map((id) => describeHost(rules, id)),
      defenders: seats.map(({ spec }) => spec.name),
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

function describeHost({ zones, slots, serverSlots }: Rules, id: number) {
  const [zone, slot] = [Math.floor(id / slots), id % slots];
  const isServer = slot < serverSlots;
  const number = isServer ? slot : slot - serverSlots;
  return { name: zones[zone].hostNames[slot], zone, isServer, number };
}
