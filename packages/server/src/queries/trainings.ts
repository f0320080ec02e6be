import { findSide, loadArena } from "@redoubt/arenas";
import { findMetric } from "@redoubt/sim-core";
import type { Store, StoredTraining } from "@redoubt/store";
import type { TrainingListing } from "../api.ts";

type Summary = Pick<TrainingListing, "metric" | "best">;

async function summarise(
  store: Store,
  { id, arena, side, recipe }: StoredTraining,
): Promise<Summary> {
  const { metrics } = findSide(await loadArena(arena), side);
  const metric = findMetric(metrics, (recipe as { keepBy?: string }).keepBy);
  const sign = metric.better === "higher" ? 1 : -1;
  // The later of equals, as the trainer keeps.
  const best = store.trainings
    .metricsOf(id)
    .flatMap(({ evaluation, steps = 0 }) => (evaluation === undefined ? [] : { evaluation, steps }))
    .sort((a, b) => sign * (a.evaluation - b.evaluation))
    .at(-1);
  return { metric, best: best ?? null };
}

/** Lists the training runs, and reads a run's metrics again only when it has more. */
export function trainingLister(store: Store): () => Promise<TrainingListing[]> {
  const known = new Map<string, { updatedAt: string; summary: Summary }>();
  async function listingOf(training: StoredTraining): Promise<TrainingListing> {
    const { id, updatedAt } = training;
    let entry = known.get(id);
    if (entry?.updatedAt !== updatedAt)
      entry = { updatedAt, summary: await summarise(store, training) };
    known.set(id, entry);
    return { ...training, ...entry.summary };
  }
  return () => Promise.all(store.trainings.list().map(listingOf));
}
