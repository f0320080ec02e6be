import { existsSync } from "node:fs";
import { DEFAULT_LIMITS, LIMIT_NAMES, type Limits, limitsOf } from "@redoubt/runner";
import { counted, InputError, seedText, shippedNames, spellingOf } from "@redoubt/sim-core";
import type { Competition, CompetitionRules, Store } from "@redoubt/store";
import { adoptOldRuns } from "./adoption.ts";
import { type CompetitionFile, readCompetitionFile } from "./competition-file.ts";
import { dueRunsOf } from "./stages.ts";

export const DEFAULT_COMPETITION = "official";

export const idOf = (found: CompetitionFile | string) =>
  typeof found === "string" ? found : found.id;

export interface RulesOptions {
  /** Whether a changed file or limit is to replace the stored rules of an open competition. */
  mayChange: boolean;
  /** From flags. They win over the file's. */
  limits?: Partial<Limits>;
  notify(message: string): void;
}

/** A competition's file, or the id of one that is stored. Call it first, so that bad input stores nothing. */
export async function findCompetition(
  store: Store,
  reference: string,
): Promise<CompetitionFile | string> {
  const isFile = existsSync(reference) || spellingOf(reference, shippedNames("competitions"));
  const id = spellingOf(
    reference,
    store.competitions.list().map(({ id }) => id),
  );
  return !isFile && id !== undefined ? id : readCompetitionFile(reference);
}

/** The competition under its stored rules, which every command and process plays by. A new file's are stored. */
export function settleRules(
  store: Store,
  found: CompetitionFile | string,
  options: RulesOptions,
): Competition {
  const { mayChange, limits, notify } = options;
  const id = idOf(found);
  const stored = store.competitions.find(id);
  const file = typeof found === "string" ? undefined : found;
  const given = file?.rules ?? (stored as Competition);
  const { description, twoSided, fileLimits, wrappers, deadline } = given;
  const suite = { ...given.suite, limits: limitsOf({ ...limitsAfter(given, stored), ...limits }) };
  const rules = { description, suite, twoSided, fileLimits, wrappers, deadline };
  const changes = stored ? differences(stored, rules) : [];
  if (stored && changes.length === 0) return stored;

  if (stored?.closing) {
    // Flags are for the open competitions beside it, and a release's rules version is not the file's.
    const edits = differences(stored, {
      ...rules,
      suite: { ...suite, limits: stored.suite.limits, rulesVersion: stored.suite.rulesVersion },
    });
    if (file && edits.length > 0) throw changedAfterClosing(file, edits.join(", "));
    if (LIMIT_NAMES.some((name) => changes.includes(name)))
      notify(`${id} is closed, and keeps the limits that it had.`);
    return stored;
  }
  if (stored && !mayChange) {
    notify(
      `${id} keeps its stored rules, which differ in ${changes.join(", ")}. "leaderboard --run", "serve" and "close" change them.`,
    );
    return stored;
  }
  return store.exclusively(() => {
    // Another command may have stored or closed it meanwhile.
    if (JSON.stringify(store.competitions.find(id)) !== JSON.stringify(stored))
      return settleRules(store, found, options);
    for (const scenario of file?.scenarios ?? []) store.trials.saveScenario(scenario);
    for (const { bundle, side } of file?.opponents ?? []) store.bundles.save(bundle, side);
    store.competitions.save(id, rules);
    const competition = store.competitions.find(id) as Competition;
    if (stored)
      notify(
        `${id}: the rules have changed in ${changes.join(", ")}. ${describeDue(store, competition)}`,
      );
    else if (!adoptOldRuns(store, competition, file as CompetitionFile))
      throw changedAfterClosing(file as CompetitionFile, "what its final played");
    return competition;
  });
}

/** A limit stays as it is stored, whether a file or a flag set it, until the file's own changes. */
function limitsAfter({ fileLimits }: CompetitionRules, stored?: Competition): Partial<Limits> {
  const after = (name: keyof Limits) =>
    stored && stored.fileLimits[name] === fileLimits[name]
      ? stored.suite.limits[name]
      : (fileLimits[name] ?? DEFAULT_LIMITS[name]);
  return Object.fromEntries(LIMIT_NAMES.map((name) => [name, after(name)]));
}

/** The keys in which they differ. A scenario counts by its contents, wherever it now lies. */
function differences(before: CompetitionRules, now: CompetitionRules): string[] {
  const comparable = ({
    description,
    suite,
    twoSided,
    fileLimits,
    wrappers,
    deadline,
  }: CompetitionRules) => ({
    description,
    opponents: suite.opponents.map(({ scenarioHash, lineup }) => [scenarioHash, lineup]),
    weights: suite.opponents.map(({ weight }) => weight),
    sides:
      twoSided &&
      [...twoSided.sides.flatMap(({ opponents }) => opponents), ...twoSided.scenarios].map(
        (each) => ({ ...each, scenario: undefined }),
      ),
    episodes: suite.episodes,
    seed: seedText(suite.seed),
    "rules version": suite.rulesVersion,
    limits: LIMIT_NAMES.map((name) => fileLimits[name]),
    ...suite.limits,
    wrappers,
    deadline,
  });
  const old = new Map(Object.entries(comparable(before)));
  return Object.entries(comparable(now)).flatMap(([key, value]) =>
    JSON.stringify(value) === JSON.stringify(old.get(key)) ? [] : key,
  );
}

function describeDue(store: Store, competition: Competition): string {
  const due = dueRunsOf(store, competition);
  const entries = new Set(due.map(({ entry }) => entry.hash)).size;
  return due.length === 0
    ? "Nothing has to be played again."
    : `${counted(due.length, "run")} of ${counted(entries, "bundle")} will be played under them.`;
}

function changedAfterClosing({ path, id }: CompetitionFile, what: string): InputError {
  return new InputError(
    `${path}: ${id} is closed, and this file differs from it in ${what}; give the file a new "id" to start another competition, or undo the change`,
  );
}
