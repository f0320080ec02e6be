import { setTimeout as sleep } from "node:timers/promises";
import {
  type Competition,
  drawFinal,
  type Fixture,
  fixturesOf,
  type PlayOptions,
  playFixture,
  stagesOf,
} from "@redoubt/league";
import { messageOf } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import type { Scoring } from "../api.ts";

const POLL_MILLISECONDS = 100;
const RETRY_MILLISECONDS = 30_000;

export interface ScoringListener {
  progress(scoring: Scoring | null): void;
  notify(message: string): void;
}

/** Plays whatever run is missing from the store, whoever added its entry and whenever. */
export async function scoreForever(
  store: Store,
  competitions: readonly Competition[],
  options: PlayOptions,
  listener: ScoringListener,
): Promise<never> {
  /** Entries that met a fault that is not theirs. They wait, so that the others need not. */
  const setAside = new Map<string, { until: number; cause: string }>();

  async function play(fixture: Fixture): Promise<void> {
    const { hash: bundle, name } = fixture.entry;
    const episodes = fixture.trials.reduce((sum, trial) => sum + trial.episodes, 0);
    let done = 0;
    const advance = (more: number) => {
      done += more;
      listener.progress({ bundle, done, episodes });
    };
    try {
      const progress = { begin: () => advance(0), advance, end() {} };
      await playFixture(store, fixture, { ...options, progress });
      setAside.delete(bundle);
    } catch (error) {
      const cause = messageOf(error);
      if (setAside.get(bundle)?.cause !== cause) listener.notify(`${name} has to wait: ${cause}`);
      setAside.set(bundle, { until: performance.now() + RETRY_MILLISECONDS, cause });
    }
    listener.progress(null);
  }

  for (;;) {
    const { standings } = store.revision();
    for (const competition of competitions) drawFinal(store, competition);
    const fixtures = competitions
      .flatMap((competition) => stagesOf(store, competition))
      .flatMap((stage) => fixturesOf(store, stage));
    const dueAt = ({ entry }: Fixture) => setAside.get(entry.hash)?.until ?? 0;
    for (const fixture of fixtures) if (dueAt(fixture) <= performance.now()) await play(fixture);

    const retryAt = fixtures.reduce((soonest, each) => Math.min(soonest, dueAt(each)), Infinity);
    do await sleep(POLL_MILLISECONDS);
    while (store.revision().standings === standings && performance.now() < retryAt);
  }
}
