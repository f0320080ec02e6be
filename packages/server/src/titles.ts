import { isDeepStrictEqual } from "node:util";
import { matchTitle, shortHash } from "@redoubt/league";
import type { Suite } from "@redoubt/runner";
import { counted } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";

const STAGES = { open: "open", closed: "practice, closed", final: "final" };
const LONGEST_SETTING = 30;

function plainTitle({
  competition,
  stage,
  side,
  isTwoSided,
  opponents,
  episodes,
  seed,
}: Suite): string {
  if (stage !== null) return `${competition}${isTwoSided ? `, ${side}` : ""} (${STAGES[stage]})`;
  return `${matchTitle(opponents[0])}, ${counted(episodes, "episode")}, seed ${seed}`;
}

/** What sets a suite apart from the others of its name, in as few words as will do. */
function differences(store: Store, suite: Suite, twins: Suite[]): string[] {
  const differs = (read: (each: Suite) => unknown) =>
    twins.some((twin) => !isDeepStrictEqual(read(twin), read(suite)));
  const dataOf = (each: Suite) =>
    store.trials.runAgainst(each, each.opponents[0]).match.scenario.data;
  const settings = [...new Set(twins.flatMap((twin) => Object.keys(dataOf(twin))))]
    .filter((key) => differs((each) => dataOf(each)[key]))
    .map((key) => `${key} ${JSON.stringify(dataOf(suite)[key]) ?? "unset"}`);
  const [{ scenarioHash, lineup }] = suite.opponents;
  const isShort = settings.length <= 2 && settings.every(({ length }) => length <= LONGEST_SETTING);
  const players = Object.values(lineup).flatMap((player) =>
    player && "bundle" in player ? `opponent ${shortHash(player.bundle)}` : [],
  );
  return [
    ...(differs(({ side }) => side) ? [suite.side] : []),
    ...(isShort ? settings : [`scenario ${shortHash(scenarioHash)}`]),
    ...(differs(({ opponents }) => opponents[0].lineup) ? players : []),
    ...(differs(({ rulesVersion }) => rulesVersion) ? [`rules version ${suite.rulesVersion}`] : []),
  ];
}

/** A name for each board, and no two alike. */
export function boardTitles(store: Store, suites: readonly Suite[]): string[] {
  const namesakes = Map.groupBy(suites, plainTitle);
  return suites.map((suite) => {
    const title = plainTitle(suite);
    const twins = namesakes.get(title) as Suite[];
    const marks = twins.length > 1 ? differences(store, suite, twins) : [];
    return marks.length > 0 ? `${title} (${marks.join(", ")})` : title;
  });
}
