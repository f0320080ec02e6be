import { existsSync } from "node:fs";
import { Game, opposingBundle } from "@redoubt/arenas";
import {
  type Backend,
  type Bundle,
  checkFit,
  locateBundle,
  type OpposedGame,
  openAgainst,
  openAgainstBundle,
  playerOf,
  type Run,
  readBundle,
  Scheduler,
  SubmissionError,
  type Suite,
  shippedBundles,
  suiteOf,
} from "@redoubt/runner";
import { InputError, isSameName, type Progress, type Side, spellingOf } from "@redoubt/sim-core";
import type { Store, StoredBundle } from "@redoubt/store";
import { type Board, boardOf } from "./boards/boards.ts";
import { scoredBy } from "./boards/metrics.ts";
import { withoutFailed } from "./boards/opposition.ts";
import type { Contender } from "./boards/ranking.ts";
import { chooseScenario, type OpposedRun, type RunChoice, runIn } from "./runs/choice.ts";
import { storeRun } from "./runs/evaluation.ts";

export const DEFAULT_TOURNAMENT_EPISODES = 200;

/** Bundles of an arena's first side, and all that each of them meets. */
export interface Tournament {
  rows: Bundle[];
  columns: OpposedRun[];
  /** The second side. */
  other: Side;
}

const distinctBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string) => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

/** A bundle that cannot be read or is of the wrong kind stops the command, and the message must say which. */
async function named<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof SubmissionError)) throw error;
    throw new SubmissionError(error.status, `${name}: ${error.message}`);
  }
}

/**
 * Sorts bundles into their sides. A name that is no bundle's is a built-in opponent's, as those in
 * `opponents` are first. A side that has nobody gets its usual player.
 */
export async function readTournament(
  references: readonly string[],
  opponents: readonly string[],
  given: RunChoice,
): Promise<Tournament> {
  const choice = { ...given, episodes: given.episodes ?? DEFAULT_TOURNAMENT_EPISODES };
  const read = (name: string) => readBundle(locateBundle(name), choice.leaveOut);
  const { bundles: paths = [], scripts = [] } = Object.groupBy(references, (name) =>
    existsSync(name) || spellingOf(name, shippedBundles()) ? "bundles" : "scripts",
  );
  const bundles = await Array.fromAsync(paths, read);
  const { arena } = await Game.open(await chooseScenario(choice, bundles[0]));
  const [own, other] = arena.sides;
  if (other === undefined)
    throw new InputError(
      `the ${arena.name} arena has one side; "redoubt evaluate" ranks its bundles`,
    );

  const isRival = ({ manifest }: Bundle) =>
    manifest.arena === arena.name && isSameName(manifest.side ?? "", other.name);
  const { rows = [], rivals = [] } = Object.groupBy(
    distinctBy(bundles, ({ hash }) => hash),
    (bundle) => (isRival(bundle) ? "rivals" : "rows"),
  );
  const scenario = await chooseScenario(
    {
      ...choice,
      scenario: choice.scenario ?? rivals[0]?.manifest.scenario ?? other.defaultScenario,
    },
    bundles[0],
  );
  const game = await Game.open(scenario);
  for (const bundle of rows) await named(bundle.manifest.name, async () => checkFit(bundle, game));
  if (rows.length === 0) {
    if (other.defaultOpponent === undefined)
      throw new InputError(`give a bundle for ${own.name} too`);
    rows.push(await read(other.defaultOpponent));
  }
  const games: OpposedGame[] = [
    ...(await Array.fromAsync(rivals, (bundle) => openAgainstBundle(scenario, own.name, bundle))),
    ...(await Array.fromAsync([...scripts, ...opponents], (name) =>
      openAgainst(scenario, own.name, name, choice),
    )),
  ];
  if (games.length === 0) games.push(await openAgainst(scenario, own.name, undefined));
  const columns = distinctBy(games, ({ game }) => JSON.stringify(game.match.lineup)).map(
    ({ game, opponent }) => ({ run: runIn(game, choice, rows), opponent }),
  );
  return { rows, columns, other };
}

const suiteOfColumns = ({ columns }: Tournament) => suiteOf(columns.map(({ run }) => run));

/** Plays each pair that the store lacks, and returns how many those were. */
export async function playTournament(
  store: Store,
  tournament: Tournament,
  backend: Backend,
  { progress, retryFailed }: { progress?: Progress; retryFailed?: boolean } = {},
): Promise<number> {
  const suite = await suiteOfColumns(tournament);
  const statuses = store.runs.statusesOf(suite);
  const due = tournament.rows.flatMap((bundle) =>
    tournament.columns.flatMap((column, index) => {
      const status = statuses[index].get(bundle.hash)?.status;
      return status === undefined || (retryFailed && status !== "ok") ? { bundle, ...column } : [];
    }),
  );
  if (due.length === 0) return 0;
  const scheduler = new Scheduler(backend);
  using bar = progress?.("The tournament", due.length * suite.episodes);
  const played = await Promise.allSettled(
    due.map(({ run, ...contestants }) =>
      storeRun(store, contestants, run, (addChunk) =>
        scheduler.play({
          run,
          load: () => contestants,
          onChunk(chunk, figures) {
            addChunk(chunk, figures);
            bar?.advance(chunk.count);
          },
        }),
      ),
    ),
  );
  for (const pair of played) if (pair.status === "rejected") throw pair.reason;
  return due.length;
}

/** A board for each side. The first one's means are the cross table. */
export async function tournamentBoards(store: Store, tournament: Tournament): Promise<Board[]> {
  const { rows, columns, other } = tournament;
  const bundles = [...rows, ...columns.flatMap(({ opponent }) => opponent ?? [])];
  const first: Suite = { ...(await suiteOfColumns(tournament)), isTwoSided: true };
  const stored = new Map(store.bundles.list().map((bundle) => [bundle.hash, bundle]));
  const entrantsOf = (side: string) =>
    bundles
      .map(({ hash }) => ({ bundle: stored.get(hash) as StoredBundle }))
      .filter(({ bundle }) => bundle.side === side);
  const [{ run }] = columns;
  const metOn = (bundle: Bundle): Run => ({
    ...run,
    match: { ...run.match, lineup: { [first.side]: playerOf(bundle), [other.name]: null } },
  });
  const second: Suite = { ...(await suiteOf(rows.map(metOn))), isTwoSided: true };

  return store.snapshot(() => {
    const suites = withoutFailed(store, [first, second], bundles);
    const [metric] = other.metrics;
    const byRow = rows.map(({ hash }) => store.runs.of(first, hash));
    const scripts = first.opponents.flatMap((opponent, column): Contender[] => {
      if (opposingBundle(opponent)) return [];
      const runs = byRow.map((runs) => runs[column]);
      const isMeasured = runs.every(
        (run) => run?.status !== "ok" || (metric.negates ?? metric.figure) in run.figures,
      );
      const bundle = {
        hash: "",
        name: opponent.red,
        team: "",
        technique: "Built in",
        arena: first.arena,
        side: other.name,
        wrappers: [],
        obstacle: null,
      };
      // A script never fails, so a failure in its column is the row's.
      const own = runs.map((run) =>
        isMeasured && run?.status === "ok" ? scoredBy(store, first, metric, run) : undefined,
      );
      return isMeasured ? [{ bundle, runs: own }] : [];
    });
    const boards = suites.map((suite, index) =>
      boardOf(store, suite, {
        entrants: entrantsOf(suite.side),
        scripts: index === 1 ? scripts : [],
      }),
    );
    return boards.filter(({ entries }) => entries.length > 0);
  });
}
