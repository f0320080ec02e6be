// What anyone may know of a game. No settings, replies or future instants pass through here.

import type { LiveAction, LiveGame, LivePoints, LiveResult, LiveRound } from "@redoubt/store";
import type { GameOutline } from "./game/config.ts";
import { isoTime } from "./game/notation.ts";
import type { Target } from "./game/target-file.ts";
import { blockersOf, ranked } from "./points.ts";
import { type Gap, Rulings } from "./rulings.ts";
import { opensAt, roundAt, roundCount } from "./schedule.ts";

const MOST_HISTORY_STEPS = 300;

export interface GameReport {
  name: string;
  start: string;
  end: string | null;
  period_s: number;
  teams: string[];
  state: "pending" | "running" | "paused" | "ended";
  window: { round: number; start: string; end: string } | null;
}

export interface Score {
  rank: number;
  team: string;
  total: number;
  last: number;
  /** The part of the total that the organiser gave or took. */
  adjusted: number;
}

export interface ServiceReport extends Omit<LiveResult, "target"> {
  /** Null until it has been checked. */
  up: boolean | null;
}

export interface TargetReport<Service = ServiceReport> {
  name: string;
  /** The name without the team's. */
  title: string;
  team: string | null;
  eligible: boolean | null;
  /** The required services that are down. */
  blockedBy: string[];
  services: Service[];
}

export interface RoundSummary {
  round: number;
  status: "scored" | "void" | Gap["status"];
  instant: string | null;
  points: Record<string, number>;
}

export interface RoundReport extends RoundSummary {
  results: (ServiceReport & { target: string })[];
}

export interface HistoryStep {
  /** How many rounds the totals cover. */
  rounds: number;
  time: string;
  totals: Record<string, number>;
}

/** Rounds in a row that paid nothing, for one reason. */
export interface GapReport {
  status: Exclude<RoundSummary["status"], "scored">;
  first: number;
  last: number;
  start: string;
  end: string;
}

export type ActionReport = LiveAction & { time: string; text: string };

/** Each of the game's targets, with what `results` say of it. */
export function targetReports<Result extends LiveResult>(
  targets: readonly Target[],
  results: readonly Result[],
  rulings: Rulings,
) {
  const keyOf = (target: string, id: string) => JSON.stringify([target, id]);
  const found = new Map(results.map((result) => [keyOf(result.target, result.id), result]));
  const checked = new Set(results.map(({ target }) => target));
  const blockers = blockersOf(results);
  return targets.map(({ name, title, team, services }) => ({
    ...{ name, title },
    team: team && rulings.nameOf(team),
    eligible: checked.has(name) ? !blockers.has(name) : null,
    blockedBy: blockers.get(name) ?? [],
    services: services.map(({ id, value, optional }): ServiceReport => {
      const result = found.get(keyOf(name, id));
      if (result === undefined) return { id, value, optional, reason: null, owner: null, up: null };
      const { target: _, ...service } = reportOf(result, rulings);
      return service;
    }),
  }));
}

const reportOf = <Result extends LiveResult>(result: Result, rulings: Rulings) => ({
  ...result,
  owner: result.owner && rulings.nameOf(result.owner),
  up: result.reason === null,
});

export class Reports {
  private latest?: Rulings;

  constructor(
    private readonly game: GameOutline & { targets?: readonly Target[] },
    private readonly rounds: LiveGame,
    private readonly now: () => number,
  ) {}

  /** How many rounds are committed. */
  roundCount(): number {
    return this.rounds.nextRound();
  }

  /** No report but `overview` changes unless this does. */
  revision(): number {
    return this.roundCount() + this.rounds.actionCount();
  }

  rulings(): Rulings {
    if (this.latest?.actions.length !== this.rounds.actionCount())
      this.latest = new Rulings(this.game, this.rounds.actions());
    return this.latest;
  }

  overview(): GameReport {
    const { name, schedule } = this.game;
    const { teams, isPaused } = this.rulings();
    const round = roundAt(schedule, this.now());
    const state = round < 0 ? "pending" : round < roundCount(schedule) ? "running" : "ended";
    return {
      name,
      start: this.opening(0),
      end: schedule.end === null ? null : isoTime(schedule.end),
      period_s: schedule.period / 1000,
      teams,
      state: isPaused && state !== "ended" ? "paused" : state,
      window:
        state === "running"
          ? { round, start: this.opening(round), end: this.opening(round + 1) }
          : null,
    };
  }

