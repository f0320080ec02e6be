import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Game } from "@redoubt/arenas";
import { bundleOf, runOf, suiteOf, Tally } from "@redoubt/runner";
import { Random, readScenario, streamWords } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { folder } from "./measuring.ts";

/** Makes a competition of 1,000 entries with 1,000 episodes each, once, and returns its flags. */
export async function largeStore(): Promise<string> {
  const cup = { scenarios: ["cage4"], red: ["finite-state"], episodes: 1000, seed: 0 };
  writeFileSync(join(folder, "cup.json"), JSON.stringify(cup));
  const path = join(folder, "large.db");
  if (!existsSync(path)) await fillStore(path, 1000, cup.episodes);
  return "--db large.db --competition cup.json";
}

/** Fills a database with entries whose scores are made up, and as close together as real ones. */
async function fillStore(path: string, entries: number, episodes: number): Promise<void> {
  const game = await Game.open(readScenario("cage4"));
  const { spec } = game.createBatch(1);
  const suite = await suiteOf([runOf(game.match, 0, episodes)]);
  const random = new Random(streamWords(0, 0, "benchmark", 1));
  using store = new Store(path);
  store.trials.saveScenario(game.match.scenario);
  for (let entry = 0; entry < entries; entry++) {
    const manifest = JSON.stringify({
      name: `agent-${entry}`,
      team: `team-${entry % 50}`,
      command: ["true"],
    });
    const bundle = bundleOf(new Map([["submission.json", Buffer.from(manifest)]]), "benchmark");
    const level = 100 + 60 * random.next();
    const figures = Float64Array.from(
      { length: episodes * spec.figures.length },
      () => -Math.round(level + 140 * (random.next() - 0.5)),
    );
    const chunk = { seed: 0, first: 0, count: episodes };
    const tally = new Tally(spec, "score", episodes);
    using draft = store.runs.draft(suite);
    tally.add(chunk, figures);
    draft.addChunk(chunk, figures, spec.figures);
    store.exclusively(() => {
      store.bundles.save(bundle, suite.side);
      store.bundles.submit(bundle.hash);
      draft.commit(bundle.hash, { ...tally.summary(), seconds: 0, log: "", isTrusted: false });
    });
  }
}
