import { setTimeout as sleep } from "node:timers/promises";
import { checkWholeNumber, InputError, unknownName } from "@redoubt/sim-core";
import type { LiveAction, LiveGame, Store } from "@redoubt/store";
import { foldCase, MAX_CLAIM_LENGTH } from "./checks/claims.ts";
import { pinGame } from "./game/addresses.ts";
import type { GameOutline } from "./game/config.ts";
import { readGame } from "./game/game-file.ts";
import { type ActionReport, Reports } from "./reports.ts";
import { roundAt, roundCount } from "./schedule.ts";
import { checkTerms, reloadOf, storeTerms, tryDaemonLock } from "./terms.ts";

const MOST_POINTS = 1_000_000_000;
const MAX_REASON_LENGTH = 200;
const POLL_MILLISECONDS = 50;

function checkText(what: string, typed: string, maxLength: number): string {
  const text = typed.trim();
  if (text === "" || [...text].length > maxLength)
    throw new InputError(`${what} must have 1 to ${maxLength} characters`);
  return text;
}

const checkReason = (reason: string) => checkText("the reason", reason, MAX_REASON_LENGTH);
const optionalReason = (reason?: string) => (reason === undefined ? reason : checkReason(reason));

/** What an organiser does to a game. It all goes through the store, so no daemon need be running. */
export class Organiser {
  readonly reports: Reports;
  private readonly game: GameOutline;
  private readonly stored: LiveGame;

  constructor(
    game: GameOutline,
    private readonly store: Store,
    private readonly now = Date.now,
  ) {
    this.stored = store.liveGame(game.name);
    const { start, period } = this.stored.terms() ?? game.schedule;
    this.game = { ...game, schedule: { ...game.schedule, start, period } };
    this.reports = new Reports(this.game, this.stored, now);
  }

  pause(reason?: string): ActionReport {
    return this.record(() => {
      if (this.reports.rulings().isPaused) throw new InputError("the game is paused already");
      if (this.openRound() >= roundCount(this.game.schedule))
        throw new InputError("the game has ended");
      const round = Math.max(this.openRound(), this.stored.nextRound());
      return { kind: "pause", round, reason: optionalReason(reason) };
    });
  }

  resume(): ActionReport {
    return this.record(() => {
      if (!this.reports.rulings().isPaused) throw new InputError("the game is not paused");
      return { kind: "resume", round: this.openRound() };
    });
  }

  adjust(team: string, points: number, reason: string): ActionReport {
    checkWholeNumber("the points", points, -MOST_POINTS, MOST_POINTS);
    if (points === 0) throw new InputError("0 points would change nothing");
    return this.record(() => ({
      kind: "adjust",
      team: this.rankedTeam(team),
      points,
      reason: checkReason(reason),
    }));
  }

  /** To void a round, or to restore one that is void. */
  rule(kind: "void" | "restore", round: number, reason?: string): ActionReport {
    checkWholeNumber("the round", round, 0, Number.MAX_SAFE_INTEGER);
    return this.record(() => {
      const status = this.reports.summariesAfter(round - 1, 1)[0]?.status ?? "not scored yet";
      if (status !== (kind === "void" ? "scored" : "void"))
        throw new InputError(`round ${round} is ${status}, so there is nothing to ${kind}`);
      return { kind, round, reason: optionalReason(reason) };
    });
  }

  rename(typed: string, newName: string): ActionReport {
    const name = checkText("a team's name", newName, MAX_CLAIM_LENGTH);
    return this.record(() => {
      const rulings = this.reports.rulings();
      const team = this.rankedTeam(typed);
      if (name === team) throw new InputError("the team has that name already");
      const holder = this.findRanked(name);
      if (holder === undefined || holder === team) return { kind: "rename", team, name };
      // The game file has the new name already, and the old one holds the points.
      if (rulings.teamOf(team) === null && rulings.teamOf(name) !== null)
        return { kind: "rename", team, name: holder };
      throw new InputError(
        `${JSON.stringify(name)} names the team ${JSON.stringify(holder)}; choose another name`,
      );
    });
  }

  /** A daemon that scores this game into `db` reads its files again. Without one, they are only checked. */
  async reload(db: string): Promise<ActionReport & { isRunning: boolean }> {
    const isRunning = () => {
      if (!this.stored.isDaemonsGame()) return false;
      const lock = tryDaemonLock(db);
      lock?.release();
      return lock === undefined;
    };
    const refuse = (problem: string) => new InputError(`${problem}. The game is as it was.`);
    if (isRunning()) {
      const request = this.stored.requestReload();
      try {
        while (!this.stored.answerTo(request) && isRunning()) await sleep(POLL_MILLISECONDS);
        const answer = this.stored.answerTo(request);
        if (answer && "problem" in answer) throw refuse(answer.problem);
        if (answer) return { ...this.reports.actions()[answer.place], isRunning: true };
      } finally {
        this.stored.dropReload(request);
      }
    }
    try {
      const game = await pinGame(await readGame(this.game.path));
      checkTerms(game, this.stored, this.now());
      return { ...this.record(() => reloadOf(game)), isRunning: false };
    } catch (error) {
      throw error instanceof InputError ? refuse(error.message) : error;
    }
  }

  private record(decide: () => LiveAction): ActionReport {
    return this.store.exclusively(() => {
      if (this.stored.terms() === undefined) storeTerms(this.game, this.stored);
      const place = this.stored.addAction(this.now(), decide());
      return this.reports.actions()[place];
    });
  }

  private openRound(): number {
    return Math.max(-1, roundAt(this.game.schedule, this.now()));
  }

  /** The ranking also has teams that won points and then left the game file. */
  private findRanked(typed: string): string | undefined {
    const name = foldCase(this.reports.rulings().nameOf(typed.trim()));
    return this.reports.scores().find(({ team }) => foldCase(team) === name)?.team;
  }

  private rankedTeam(typed: string): string {
    const team = this.findRanked(typed);
    if (team === undefined)
      throw new InputError(unknownName("team", typed, this.reports.rulings().teams));
    return team;
  }
}
