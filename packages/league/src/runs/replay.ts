import { loadArena } from "@redoubt/arenas";
import { type Machine, recordEpisode, type Suite } from "@redoubt/runner";
import { checkWholeNumber, findNamed, InputError, type Seed } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { isScored } from "../boards/ranking.ts";
import { extremesOf } from "../boards/report.ts";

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

/** Plays a stored episode again, under the limits that it had, and checks it against the store. */
export async function replayEpisode(
  store: Store,
  suite: Suite,
  {
    bundle: hash,
    opponent = 0,
    episode: choice,
  }: { bundle: string; opponent?: number; episode: EpisodeChoice },
  machine: Machine,
): Promise<Replay> {
  const { arena, seed, episodes } = suite;
  const [{ figure: metric, better }] = suite.metrics;
  const { run, episode, stored } = store.snapshot(() => {
    const run = store.runs.of(suite, hash)[opponent];
    if (run === undefined) throw new InputError("it has no run against that opponent");
    if (!isScored(run)) throw new InputError("that run has no score, and so no episodes to replay");
    const episode =
      typeof choice === "number"
        ? choice
        : extremesOf(store.runs.scoresOf(run.id), better)[choice][0].episode;
    checkWholeNumber("the episode", episode, 0, episodes - 1);
    return { run, episode, stored: store.runs.figuresOf(run.id, episode) };
  });
  const { rulesVersion } = await loadArena(arena);
  if (suite.rulesVersion !== rulesVersion) {
    throw new InputError(
      `that run was played under rules version ${suite.rulesVersion}, and this release has ${rulesVersion}; evaluate the bundle again`,
    );
  }
  const against = suite.opponents[opponent];
  const again = store.trials.runAgainst({ ...suite, limits: run.limits ?? suite.limits }, against);
  const contestants = store.bundles.contestants(hash, again);
  const { agents, recording, figures } = await recordEpisode(contestants, again, episode, machine);

  const storedFigures = new Map(
    Object.keys(run.figures).map((name, index) => [name, stored[index]]),
  );
  const changed = [metric, ...storedFigures.keys()].find(
    (name) => figures[name] !== storedFigures.get(name),
  );
  return {
    submission: contestants.bundle.manifest.name,
    bundle: hash,
    arena,
    scenario: against.scenario,
    red: against.red,
    seed,
    episode,
    episodes,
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

/** The episode as lines of text: the truth, or only what that agent saw. */
export async function narrateReplay({ arena, agents, recording }: Replay, agent?: string) {
  const seat =
    agent === undefined ? undefined : agents.indexOf(findNamed("agent", agent, agents, String));
  return (await loadArena(arena)).narrate(recording, seat);
}

/** Where a viewer is to open it, checked, and in the words of the viewer's address. */
export async function viewOf({ arena, agents, recording }: Replay, tick?: number, agent?: string) {
  const last = (await loadArena(arena)).lastTickOf?.(recording) ?? 0;
  if (tick !== undefined) checkWholeNumber("the tick", tick, 0, last);
  return { tick: tick?.toString(), as: agent && findNamed("agent", agent, agents, String) };
}
