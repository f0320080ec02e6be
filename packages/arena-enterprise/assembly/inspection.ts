// The true state, for replays, reports and trainers. `src/engine/core.ts` describes each of these.

import { Blue, NONE, RedAction } from "../src/rules/codes.ts";
import { episodeIn, hostIn, tileOf } from "./batch.ts";
import { size, TILE_SIZE } from "./buffers.ts";
import type { Foothold } from "./footholds.ts";
import { defenderCount } from "./scenario.ts";
import { STOPPED } from "./timers.ts";

export function tick(slot: i32): i32 {
  return episodeIn(slot).tick;
}

export function phase(slot: i32): i32 {
  return episodeIn(slot).phase;
}

export function figure(slot: i32, index: i32): f64 {
  return episodeIn(slot).ledger.read(index);
}

export function watchPayments(slot: i32): void {
  episodeIn(slot).ledger.isWatched = true;
}

export function blocks(slot: i32, zone: i32, other: i32): bool {
  return episodeIn(slot).zones[zone].blocks[other];
}

export function signalledHost(slot: i32, place: i32): i32 {
  const signalled = episodeIn(slot).tile.signalled;
  for (let index = 0; index < signalled.length; index++) {
    const host = signalled.at(index);
    if (host.zone.episode.slot === slot && place-- === 0) return host.index;
  }
  return NONE;
}

export function isPresent(slot: i32, host: i32): bool {
  return hostIn(slot, host).isPresent;
}

export function isRooted(slot: i32, host: i32): bool {
  return hostIn(slot, host).isRooted;
}

export function signals(slot: i32, host: i32): i32 {
  return hostIn(slot, host).signals;
}

export function files(slot: i32, host: i32): i32 {
  return hostIn(slot, host).files;
}

export function installed(slot: i32, host: i32): i32 {
  return hostIn(slot, host).installed;
}

export function running(slot: i32, host: i32): i32 {
  return hostIn(slot, host).running;
}

export function failureOdds(slot: i32, host: i32): f64 {
  return hostIn(slot, host).failureOdds;
}

export function firstFoothold(slot: i32, host: i32): Foothold | null {
  return hostIn(slot, host).foothold;
}

export function nextFoothold(foothold: Foothold): Foothold | null {
  return foothold.next;
}

export function footholdId(foothold: Foothold): i32 {
  return foothold.id;
}

export function footholdProcess(foothold: Foothold): i32 {
  return foothold.process;
}

export function isAnchor(foothold: Foothold): bool {
  return foothold.isAnchor;
}

export function isRoot(foothold: Foothold): bool {
  return foothold.isRoot;
}

export function ticksLeft(slot: i32, defender: i32): i32 {
  // The tile's timers lie closer together than its defenders.
  const left = tileOf(slot).defenders.ticksLeftAt((slot % TILE_SIZE) * defenderCount + defender);
  return left === STOPPED ? episodeIn(slot).defenders[defender].ticksLeftAtEnd : left;
}

export function outcome(slot: i32, defender: i32): i32 {
  return episodeIn(slot).defenders[defender].outcome;
}

const idleSeats = new StaticArray<bool>(defenderCount * size);

/** By seat, in one call, since trainers ask of every seat in every tick. */
export function listIdle(): StaticArray<bool> {
  for (let slot = 0; slot < size; slot++) {
    for (let defender = 0; defender < defenderCount; defender++)
      idleSeats[defender * size + slot] = ticksLeft(slot, defender) === 0;
  }
  return idleSeats;
}

export function underWay(slot: i32, index: i32): i32 {
  const defender = episodeIn(slot).defenders[index];
  return defender.action.kind === Blue.Sleep ? NONE : defender.action.index;
}

export function dueAction(slot: i32, index: i32): i32 {
  const attacker = episodeIn(slot).attackers[index];
  const isDue = attacker.episode.tile.dueAttackers.indexOf(attacker) !== NONE;
  return isDue && attacker.action !== RedAction.Sleep ? attacker.action : NONE;
}

export function redTarget(slot: i32, attacker: i32): i32 {
  return episodeIn(slot).attackers[attacker].target.index;
}

export function hasSucceeded(slot: i32, attacker: i32): bool {
  return episodeIn(slot).attackers[attacker].hasSucceeded;
}

export function isActive(slot: i32, attacker: i32): bool {
  return episodeIn(slot).attackers[attacker].isActive;
}

export function drawRedWord(slot: i32, attacker: i32): i32 {
  return episodeIn(slot).attackers[attacker].random.word();
}
