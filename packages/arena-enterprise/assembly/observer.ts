import { MESSAGE_BITS, NONE, Outcome, SIGNAL_COUNT } from "../src/rules/codes.ts";
import type { Defender } from "./blue.ts";
import { messages, size } from "./buffers.ts";
import type { Episode } from "./episode.ts";
import { List, tableOf } from "./list.ts";
import { type Host, hostCount, type Zone } from "./network.ts";
import { defenderCount, zoneCount } from "./scenario.ts";
import type { Tile } from "./tile.ts";
import * as views from "./views.ts";

const lengths = tableOf<i32>(
  defenderCount,
  (index: i32) => views.firstCell(index, 1) - views.firstCell(index, 0),
);
const phaseCells = tableOf<i32>(defenderCount, views.phaseCell);
const messagesCells = tableOf<i32>(defenderCount, views.messagesCell);
const outcomeCells = tableOf<i32>(defenderCount, views.outcomeCell);
const zoneCells = tableOf<i32>(zoneCount, views.zoneCell);
const blocksCells = tableOf<i32>(zoneCount, views.blocksCell);
const policyCells = tableOf<i32>(zoneCount, views.policyCell);
const signalCells = tableOf<i32>(hostCount * SIGNAL_COUNT, (cell: i32) =>
  views.signalCell(cell / SIGNAL_COUNT, cell % SIGNAL_COUNT),
);
/** The signals that any view shows. */
const shownSignals = signalCells.reduce<i32>(
  (shown: i32, cell: i32, index: i32) => shown | (i32(cell !== NONE) << (index % SIGNAL_COUNT)),
  0,
);

/** The cells of the batch's observations that are to be written, and their values. */
export const changedCells = new List<i32>();
export const changedValues = new List<u8>();

/** By seat: what the others last saw each defender say. */
const shownMessages = new StaticArray<u8>(messages.length);

function show(cell: i32, value: i32): void {
  changedCells.push(cell);
  changedValues.push(<u8>value);
}

function showAll(cells: List<i32>, value: u8): void {
  memory.copy(
    changedCells.extend(cells.length),
    changetype<usize>(cells.items),
    cells.length * sizeof<i32>(),
  );
  memory.fill(changedValues.extend(cells.length), value, cells.length);
}

/** The one place that turns a tile's episodes into what their defenders may see. It tells only what changes. */
export class Observer {
  /** The cells that are set for one tick. */
  private readonly transient: List<i32> = new List<i32>();

  constructor(readonly tile: Tile) {}

  showTick(): void {
    const tile = this.tile;
    const transient = this.transient;
    showAll(transient, 0);
    transient.clear();
    for (let index = 0; index < tile.signalled.length; index++)
      this.listSignals(tile.signalled.at(index));
    for (let index = 0; index < tile.changedBlocks.length; index++) {
      const zone = tile.changedBlocks.at(index);
      showZones(zone, blocksCells[zone.index], zone.blocks);
    }
    for (let index = 0; index < tile.inNewPhase.length; index++)
      showPhase(tile.inNewPhase.at(index));
    for (let index = 0; index < defenderCount; index++) {
      this.showMessages(index);
      if (outcomeCells[index] === NONE) continue;
      for (let rows = tile.steppedRows; rows !== 0; rows &= rows - 1)
        this.listOutcome(tile.episodes.at(ctz(rows)).defenders[index]);
    }
    showAll(transient, 1);
    for (let index = 0; index < tile.ended.length; index++) this.keepShown(tile.ended.at(index));
  }

  /** An episode that has ended keeps its last observation. */
  private keepShown(episode: Episode): void {
    const transient = this.transient;
    for (let place = transient.length - 1; place >= 0; place--) {
      for (let index = 0; index < defenderCount; index++) {
        if (<u32>(transient.at(place) - episode.defenders[index].firstCell) >= <u32>lengths[index])
          continue;
        transient.items[place] = transient.pop();
        break;
      }
    }
  }

  private listSignals(host: Host): void {
    const first = (host.defender as Defender).firstCell;
    for (let left = host.signals & shownSignals; left !== 0; left &= left - 1) {
      const cell = signalCells[<i32>host.index * SIGNAL_COUNT + ctz(left)];
      this.transient.pushIf(first + cell, cell !== NONE);
    }
  }

  private listOutcome(defender: Defender): void {
    if (defender.outcome !== Outcome.None)
      this.transient.push(defender.firstCell + outcomeCells[defender.index] + defender.outcome);
  }

  private showMessages(index: i32): void {
    const first = <usize>(index * size + this.tile.episodes.at(0).slot);
    const said = v128.load(changetype<usize>(messages) + first);
    const shown = v128.load(changetype<usize>(shownMessages) + first);
    let rows = i8x16.bitmask(i8x16.ne(said, shown)) & this.tile.steppedRows;
    for (; rows !== 0; rows &= rows - 1)
      showMessage(this.tile.episodes.at(ctz(rows)).defenders[index]);
  }
}

/** The episode's observations must be all zeros. */
export function showStart(episode: Episode): void {
  for (let index = 0; index < defenderCount; index++)
    shownMessages[episode.defenders[index].seat] = 0;
  for (let index = 0; index < zoneCount; index++) {
    if (zoneCells[index] !== NONE)
      show(firstCellOf(episode.zones[index]) + zoneCells[index] + index, 1);
  }
  showPhase(episode);
}

export function writeMask(defender: Defender, into: StaticArray<bool>): void {
  for (let index = 0; index < defender.actions.length; index++) {
    const action = defender.actions[index];
    into[index] = !action.isPadding && !defender.isAimedAtAbsentHost(action);
  }
}

/** A view has cells only for its defender's own zones. */
function firstCellOf(zone: Zone): i32 {
  return (zone.defender as Defender).firstCell;
}

function showZones(zone: Zone, cell: i32, bits: StaticArray<bool>): void {
  for (let other = 0; cell !== NONE && other < zoneCount; other++)
    show(firstCellOf(zone) + cell + other, i32(bits[other]));
}

function showPhase(episode: Episode): void {
  for (let index = 0; index < defenderCount; index++) {
    if (phaseCells[index] !== NONE)
      show(episode.defenders[index].firstCell + phaseCells[index], episode.phase);
  }
  for (let index = 0; index < zoneCount; index++)
    showZones(episode.zones[index], policyCells[index], episode.zones[index].phase.policy);
}

function showMessage(sender: Defender): void {
  const message = messages[sender.seat];
  shownMessages[sender.seat] = message;
  for (let reader = 0; reader < defenderCount; reader++) {
    if (reader === sender.index || messagesCells[reader] === NONE) continue;
    const place = sender.index < reader ? sender.index : sender.index - 1;
    const first =
      sender.episode.defenders[reader].firstCell + messagesCells[reader] + place * MESSAGE_BITS;
    for (let bit = 0; bit < MESSAGE_BITS; bit++) show(first + bit, (<i32>message >> bit) & 1);
  }
}
