import { checkBatchBytes, type Random, WeightTable } from "@redoubt/sim-core";
import { RED_ACTION_NAMES, RedAction } from "../rules/actions.ts";
import type { AttackerId, By, HostId, ZoneId } from "../rules/ids.ts";
import type { World } from "../rules/world.ts";
import { BELIEFS, type BeliefTable } from "../scenario/schema.ts";
import type { BatchedPlayer, BatchedStrategy } from "./batched.ts";

/** What an attacker believes about a host: a stage and two marks. The low three bits index `BELIEFS`. */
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

/** How many different beliefs a host that can be picked may have. */
const KINDS = Belief.Finished;

/** `finite-state`, `discovery` and users' own tables are this one machine with other numbers. */
export function beliefStrategy(name: string, table: BeliefTable): BatchedStrategy {
  return { name, createBatchedPlayer: (world) => createBeliefMachine(table, world) };
}

function compileActions({ actions }: BeliefTable) {
  const names: string[] = [...RED_ACTION_NAMES, "sleep"];
  const rows = BELIEFS.map((belief) =>
    Object.entries(actions[belief]).filter(([, odds]) => odds > 0),
  );
  const weights = new WeightTable(rows.map((row) => row.map(([, odds]) => odds)));
  const width = names.length;
  const choices = new Uint8Array(rows.length * width);
  const indices = rows.map((row) => row.map(([name]) => names.indexOf(name)));
  for (const [index, row] of indices.entries()) choices.set(row, index * width);
  return (row: number, random: Random): RedAction =>
    choices[row * width + weights.draw(row, random)];
}

