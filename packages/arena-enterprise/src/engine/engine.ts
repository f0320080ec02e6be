import {
  type AgentSpec,
  allocateTeam,
  checkActions,
  joinMemories,
  type Memory,
  rowsOf,
  type Seed,
  streamWords,
  type TeamBuffers,
} from "@redoubt/sim-core";
import type { View } from "../observation/view.ts";
import type { RedSeats } from "../red/seats.ts";
import { RED_ACTION_NAMES } from "../rules/actions.ts";
import { type Figure, NONE, SHARED_STREAMS } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";
import { type BeliefStrategy, tableSettings } from "../strategies/belief-table.ts";
import { outsidePlayers } from "../strategies/outside.ts";
import type { RedStrategy } from "../strategies/strategy.ts";
import { type Core, instantiate } from "./core.ts";
import { type Incident, incidentListeners } from "./incidents.ts";
import { memoryFor } from "./memory-size.ts";
import { scenarioSettings, viewSettings } from "./settings.ts";

/** What decides for the attackers: a script of either kind, or agents in seats of their own. */
export type RedSide = RedStrategy | BeliefStrategy | RedSeats;

type PaymentListener = (host: number, cause: Figure, amount: number) => void;

/**
 * Runs the compiled rules for `size` episodes. Their buffers are outside the core's memory, which
 * moves when it grows, and which holds what no agent may see.
 */
export class Engine {
  readonly rules: Rules;
  readonly core: Core;
  readonly buffers: TeamBuffers<Uint8Array>;
  readonly changes: TeamBuffers<Uint8Array> & { cells: { items: Int32Array; length: number } };
  readonly rewards: Float64Array;
  readonly live: Uint8Array;
  readonly isOver: Uint8Array;
  /** Those of the last step, if any view has reports. */
  readonly incidents: Incident[] = [];
  private readonly rows: { observations: Uint8Array[]; masks: Uint8Array[] }[];
  private readonly players: Memory;
  private onPayment: PaymentListener | undefined;
  /** Where the core has listed the idle seats, if it has since it last played. */
  private idleAt: number = NONE;
  private viewed: ReturnType<Engine["view"]>;

  constructor(
    views: readonly View[],
    private readonly specs: readonly AgentSpec[],
    strategy: RedSide,
    readonly size: number,
  ) {
    const [{ rules }] = views;
    const bytes = memoryFor(rules, size);
    this.rules = rules;
    this.buffers = allocateTeam(specs, size) as TeamBuffers<Uint8Array>;
    this.changes = { ...this.buffers, cells: { items: new Int32Array(), length: 0 } };
    this.rewards = new Float64Array(size);
    this.live = new Uint8Array(size);
    this.isOver = new Uint8Array(size);
    this.rows = this.buffers.agents.map(({ observations, masks }) => ({
      observations: rowsOf(observations, size),
      masks: rowsOf(masks, size),
    }));
    const { memory, ...player } =
      "players" in strategy
        ? strategy.players(this)
        : outsidePlayers("table" in strategy ? undefined : strategy, this);
    this.players = memory;
    this.core = instantiate(
      {
        buffers: { size },
        scenario: scenarioSettings(rules),
        views: viewSettings(views, specs, size),
        beliefs: tableSettings("table" in strategy ? strategy.table : undefined),
        player,
        news: {
          ended: (slot: number) => this.end(slot),
          paid: (_: number, ...payment: Parameters<PaymentListener>) =>
            this.onPayment?.(...payment),
          wantsIncidents: +views.some((view) => view.hasReports),
          ...incidentListeners(rules, (incident) => this.incidents.push(incident)),
        },
      },
      bytes,
    );
    this.viewed = this.view();
  }

  /** Starts that episode of the seed, in place of the slot's last one. */
  reset(slot: number, seed: Seed, episode: number): void {
    this.seed(seed, episode, "enterprise");
    this.core.reset(slot);
    this.idleAt = NONE;
    for (const [defender, { observations }] of this.rows.entries()) {
      observations[slot].fill(0);
      this.buffers.agents[defender].messages[slot] = 0;
    }
    this.copyChanges();
    this.changes.cells.length = 0;
    this.copyMasks(slot);
    this.rewards[slot] = this.isOver[slot] = 0;
    this.live[slot] = 1;
  }

