import { existsSync } from "node:fs";
import { type Bundle, bundleOf, type Trial } from "@redoubt/runner";
import { InputError, parseSeed, type ScenarioDocument, seedText } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";
import { saveBundle } from "./bundles.ts";
import { Closings } from "./closings.ts";
import { openDatabase } from "./database.ts";
import { LiveGame } from "./live-game.ts";
import type { Revision, StoredBundle, StoredRun, StoredTrial, TrialKey } from "./records.ts";
import { RunDraft } from "./run-draft.ts";
import { Teams } from "./teams.ts";
import { Trainings } from "./trainings.ts";

/** A record as SQLite returns it, with some of its fields still encoded. */
type Row<Record, Encoded> = Omit<Record, keyof Encoded> & Encoded;

const SELECT_TRIALS = `
  SELECT id, arena, scenario AS scenarioHash, scenario_name AS scenarioName, rules_version AS rulesVersion,
         red, seed, episodes, better, metrics, breakdowns
  FROM trials JOIN scenarios ON scenarios.hash = scenario`;

const SELECT_REVISION = `
  SELECT concat_ws('-',
           (SELECT concat_ws('-', count(*), max(finished_at)) FROM runs),
           (SELECT count(submitted_at) FROM bundles),
           (SELECT count(*) FROM uploads),
           (SELECT count(*) + count(seed) FROM closings)) AS standings,
         (SELECT concat_ws('-', count(*), max(updated_at), total(status = 'running')) FROM trainings) AS trainings`;

export class Store {
  readonly trainings: Trainings;
  readonly teams: Teams;
  readonly closings: Closings;
  private readonly db: Database;
  private latest?: { writes: string; revision: Revision };

  /** Without `create`, a missing file reads as an empty store, and none is made. */
  constructor(path: string, { create = true } = {}) {
    // SQLite takes an empty name for a database that vanishes on closing.
    if (path.trim() === "") throw new InputError("--db needs the path of a database");
    this.db = openDatabase(create || existsSync(path) ? path : ":memory:");
    this.trainings = new Trainings(this.db);
    this.teams = new Teams(this.db);
    this.closings = new Closings(this.db);
  }

  close(): void {
    this.db.close();
  }

  /** Runs `read` on one consistent state, whatever other commands write meanwhile. */
  snapshot<Result>(read: () => Result): Result {
    return this.db.transaction(read)();
  }

  /** Runs `change` whole or not at all, while no other command can write. */
  exclusively<Result>(change: () => Result): Result {
    return this.db.transaction(change).immediate();
  }

  /** Quick enough to ask at every request: tables are read only after someone has written. */
  revision(): Revision {
    const writes = this.db
      .prepare("SELECT data_version || ' ' || total_changes() FROM pragma_data_version")
      .pluck()
      .get() as string;
    if (this.latest?.writes !== writes)
      this.latest = { writes, revision: this.db.prepare(SELECT_REVISION).get() as Revision };
    return this.latest.revision;
  }

  draftRun(bundle: Bundle, trial: Trial): RunDraft {
    return new RunDraft(this.db, bundle, trial);
  }

  liveGame(name: string): LiveGame {
    return new LiveGame(this.db, name);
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

  hasBundle(hash: string): boolean {
    return this.db.prepare("SELECT 1 FROM bundles WHERE hash = ?").get(hash) !== undefined;
  }

  bundle(hash: string): Bundle {
    const select = this.db.prepare<[string], [string, Buffer]>(
      "SELECT path, bytes FROM bundle_files WHERE bundle = ?",
    );
    return bundleOf(new Map(select.raw().all(hash)), "the stored bundle");
  }

  /** Oldest first. */
  trials(): StoredTrial[] {
    return this.selectTrials("ORDER BY id");
  }

  findTrial({ match, seed, episodes }: Trial): StoredTrial | undefined {
    const { scenario, arena, opponent } = match;
    const { rulesVersion } = arena;
    return this.trialWith({
      scenarioHash: scenario.hash,
      rulesVersion,
      red: opponent.name,
      seed,
      episodes,
    });
  }

  trialWith({
    scenarioHash,
    rulesVersion,
    red,
    seed,
    episodes,
  }: TrialKey): StoredTrial | undefined {
    return this.selectTrials(
      "WHERE scenario = ? AND rules_version = ? AND red = ? AND seed = ? AND episodes = ?",
      ...[scenarioHash, rulesVersion, red, seedText(seed), episodes],
    )[0];
  }

  scenarioOf({ scenarioHash: hash, scenarioName: name, arena }: StoredTrial): ScenarioDocument {
    const data = this.db.prepare("SELECT data FROM scenarios WHERE hash = ?").pluck().get(hash);
    return {
      name,
      source: `the stored scenario ${name}`,
      arena,
      hash,
      data: JSON.parse(data as string),
    };
  }

  /** All of a trial's runs, or just one bundle's. */
  runsOf(trial: number, bundle?: string): StoredRun[] {
    type RunRow = Row<
      Extract<StoredRun, { status: "ok" }>,
      { isTrusted: number; figures: string; resampledMeans: Buffer }
    >;
    return this.db
      .prepare<
        unknown[],
        RunRow | Row<Exclude<StoredRun, { status: "ok" }>, { isTrusted: number }>
      >(
        `SELECT id, bundle, status, message, is_trusted AS isTrusted, mean, stdev, figures, resampled_means AS resampledMeans
         FROM runs WHERE trial = ? ${bundle === undefined ? "" : "AND bundle = ?"} ORDER BY id`,
      )
      .all(trial, ...(bundle === undefined ? [] : [bundle]))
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

  /** Every episode's value of the run's figure with that index, in order. */
  columnOf(run: number, figure: number): number[] {
    return this.db
      .prepare<[string, number], number>(
        "SELECT figures ->> ? FROM episodes WHERE run = ? ORDER BY episode",
      )
      .pluck()
      .all(`$[${figure}]`, run);
  }

  /** In the order of the run's own figures. */
  figuresOf(run: number, episode: number): number[] {
    const select = this.db.prepare("SELECT figures FROM episodes WHERE run = ? AND episode = ?");
    return JSON.parse(select.pluck().get(run, episode) as string);
  }

  logOf(run: number): string {
    return this.db.prepare("SELECT log FROM runs WHERE id = ?").pluck().get(run) as string;
  }

  private selectTrials(clause: string, ...values: unknown[]): StoredTrial[] {
    return this.db
      .prepare<unknown[], Row<StoredTrial, { seed: string; metrics: string; breakdowns: string }>>(
        `${SELECT_TRIALS} ${clause}`,
      )
      .all(...values)
      .map((row) => ({
        ...row,
        seed: parseSeed(row.seed),
        metrics: JSON.parse(row.metrics),
        breakdowns: JSON.parse(row.breakdowns),
      }));
  }
}
