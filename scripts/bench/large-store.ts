import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Game } from "@redoubt/arenas";
import { bundleOf, runOf, suiteOf, Tally } from "@redoubt/runner";
import { Random, readScenario, streamWords } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { folder } from "./measuring.ts";

/** Makes a competition once, and returns its flags. Its entries' means lie within `spread` of each other. */
export async function largeStore(entries = 1000, episodes = 1000, spread = 60): Promise<string> {
  const cup = { scenarios: ["cage4"], red: ["finite-state"], episodes, seed: 0 };
  writeFileSync(join(folder, "cup.json"), JSON.stringify(cup));
  const name = `large-${entries}.db`;
  if (!existsSync(join(folder, name)))
    await fillStore(join(folder, name), entries, episodes, spread);
  return `--db ${name} --competition cup.json`;
}

/** Fills a database with entries whose scores are made up. With no spread, all are the same. */
async function fillStore(
  path: string,
  entries: number,
  episodes: number,
  spread: number,
): Promise<void> {
  const game = await Game.open(readScenario("cage4"));
  const { spec } = game.createBatch(1);
  const suite = await suiteOf([runOf(game.match, 0, episodes)]);
  using store = new Store(path);
  store.trials.saveScenario(game.match.scenario);
  for (let entry = 0; entry < entries; entry++) {
    const manifest = JSON.stringify({
      name: `agent-${entry}`,
      team: `team-${entry % 50}`,
      command: ["true"],
    });
    const bundle = bundleOf(new Map([["submission.json", Buffer.from(manifest)]]), "benchmark");
    const random = new Random(streamWords(0, spread && entry, "benchmark", 1));
    const level = 100 + spread * random.next();
    const figures = Float64Array.from(
      { length: episodes * spec.figures.length },
      () => -Math.round(level + 140 * (random.next() - 0.5)),
    );
    const chunk = { seed: 0, first: 0, count: episodes };
    const tally = new Tally(spec, "score", episodes);
    using draft = store.runs.draft();
    tally.add(chunk, figures);
    draft.addChunk(chunk, figures);
    store.exclusively(() => {
      store.bundles.save(bundle, suite.side);
      store.bundles.submit(bundle.hash);
      draft.commit(suite, bundle.hash, {
        ...tally.summary(),
        seconds: 0,
        log: "",
        isTrusted: false,
      });
    });
  }
}
