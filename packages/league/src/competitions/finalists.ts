import type { Competition, Entry, Store } from "@redoubt/store";
import { isOwnFailure } from "../boards/ranking.ts";
import { PLACEHOLDER_TEAM } from "../bundles/starter.ts";
import { objectionTo, practicesOf, type Stage } from "./stages.ts";

/** A team's part in a practice. */
export interface TeamEntries {
  /** Empty for a bundle that names no team, and so stands alone. */
  team: string;
  /** The one entered last is at the end. */
  entries: Entry[];
  /** Undefined if every entry has failed. */
  finalist?: Entry;
  /** Whether the finalist has runs still to play, and so may yet fail and give way to another. */
  isPending: boolean;
}

const teamOf = ({ uploader, team }: Entry) => uploader ?? (team === PLACEHOLDER_TEAM ? "" : team);

/** Each team, with the entry that plays for it in the final: the one that it chose, or else its last that has not failed. */
export function teamsOf(store: Store, { competition, suite, entries }: Stage): TeamEntries[] {
  const statuses = store.runs.statusesOf(suite);
  const runsOf = ({ hash }: Entry) => statuses.map((runs) => runs.get(hash));
  const hasFailed = (entry: Entry) =>
    objectionTo(competition, entry) || runsOf(entry).some(isOwnFailure);
  // Anyone can write a team's name in a manifest, so that never displaces the team's own upload.
  const claimOf = ({ isChosen, uploader }: Entry) => 2 * +isChosen + +(uploader !== null);
  const drawn = competition.closing?.final && new Set(competition.closing.final.finalists);

  const teams = Map.groupBy(entries, (entry) => teamOf(entry).toLowerCase() || entry);
  return [...teams.values()].map((own) => {
    const byClaim = own.toSorted((a, b) => claimOf(a) - claimOf(b));
    const finalist = byClaim.findLast((entry) =>
      drawn ? drawn.has(entry.hash) : !hasFailed(entry),
    );
    const isPending = finalist !== undefined && runsOf(finalist).includes(undefined);
    return { team: teamOf(byClaim.at(-1) as Entry), entries: own, finalist, isPending };
  });
}

/** Each team, once for each side that it has entered for. */
export const allTeamsOf = (store: Store, competition: Competition) =>
  practicesOf(store, competition).flatMap((practice) => teamsOf(store, practice));
