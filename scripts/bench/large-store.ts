import { Match } from "@redoubt/arenas";
import { bundleOf, Tally } from "@redoubt/runner";
import { Random, readScenario, streamWords } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";

/** Fills a database with entries whose scores are made up, and as close together as real ones. */
export async function fillStore(path: string, entries: number, episodes: number): Promise<void> {
  const match = await Match.open(readScenario("cage4"));
  const { spec } = match.createBatch(1);
  const random = new Random(streamWords(0, 0, "benchmark", 1));
  const store = new Store(path);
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
    const draft = store.draftRun(bundle, { match, seed: 0, episodes });
    tally.add(chunk, figures);
    draft.addChunk(chunk, figures, spec.figures);
    draft.commit({ ...tally.summary(), seconds: 0, log: "", isTrusted: false });
    draft.dispose();
    store.submit(bundle);
  }
  store.close();
}
