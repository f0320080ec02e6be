import {
  compare,
  type EpisodeChoice,
  openCompetition,
  replayEpisode,
  reportRuns,
  type Terms,
  trialsOf,
} from "@redoubt/league";
import { zipBundle } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { catalogueOf, type Source } from "../catalogue.ts";
import type { Settings } from "../settings.ts";

/** The reading that takes too long for the thread that answers requests. */
export async function openQueries({ db, competitions: documents, play }: Settings) {
  const store = new Store(db);
  const competitions = await Promise.all(documents.map(openCompetition));
  const sourceOf = (board: string) => catalogueOf(store, competitions).get(board) as Source;
  return {
    board: (board: string, by: string) => sourceOf(board).rank(by),
    runs: (terms: Terms, bundle: string) => reportRuns(store, terms, bundle),
    comparison: (terms: Terms, pair: Parameters<typeof compare>[1]) => compare(store, pair, terms),
    metrics: (training: string) => store.trainings.metricsOf(training),
    zip: (bundle: string): Promise<Uint8Array> => zipBundle(store.bundle(bundle)),

    /** As JSON text, which is quicker to pass between threads than its objects. */
    async replay(board: string, bundle: string, opponent: number, episode: EpisodeChoice) {
      const { listing, limits } = sourceOf(board);
      const trial = trialsOf(store, listing)[opponent];
      if (trial === undefined) throw new InputError("it has no run against that opponent");
      const options = { ...play, limits: { ...limits, ...play.limits } };
      return JSON.stringify(await replayEpisode(store, trial, bundle, episode, options));
    },
  };
}

export type Queries = Awaited<ReturnType<typeof openQueries>>;

export interface Question {
  name: keyof Queries;
  args: unknown[];
}

/** An error loses its class between threads, so a refusal travels as data. */
export type Answer = { value: unknown } | { refusal: string; isAgents: boolean };
