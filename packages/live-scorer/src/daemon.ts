import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { counted, fieldError, InputError } from "@redoubt/sim-core";
import { type LiveGame, type Lock, Store, tryLock } from "@redoubt/store";
import { checkAll } from "./checks/check-all.ts";
import type { PinnedGame } from "./game/addresses.ts";
import { isoTime } from "./game/notation.ts";
import { pointsOf } from "./points.ts";
import { Reports } from "./reports.ts";
import { nextCheck, opensAt, roundAt, roundCount } from "./schedule.ts";

/** The clock is read this often, since it can step while a timer runs. */
const NAP_MILLISECONDS = 1000;
/** An instant that is overslept by more than this, as on a suspended laptop, counts as passed. */
const LATE_MILLISECONDS = 250;
const MOST_MISSED_ROUNDS = 1_000_000;

export interface Clock {
  now(): number;
  sleep(milliseconds: number, signal: AbortSignal): Promise<void>;
}

const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }),
};

export interface DaemonOptions {
  db: string;
  notify(message: string): void;
  clock?: Clock;
  /** For a game that has none stored. */
  seed?: Uint8Array;
}

/** Plays a game's rounds into the store. It emits `commit` when there are new ones. */
export class Daemon extends EventEmitter<{ commit: [] }> {
  readonly reports: Reports;
  private readonly store: Store;
  private readonly rounds: LiveGame;
  private readonly clock: Clock;
  private readonly lock?: Lock;

  /** Takes the lock, and refuses a game that does not fit its stored rounds. */
  constructor(
    private readonly game: PinnedGame,
    private readonly options: DaemonOptions,
  ) {
    super();
    // Each open scoreboard listens.
    this.setMaxListeners(0);
    this.clock = options.clock ?? SYSTEM_CLOCK;
    this.store = new Store(options.db);
    this.rounds = this.store.liveGame(game.name);
    this.reports = new Reports(game, this.rounds, () => this.clock.now());
    try {
      this.lock = tryLock(`${realpathSync(options.db)}-live-lock`);
      if (this.lock === undefined)
        throw new InputError(
          `${options.db}: another daemon is scoring into it; stop that one, or give --db another path`,
        );
      this.checkTerms();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    this.store[Symbol.dispose]();
    this.lock?.release();
  }

  /** Resolves after the last round, or once `stop` is aborted. A round that is cut short is not stored. */
  async run(stop: AbortSignal): Promise<void> {
    const { schedule } = this.game;
    const seed = this.rounds.terms()?.seed ?? this.options.seed ?? randomBytes(32);
    this.rounds.setTerms({ ...schedule, seed });
    try {
      for (;;) {
        // Counting from the store, a clock that steps back repeats no round.
        const { round, instant } = nextCheck(
          schedule,
          seed,
          this.rounds.nextRound(),
          this.clock.now(),
        );
        this.missUntil(round);
        if (instant === undefined) return;
        await this.sleepUntil(instant, stop);
        const tooLate = Math.min(instant + LATE_MILLISECONDS, opensAt(schedule, round + 1));
        if (this.clock.now() < tooLate) await this.score(round, instant, stop);
      }
    } catch (error) {
      if (!stop.aborted) throw error;
    }
  }

  private async sleepUntil(instant: number, stop: AbortSignal): Promise<void> {
    while (this.clock.now() < instant)
      await this.clock.sleep(Math.min(instant - this.clock.now(), NAP_MILLISECONDS), stop);
    stop.throwIfAborted();
  }

  private async score(round: number, instant: number, stop: AbortSignal): Promise<void> {
    const results = await checkAll(this.game, stop);
    const points = pointsOf(this.game.teams, results);
    this.rounds.commit({ round, instant }, results, points);
    const up = results.filter(({ reason }) => reason === null).length;
    const gains = [...points].filter(([, won]) => won > 0).map(([team, won]) => `${team} +${won}`);
    this.announce(
      `Round ${round}: ${up} of ${counted(results.length, "service")} up; ${gains.join(", ") || "no points"}`,
    );
  }

  private missUntil(round: number): void {
    const first = this.rounds.nextRound();
    if (first >= round) return;
    this.rounds.missUntil(round);
    this.announce(
      first === round - 1 ? `Round ${first}: missed` : `Rounds ${first} to ${round - 1}: missed`,
    );
  }

  private announce(news: string): void {
    this.options.notify(news);
    this.emit("commit");
  }

  private checkTerms(): void {
    const { path, schedule } = this.game;
    const now = this.clock.now();
    const stored = this.rounds.terms();
    const committed = this.rounds.nextRound();
    if (stored && (committed > 0 || stored.start <= now)) {
      const changed = (field: string, was: string | number) =>
        fieldError(
          path,
          field,
          `was ${was} when this game began; put that back, or for a new game rename the file or give --db another path`,
        );
      if (stored.start !== schedule.start) throw changed("start", isoTime(stored.start));
      if (stored.period !== schedule.period) throw changed("period_s", stored.period / 1000);
    }
    if (Math.min(roundAt(schedule, now), roundCount(schedule)) - committed > MOST_MISSED_ROUNDS)
      throw fieldError(
        path,
        "start",
        `is over ${MOST_MISSED_ROUNDS} unplayed rounds ago; correct it, or set "end"`,
      );
  }
}
