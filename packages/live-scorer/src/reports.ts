// What anyone may know of a game. No settings, replies or future instants pass through here.

import type { LiveGame, LivePoints, LiveResult, LiveRound } from "@redoubt/store";
import { teamFinder } from "./checks/claims.ts";
import type { GameConfig } from "./game/config.ts";
import { isoTime } from "./game/notation.ts";
import { blockersOf, ranked } from "./points.ts";
import { opensAt, roundAt, roundCount } from "./schedule.ts";

const MOST_HISTORY_STEPS = 300;

export interface GameReport {
  name: string;
  start: string;
  end: string | null;
  period_s: number;
  teams: string[];
  state: "pending" | "running" | "ended";
  window: { round: number; start: string; end: string } | null;
}

export interface Score {
  rank: number;
  team: string;
  total: number;
  last: number;
}

export interface ServiceReport extends Omit<LiveResult, "target"> {
  /** Null until it has been checked. */
  up: boolean | null;
}

export interface TargetReport<Service = ServiceReport> {
  name: string;
  eligible: boolean | null;
  /** The required services that are down. */
  blockedBy: string[];
  services: Service[];
}

export interface RoundSummary {
  round: number;
  status: "scored" | "missed";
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

/** Each of the game's targets, with what `results` say of it. */
export function targetReports<Result extends LiveResult>(
  { targets }: GameConfig,
  results: readonly Result[],
) {
  const keyOf = (target: string, id: string) => JSON.stringify([target, id]);
  const found = new Map(results.map((result) => [keyOf(result.target, result.id), result]));
  const checked = new Set(results.map(({ target }) => target));
  const blockers = blockersOf(results);
  return targets.map(({ name, services }) => ({
    name,
    eligible: checked.has(name) ? !blockers.has(name) : null,
    blockedBy: blockers.get(name) ?? [],
    services: services.map(({ id, value, optional }): ServiceReport & { reply?: string } => {
      const result = found.get(keyOf(name, id));
      if (result === undefined) return { id, value, optional, reason: null, owner: null, up: null };
      const { target: _, ...service } = withUp(result);
      return service;
    }),
  }));
}

const withUp = (result: LiveResult) => ({ ...result, up: result.reason === null });

export class Reports {
  private readonly findTeam: ReturnType<typeof teamFinder>;

  constructor(
    private readonly game: GameConfig,
    private readonly rounds: LiveGame,
    private readonly now: () => number,
  ) {
    this.findTeam = teamFinder(game.teams);
  }

  /** How many rounds are committed. No report but `overview` changes unless this does. */
  roundCount(): number {
    return this.rounds.nextRound();
  }

  overview(): GameReport {
    const { name, teams, schedule } = this.game;
    const round = roundAt(schedule, this.now());
    const state = round < 0 ? "pending" : round < roundCount(schedule) ? "running" : "ended";
    const opening = (number: number) => isoTime(opensAt(schedule, number));
    return {
      name,
      start: opening(0),
      end: schedule.end === null ? null : isoTime(schedule.end),
      period_s: schedule.period / 1000,
      teams,
      state,
      window:
        state === "running" ? { round, start: opening(round), end: opening(round + 1) } : null,
    };
  }

  scores(): Score[] {
    const last = this.roundCount() - 1;
    const lastPoints = this.tally(this.rounds.pointsIn(last));
    return ranked(this.tally(this.rounds.pointsIn(0, last))).map((score) => ({
      ...score,
      last: lastPoints.get(score.team) ?? 0,
    }));
  }

  targets(): { round: number | null; targets: TargetReport[] } {
    const round = this.rounds.lastScoredRound();
    const results = round === null ? [] : this.rounds.resultsOf(round);
    return { round, targets: targetReports(this.game, results) };
  }

  /** The totals from the start to the last round, at even steps. */
  history(): HistoryStep[] {
    const count = this.roundCount();
    const stride = Math.max(1, Math.ceil(count / MOST_HISTORY_STEPS));
    const steps = [];
    let totals = this.tally();
    for (let first = 0; first < count + stride; first += stride) {
      const rounds = Math.min(first, count);
      const time = isoTime(opensAt(this.game.schedule, rounds));
      steps.push({ rounds, time, totals: Object.fromEntries(totals) });
      totals = this.tally(totals, this.rounds.pointsIn(first, first + stride - 1));
    }
    return steps;
  }

  summariesAfter(after: number, limit: number): RoundSummary[] {
    return this.rounds.roundsAfter(after, limit).map((round) => this.summaryOf(round));
  }

  withResults(summary: RoundSummary): RoundReport {
    return { ...summary, results: this.rounds.resultsOf(summary.round).map(withUp) };
  }

  private summaryOf({ round, instant }: LiveRound): RoundSummary {
    return {
      round,
      status: instant === null ? "missed" : "scored",
      instant: instant === null ? null : isoTime(instant),
      points: Object.fromEntries(this.rounds.pointsIn(round)),
    };
  }

  /** Sums points for every team of the game, and for any that won some before it was taken out. */
  private tally(...parts: LivePoints[]): LivePoints {
    const sums = new Map(this.game.teams.map((team) => [team, 0]));
    for (const [stored, points] of parts.flatMap((part) => [...part])) {
      const team = this.findTeam(stored) ?? stored;
      if (points > 0) sums.set(team, (sums.get(team) ?? 0) + points);
    }
    return sums;
  }
}
