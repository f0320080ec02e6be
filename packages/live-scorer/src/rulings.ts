import { counted, fieldError } from "@redoubt/sim-core";
import type { LiveAction, TimedAction } from "@redoubt/store";
import { foldCase, teamFinder } from "./checks/claims.ts";
import type { GameOutline } from "./game/config.ts";

/** Rounds in a row that were not checked, for one reason. */
export interface Gap {
  status: "missed" | "paused";
  first: number;
  last: number;
}

/** What the organiser's actions add up to. Stored rounds never change, and are read through this. */
export class Rulings {
  /** The game file's teams, by their present names. */
  readonly teams: string[];
  readonly voided = new Set<number>();
  private readonly pauses: { first: number; last: number }[] = [];
  /** By every name that a team has had, case folded. */
  private readonly presentNames: Map<string, string>;
  private readonly findPresent: ReturnType<typeof teamFinder>;

  constructor(
    private readonly game: GameOutline,
    readonly actions: readonly TimedAction[] = [],
  ) {
    this.presentNames = new Map(game.teams.map((team) => [foldCase(team), team]));
    for (const action of actions) this.apply(action);
    this.teams = game.teams.map((team) => this.nameOf(team));
    this.findPresent = teamFinder(this.teams);
  }

  get isPaused(): boolean {
    return this.pauses.at(-1)?.last === Infinity;
  }

  nameOf(team: string): string {
    return this.presentNames.get(foldCase(team)) ?? team;
  }

  /** The team that a claim names, by its present name or an earlier one. */
  teamOf(claim = ""): string | null {
    return this.findPresent(this.nameOf(claim.trim()));
  }

  /** Why the rounds from `first` to `last`, which were not checked, were not. */
  gapsIn(first: number, last: number): Gap[] {
    const gaps: Gap[] = [];
    function extend(status: Gap["status"], until: number): void {
      const previous = gaps.at(-1);
      const gap = {
        status,
        first: previous ? previous.last + 1 : first,
        last: Math.min(until, last),
      };
      if (gap.last < gap.first) return;
      if (previous?.status === status) previous.last = gap.last;
      else gaps.push(gap);
    }
    for (const pause of this.pauses) {
      extend("missed", pause.first - 1);
      extend("paused", pause.last);
    }
    extend("missed", last);
    return gaps;
  }

  /** Refuses a game file that lists a team under two of its names. */
  checkTeams(): void {
    const twin = this.teams.findIndex((team, index) => this.teams.indexOf(team) < index);
    if (twin < 0) return;
    const { path, teams } = this.game;
    const names = [teams[this.teams.indexOf(this.teams[twin])], teams[twin]];
    const both = names.map((name) => JSON.stringify(name)).join(" and ");
    throw fieldError(path, `teams.${twin}`, `${both} are one team since a rename; keep one`);
  }

  describe(action: LiveAction): string {
    const why = "reason" in action && action.reason ? `: ${action.reason}` : "";
    switch (action.kind) {
      case "pause":
        return `The game was paused${why}`;
      case "resume":
        return "The game was resumed";
      case "adjust": {
        const change = `${action.points > 0 ? "gained" : "lost"} ${counted(Math.abs(action.points), "point")}`;
        return `${this.nameOf(action.team)} ${change}${why}`;
      }
      case "void":
        return `Round ${action.round} was voided${why}`;
      case "restore":
        return `Round ${action.round} counts again${why}`;
      case "rename":
        return `${action.team} was renamed ${action.name}`;
      case "reload":
        return `The game was reloaded, with ${counted(action.services, "service")} on ${counted(action.targets, "target")}`;
    }
  }

  private apply(action: LiveAction): void {
    if (action.kind === "pause") this.pauses.push({ first: action.round, last: Infinity });
    if (action.kind === "resume") this.pauses[this.pauses.length - 1].last = action.round;
    if (action.kind === "void") this.voided.add(action.round);
    if (action.kind === "restore") this.voided.delete(action.round);
    if (action.kind !== "rename") return;
    const old = foldCase(action.team);
    for (const [name, present] of this.presentNames)
      if (foldCase(present) === old) this.presentNames.set(name, action.name);
    this.presentNames.set(old, action.name).set(foldCase(action.name), action.name);
  }
}
