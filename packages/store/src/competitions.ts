import { type Limits, limitsText, type Opponent, type Suite } from "@redoubt/runner";
import type { Database } from "better-sqlite3";

export interface CompetitionRules {
  description?: string;
  /** Its practice. The final differs only in its seed. */
  suite: Suite & { limits: Limits };
  /** If it takes entries for both sides. Its weights are not yet scaled to sum to 1. */
  twoSided?: {
    /** For each side, those that its entries meet beside the other side's entries. */
    sides: Pick<Suite, "side" | "metrics" | "opponents">[];
    /** Where entries meet each other. */
    scenarios: Pick<Opponent, "scenario" | "scenarioHash" | "weight">[];
  };
  /** The limits as its file gave them, which tells a changed file from a flag that was left out. */
  fileLimits: Partial<Limits>;
  /** The wrappers that entries may use; all of them if undefined. */
  wrappers?: string[];
  /** When uploads end, in UTC. */
  deadline?: string;
}

export interface Closing {
  closedAt: string;
  /** Bundle hashes, the one entered last at the end. */
  entries: string[];
  /** Drawn once it is known who plays in it. */
  final?: { seed: string; finalists: string[] };
}

export interface Competition extends CompetitionRules {
  id: string;
  closing?: Closing;
}

/** Competitions' rules, and how far each has closed. Neither step of closing can be undone or done twice. */
export class Competitions {
  constructor(private readonly db: Database) {}

  find(id: string): Competition | undefined {
    const select = this.db.prepare<[string], string>("SELECT rules FROM competitions WHERE id = ?");
    const rules = select.pluck().get(id);
    return rules === undefined
      ? undefined
      : { ...JSON.parse(rules), id, closing: this.closingOf(id) };
  }

  list(): Competition[] {
    const ids = this.db
      .prepare<[], string>("SELECT id FROM competitions ORDER BY rowid")
      .pluck()
      .all();
    return ids.map((id) => this.find(id) as Competition);
  }

  save(id: string, rules: CompetitionRules): void {
    this.db
      .prepare(
        "INSERT INTO competitions VALUES (?, ?, ?, NULL) ON CONFLICT DO UPDATE SET rules = excluded.rules",
      )
      .run(id, JSON.stringify(rules), limitsText(rules.suite.limits));
  }

  /** The ids of those that were last served, in their order. */
  served(): string[] {
    const select = "SELECT id FROM competitions WHERE place IS NOT NULL ORDER BY place";
    return this.db.prepare<[], string>(select).pluck().all();
  }

  setServed(ids: readonly string[]): void {
    this.db
      .prepare(
        "UPDATE competitions SET place = (SELECT key FROM json_each(?) WHERE value = competitions.id)",
      )
      .run(JSON.stringify(ids));
  }

  /** The ids of those that were closed by a release that stored no rules, and still have none. */
  withoutRules(): string[] {
    const select = "SELECT competition FROM closings EXCEPT SELECT id FROM competitions";
    return this.db.prepare<[], string>(select).pluck().all();
  }

  close(id: string, entries: readonly string[]): void {
    this.db
      .prepare("INSERT OR IGNORE INTO closings (competition, closed_at, entries) VALUES (?, ?, ?)")
      .run(id, new Date().toISOString(), JSON.stringify(entries));
  }

  setFinal(id: string, { seed, finalists }: Required<Closing>["final"]): void {
    this.db
      .prepare("UPDATE closings SET seed = ?, finalists = ? WHERE competition = ? AND seed IS NULL")
      .run(seed, JSON.stringify(finalists), id);
  }

  closingOf(id: string): Closing | undefined {
    const row = this.db
      .prepare<
        [string],
        Record<"closedAt" | "entries" | "finalists", string> & { seed: string | null }
      >(
        "SELECT closed_at AS closedAt, entries, finalists, seed FROM closings WHERE competition = ?",
      )
      .get(id);
    if (row === undefined) return undefined;
    const { closedAt, entries, finalists, seed } = row;
    return {
      closedAt,
      entries: JSON.parse(entries),
      final: seed === null ? undefined : { seed, finalists: JSON.parse(finalists) },
    };
  }
}
