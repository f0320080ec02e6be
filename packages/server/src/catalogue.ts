import { boardOf, isProvisional, type Stage, stageBoard, stagesOf } from "@redoubt/league";
import type { Suite } from "@redoubt/runner";
import type { Competition, Store } from "@redoubt/store";
import type { BoardListing, PublicBoard } from "./api.ts";
import { notesOn } from "./notes.ts";
import { boardTitles } from "./titles.ts";

export interface Source {
  listing: BoardListing;
  rank(by?: string): PublicBoard;
}

export const boardIdOf = ({ stage, competition, side, isTwoSided }: Suite) =>
  `${stage === "final" ? "final" : "practice"}-${competition}${isTwoSided ? `@${side}` : ""}`;

/** Every board by its id: the competitions' stages, and then the stored trials, newest first. */
export function catalogueOf(store: Store, competitions: readonly string[]): Map<string, Source> {
  const stages = competitions
    .flatMap((id) => stagesOf(store, store.competitions.find(id) as Competition))
    .map((stage) => ({ id: boardIdOf(stage.suite), suite: stage.suite, stage }));
  const trials = store.trials.list().map(({ id, suite }) => ({ id: `trial-${id}`, suite }));
  const all: { id: string; suite: Suite; stage?: Stage }[] = [...stages, ...trials.reverse()];
  const titles = boardTitles(
    store,
    all.map(({ suite }) => suite),
  );
  return new Map(
    all.map(({ id, suite, stage }, index) => {
      const listing = {
        ...{ id, title: titles[index], ...suite },
        isEmpty: stage?.entries.length === 0,
        isProvisional: stage?.suite.stage === "final" && isProvisional(stageBoard(store, stage)),
      };
      const rank = (by?: string) =>
        store.snapshot(() => {
          const board = stage ? stageBoard(store, stage, by) : boardOf(store, suite, { by });
          return { ...listing, ...board, notes: notesOn(store, board, stage) };
        });
      return [id, { listing, rank }];
    }),
  );
}
