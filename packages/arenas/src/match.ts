import { hash } from "node:crypto";
import { NO_OPPONENT, type ScenarioDocument } from "@redoubt/sim-core";

/** A bundle by its hash, with what a match must know of it without its files. */
export interface BundlePlayer {
  bundle: string;
  name: string;
  wrappers: string[];
}

/** A built-in script by its name, or a bundle. Null leaves the side open to any entry. */
export type Player = { script: string } | BundlePlayer | null;

/** In place of a side's name, where both are for users to play. */
export const BOTH_SIDES = "both";

/** Who plays each side. */
export type Lineup = Record<string, Player>;

/** What is played, in every episode alike. Plain JSON. */
export interface Match {
  scenario: ScenarioDocument;
  rulesVersion: number;
  lineup: Lineup;
  /** The entry's. */
  wrappers: string[];
}

export const scriptOf = (player: Player) => (player && "script" in player ? player.script : null);

/** The side that is scored: the first that is open. */
export const sideOf = ({ lineup }: Pick<Match, "lineup">) =>
  Object.keys(lineup).find((side) => lineup[side] === null) as string;

/** The bundle that the entry meets, if it meets one, and its side. */
export function opposingBundle({ lineup }: Pick<Match, "lineup">) {
  for (const [side, player] of Object.entries(lineup))
    if (player && "bundle" in player) return { ...player, side };
  return undefined;
}

/** The name of the script or bundle that the entry meets. */
export const opponentOf = (match: Pick<Match, "lineup">) =>
  opposingBundle(match)?.name ??
  Object.values(match.lineup).map(scriptOf).find(Boolean) ??
  NO_OPPONENT;

/** The same for matches that one batch can play, whichever bundles are in its seats. */
export function hashOfMatch({ scenario, rulesVersion, lineup, wrappers }: Match): string {
  const seats = Object.values(lineup).map((player) =>
    player && "script" in player ? player.script : (player?.wrappers ?? wrappers).toSorted(),
  );
  return hash("sha256", JSON.stringify([scenario.hash, rulesVersion, seats]));
}
