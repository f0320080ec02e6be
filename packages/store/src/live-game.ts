import type { Database } from "better-sqlite3";

/** Times are in milliseconds. */
export interface LiveTerms {
  start: number;
  period: number;
  seed: Uint8Array;
}

/** One service in one round. */
export interface LiveResult {
  target: string;
  id: string;
  value: number;
  optional: boolean;
  /** Why it was down, or null if it was up. */
  reason: string | null;
  owner: string | null;
}

export interface LiveRound {
  round: number;
  /** Null if the round was missed. */
  instant: number | null;
}

export type LivePoints = ReadonlyMap<string, number>;

/** The rounds of one king-of-the-hill game. They are numbered from 0 without gaps, and never change. */
export class LiveGame {
  constructor(
    private readonly db: Database,
    private readonly game: string,
  ) {}

  terms(): LiveTerms | undefined {
    return this.db
      .prepare<[string], LiveTerms>("SELECT start, period, seed FROM live_games WHERE name = ?")
      .get(this.game);
  }

  setTerms({ start, period, seed }: LiveTerms): void {
    this.db
      .prepare(
        `INSERT INTO live_games VALUES (:game, :start, :period, :seed)
         ON CONFLICT DO UPDATE SET start = :start, period = :period, seed = :seed`,
      )
      .run({ game: this.game, start, period, seed });
  }

  /** The number of the first round that is not stored. */
  nextRound(): number {
    return (this.lastRound("") ?? -1) + 1;
  }

  lastScoredRound(): number | null {
    return this.lastRound("AND instant IS NOT NULL");
  }

  /** Stores every round before `round` that is not stored yet as missed. */
  missUntil(round: number): void {
    const insert = this.db.prepare("INSERT INTO live_rounds VALUES (?, ?, NULL)");
    this.db
      .transaction(() => {
        for (let missed = this.nextRound(); missed < round; missed++) insert.run(this.game, missed);
      })
      .immediate();
  }

  /** Stores a round whole or not at all. One that is stored already is refused. */
  commit(
    { round, instant }: LiveRound,
    results: readonly (LiveResult & { reply: string })[],
    points: LivePoints,
  ): void {
    const { db, game } = this;
    const addResult = db.prepare(
      "INSERT INTO live_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
    );
    const addPoints = db.prepare("INSERT INTO live_points VALUES (?, ?, ?, ?)");
    db.transaction(() => {
      db.prepare("INSERT INTO live_rounds VALUES (?, ?, ?)").run(game, round, instant);
      for (const { target, id, value, optional, reason, owner, reply } of results)
        addResult.run(game, round, target, id, value, Number(optional), reason, owner, reply);
      for (const [team, won] of points) addPoints.run(game, round, team, won);
    }).immediate();
  }

  roundsAfter(after: number, limit: number): LiveRound[] {
    return this.db
      .prepare<[string, number, number], LiveRound>(
        "SELECT round, instant FROM live_rounds WHERE game = ? AND round > ? ORDER BY round LIMIT ?",
      )
      .all(this.game, after, limit);
  }

  /** Without the replies, which no page may show. */
  resultsOf(round: number): LiveResult[] {
    return this.db
      .prepare<[string, number], Omit<LiveResult, "optional"> & { optional: number }>(
        `SELECT target, service AS id, value, is_optional AS optional, reason, owner
         FROM live_results WHERE game = ? AND round = ? ORDER BY target, service`,
      )
      .all(this.game, round)
      .map((row) => ({ ...row, optional: row.optional === 1 }));
  }

  /** Each team's points, summed over the rounds from `first` to `last`. */
  pointsIn(first: number, last = first): LivePoints {
    const select = this.db.prepare<[string, number, number], [string, number]>(
      "SELECT team, sum(points) FROM live_points WHERE game = ? AND round BETWEEN ? AND ? GROUP BY team",
    );
    return new Map(select.raw().all(this.game, first, last));
  }

  private lastRound(condition: string): number | null {
    const select = this.db.prepare<[string], number>(
      `SELECT round FROM live_rounds WHERE game = ? ${condition} ORDER BY round DESC LIMIT 1`,
    );
    return select.pluck().get(this.game) ?? null;
  }
}
