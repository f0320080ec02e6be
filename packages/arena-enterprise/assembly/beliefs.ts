// `finite-state`, `discovery` and users' own tables are this one machine with other numbers.

import type { Random } from "../../sim-core/src/random/random.ts";
import { NONE, RedAction, Source } from "../src/rules/codes.ts";
import { tableOf } from "./list.ts";
import { type Host, hostCount, type Zone } from "./network.ts";
import { roll, thresholdsOf } from "./odds.ts";
import { Player } from "./player.ts";
import type { Attacker } from "./red.ts";
import { zoneCount } from "./scenario.ts";

// The strategy's table, which `src/strategies/belief-table.ts` gives.
export declare const hasTable: bool;
declare const hasWeights: bool;
declare function weight(row: i32): f64;
/** NONE if servers are not favoured. */
declare const serverOdds: f64;
declare function action(row: i32, place: i32): RedAction;
declare function actionOdds(row: i32, place: i32): f64;

/** What an attacker believes about a host: a stage and two marks. The low three bits are the table's row. */
enum Belief {
  Known = 0,
  Scanned = 2,
  User = 4,
  Root = 6,
  /** Finished with, for good. */
  Finished = 16,
  Unknown = 32,
  Stage = 6 | 16 | 32,
  Discovered = 1,
  /** A server whose name it knows. */
  NamedServer = 8,
  TableRow = 7,
}

const ROWS = Belief.TableRow + 1;
const ACTIONS = RedAction.Sleep + 1;
/** How many different beliefs a host that can be picked may have. */
const KINDS = Belief.Finished;

const isChoosy = hasWeights || serverOdds !== NONE;
const weights = tableOf<f64>(ROWS, weight);
const actions = tableOf<RedAction>(ROWS * ACTIONS, (cell: i32) =>
  action(cell / ACTIONS, cell % ACTIONS),
);
const actionThresholds = tableOf<StaticArray<i64>>(ROWS, (row: i32) => {
  const odds: f64[] = [];
  while (action(row, odds.length) !== NONE) odds.push(actionOdds(row, odds.length));
  return thresholdsOf(odds);
});

function actionAt(row: i32, rolled: i64): RedAction {
  const thresholds = actionThresholds[row];
  let place = 0;
  while (place < thresholds.length && rolled >= thresholds[place]) place++;
  return actions[row * ACTIONS + place];
}

/** For each row and each top byte of a roll, the action; or NONE if the rest of the roll decides. */
const quickActions = tableOf<i8>(ROWS << 8, (cell: i32) => {
  const lowest = (<i64>(cell & 255)) << 24;
  const action = actionAt(cell >> 8, lowest);
  return <i8>(action === actionAt(cell >> 8, lowest | 0xffffff) ? action : NONE);
});

function drawAction(row: i32, random: Random): RedAction {
  const rolled = roll(random);
  const action = quickActions[(row << 8) + <i32>(rolled >> 24)];
  return action === NONE ? actionAt(row, rolled) : action;
}

function advance(belief: i32, from: Belief, to: Belief): i32 {
  return (belief & Belief.Stage) === from ? (belief & ~Belief.Stage) | to : belief;
}

function named(belief: i32, host: Host): i32 {
  return belief | (i32(host.isServer) * Belief.NamedServer);
}

export class BeliefMachine extends Player {
  private attacker: Attacker | null = null;
  private hasChosen: bool = false;
  private candidateCount: i32 = 0;
  /** By a host's index. */
  private readonly beliefs: StaticArray<u8> = new StaticArray<u8>(hostCount);
  /** The indices of the hosts that it can pick, and how many of them have each belief. */
  private readonly candidates: StaticArray<u16> = new StaticArray<u16>(hostCount);
  private readonly kindCounts: StaticArray<u16> = new StaticArray<u16>(KINDS);
  /** For each zone, its Discovers up to the second: one finds every host, and the next marks them all. */
  private readonly discovers: StaticArray<u8> = new StaticArray<u8>(zoneCount);

  reset(attacker: Attacker, _: Host): void {
    this.attacker = attacker;
    this.hasChosen = false;
    this.candidateCount = 0;
    this.beliefs.fill(<u8>Belief.Unknown);
    this.kindCounts.fill(0);
    this.discovers.fill(0);
  }