  step(): void {
    const { choices, messages } = this.memory;
    choices.set(this.buffers.actions);
    messages.set(this.buffers.messages);
    if (this.core.hasStrayChoice()) {
      for (const [index, spec] of this.specs.entries())
        checkActions(spec, this.buffers.agents[index].actions, this.live);
    }
    if (this.incidents.length > 0) this.incidents.length = 0;
    this.idleAt = NONE;
    this.core.step();
    this.copyChanges();
    this.rewards.set(this.memory.rewards);
  }

  isIdle(slot: number, defender: number): boolean {
    if (this.idleAt === NONE) this.idleAt = this.core.listIdle();
    return this.memory.bytes[this.idleAt + defender * this.size + slot] === 1;
  }

  ownReward(slot: number, defender: number): number {
    return this.memory.ownRewards[defender * this.size + slot];
  }

  /** Shows what has been staged, as if a tick had done it. */
  showStaged(slot: number): void {
    this.memory.messages.set(this.buffers.messages);
    this.core.showTick(slot);
    this.copyChanges();
  }

  copyMasks(slot: number): void {
    for (const [defender, { masks }] of this.rows.entries()) {
      const start = this.core.maskOf(slot, defender);
      masks[slot].set(this.memory.bytes.subarray(start, start + masks[slot].length));
    }
  }

  end(slot: number): void {
    this.live[slot] = 0;
    this.isOver[slot] = 1;
  }

  /** Tells `listener` of every payment in the slot from now on. */
  listen(slot: number, listener: PaymentListener): void {
    this.onPayment = listener;
    this.core.watchPayments(slot);
  }

  /** The red actions that fell due in the last tick, but for Sleep. */
  redMoves(slot: number) {
    const { core } = this;
    return this.rules.attackerZones.flatMap((_, attacker) => {
      const action = core.dueAction(slot, attacker);
      if (action === NONE) return [];
      return {
        attacker,
        kind: RED_ACTION_NAMES[action as number],
        target: core.redTarget(slot, attacker),
        hasSucceeded: core.hasSucceeded(slot, attacker) === 1,
      };
    });
  }

  /** For snapshots: the core's whole memory, and the buffers. */
  describeMemory(): Memory {
    const engine = this;
    const { core, buffers, live } = this;
    const heap = {
      get bytes() {
        const end = core.memoryInUse();
        return engine.memory.bytes.subarray(0, end);
      },
      set bytes(saved: Uint8Array) {
        core.setMemoryInUse(saved.length);
        engine.memory.bytes.set(saved);
      },
    };
    const { observations, masks, actions, messages } = buffers;
    const own: Memory = {
      parts: [heap, observations, masks, actions, messages, this.rewards, live, this.isOver],
      resume: (forkSeed) => {
        this.changes.cells.length = 0;
        this.idleAt = NONE;
        for (let slot = 0; forkSeed !== undefined && slot < this.size; slot++) {
          this.seed(forkSeed, slot, "enterprise fork");
          core.fork(slot);
        }
      },
    };
    return joinMemories([own, this.players]);
  }

  private get memory(): Engine["viewed"] {
    // Growing empties the old views.
    if (this.viewed.bytes.length === 0) this.viewed = this.view();
    return this.viewed;
  }

  private view() {
    const { memory, choices, messages, ownRewards, rewards } = this.core;
    const { length } = this.buffers.actions;
    return {
      bytes: new Uint8Array(memory.buffer),
      words: new Int32Array(memory.buffer),
      choices: new Int32Array(memory.buffer, choices.value, length),
      messages: new Uint8Array(memory.buffer, messages.value, length),
      ownRewards: new Float64Array(memory.buffer, ownRewards.value, length),
      rewards: new Float64Array(memory.buffer, rewards.value, this.size),
    };
  }

  private seed(seed: Seed, episode: number, purpose: string): void {
    const count = SHARED_STREAMS + this.rules.attackerCount + this.rules.defenderCount;
    const words = streamWords(seed, episode, purpose, count);
    this.memory.words.set(words, this.core.streamWords.value >> 2);
  }

  private copyChanges(): void {
    const { core } = this;
    const { observations, cells } = this.changes;
    const { bytes } = this.memory;
    const count = core.changeCount();
    const values = core.valuesAddress();
    if (cells.items.length === 0 || cells.items.byteOffset !== core.cellsAddress())
      cells.items = new Int32Array(bytes.buffer, core.cellsAddress());
    const { items } = cells;
    for (let index = 0; index < count; index++) observations[items[index]] = bytes[values + index];
    cells.length = count;
  }
}
