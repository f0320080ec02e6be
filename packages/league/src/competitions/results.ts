import type { Competition, Store } from "@redoubt/store";
import type { Standing } from "../boards/ranking.ts";
import { teamsOf } from "./finalists.ts";
import { practicesOf, type Stage, stageBoard, stagesOf } from "./stages.ts";

export interface TeamResult {
  team: string;
  /** In a competition for both sides. */
  side?: string;
  /** How many bundles it has in the competition. None, if it is absent. */
  entries: number;
  /** Its finalist, or else its last entry, ranked among those of the other teams. */
  practice: Standing | null;
  /** Null before the final is drawn, and for a team that is not in it. */
  final: Standing | null;
}

/** A row for each team that entered or had a token, best first, and one side after the other. */
export function teamResults(store: Store, competition: Competition): TeamResult[] {
  return store.snapshot(() =>
    practicesOf(store, competition).flatMap((practice) => {
      const { side, isTwoSided } = practice.suite;
      return resultsIn(store, practice).map((row) => ({ ...row, ...(isTwoSided && { side }) }));
    }),
  );
}

function resultsIn(store: Store, practice: Stage): TeamResult[] {
  const { competition } = practice;
  const teams = teamsOf(store, practice);
  const shown = teams.map(({ finalist, entries }) => finalist ?? entries[entries.length - 1]);
  const standingsOf = (stage?: Stage) =>
    new Map((stage ? stageBoard(store, stage).entries : []).map((entry) => [entry.bundle, entry]));
  const inPractice = standingsOf({ ...practice, entries: shown });
  const inFinal = standingsOf(
    stagesOf(store, competition).find(
      ({ suite }) => suite.stage === "final" && suite.side === practice.suite.side,
    ),
  );
  const present = teams.map(({ team, entries }, index) => ({
    team,
    entries: entries.length,
    practice: inPractice.get(shown[index].hash) ?? null,
    final: inFinal.get(shown[index].hash) ?? null,
  }));
  const names = new Set(teams.map(({ team }) => team.toLowerCase()));
  const absent = store.teams
    .rosterAt(competition.closing?.closedAt ?? new Date().toISOString())
    .filter((team) => !names.has(team.toLowerCase()))
    .map((team) => ({ team, entries: 0, practice: null, final: null }));

  const placeOf = (standing: Standing | null) =>
    standing?.rank ?? Number.MAX_SAFE_INTEGER - +(standing !== null);
  return [...present, ...absent].sort(
    (a, b) =>
      placeOf(a.final) - placeOf(b.final) ||
      placeOf(a.practice) - placeOf(b.practice) ||
      a.team.localeCompare(b.team, "en"),
  );
}
