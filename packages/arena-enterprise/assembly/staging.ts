// Puts an episode in a given state, past the rules: to mirror another simulator, and to test them.

import { episodeIn, hostIn } from "./batch.ts";
import { setBlock } from "./blue.ts";
import { give, holderOf, makeRoot, newFoothold, newProcess } from "./footholds.ts";
import { settle } from "./red.ts";
import { raise } from "./sensors.ts";
import { degradeServices } from "./services.ts";

export function stageTick(slot: i32, phase: i32): void {
  episodeIn(slot).tile.openTick();
  episodeIn(slot).enterPhase(phase);
  episodeIn(slot).tile.inNewPhase.push(episodeIn(slot));
}

export function stagePresence(slot: i32, host: i32, isPresent: bool): void {
  hostIn(slot, host).isPresent = isPresent;
}

export function stageBlock(slot: i32, zone: i32, other: i32, isBlocked: bool): void {
  const zones = episodeIn(slot).zones;
  setBlock(zones[zone], zones[other], isBlocked);
}

export function stageSignals(slot: i32, host: i32, signals: i32): void {
  raise(hostIn(slot, host), signals);
}

export function stageOutcome(slot: i32, defender: i32, outcome: i32): void {
  episodeIn(slot).defenders[defender].outcome = outcome;
}

export function stageFoothold(slot: i32, index: i32, isAnchor: bool, isRoot: bool): void {
  const host = hostIn(slot, index);
  const foothold = newFoothold(host, newProcess(host, holderOf(host).random), isAnchor);
  give(foothold);
  if (isRoot) makeRoot(foothold);
  settle();
}

export function stageWear(slot: i32, host: i32, points: i32): void {
  degradeServices(hostIn(slot, host), points);
  episodeIn(slot).green.noticeHost(hostIn(slot, host));
}
