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

/** What only the operator may see. */
export interface CheckedResult extends LiveResult {
  reply: string;
  /** Why a service that was up had no owner. */
  note: string | null;
}

/** What an organiser did. A pause holds from its round to that of its resume. */
export type LiveAction =
  | { kind: "pause" | "void" | "restore"; round: number; reason?: string }
  | { kind: "resume"; round: number }
  | { kind: "adjust"; team: string; points: number; reason: string }
  | { kind: "rename"; team: string; name: string }
  | { kind: "reload"; targets: number; services: number };

export type TimedAction = LiveAction & { time: number };

/** The reload's place among the actions, or why there was none. */
export type ReloadAnswer = { place: number } | { problem: string };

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

  scoredRounds(): number[] {
    const select = this.db.prepare<[string], number>(
      "SELECT round FROM live_rounds WHERE game = ? AND instant IS NOT NULL ORDER BY round",
    );
    return select.pluck().all(this.game);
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
    results: readonly CheckedResult[],
    points: LivePoints,
  ): void {
    const { db, game } = this;
    const addResult = db.prepare("INSERT INTO live_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    const addPoints = db.prepare("INSERT INTO live_points VALUES (?, ?, ?, ?)");
    db.transaction(() => {
      db.prepare("INSERT INTO live_rounds VALUES (?, ?, ?)").run(game, round, instant);
      for (const { target, id, value, optional, reason, owner, reply, note } of results)
        addResult.run(game, round, target, id, value, Number(optional), reason, owner, reply, note);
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

  /** Without the replies and notes, which no page may show. */
  resultsOf(round: number): LiveResult[] {
    return this.selectResults(round, "");
  }

  checkedResultsOf(round: number): CheckedResult[] {
    return this.selectResults(round, ", reply, note") as CheckedResult[];
  }

  /** Each team's points, summed over the rounds from `first` to `last`, but for those in `except`. */
  pointsIn(first: number, last = first, except: Iterable<number> = []): LivePoints {
    const select = this.db.prepare<[string, number, number, string], [string, number]>(
      `SELECT team, sum(points) FROM live_points
       WHERE game = ? AND round BETWEEN ? AND ? AND round NOT IN (SELECT value FROM json_each(?))
       GROUP BY team`,
    );
    return new Map(select.raw().all(this.game, first, last, JSON.stringify([...except])));
  }

  actions(): TimedAction[] {
    return this.db
      .prepare<[string], { time: number; action: string }>(
        "SELECT time, action FROM live_actions WHERE game = ? ORDER BY id",
      )
      .all(this.game)
      .map(({ time, action }) => ({ time, ...JSON.parse(action) }));
  }

  actionCount(): number {
    const select = this.db.prepare("SELECT count(*) FROM live_actions WHERE game = ?");
    return select.pluck().get(this.game) as number;
  }

  /** Returns its place among the game's actions. */
  addAction(time: number, action: LiveAction): number {
    this.db
      .prepare("INSERT INTO live_actions VALUES (NULL, ?, ?, ?)")
      .run(this.game, time, JSON.stringify(action));
    return this.actionCount() - 1;
  }

  /** A database can hold many games, and its daemon's lock does not say which one is played. */
  becomeDaemonsGame(): void {
    this.db.prepare("REPLACE INTO live_daemon VALUES (1, ?)").run(this.game);
  }

  isDaemonsGame(): boolean {
    return this.db.prepare("SELECT 1 FROM live_daemon WHERE game = ?").get(this.game) !== undefined;
  }

  requestReload(): number {
    const insert = this.db.prepare("INSERT INTO live_reloads VALUES (NULL, ?, NULL)");
    return Number(insert.run(this.game).lastInsertRowid);
  }

  waitingReload(): number | undefined {
    const select = this.db.prepare<[string], number>(
      "SELECT id FROM live_reloads WHERE game = ? AND answer IS NULL",
    );
    return select.pluck().get(this.game);
  }

  answerReload(request: number, answer: ReloadAnswer): void {
    this.db
      .prepare("UPDATE live_reloads SET answer = ? WHERE id = ?")
      .run(JSON.stringify(answer), request);
  }

  answerTo(request: number): ReloadAnswer | null {
    const select = this.db.prepare<[number], string>(
      "SELECT answer FROM live_reloads WHERE id = ?",
    );
    return JSON.parse(select.pluck().get(request) ?? "null");
  }

  dropReload(request: number): void {
    this.db.prepare("DELETE FROM live_reloads WHERE id = ?").run(request);
  }

  private selectResults(round: number, moreColumns: string): LiveResult[] {
    return this.db
      .prepare<[string, number], Omit<LiveResult, "optional"> & { optional: number }>(
        `SELECT target, service AS id, value, is_optional AS optional, reason, owner ${moreColumns}
         FROM live_results WHERE game = ? AND round = ? ORDER BY target, service`,
      )
      .all(this.game, round)
      .map((row) => ({ ...row, optional: row.optional === 1 }));
  }

  private lastRound(condition: string): number | null {
    const select = this.db.prepare<[string], number>(
      `SELECT round FROM live_rounds WHERE game = ? ${condition} ORDER BY round DESC LIMIT 1`,
    );
    return select.pluck().get(this.game) ?? null;
  }
}
