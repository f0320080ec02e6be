import type { AgentSpec, TeamBuffers } from "@redoubt/sim-core";
import type { Game } from "../rules/engine.ts";
import { IndexList } from "../rules/index-list.ts";
import { bitIndex, Outcome, SIGNAL_COUNT } from "../rules/signals.ts";
import { NONE } from "../scenario/compile.ts";
import { mapScreens } from "./cell-map.ts";
import { MESSAGE_BITS, type View } from "./view.ts";

/** The one place that turns the game into what its defenders may see. It rewrites only what changed. */
export function createObserver(
  { world, blue }: Game,
  views: readonly View[],
  specs: readonly AgentSpec[],
  { observations, masks, messages, agents }: TeamBuffers<Uint8Array>,
) {
  const { rules, network, sensors, zonePhases } = world;
  const { size, zonesPerEpisode, live, phase, episodeOf, blocks, isPresent } = network;
  const { zoneOf, zoneIndex, firstZone, firstHost } = network;
  const { signals, signalled } = sensors;
  const { defenderCount, zones } = rules;
  const screens = mapScreens(rules, views, specs);
  const { lengths, signal: signalCells, signals: shownSignals } = screens;
  const showsOutcomes = screens.outcome.some((cell) => cell !== NONE);
  const firstRows = Int32Array.from(agents, (agent) => agent.observations.byteOffset);
  const seatOf = Int32Array.from(zones, ({ defender }) => defender);

  const shownPhase = new Int32Array(size);
  const shownMessages = new Uint8Array(messages.length);
  /** The episodes that the current step advances. */
  const stepped = new Uint8Array(size);
  /** The cells that last for one tick, and their episodes. */
  const lit = new IndexList(observations.length);
  const litEpisodes = new Int32Array(observations.length);
  /** A step can put a cell out and light it again. */
  const changed = new IndexList(2 * observations.length);

  const rowOf = (episode: number, seat: number) => firstRows[seat] + episode * lengths[seat];

  function show(cell: number, value: number): void {
    observations[cell] = value;
    changed.push(cell);
  }

  function light(episode: number, cell: number): void {
    show(cell, 1);
    litEpisodes[lit.length] = episode;
    lit.push(cell);
  }

  /** An episode that has ended keeps its last observation. */
  function putOut(): void {
    const count = lit.length;
    lit.length = 0;
    for (let index = 0; index < count; index++) {
      if (stepped[litEpisodes[index]] === 1) show(lit.items[index], 0);
      else light(litEpisodes[index], lit.items[index]);
    }
  }

  function showSignals(): void {
    for (let index = 0; index < signalled.length; index++) {
      const host = signalled.items[index];
      const episode = episodeOf[zoneOf(host)];
      const row = rowOf(episode, seatOf[zoneIndex(zoneOf(host))]);
      const cells = (host - firstHost(episode)) * SIGNAL_COUNT;
      for (let left = signals[host] & shownSignals; left !== 0; left &= left - 1) {
        const cell = signalCells[cells + bitIndex(left & -left)];
        if (cell !== NONE) light(episode, row + cell);
      }
    }
  }

  function showOutcomes(): void {
    for (let episode = 0; episode < size; episode++) {
      for (let seat = 0; stepped[episode] === 1 && seat < defenderCount; seat++) {
        const outcome = blue.outcomes[episode * defenderCount + seat];
        const first = screens.outcome[seat];
        if (outcome !== Outcome.None && first !== NONE)
          light(episode, rowOf(episode, seat) + first + outcome);
      }
    }
  }

  function showBlocks(): void {
    for (let index = 0; index < blue.changedBlocks.length; index++) {
      const cell = blue.changedBlocks.items[index];
      const zone = (cell / zonesPerEpisode) | 0;
      const first = screens.blocks[zoneIndex(zone)];
      if (first === NONE) continue;
      show(
        rowOf(episodeOf[zone], seatOf[zoneIndex(zone)]) + first + (cell % zonesPerEpisode),
        blocks[cell],
      );
    }
  }

  function showPhase(episode: number): void {
    shownPhase[episode] = phase[episode];
    for (let seat = 0; seat < defenderCount; seat++) {
      if (screens.phase[seat] !== NONE)
        show(rowOf(episode, seat) + screens.phase[seat], phase[episode]);
    }
    for (const { index, defender } of zones) {
      if (screens.policy[index] === NONE) continue;
      const { policy } = zonePhases[firstZone(episode) + index];
      const first = rowOf(episode, defender) + screens.policy[index];
      for (let other = 0; other < policy.length; other++) show(first + other, policy[other]);
    }
  }

  function showMessage(episode: number, sender: number): void {
    const message = messages[sender * size + episode];
    shownMessages[sender * size + episode] = message;
    for (let reader = 0; reader < defenderCount; reader++) {
      if (reader === sender || screens.messages[reader] === NONE) continue;
      const place = sender < reader ? sender : sender - 1;
      const first = rowOf(episode, reader) + screens.messages[reader] + place * MESSAGE_BITS;
      for (let bit = 0; bit < MESSAGE_BITS; bit++) show(first + bit, (message >> bit) & 1);
    }
  }

  function writeMask(episode: number, seat: number): void {
    const { actions } = views[seat];
    const { masks } = agents[seat];
    for (let index = 0; index < actions.length; index++) {
      const { isPadding, host } = actions[index];
      masks[episode * actions.length + index] =
        host === NONE ? +!isPadding : isPresent[firstHost(episode) + host];
    }
  }

  return {
    changes: { observations, masks, cells: changed },

    reset(episode: number): void {
      changed.length = 0;
      for (let seat = 0; seat < defenderCount; seat++) {
        observations.fill(0, rowOf(episode, seat), rowOf(episode + 1, seat));
        messages[seat * size + episode] = shownMessages[seat * size + episode] = 0;
        writeMask(episode, seat);
      }
      for (const { index, defender } of zones) {
        if (screens.zone[index] !== NONE)
          observations[rowOf(episode, defender) + screens.zone[index] + index] = 1;
      }
      showPhase(episode);
    },

    beforeTick(): void {
      for (let episode = 0; episode < size; episode++) stepped[episode] = live[episode];
      changed.length = 0;
      putOut();
    },

    afterTick(): void {
      showSignals();
      showBlocks();
      if (showsOutcomes) showOutcomes();
      for (let episode = 0; episode < size; episode++) {
        if (shownPhase[episode] !== phase[episode]) showPhase(episode);
      }
      for (let cell = 0; cell < messages.length; cell++) {
        if (messages[cell] !== shownMessages[cell] && stepped[cell % size] === 1) {
          showMessage(cell % size, (cell / size) | 0);
        }
      }
    },
  };
}
