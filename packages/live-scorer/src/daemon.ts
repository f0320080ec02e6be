import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { counted, InputError, messageOf } from "@redoubt/sim-core";
import { type CheckedResult, type LiveGame, type Lock, Store } from "@redoubt/store";
import { checkAll } from "./checks/check-all.ts";
import { type PinnedGame, pinGame } from "./game/addresses.ts";
import { readGame } from "./game/game-file.ts";
import { pointsOf } from "./points.ts";
import { Reports } from "./reports.ts";
import { nextCheck, opensAt } from "./schedule.ts";
import { checkTerms, reloadOf, storeTerms, tryDaemonLock } from "./terms.ts";

/** The clock is read this often, since it can step while a timer runs. */
const NAP_MILLISECONDS = 1000;
/** An instant that is overslept by more than this, as on a suspended laptop, counts as passed. */
const LATE_MILLISECONDS = 250;
/** The store is read this often, for what the organiser has done. */
const WATCH_MILLISECONDS = 200;
const MOST_NOTES_IN_A_ROUND = 20;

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

/** Plays a game's rounds into the store. It emits `change` for new rounds and actions. */
export class Daemon extends EventEmitter<{ change: []; reload: [] }> {
  reports: Reports;
  private readonly store: Store;
  private readonly rounds: LiveGame;
  private readonly clock: Clock;
  private readonly lock?: Lock;
  private readonly watcher?: NodeJS.Timeout;
  private isClosed = false;
  private isChecking = false;
  private isReloading = false;
  private actionsSeen: number;
  private notesSeen = new Set<string>();

  /** Takes the lock, and refuses a game that does not fit its stored rounds. */
  constructor(
    private game: PinnedGame,
    private readonly options: DaemonOptions,
  ) {
    super();
    // Each open scoreboard listens.
    this.setMaxListeners(0);
    this.clock = options.clock ?? SYSTEM_CLOCK;
    this.store = new Store(options.db);
    this.rounds = this.store.liveGame(game.name);
    this.reports = this.reportsOn(game);
    this.actionsSeen = this.rounds.actionCount();
    try {
      this.lock = tryDaemonLock(options.db);
      if (this.lock === undefined)
        throw new InputError(
          `${options.db}: another daemon is scoring into it; stop that one, or give --db another path`,
        );
      checkTerms(game, this.rounds, this.clock.now());
      this.rounds.becomeDaemonsGame();
    } catch (error) {
      this.close();
      throw error;
    }
    const complain = (error: unknown) => this.isClosed || options.notify(messageOf(error));
    this.watcher = setInterval(() => this.watch().catch(complain), WATCH_MILLISECONDS).unref();
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.watcher);
    this.store[Symbol.dispose]();
    this.lock?.release();
  }

  /** Resolves after the last round, or once `stop` is aborted. A round that is cut short is not stored. */
  async run(stop: AbortSignal): Promise<void> {
    const seed = storeTerms(this.game, this.rounds, this.options.seed);
    try {
      for (;;) {
        const { game, clock } = this;
        const { schedule } = game;
        // Counting from the store, a clock that steps back repeats no round.
        const { round, instant } = nextCheck(schedule, seed, this.rounds.nextRound(), clock.now());
        this.missUntil(round);
        if (instant === undefined) return;
        while (game === this.game && clock.now() < instant)
          await clock.sleep(Math.min(instant - clock.now(), NAP_MILLISECONDS), stop);
        stop.throwIfAborted();
        const tooLate = Math.min(instant + LATE_MILLISECONDS, opensAt(schedule, round + 1));
        // An instant that is let pass is followed by another, while the round has time left.
        if (game === this.game && clock.now() < tooLate && !this.reports.rulings().isPaused)
          await this.score(round, instant, stop);
      }
    } catch (error) {
      if (!stop.aborted) throw error;
    }
  }

  private async score(round: number, instant: number, stop: AbortSignal): Promise<void> {
    const rulings = this.reports.rulings();
    this.isChecking = true;
    const results = await checkAll(this.game, rulings, stop).finally(() => {
      this.isChecking = false;
    });
    const points = pointsOf(rulings.teams, results);
    const isStored = this.store.exclusively(() => {
      const since = this.rounds.actions().slice(rulings.actions.length);
      if (since.some(({ kind }) => kind === "pause")) return false;
      this.rounds.commit({ round, instant }, results, points);
      return true;
    });
    if (!isStored) return;
    const up = results.filter(({ reason }) => reason === null).length;
    const gains = [...points].filter(([, won]) => won > 0).map(([team, won]) => `${team} +${won}`);
    this.announce(
      `Round ${round}: ${up} of ${counted(results.length, "service")} up; ${gains.join(", ") || "no points"}`,
    );
    this.explainUnowned(results);
  }

  /** Once for each cause, and not at every round. */
  private explainUnowned(results: readonly CheckedResult[]): void {
    const notes = results.flatMap(({ target, id, note }) =>
      note === null ? [] : [`  ${id} on ${target} is unowned: ${note}`],
    );
    const fresh = notes.filter((note) => !this.notesSeen.has(note));
    this.notesSeen = new Set(notes);
    for (const note of fresh.slice(0, MOST_NOTES_IN_A_ROUND)) this.options.notify(note);
    const rest = fresh.length - MOST_NOTES_IN_A_ROUND;
    if (rest > 0) this.options.notify(`  "game export --of results" explains ${rest} more`);
  }

  private missUntil(round: number): void {
    const next = this.rounds.nextRound();
    if (next >= round) return;
    this.rounds.missUntil(round);
    for (const { status, first, last } of this.reports.rulings().gapsIn(next, round - 1))
      this.announce(
        `${first === last ? `Round ${first}` : `Rounds ${first} to ${last}`}: ${status}`,
      );
  }

  private async watch(): Promise<void> {
    const rulings = this.reports.rulings();
    for (const action of rulings.actions.slice(this.actionsSeen))
      this.announce(rulings.describe(action));
    this.actionsSeen = rulings.actions.length;

    // Reading many files would use up the time of the checks.
    if (this.isChecking || this.isReloading) return;
    const request = this.rounds.waitingReload();
    if (request === undefined) return;
    this.isReloading = true;
    try {
      await this.reload(request);
    } catch (error) {
      const problem = messageOf(error);
      this.rounds.answerReload(request, { problem });
      this.options.notify(`A reload failed, and the game is as it was: ${problem}`);
    } finally {
      this.isReloading = false;
    }
  }

  private async reload(request: number): Promise<void> {
    const { rounds, clock } = this;
    const game = await pinGame(await readGame(this.game.path), { earlier: this.game.targets });
    this.store.exclusively(() => {
      checkTerms(game, rounds, clock.now());
      storeTerms(game, rounds);
      rounds.answerReload(request, { place: rounds.addAction(clock.now(), reloadOf(game)) });
    });
    this.game = game;
    this.reports = this.reportsOn(game);
    this.emit("reload");
  }

  private reportsOn(game: PinnedGame): Reports {
    return new Reports(game, this.rounds, () => this.clock.now());
  }

  private announce(news: string): void {
    this.options.notify(news);
    this.emit("change");
  }
}
