import type { AgentSpec, TeamBuffers } from "@redoubt/sim-core";
import type { Engine } from "../rules/engine.ts";
import type { By, Slot, ZoneId } from "../rules/ids.ts";
import { IndexList } from "../rules/index-list.ts";
import { bitIndex, Outcome, SIGNAL_COUNT } from "../rules/signals.ts";
import { NONE } from "../scenario/compile.ts";
import { mapCells } from "./cell-map.ts";
import { MESSAGE_BITS, type View } from "./view.ts";

/** The one place that turns the world into what its defenders may see. It rewrites only what changed. */
export function createObserver(
  { world, blue }: Engine,
  views: readonly View[],
  specs: readonly AgentSpec[],
  { observations, masks, messages, agents }: TeamBuffers<Uint8Array>,
) {
  const { rules, network, sensors, zonePhases } = world;
  const { size, zonesPerEpisode, live, phase, slotOf, blocks, isPresent } = network;
  const { zoneOf, zoneIndex, firstZone, firstHost } = network;
  const { signals, signalled } = sensors;
  const { defenderCount, zones } = rules;
  const cellMap = mapCells(rules, views, specs);
  const { lengths, signal: signalCells, signals: shownSignals } = cellMap;
  const showsOutcomes = cellMap.outcome.some((cell) => cell !== NONE);
  const firstRows = Int32Array.from(agents, (each) => each.observations.byteOffset);
  const agentOf = Int32Array.from(zones, ({ defender }) => defender);

  const shownPhase: By<Slot> = new Int32Array(size);
  const shownMessages = new Uint8Array(messages.length);
  /** The slots that the current step advances. */
  const stepped: By<Slot> = new Uint8Array(size);
  /** The cells that last for one tick, and their slots. */
  const transient = new IndexList(observations.length);
  const transientSlots: By<number, Slot> = new Int32Array(observations.length);
  /** A step can clear a cell and set it again. */
  const changed = new IndexList(2 * observations.length);

  const rowOf = (slot: Slot, agent: number) => firstRows[agent] + slot * lengths[agent];

  function show(cell: number, value: number): void {
    observations[cell] = value;
    changed.push(cell);
  }

  function showForOneTick(slot: Slot, cell: number): void {
    show(cell, 1);
    transientSlots[transient.length] = slot;
    transient.push(cell);
  }

  /** An episode that has ended keeps its last observation. */
  function clearTransient(): void {
    const count = transient.length;
    transient.length = 0;
    for (let index = 0; index < count; index++) {
      if (stepped[transientSlots[index]] === 1) show(transient.items[index], 0);
      else showForOneTick(transientSlots[index], transient.items[index]);
    }
  }

  function showSignals(): void {
    for (let index = 0; index < signalled.length; index++) {
      const host = signalled.items[index];
      const slot = slotOf[zoneOf(host)];
      const row = rowOf(slot, agentOf[zoneIndex(zoneOf(host))]);
      const cells = (host - firstHost(slot)) * SIGNAL_COUNT;
      for (let left = signals[host] & shownSignals; left !== 0; left &= left - 1) {
        const cell = signalCells[cells + bitIndex(left & -left)];
        if (cell !== NONE) showForOneTick(slot, row + cell);
      }
    }
  }

  function showOutcomes(): void {
    for (let slot: Slot = 0; slot < size; slot++) {
      for (let agent = 0; stepped[slot] === 1 && agent < defenderCount; agent++) {
        const outcome = blue.outcomes[slot * defenderCount + agent];
        const first = cellMap.outcome[agent];
        if (outcome !== Outcome.None && first !== NONE)
          showForOneTick(slot, rowOf(slot, agent) + first + outcome);
      }
    }
  }

  function showBlocks(): void {
    for (let index = 0; index < blue.changedBlocks.length; index++) {
      const cell = blue.changedBlocks.items[index];
      const zone: ZoneId = (cell / zonesPerEpisode) | 0;
      const first = cellMap.blocks[zoneIndex(zone)];
      if (first === NONE) continue;
      const row = rowOf(slotOf[zone], agentOf[zoneIndex(zone)]);
      show(row + first + (cell % zonesPerEpisode), blocks[cell]);
    }
  }

  function showPhase(slot: Slot): void {
    shownPhase[slot] = phase[slot];
    for (let agent = 0; agent < defenderCount; agent++) {
      if (cellMap.phase[agent] !== NONE)
        show(rowOf(slot, agent) + cellMap.phase[agent], phase[slot]);
    }
    for (const { index, defender } of zones) {
      if (cellMap.policy[index] === NONE) continue;
      const { policy } = zonePhases[firstZone(slot) + index];
      const first = rowOf(slot, defender) + cellMap.policy[index];
      for (let other = 0; other < policy.length; other++) show(first + other, policy[other]);
    }
  }

  function showMessage(slot: Slot, sender: number): void {
    const message = messages[sender * size + slot];
    shownMessages[sender * size + slot] = message;
    for (let reader = 0; reader < defenderCount; reader++) {
      if (reader === sender || cellMap.messages[reader] === NONE) continue;
      const place = sender < reader ? sender : sender - 1;
      const first = rowOf(slot, reader) + cellMap.messages[reader] + place * MESSAGE_BITS;
      for (let bit = 0; bit < MESSAGE_BITS; bit++) show(first + bit, (message >> bit) & 1);
    }
  }

  function writeMask(slot: Slot, agent: number): void {
    const { actions } = views[agent];
    const { masks } = agents[agent];
    for (let index = 0; index < actions.length; index++) {
      const { isPadding, host } = actions[index];
      masks[slot * actions.length + index] =
        host === NONE ? +!isPadding : isPresent[firstHost(slot) + host];
    }
  }

  return {
    changes: { observations, masks, cells: changed },
    memory: {
      parts: [
        observations,
        masks,
        shownPhase,
        shownMessages,
        transient,
        transient.items,
        transientSlots,
      ],
      resume() {
        changed.length = 0;
      },
    },

    reset(slot: Slot): void {
      changed.length = 0;
      for (let agent = 0; agent < defenderCount; agent++) {
        observations.fill(0, rowOf(slot, agent), rowOf(slot + 1, agent));
        messages[agent * size + slot] = shownMessages[agent * size + slot] = 0;
        writeMask(slot, agent);
      }
      for (const { index, defender } of zones) {
        if (cellMap.zone[index] !== NONE)
          observations[rowOf(slot, defender) + cellMap.zone[index] + index] = 1;
      }
      showPhase(slot);
    },

    beforeTick(): void {
      for (let slot: Slot = 0; slot < size; slot++) stepped[slot] = live[slot];
      changed.length = 0;
      clearTransient();
    },

    afterTick(): void {
      showSignals();
      showBlocks();
      if (showsOutcomes) showOutcomes();
      for (let slot: Slot = 0; slot < size; slot++) {
        if (shownPhase[slot] !== phase[slot]) showPhase(slot);
      }
      for (let cell = 0; cell < messages.length; cell++) {
        if (messages[cell] !== shownMessages[cell] && stepped[cell % size] === 1) {
          showMessage(cell % size, (cell / size) | 0);
        }
      }
    },
  };
}