  scores(): Score[] {
    const last = this.roundCount() - 1;
    const lastPoints = this.tally(this.pointsIn(last));
    const adjusted = this.tally(this.adjustmentsUntil(Infinity));
    return ranked(this.tally(this.pointsIn(0, last), adjusted)).map((score) => ({
      ...score,
      last: lastPoints.get(score.team) ?? 0,
      adjusted: adjusted.get(score.team) ?? 0,
    }));
  }

  targets(): { round: number | null; targets: TargetReport[] } {
    const round = this.rounds.lastScoredRound();
    const results = round === null ? [] : this.rounds.resultsOf(round);
    return { round, targets: targetReports(this.game.targets ?? [], results, this.rulings()) };
  }

  /** The totals from the start to the last round, at even steps. The last has every adjustment. */
  history(): HistoryStep[] {
    const count = this.roundCount();
    const stride = Math.max(1, Math.ceil(count / MOST_HISTORY_STEPS));
    const steps = [];
    let earned = this.tally();
    for (let first = 0; first < count + stride; first += stride) {
      const rounds = Math.min(first, count);
      const time = opensAt(this.game.schedule, rounds);
      const totals = this.tally(earned, this.adjustmentsUntil(rounds < count ? time : Infinity));
      steps.push({ rounds, time: isoTime(time), totals: Object.fromEntries(totals) });
      earned = this.tally(earned, this.pointsIn(first, first + stride - 1));
    }
    return steps;
  }

  /** The latest of them. */
  gaps(): GapReport[] {
    const rulings = this.rulings();
    return [...this.rounds.scoredRounds(), this.roundCount()]
      .flatMap((round, place, all) => [
        ...rulings.gapsIn((all[place - 1] ?? -1) + 1, round - 1),
        ...(rulings.voided.has(round)
          ? [{ status: "void" as const, first: round, last: round }]
          : []),
      ])
      .slice(-MOST_HISTORY_STEPS)
      .map((gap) => ({ ...gap, start: this.opening(gap.first), end: this.opening(gap.last + 1) }));
  }

  actions(): ActionReport[] {
    const rulings = this.rulings();
    return rulings.actions.map((action) => ({
      ...action,
      ...(action.kind === "adjust" && { team: rulings.nameOf(action.team) }),
      time: isoTime(action.time),
      text: rulings.describe(action),
    }));
  }

  summariesAfter(after: number, limit: number): RoundSummary[] {
    return this.rounds.roundsAfter(after, limit).map((round) => this.summaryOf(round));
  }

  withResults(summary: RoundSummary): RoundReport {
    return { ...summary, results: this.named(this.rounds.resultsOf(summary.round)) };
  }

  /** Results, with their owners' present names. */
  named<Result extends LiveResult>(results: readonly Result[]) {
    const rulings = this.rulings();
    return results.map((result) => reportOf(result, rulings));
  }

  private summaryOf({ round, instant }: LiveRound): RoundSummary {
    const rulings = this.rulings();
    if (instant === null)
      return { round, status: rulings.gapsIn(round, round)[0].status, instant, points: {} };
    return {
      round,
      status: rulings.voided.has(round) ? "void" : "scored",
      instant: isoTime(instant),
      points: Object.fromEntries(this.tally(this.pointsIn(round))),
    };
  }

  private opening(round: number): string {
    return isoTime(opensAt(this.game.schedule, round));
  }

  private pointsIn(first: number, last = first): LivePoints {
    return this.rounds.pointsIn(first, last, this.rulings().voided);
  }

  private adjustmentsUntil(time: number): [string, number][] {
    return this.rulings().actions.flatMap((action) =>
      action.kind === "adjust" && action.time <= time ? [[action.team, action.points]] : [],
    );
  }

  /** Sums points for every team of the game, and for any that had some before it was taken out. */
  private tally(...parts: Iterable<[string, number]>[]): LivePoints {
    const rulings = this.rulings();
    const sums = new Map(rulings.teams.map((team) => [team, 0]));
    for (const [stored, points] of parts.flatMap((part) => [...part])) {
      const team = rulings.nameOf(stored);
      if (points !== 0) sums.set(team, (sums.get(team) ?? 0) + points);
    }
    return sums;
  }
}