  succeeded(action: RedAction, target: Host): void {
    const belief = this.beliefIn(target);
    if (action === RedAction.AggressiveScan || action === RedAction.StealthScan) {
      this.believe(target, advance(belief, Belief.Known, Belief.Scanned));
    } else if (action === RedAction.Exploit) {
      const stage = target.zone.attacker === this.attacker ? Belief.User : Belief.Finished;
      this.believe(target, advance(named(belief, target), Belief.Scanned, stage));
    } else if (action === RedAction.Escalate) {
      this.believe(target, advance(belief, Belief.User, Belief.Root));
    }
  }

  /** Only the hosts that it knew already get the mark. */
  discovered(zone: Zone): void {
    if (this.discovers[zone.index] === 2) return;
    this.discovers[zone.index]++;
    for (let index = 0; index < zone.hostCount; index++) {
      const host = zone.host(index);
      if (this.beliefIn(host) === Belief.Unknown) this.learned(host, Source.Discover);
      else this.believe(host, this.beliefIn(host) | Belief.Discovered);
    }
  }

  learned(host: Host, how: Source): void {
    // Only the very first footholds are known to be held: a host phished later enters as K.
    const entry = this.hasChosen ? Belief.Known : Belief.User;
    const belief = advance(this.beliefIn(host), Belief.Unknown, entry);
    this.believe(host, how === Source.Discover ? belief : named(belief, host));
  }

  lost(host: Host): void {
    const belief = this.beliefIn(host);
    const stage = belief & Belief.Stage;
    if (stage === Belief.User || stage === Belief.Root)
      this.believe(host, advance(belief, stage, Belief.Known) | Belief.Discovered);
  }

  choose(attacker: Attacker): void {
    const random = attacker.random;
    const index: i32 = isChoosy
      ? this.favouredCandidate(random)
      : this.candidates[random.below(this.candidateCount)];
    const row: i32 = this.beliefs[index] & Belief.TableRow;
    this.hasChosen = true;
    attacker.target = attacker.episode.host(index);
    attacker.action = drawAction(row, random);
  }

  private beliefIn(host: Host): i32 {
    return this.beliefs[host.index];
  }

  private believe(host: Host, belief: i32): void {
    const before = this.beliefIn(host);
    const wasCandidate = before < Belief.Finished;
    const isCandidate = belief < Belief.Finished;
    this.beliefs[host.index] = <u8>belief;
    if (wasCandidate) this.kindCounts[before]--;
    if (isCandidate) this.kindCounts[belief]++;
    if (isCandidate === wasCandidate) return;
    const candidates = this.candidates;
    if (isCandidate) candidates[this.candidateCount++] = host.index;
    else candidates[candidates.indexOf(host.index)] = candidates[--this.candidateCount];
  }

  /** How many candidates have the bits `wanted`, among the bits `mask`. */
  private countWhere(mask: i32, wanted: i32): i32 {
    let count = 0;
    for (let kind = 0; kind < KINDS; kind++)
      count += i32((kind & mask) === wanted) * this.kindCounts[kind];
    return count;
  }

  private hasRow(row: i32): bool {
    return <i32>this.kindCounts[row] + this.kindCounts[row + Belief.NamedServer] > 0;
  }

  /** A belief among those present, by its weight, or evenly if all those weights are 0. */
  private pickRow(random: Random): i32 {
    let total: f64 = 0;
    let present = 0;
    for (let row = 0; row < ROWS; row++) {
      if (!this.hasRow(row)) continue;
      total += weights[row];
      present++;
    }
    const rolled = random.next() * (total > 0 ? total : present);
    let row = -1;
    for (let reached: f64 = 0; reached <= rolled;)
      if (this.hasRow(++row)) reached += total > 0 ? weights[row] : 1;
    return row;
  }

  /** Narrows the candidates down by belief, then to servers or the others, and picks among the rest. */
  private favouredCandidate(random: Random): i32 {
    let mask = hasWeights ? Belief.TableRow : 0;
    let wanted = hasWeights ? this.pickRow(random) : 0;
    if (serverOdds !== NONE) {
      mask |= Belief.NamedServer;
      const servers = this.countWhere(mask, wanted | Belief.NamedServer);
      if (servers > 0 && (this.countWhere(mask, wanted) === 0 || random.chance(serverOdds)))
        wanted |= Belief.NamedServer;
    }
    let place = -1;
    for (let skip = random.below(this.countWhere(mask, wanted)); skip >= 0;)
      skip -= i32((this.beliefs[this.candidates[++place]] & mask) === wanted);
    return this.candidates[place];
  }
}
