import type { AgentBuffers, Field } from "@redoubt/sim-core";
import type { Episode } from "./episode.ts";
import { bitIndex, Outcome, SIGNAL_COUNT } from "./signals.ts";
import { MESSAGE_BITS, type View } from "./view.ts";

const HIDDEN = -1;

/** Where one defender's view puts each thing that it shows. */
class Screen {
  readonly length: number;
  phase = HIDDEN;
  messages = HIDDEN;
  outcome = HIDDEN;
  /** The signals that are shown, and their cells by host id and signal. */
  signals = 0;
  readonly signalCells: Int32Array;
  /** By zone index. */
  readonly zoneCells: Record<"zone" | "blocks" | "policy", Map<number, number>> = {
    zone: new Map(),
    blocks: new Map(),
    policy: new Map(),
  };

  constructor(
    readonly view: View,
    fields: Record<string, Field>,
    readonly buffers: AgentBuffers<Uint8Array>,
  ) {
    const { slots, zones } = view.rules;
    this.length = buffers.observations.length / buffers.messages.length;
    this.signalCells = new Int32Array(zones.length * slots * SIGNAL_COUNT).fill(HIDDEN);
    for (const panel of view.panels) {
      const { offset } = fields[panel.name];
      if (panel.shows === "signal") {
        this.signals |= panel.signal;
        for (const [place, zone] of panel.zones.entries()) {
          for (let slot = 0; zone !== null && slot < slots; slot++) {
            const host = zone * slots + slot;
            this.signalCells[host * SIGNAL_COUNT + bitIndex(panel.signal)] =
              offset + place * slots + slot;
          }
        }
      } else if ("zone" in panel) {
        if (panel.zone !== null) this.zoneCells[panel.shows].set(panel.zone, offset);
      } else if (panel.shows !== "zeros") this[panel.shows] = offset;
    }
  }
}

/** What is now on the screens for one slot, so that a tick rewrites only what has changed. */
class Shown {
  phase = 0;
  readonly messages: number[];
  /** The cells that last for one tick, as pairs of a defender and an index into its buffer. */
  readonly lit: number[] = [];

  constructor(defenders: number) {
    this.messages = new Array<number>(defenders).fill(0);
  }
}

/** The one place that turns an episode into what its defenders may see. */
export class Observer {
  private readonly screens: Screen[];
  private readonly shown: Shown[] = [];

  constructor(views: View[], fields: Record<string, Field>[], buffers: AgentBuffers<Uint8Array>[]) {
    this.screens = views.map(
      (view, defender) => new Screen(view, fields[defender], buffers[defender]),
    );
  }

  reset(slot: number, episode: Episode): void {
    const { hosts } = episode.world;
    for (const { view, buffers, length, zoneCells } of this.screens) {
      const { observations, masks } = buffers;
      observations.fill(0, slot * length, (slot + 1) * length);
      for (const [zone, cell] of zoneCells.zone) observations[slot * length + cell + zone] = 1;
      const { actions } = view;
      for (let index = 0; index < actions.length; index++) {
        const { isPadding, host } = actions[index];
        masks[slot * actions.length + index] =
          isPadding || (host >= 0 && hosts[host] === null) ? 0 : 1;
      }
    }
    this.shown[slot] = new Shown(this.screens.length);
    this.showPhase(slot, episode);
  }

  /** Call after each tick. */
  update(slot: number, episode: Episode): void {
    const { screens } = this;
    const { world, defenders } = episode;
    const shown = this.shown[slot];
    const { lit } = shown;
    while (lit.length > 0) {
      const cell = lit.pop() as number;
      screens[lit.pop() as number].buffers.observations[cell] = 0;
    }
    if (shown.phase !== world.phase) this.showPhase(slot, episode);

    for (let index = 0; index < world.signalled.length; index++) {
      const host = world.signalled[index];
      const { defender } = host.zone;
      const { signals, signalCells } = screens[defender];
      for (let left = host.signals & signals; left !== 0; left &= left - 1) {
        const cell = signalCells[host.id * SIGNAL_COUNT + bitIndex(left & -left)];
        if (cell !== HIDDEN) this.light(slot, defender, cell);
      }
    }

    for (let index = 0; index < screens.length; index++) {
      const screen = screens[index];
      const { action, outcome } = defenders[index];
      if (action.zone >= 0) this.showBlock(slot, screen, episode, action.zone, action.otherZone);
      if (screen.outcome !== HIDDEN && outcome !== Outcome.None)
        this.light(slot, index, screen.outcome + outcome);
      const message = screen.buffers.messages[slot];
      if (message !== shown.messages[index]) this.showMessage(slot, index, message);
    }
  }

  private light(slot: number, defender: number, cell: number): void {
    const { buffers, length } = this.screens[defender];
    buffers.observations[slot * length + cell] = 1;
    this.shown[slot].lit.push(defender, slot * length + cell);
  }

  private showPhase(slot: number, { world }: Episode): void {
    this.shown[slot].phase = world.phase;
    for (const { buffers, length, phase, zoneCells } of this.screens) {
      if (phase !== HIDDEN) buffers.observations[slot * length + phase] = world.phase;
      for (const [zone, cell] of zoneCells.policy) {
        buffers.observations.set(world.zones[zone].phase.policy, slot * length + cell);
      }
    }
  }

  private showBlock(
    slot: number,
    screen: Screen,
    { world }: Episode,
    zone: number,
    other: number,
  ): void {
    const cell = screen.zoneCells.blocks.get(zone);
    if (cell === undefined) return;
    screen.buffers.observations[slot * screen.length + cell + other] =
      world.zones[zone].blocks[other];
  }

  private showMessage(slot: number, sender: number, message: number): void {
    this.shown[slot].messages[sender] = message;
    for (let reader = 0; reader < this.screens.length; reader++) {
      const { buffers, length, messages } = this.screens[reader];
      if (reader === sender || messages === HIDDEN) continue;
      const first =
        slot * length + messages + (sender < reader ? sender : sender - 1) * MESSAGE_BITS;
      for (let bit = 0; bit < MESSAGE_BITS; bit++)
        buffers.observations[first + bit] = (message >> bit) & 1;
    }
  }
}
