// A competition's rules, and the way into it, as an entrant needs them.

import { findSide, loadArena } from "@redoubt/arenas";
import { objectionTo, practicesOf, type Stage, whyShut } from "@redoubt/league";
import {
  locateBundle,
  type Opponent,
  readBundle,
  type Suite,
  shippedBundles,
} from "@redoubt/runner";
import { isShippedScenario, readScenario } from "@redoubt/sim-core";
import type { Competition, Store } from "@redoubt/store";
import type { CompetitionSheet, SideSheet } from "../api.ts";
import { boardIdOf } from "../catalogue.ts";

const FOLDER = "my-agent";

/** As one word of a shell's command. */
const word = (text: string | number) =>
  /^[\w./+=-]+$/.test(`${text}`) ? text : `'${`${text}`.replaceAll("'", "'\\''")}'`;

/** A file of the organiser's own may have a shipped name. */
function isShipped({ scenario, scenarioHash }: Opponent): boolean {
  try {
    return isShippedScenario(scenario) && readScenario(scenario).hash === scenarioHash;
  } catch {
    return false;
  }
}

/** The command that writes a bundle which this competition takes. */
async function startOf({ competition, suite }: Stage): Promise<string | null> {
  const arena = await loadArena(suite.arena);
  const { starter } = findSide(arena, suite.side);
  if (starter && !objectionTo(competition, starter))
    return `npx redoubt init ${FOLDER} --arena ${suite.arena} --side ${suite.side}`;
  for (const name of shippedBundles().filter((each) => each.startsWith("random"))) {
    const { manifest } = await readBundle(locateBundle(name));
    const fits =
      manifest.arena === suite.arena && findSide(arena, manifest.side).name === suite.side;
    if (fits && !objectionTo(competition, manifest))
      return `cp -r node_modules/redoubt/submissions/${name} ${FOLDER}`;
  }
  return null;
}

/** As near to the competition's own run as a team can play. */
function practiseOf({ opponents, episodes, seed }: Suite, sharesScenarios: boolean): string {
  const command = `npx redoubt evaluate ${FOLDER}`;
  const opponent = opponents.find((each) => sharesScenarios || isShipped(each));
  if (opponent === undefined) return command;
  const scenario = isShipped(opponent) ? opponent.scenario : `./${opponent.scenario}.json`;
  const others = Object.entries(opponent.lineup).flatMap(([side, player]) =>
    player && ("script" in player || shippedBundles().includes(opponent.red))
      ? `--${side} ${word(opponent.red)}`
      : [],
  );
  return [
    command,
    `--scenario ${word(scenario)}`,
    ...others,
    `--episodes ${episodes}`,
    `--seed${`${seed}`.startsWith("-") ? "=" : " "}${word(seed)}`,
  ].join(" ");
}

export async function sheetOf(
  store: Store,
  competition: Competition,
  sharesScenarios: boolean,
): Promise<CompetitionSheet> {
  const { id, description, deadline, closing, suite } = competition;
  const { wrappers = [], chunkEpisodes = 100 } = await loadArena(suite.arena);
  const practices = practicesOf(store, competition);
  const sides = practices.map(
    async (stage): Promise<SideSheet> => ({
      ...stage.suite,
      board: boardIdOf(stage.suite),
      finalBoard: closing?.final ? boardIdOf({ ...stage.suite, stage: "final" }) : null,
      start: await startOf(stage),
      practise: practiseOf(stage.suite, sharesScenarios),
    }),
  );
  const own = practices.flatMap(({ suite }) => suite.opponents).filter((each) => !isShipped(each));
  return {
    ...{ id, description: description ?? null, deadline: deadline ?? null },
    whyShut: whyShut(competition) ?? null,
    limits: suite.limits,
    chunkEpisodes,
    wrappers: competition.wrappers ?? wrappers.map(({ name }) => name),
    ownScenarios: [...new Set(own.map(({ scenarioHash }) => scenarioHash))],
    sides: await Promise.all(sides),
  };
}
