import { hash } from "node:crypto";
import { NO_OPPONENT, type ScenarioDocument } from "@redoubt/sim-core";

/** A built-in script by its name, or a bundle by its hash. Null leaves the side open to any entry. */
export type Player = { script: string } | { bundle: string } | null;

/** Who plays each side. */
export type Lineup = Record<string, Player>;

/** What is played, in every episode alike. Plain JSON. */
export interface Match {
  scenario: ScenarioDocument;
  rulesVersion: number;
  lineup: Lineup;
  wrappers: string[];
}

export const scriptOf = (player: Player) => (player && "script" in player ? player.script : null);

/** The side that is scored: the first that no script plays. */
export const sideOf = ({ lineup }: Match) =>
  Object.keys(lineup).find((side) => scriptOf(lineup[side]) === null) as string;

export const opponentOf = ({ lineup }: Match) =>
  Object.values(lineup).map(scriptOf).find(Boolean) ?? NO_OPPONENT;

/** The same for matches that one batch can play, whichever bundles are in its seats. */
export function hashOfMatch({ scenario, rulesVersion, lineup, wrappers }: Match): string {
  const scripts = Object.values(lineup).map(scriptOf);
  return hash(
    "sha256",
    JSON.stringify([scenario.hash, rulesVersion, scripts, wrappers.toSorted()]),
  );
}