function createBeliefMachine(
  table: BeliefTable,
  { rules, network, redStreams }: World,
): BatchedPlayer {
  const { size, hostsPerEpisode, attackerOf, zoneOf, isServer, hostAt, hostCountOf } = network;
  const attackers = size * rules.attackerCount;
  const { serverOdds, beliefWeights } = table;
  const weights = beliefWeights && BELIEFS.map((belief) => beliefWeights[belief]);
  const picksEvenly = weights === undefined && serverOdds === undefined;
  const drawAction = compileActions(table);

  checkBatchBytes(size, 3 * rules.attackerCount * hostsPerEpisode);
  // For each attacker, a row of beliefs by host, and a row of the hosts that it can pick.
  const beliefs = new Uint8Array(attackers * hostsPerEpisode);
  const candidates = new Uint16Array(attackers * hostsPerEpisode);
  const candidateCount: By<AttackerId> = new Int32Array(attackers);
  const kindCounts = new Uint16Array(attackers * KINDS);
  const firstHostOf: By<AttackerId, HostId> = new Int32Array(attackers);
  const hasChosen: By<AttackerId> = new Uint8Array(attackers);

  const cellOf = (attacker: AttackerId, host: HostId) =>
    attacker * hostsPerEpisode + host - firstHostOf[attacker];
  const beliefOf = (attacker: AttackerId, host: HostId) => beliefs[cellOf(attacker, host)];
  const withStage = (belief: number, stage: Belief) => (belief & ~Belief.Stage) | stage;
  const advance = (belief: number, from: Belief, to: Belief) =>
    (belief & Belief.Stage) === from ? withStage(belief, to) : belief;
  const named = (belief: number, host: HostId) =>
    isServer(host) ? belief | Belief.NamedServer : belief;

  function believe(attacker: AttackerId, host: HostId, belief: number): void {
    const before = beliefOf(attacker, host);
    if (belief === before) return;
    beliefs[cellOf(attacker, host)] = belief;
    const wasCandidate = before < Belief.Finished;
    const isCandidate = belief < Belief.Finished;
    if (wasCandidate) kindCounts[attacker * KINDS + before]--;
    if (isCandidate) kindCounts[attacker * KINDS + belief]++;
    if (isCandidate === wasCandidate) return;
    const row = attacker * hostsPerEpisode;
    const index = host - firstHostOf[attacker];
    if (isCandidate) candidates[row + candidateCount[attacker]++] = index;
    else candidates[candidates.indexOf(index, row)] = candidates[row + --candidateCount[attacker]];
  }

  function markDiscovered(attacker: AttackerId, zone: ZoneId): void {
    for (let index = 0; index < hostCountOf(zone); index++) {
      const host = hostAt(zone, index);
      const belief = beliefOf(attacker, host);
      if (belief !== Belief.Unknown) believe(attacker, host, belief | Belief.Discovered);
    }
  }

  /** How many candidates have the bits `wanted`, among the bits `mask`. */
  function countWhere(attacker: AttackerId, mask: number, wanted: number): number {
    let count = 0;
    for (let kind = 0; kind < KINDS; kind++) {
      if ((kind & mask) === wanted) count += kindCounts[attacker * KINDS + kind];
    }
    return count;
  }

  /** A belief among those present, by its weight, or evenly if all those weights are 0. */
  function pickRow(attacker: AttackerId, rowWeights: readonly number[], random: Random): number {
    const counts = attacker * KINDS;
    const isPresent = (row: number) =>
      kindCounts[counts + row] + kindCounts[counts + row + Belief.NamedServer] > 0;
    let total = 0;
    let present = 0;
    for (let row = 0; row < rowWeights.length; row++) {
      if (!isPresent(row)) continue;
      total += rowWeights[row];
      present++;
    }
    const roll = random.next() * (total || present);
    for (let row = 0, reached = 0; ; row++) {
      if (isPresent(row)) reached += total > 0 ? rowWeights[row] : 1;
      if (roll < reached) return row;
    }
  }

  function anyCandidate(attacker: AttackerId, random: Random): number {
    return candidates[attacker * hostsPerEpisode + random.below(candidateCount[attacker])];
  }

  /** Narrows the candidates down by belief, then to servers or the others, and picks among the rest. */
  function favouredCandidate(attacker: AttackerId, random: Random): number {
    let mask = weights ? Belief.TableRow : 0;
    let wanted = weights ? pickRow(attacker, weights, random) : 0;
    if (serverOdds !== undefined) {
      mask |= Belief.NamedServer;
      const servers = countWhere(attacker, mask, wanted | Belief.NamedServer);
      if (servers > 0 && (countWhere(attacker, mask, wanted) === 0 || random.chance(serverOdds))) {
        wanted |= Belief.NamedServer;
      }
    }
    const row = attacker * hostsPerEpisode;
    let skip = random.below(countWhere(attacker, mask, wanted));
    for (let place = row; ; place++) {
      skip -= +((beliefs[row + candidates[place]] & mask) === wanted);
      if (skip < 0) return candidates[place];
    }
  }

  return {
    memory: { parts: [beliefs, candidates, candidateCount, kindCounts, firstHostOf, hasChosen] },

    reset(attacker, startHost) {
      firstHostOf[attacker] = startHost - (startHost % hostsPerEpisode);
      beliefs.fill(Belief.Unknown, attacker * hostsPerEpisode, (attacker + 1) * hostsPerEpisode);
      kindCounts.fill(0, attacker * KINDS, (attacker + 1) * KINDS);
      candidateCount[attacker] = hasChosen[attacker] = 0;
    },

    succeeded(attacker, action, target) {
      const belief = beliefOf(attacker, target);
      if (action === RedAction.AggressiveScan || action === RedAction.StealthScan) {
        believe(attacker, target, advance(belief, Belief.Known, Belief.Scanned));
      } else if (action === RedAction.Exploit) {
        const stage = attackerOf[zoneOf(target)] === attacker ? Belief.User : Belief.Finished;
        believe(attacker, target, advance(named(belief, target), Belief.Scanned, stage));
      } else if (action === RedAction.Escalate) {
        believe(attacker, target, advance(belief, Belief.User, Belief.Root));
      } else if (action === RedAction.Discover) markDiscovered(attacker, zoneOf(target));
    },

    learned(attacker, host, how) {
      // Only the very first footholds are known to be held: a host phished later enters as K.
      const entry = hasChosen[attacker] === 1 ? Belief.Known : Belief.User;
      const belief = advance(beliefOf(attacker, host), Belief.Unknown, entry);
      believe(attacker, host, how === "discover" ? belief : named(belief, host));
    },

    lost(attacker, host) {
      const belief = beliefOf(attacker, host);
      const stage = belief & Belief.Stage;
      if (stage === Belief.User || stage === Belief.Root) {
        believe(attacker, host, withStage(belief, Belief.Known) | Belief.Discovered);
      }
    },

    choose(attacker, targets) {
      const random = redStreams[attacker];
      const index = picksEvenly
        ? anyCandidate(attacker, random)
        : favouredCandidate(attacker, random);
      hasChosen[attacker] = 1;
      targets[attacker] = firstHostOf[attacker] + index;
      return drawAction(beliefs[attacker * hostsPerEpisode + index] & Belief.TableRow, random);
    },
  };
}
