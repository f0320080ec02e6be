import { type Random, runningTotals } from "@redoubt/sim-core";
import { RED_ACTION_NAMES, RedAction } from "../actions.ts";
import { join, leave, OUTSIDE } from "../pool.ts";
import { BELIEFS, type BeliefTable } from "../scenario-schema.ts";
import type { RedMove, RedPlayer, RedSetup, RedStrategy, RedTarget } from "./strategy.ts";

/** With the mark `DISCOVERED` added or not, these index `BELIEFS`. */
enum Stage {
  Known = 0,
  Scanned = 2,
  User = 4,
  Root = 6,
  Finished = 8,
}
const DISCOVERED = 1;

/** What the attacker believes about one host. */
class Belief {
  isDiscovered = false;
  isNamed = false;
  pool: Belief[] | null = null;
  place = OUTSIDE;

  constructor(
    readonly host: RedTarget,
    public stage: Stage,
  ) {}

  get index(): number {
    return this.isDiscovered ? this.stage + DISCOVERED : this.stage;
  }
}

interface Table {
  /** By belief: the possible actions, and the running totals of their odds. */
  readonly choices: readonly { actions: RedAction[]; totals: number[] }[];
  readonly beliefWeights: readonly number[] | null;
  readonly serverOdds: number | null;
}

/** `finite-state`, `discovery` and users' own tables are this one machine with other numbers. */
export function beliefStrategy(
  name: string,
  { actions, beliefWeights, serverOdds }: BeliefTable,
): RedStrategy {
  const actionNames: string[] = [...RED_ACTION_NAMES, "sleep"];
  const table: Table = {
    choices: BELIEFS.map((belief) => {
      const possible = Object.entries(actions[belief]).filter(([, odds]) => odds > 0);
      return {
        actions: possible.map(([action]) => actionNames.indexOf(action)),
        totals: runningTotals(possible.map(([, odds]) => odds)),
      };
    }),
    beliefWeights: beliefWeights ? BELIEFS.map((belief) => beliefWeights[belief]) : null,
    serverOdds: serverOdds ?? null,
  };
  return { name, create: (setup) => new BeliefMachine(table, setup) };
}

/** The hosts among which a pick is made, with the servers whose names are known kept apart. */
class Group {
  readonly servers: Belief[] = [];
  readonly others: Belief[] = [];

  get isEmpty(): boolean {
    return this.servers.length + this.others.length === 0;
  }
}

class BeliefMachine implements RedPlayer {
  private readonly random: Random;
  private readonly byHost: (Belief | null)[];
  /** The hosts that a Discover of their zone has yet to mark. */
  private undiscovered: Belief[] = [];
  /** One for each belief if the table weights them, else one for all. */
  private readonly groups: Group[];
  private isFirstUpdate = true;

  constructor(
    private readonly table: Table,
    private readonly setup: RedSetup,
  ) {
    this.random = setup.random;
    this.byHost = new Array<Belief | null>(setup.hostIds).fill(null);
    this.groups = table.beliefWeights?.map(() => new Group()) ?? [new Group()];
  }

  succeeded(action: RedAction, target: RedTarget): void {
    if (action === RedAction.Discover) {
      this.markDiscovered(target.zone);
      return;
    }
    const belief = this.byHost[target.id] as Belief;
    if (action === RedAction.AggressiveScan || action === RedAction.StealthScan) {
      if (belief.stage === Stage.Known) belief.stage = Stage.Scanned;
    } else if (action === RedAction.Exploit) {
      belief.isNamed = true;
      const isOwn = target.zone.attacker === this.setup.attacker;
      if (belief.stage === Stage.Scanned) belief.stage = isOwn ? Stage.User : Stage.Finished;
    } else if (action === RedAction.Escalate) {
      if (belief.stage === Stage.User) belief.stage = Stage.Root;
    } else return;
    this.file(belief);
  }

  learned(host: RedTarget, how: string): void {
    let belief = this.byHost[host.id];
    if (belief === null) {
      // Only the very first footholds are known to be held: a host phished later enters as K.
      belief = new Belief(host, this.isFirstUpdate ? Stage.User : Stage.Known);
      this.byHost[host.id] = belief;
      this.undiscovered.push(belief);
    } else if (how === "discover") return;
    if (how !== "discover") belief.isNamed = true;
    this.file(belief);
  }

  lost(host: RedTarget): void {
    const belief = this.byHost[host.id];
    if (belief === null || (belief.stage !== Stage.User && belief.stage !== Stage.Root)) return;
    belief.stage = Stage.Known;
    belief.isDiscovered = true;
    this.file(belief);
  }

  choose(): RedMove {
    this.isFirstUpdate = false;
    const { random, table } = this;
    const { servers, others } = table.beliefWeights
      ? this.pickGroup(table.beliefWeights)
      : this.groups[0];
    const picksServer =
      servers.length > 0 && (others.length === 0 || random.chance(table.serverOdds ?? 0));
    const belief = random.pick(picksServer ? servers : others);
    const { actions, totals } = table.choices[belief.index];
    return { action: actions[random.weighted(totals)], target: belief.host };
  }

  private pickGroup(weights: readonly number[]): Group {
    const { groups, random } = this;
    let total = 0;
    for (let index = 0; index < groups.length; index++)
      if (!groups[index].isEmpty) total += weights[index];
    if (total === 0) return random.pick(groups.filter((group) => !group.isEmpty));

    const roll = random.next() * total;
    let reached = 0;
    for (let index = 0; ; index++) {
      if (!groups[index].isEmpty) reached += weights[index];
      if (roll < reached) return groups[index];
    }
  }

  private markDiscovered(zone: RedTarget["zone"]): void {
    for (const belief of this.undiscovered) {
      if (belief.host.zone !== zone) continue;
      belief.isDiscovered = true;
      this.file(belief);
    }
    this.undiscovered = this.undiscovered.filter((belief) => !belief.isDiscovered);
  }

  /** Moves a changed belief to the pool that `choose` will look for it in. */
  private file(belief: Belief): void {
    const pool = this.poolFor(belief);
    if (pool === belief.pool) return;
    if (belief.pool !== null) leave(belief.pool, belief);
    if (pool !== null) join(pool, belief);
    belief.pool = pool;
  }

  private poolFor(belief: Belief): Belief[] | null {
    if (belief.stage === Stage.Finished) return null;
    const { beliefWeights, serverOdds } = this.table;
    const group = this.groups[beliefWeights === null ? 0 : belief.index];
    return serverOdds !== null && belief.isNamed && belief.host.isServer
      ? group.servers
      : group.others;
  }
}
