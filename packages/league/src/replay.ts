import { loadArena, Match } from "@redoubt/arenas";
import { type RunOptions, recordEpisode } from "@redoubt/runner";
import { checkWholeNumber, InputError, type Seed, unknownName } from "@redoubt/sim-core";
import type { Store, StoredTrial } from "@redoubt/store";
import { runOf } from "./boards.ts";
import { isScored } from "./ranking.ts";
import { extremesOf } from "./report.ts";

export type EpisodeChoice = number | "worst" | "best";

export interface Replay<Recording = object> {
  submission: string;
  bundle: string;
  arena: string;
  scenario: string;
  red: string;
  seed: Seed;
  episode: number;
  /** Of its run. */
  episodes: number;
  agents: string[];
  score: number;
  storedScore: number;
  /** Null if the score and every other figure came out as they are stored. */
  discrepancy: string | null;
  recording: Recording;
}

/** Plays a stored episode again, and checks it against the store. */
export async function replayEpisode(
  store: Store,
  trial: StoredTrial,
  hash: string,
  choice: EpisodeChoice,
  options: RunOptions,
): Promise<Replay> {
  const { run, episode, stored } = store.snapshot(() => {
    const run = runOf(store, trial, hash);
    if (!isScored(run)) throw new InputError("that run has no score, and so no episodes to replay");
    const episode =
      typeof choice === "number"
        ? choice
        : extremesOf(store.scoresOf(run.id), trial.better)[choice][0].episode;
    checkWholeNumber("the episode", episode, 0, trial.episodes - 1);
    return { run, episode, stored: store.figuresOf(run.id, episode) };
  });
  const match = await openStoredMatch(store, trial);
  const bundle = store.bundle(hash);
  const { agents, recording, figures } = await recordEpisode(
    bundle,
    { ...trial, match },
    episode,
    options,
  );

  const metric = match.arena.metric.figure;
  const storedFigures = new Map(
    Object.keys(run.figures).map((name, index) => [name, stored[index]]),
  );
  const changed = [metric, ...storedFigures.keys()].find(
    (name) => figures[name] !== storedFigures.get(name),
  );
  return {
    submission: bundle.manifest.name,
    bundle: hash,
    arena: trial.arena,
    scenario: trial.scenarioName,
    red: trial.red,
    seed: trial.seed,
    episode,
    episodes: trial.episodes,
    agents,
    score: figures[metric],
    storedScore: storedFigures.get(metric) as number,
    discrepancy:
      changed === undefined
        ? null
        : `This is not the stored episode: its ${changed} is ${figures[changed]}, and the stored one is ${storedFigures.get(changed)}. The agent does not repeat.`,
    recording,
  };
}

async function openStoredMatch(store: Store, trial: StoredTrial): Promise<Match> {
  const { rulesVersion } = (await loadArena(trial.arena)).arena;
  if (trial.rulesVersion !== rulesVersion) {
    throw new InputError(
      `that run was played under rules version ${trial.rulesVersion}, and this release has ${rulesVersion}; evaluate the bundle again`,
    );
  }
  return Match.open(store.scenarioOf(trial), trial.red);
}

/** The episode as lines of text: the truth, or only what that agent saw. */
export async function narrateReplay({ arena, agents, recording }: Replay, agent?: string) {
  if (agent !== undefined && !agents.includes(agent))
    throw new InputError(unknownName("agent", agent, agents));
  const seat = agent === undefined ? undefined : agents.indexOf(agent);
  return (await loadArena(arena)).arena.narrate(recording, seat);
}
