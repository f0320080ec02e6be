import { RedAction } from "../src/rules/codes.ts";
import { actionLists, type BlueAction, type Defender } from "./blue.ts";
import { choices, size, TILE_SIZE } from "./buffers.ts";
import type { Episode } from "./episode.ts";
import { List, tableOf } from "./list.ts";
import type { Host, Zone } from "./network.ts";
import { type Attacker, handOver, settle } from "./red.ts";
import { attackerCount, defenderCount, phaseCount } from "./scenario.ts";
import { openSensors } from "./sensors.ts";
import { Timers } from "./timers.ts";

/** The range of each defender's actions in which all its Restores lie. */
const firstRestores = tableOf<i32>(defenderCount, (defender: i32) =>
  actionLists[defender].findIndex((action: BlueAction) => action.isRestore),
);
const lastRestores = tableOf<i32>(defenderCount, (defender: i32) =>
  actionLists[defender].findLastIndex((action: BlueAction) => action.isRestore),
);

/** A bit for each of a tile's seats from `firstSeat` on, if its choice is from `low` to `high`. */
function choicesWithin(firstSeat: i32, low: i32, high: i32): i32 {
  let rows = 0;
  for (let row = 0; row < TILE_SIZE; row += 4) {
    const four = v128.load(changetype<usize>(choices) + (firstSeat + row) * sizeof<i32>());
    rows |=
      i32x4.bitmask(i32x4.le_u(i32x4.sub(four, i32x4.splat(low)), i32x4.splat(high - low))) << row;
  }
  return rows;
}

// Who has something to do, at each point of the tick being played.
const choosing = new List<Attacker>();
const notDropped = new List<Attacker>();
const impacting = new List<Attacker>();
const defenders = new List<Defender>();
const ending = new List<Episode>();

/**
 * As many episodes as fit the processor's nearest cache, and the order of things within their tick.
 * Each step first lists those that it concerns, across all the episodes, and then plays them.
 */
export class Tile {
  readonly episodes: List<Episode> = new List<Episode>();
  /** A bit for each that is live. */
  liveRows: i32 = 0;
  readonly phases: Timers<Episode> = new Timers<Episode>(TILE_SIZE);
  readonly attackers: Timers<Attacker> = new Timers<Attacker>(TILE_SIZE * attackerCount);
  readonly defenders: Timers<Defender> = new Timers<Defender>(TILE_SIZE * defenderCount);

  // The episodes that the last tick advanced, and what it changed in them.
  steppedRows: i32 = 0;
  readonly ended: List<Episode> = new List<Episode>();
  readonly inNewPhase: List<Episode> = new List<Episode>();
  readonly dueAttackers: List<Attacker> = new List<Attacker>();
  readonly signalled: List<Host> = new List<Host>();
  readonly changedBlocks: List<Zone> = new List<Zone>();

  playTick(): void {
    this.openTick();
    this.startRedActions();
    this.findDueRedActions();

    this.playBlue();
    this.playGreen();
    for (let index = 0; index < notDropped.length; index++) notDropped.at(index).act();

    handOver();
    settle();
    for (let index = 0; index < impacting.length; index++) impacting.at(index).chargeImpact();
    this.closeTick();
  }

  openTick(): void {
    openSensors(this.signalled);
    this.changedBlocks.length = this.ended.length = 0;
    this.steppedRows = this.liveRows;
    const inNewPhase = this.inNewPhase;
    this.phases.listDue(inNewPhase);
    for (let index = 0; index < inNewPhase.length; index++)
      inNewPhase.at(index).enterPhase(inNewPhase.at(index).phase + 1);
  }

  private startRedActions(): void {
    this.attackers.listDue(choosing);
    for (let index = 0; index < choosing.length; index++) choosing.at(index).start();
  }

  private findDueRedActions(): void {
    this.attackers.runDown();
    this.attackers.listDue(this.dueAttackers);
    notDropped.length = impacting.length = 0;
    for (let index = 0; index < this.dueAttackers.length; index++) {
      const attacker = this.dueAttackers.at(index);
      notDropped.pushIf(attacker, attacker.fallDue());
      impacting.pushIf(attacker, attacker.action === RedAction.Impact);
    }
  }

  /** Each idle defender starts its chosen action, and whatever is due takes effect. */
  private playBlue(): void {
    for (let index = 0; index < defenderCount; index++) this.chargeRestores(index);
    this.defenders.listDue(defenders);
    for (let index = 0; index < defenders.length; index++) defenders.at(index).start();
    this.defenders.runDown();
    this.defenders.listDue(defenders);
    for (let index = 0; index < defenders.length; index++) defenders.at(index).act();
  }

  /** Few choices are Restores, so it first finds the rows whose choice may be one. */
  private chargeRestores(defender: i32): void {
    const actions = actionLists[defender];
    const firstSeat = defender * size + this.episodes.at(0).slot;
    let rows = choicesWithin(firstSeat, firstRestores[defender], lastRestores[defender]);
    for (rows &= this.liveRows; rows !== 0; rows &= rows - 1) {
      const action = actions[choices[firstSeat + ctz(rows)]];
      if (action.isRestore) this.episodes.at(ctz(rows)).defenders[defender].payForRestore(action);
    }
  }

  /** Whether a live slot has an action that is out of range. */
  get hasStrayChoice(): bool {
    let fitting = this.liveRows;
    for (let defender = 0; defender < defenderCount; defender++) {
      const firstSeat = defender * size + this.episodes.at(0).slot;
      fitting &= choicesWithin(firstSeat, 0, actionLists[defender].length - 1);
    }
    return fitting !== this.liveRows;
  }

  private playGreen(): void {
    for (let rows = this.liveRows; rows !== 0; rows &= rows - 1)
      this.episodes.at(ctz(rows)).green.act();
  }

  private closeTick(): void {
    this.phases.runDown();
    this.phases.listDue(ending);
    for (let index = 0; index < ending.length; index++)
      if (ending.at(index).phase === phaseCount - 1) ending.at(index).end();
  }
}
