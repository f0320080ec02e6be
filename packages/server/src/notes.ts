import { type Board, type Stage, teamsOf } from "@redoubt/league";
import type { Store } from "@redoubt/store";
import type { EntryNote } from "./api.ts";

/** What tells a board's entries apart beyond their results, by their hashes. */
export function notesOn(
  store: Store,
  { entries }: Board,
  stage?: Stage,
): Record<string, EntryNote> {
  const dates = store.bundles.dates();
  const dateOf = (bundle: string) => dates.get(bundle) ?? "";
  const teams = stage && stage.suite.stage !== "final" ? teamsOf(store, stage) : [];
  const finalists = new Set(teams.map(({ finalist }) => finalist?.hash));
  const namesakes = Map.groupBy(
    entries.toSorted((a, b) => dateOf(a.bundle).localeCompare(dateOf(b.bundle))),
    ({ submission, team }) => JSON.stringify([submission, team]),
  );
  return Object.fromEntries(
    [...namesakes.values()].flatMap((versions) =>
      versions.map((entry, index): [string, EntryNote] => [
        entry.bundle,
        {
          date: dateOf(entry.bundle),
          version: versions.length > 1 ? index + 1 : null,
          isFinalist: finalists.has(entry.bundle),
          isHeldUp: "obstacle" in entry,
        },
      ]),
    ),
  );
}
