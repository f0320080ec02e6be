import { randomBytes } from "node:crypto";
import { InputError } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { competitionBoard } from "./boards.ts";
import { type Competition, isEntry } from "./competition.ts";
import type { Standing } from "./ranking.ts";

const FINAL_SEED_BYTES = 16;

/** The competition as it stands in the store: its final, if that is drawn, and then its practice. */
export function stagesOf(store: Store, competition: Competition): Competition[] {
  const closing = store.closings.find(competition.name);
  if (closing === undefined) return [competition];
  const practice: Competition = {
    ...competition,
    stage: "closed",
    entrants: new Set(closing.entries),
  };
  if (closing.final === undefined) return [practice];
  const { seed, finalists } = closing.final;
  const opponents = competition.opponents.map(({ trial, weight }) => ({
    trial: { ...trial, seed },
    weight,
  }));
  return [{ ...competition, stage: "final", entrants: new Set(finalists), opponents }, practice];
}

/** Ends its uploads, for good. `runCompetition` then plays the final. */
export function closeCompetition(store: Store, competition: Competition): void {
  if (!store.bundles().some((bundle) => isEntry(competition, bundle)))
    throw new InputError(`${competition.name} has no entries to close on; check --db`);
  store.closings.close(competition.name, competition.arena);
}

/** Once a closed competition's practice is played, picks its finalists. Only then is the seed made. */
export function drawFinal(store: Store, competition: Competition): void {
  const closing = store.closings.find(competition.name);
  if (closing === undefined || closing.final !== undefined) return;
  const [practice] = stagesOf(store, competition);
  const standings = new Map(
    competitionBoard(store, practice).entries.map((entry) => [entry.bundle, entry]),
  );
  // Anyone can write a team's name in a manifest, so that never displaces the team's own upload.
  const isUpload = (bundle: string) => Number(store.teams.uploaderOf(bundle) !== undefined);
  const latest = new Map<string, Standing>();
  for (const bundle of closing.entries.toSorted((a, b) => isUpload(a) - isUpload(b))) {
    const entry = standings.get(bundle);
    if (entry?.status === "ok" || entry?.status === "missing")
      latest.set(entry.team || bundle, entry);
  }
  const finalists = [...latest.values()];
  if (finalists.some(({ status }) => status === "missing")) return;
  store.closings.setFinal(competition.name, {
    seed: randomBytes(FINAL_SEED_BYTES).toString("hex"),
    finalists: finalists.map(({ bundle }) => bundle),
  });
}
