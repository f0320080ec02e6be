import { type Board, boardOf, stageBoard, stagesOf } from "@redoubt/league";
import type { Suite } from "@redoubt/runner";
import type { Competition, Store } from "@redoubt/store";
import type { BoardListing } from "./api.ts";

export interface Source {
  listing: BoardListing;
  rank(by?: string): Board;
}

export const boardIdOf = ({ stage, competition, side, isTwoSided }: Suite) =>
  `${stage === "final" ? "final" : "practice"}-${competition}${isTwoSided ? `@${side}` : ""}`;

/** Every board by its id: the competitions' stages, and then the stored trials, newest first. */
export function catalogueOf(store: Store, competitions: readonly string[]): Map<string, Source> {
  const stages = competitions
    .flatMap((id) => stagesOf(store, store.competitions.find(id) as Competition))
    .map(
      (stage): Source => ({
        listing: {
          id: boardIdOf(stage.suite),
          isEmpty: stage.entries.length === 0,
          ...stage.suite,
        },
        rank: (by) => stageBoard(store, stage, by),
      }),
    );
  const trials = store.trials.list().map(
    ({ id, suite }): Source => ({
      listing: { id: `trial-${id}`, isEmpty: false, ...suite },
      rank: (by) => boardOf(store, suite, { by }),
    }),
  );
  return new Map([...stages, ...trials.reverse()].map((source) => [source.listing.id, source]));
}
