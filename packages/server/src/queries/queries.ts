import { compare, type EpisodeChoice, replayEpisode, reportRuns } from "@redoubt/league";
import { type Bundle, checkMachine, type Suite, zipBundle } from "@redoubt/runner";
import { type Competition, Store } from "@redoubt/store";
import { catalogueOf, type Source } from "../catalogue.ts";
import type { Settings } from "../settings.ts";
import { sheetOf } from "./sheets.ts";
import { trainingLister } from "./trainings.ts";

/** The reading that takes too long for the thread that answers requests. */
export function openQueries({ db, competitions, machine, redis }: Settings) {
  const store = new Store(db);
  const sourceOf = (board: string) => catalogueOf(store, competitions).get(board) as Source;
  return {
    board: (board: string, by: string) => sourceOf(board).rank(by),
    runs: (suite: Suite, bundle: string, by: string) => reportRuns(store, suite, bundle, by),
    comparison: (suite: Suite, pair: Parameters<typeof compare>[1], by?: string) =>
      compare(store, pair, suite, by),
    sheets: (sharesScenarios: boolean) =>
      Promise.all(
        competitions.map((id) =>
          sheetOf(store, store.competitions.find(id) as Competition, sharesScenarios),
        ),
      ),
    trainings: trainingLister(store),
    metrics: (training: string) => store.trainings.metricsOf(training),
    zip: (bundle: string): Promise<Uint8Array> => zipBundle(store.bundles.load(bundle)),
    /** Workers have machines of their own. */
    checkMachine: (bundle: Bundle) => void (redis ?? checkMachine(bundle, machine)),

    /** As JSON text, which is quicker to pass between threads than its objects. */
    async replay(suite: Suite, bundle: string, opponent: number, episode: EpisodeChoice) {
      return JSON.stringify(
        await replayEpisode(store, suite, { bundle, opponent, episode }, machine),
      );
    },
  };
}

export type Queries = ReturnType<typeof openQueries>;

export interface Question {
  name: keyof Queries;
  args: unknown[];
}

/** An error loses its class between threads, so a refusal travels as data. */
export type Reply = { value: unknown } | { refusal: string; isAgents: boolean };
