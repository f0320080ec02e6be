import {
  type Board,
  type Competition,
  competitionBoard,
  isEntry,
  stagesOf,
  termsOf,
  termsOfStored,
  trialBoards,
} from "@redoubt/league";
import type { Limits } from "@redoubt/runner";
import type { Store } from "@redoubt/store";
import type { BoardListing } from "./api.ts";

export interface Source {
  listing: BoardListing;
  limits?: Partial<Limits>;
  rank(by?: string): Board;
}

export const boardIdOf = ({ stage, name }: Competition) =>
  `${stage === "final" ? "final" : "practice"}-${name}`;

/** Every board by its id: the competitions' stages, and then the stored trials, newest first. */
export function catalogueOf(
  store: Store,
  competitions: readonly Competition[],
): Map<string, Source> {
  const bundles = store.bundles();
  const stages = competitions
    .flatMap((competition) => stagesOf(store, competition))
    .map(
      (stage): Source => ({
        listing: {
          id: boardIdOf(stage),
          isEmpty: !bundles.some((bundle) => isEntry(stage, bundle)),
          ...termsOf(stage),
        },
        limits: stage.limits,
        rank: (by) => competitionBoard(store, stage, by),
      }),
    );
  const trials = store.trials().map(
    (trial): Source => ({
      listing: { id: `trial-${trial.id}`, isEmpty: false, ...termsOfStored(trial) },
      rank: (by) => store.snapshot(() => trialBoards(store, [trial], by)[0]),
    }),
  );
  return new Map([...stages, ...trials.reverse()].map((source) => [source.listing.id, source]));
}
