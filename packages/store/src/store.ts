import { existsSync } from "node:fs";
import type { Bundle, Files, Trial } from "@redoubt/runner";
import { InputError, parseSeed, seedText } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";
import { saveBundle } from "./bundles.ts";
import { openDatabase } from "./database.ts";
import type { StoredBundle, StoredRun, StoredTrial } from "./records.ts";
import { RunDraft } from "./run-draft.ts";
import { Trainings } from "./trainings.ts";

/** A record as SQLite returns it, with some of its fields still encoded. */
type Row<Record, Encoded> = Omit<Record, keyof Encoded> & Encoded;

const SELECT_TRIALS = `
  SELECT id, arena, scenario AS scenarioHash, scenario_name AS scenarioName, rules_version AS rulesVersion,
         red, seed, episodes, better, breakdowns
  FROM trials JOIN scenarios ON scenarios.hash = scenario`;

export class Store {
  readonly trainings: Trainings;
  private readonly db: Database;

  /** Without `create`, a missing file reads as an empty store, and none is made. */
  constructor(path: string, { create = true } = {}) {
    // SQLite takes an empty name for a database that vanishes on closing.
    if (path.trim() === "") throw new InputError("--db needs the path of a database");
    this.db = openDatabase(create || existsSync(path) ? path : ":memory:");
    this.trainings = new Trainings(this.db);
  }

  close(): void {
    this.db.close();
  }

  /** Runs `read` on one consistent state, whatever other commands write meanwhile. */
  snapshot<Result>(read: () => Result): Result {
    return this.db.transaction(read)();
  }

  draftRun(bundle: Bundle, trial: Trial): RunDraft {
    return new RunDraft(this.db, bundle, trial);
  }

  /** Enters a bundle in competitions. Returns false if the same content had been entered before. */
  submit(bundle: Bundle): boolean {
    const enter = this.db.prepare(
      "UPDATE bundles SET submitted_at = ? WHERE hash = ? AND submitted_at IS NULL",
    );
    return this.db
      .transaction(() => {
        saveBundle(this.db, bundle);
        return enter.run(new Date().toISOString(), bundle.hash).changes === 1;
      })
      .immediate();
  }

  /** Oldest first. */
  bundles(): StoredBundle[] {
    return this.db
      .prepare<[], Row<StoredBundle, { wrappers: string }>>(
        "SELECT hash, name, team, technique, arena, wrappers, submitted_at AS submittedAt FROM bundles ORDER BY rowid",
      )
      .all()
      .map((row) => ({ ...row, wrappers: JSON.parse(row.wrappers) }));
  }

  filesOf(bundle: string): Files {
    const select = this.db.prepare<[string], [string, Buffer]>(
      "SELECT path, bytes FROM bundle_files WHERE bundle = ?",
    );
    return new Map(select.raw().all(bundle));
  }

  /** Oldest first. */
  trials(): StoredTrial[] {
    return this.selectTrials("ORDER BY id");
  }

  findTrial({ match, seed, episodes }: Trial): StoredTrial | undefined {
    return this.selectTrials(
      "WHERE scenario = ? AND rules_version = ? AND red = ? AND seed = ? AND episodes = ?",
      ...[
        match.scenario.hash,
        match.arena.rulesVersion,
        match.opponent.name,
        seedText(seed),
        episodes,
      ],
    )[0];
  }

  /** All of a trial's runs, or just one bundle's. */
  runsOf(trial: number, bundle: string | null = null): StoredRun[] {
    type RunRow = Row<
      Extract<StoredRun, { status: "ok" }>,
      { isTrusted: number; figures: string; resampledMeans: Buffer }
    >;
    return this.db
      .prepare<
        [number, string | null],
        RunRow | Row<Exclude<StoredRun, { status: "ok" }>, { isTrusted: number }>
      >(
        `SELECT id, bundle, status, message, is_trusted AS isTrusted, mean, stdev, figures, resampled_means AS resampledMeans
         FROM runs WHERE trial = ? AND bundle = coalesce(?, bundle) ORDER BY id`,
      )
      .all(trial, bundle)
      .map((row) => {
        const common = { id: row.id, bundle: row.bundle, isTrusted: row.isTrusted === 1 };
        if (row.status !== "ok") return { ...common, status: row.status, message: row.message };
        const resampledMeans = new Float64Array(new Uint8Array(row.resampledMeans).buffer);
        return {
          ...common,
          status: "ok",
          mean: row.mean,
          stdev: row.stdev,
          figures: JSON.parse(row.figures),
          resampledMeans,
        };
      });
  }

  /** Every episode's score, in order. */
  scoresOf(run: number): number[] {
    return this.db
      .prepare<[number], number>("SELECT score FROM episodes WHERE run = ? ORDER BY episode")
      .pluck()
      .all(run);
  }

  private selectTrials(clause: string, ...values: unknown[]): StoredTrial[] {
    return this.db
      .prepare<unknown[], Row<StoredTrial, { seed: string; breakdowns: string }>>(
        `${SELECT_TRIALS} ${clause}`,
      )
      .all(...values)
      .map((row) => ({
        ...row,
        seed: parseSeed(row.seed),
        breakdowns: JSON.parse(row.breakdowns),
      }));
  }
}
