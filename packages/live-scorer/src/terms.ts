// What a game's files must share with what is stored of it.

import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { fieldError } from "@redoubt/sim-core";
import { type LiveAction, type LiveGame, tryLock } from "@redoubt/store";
import type { GameConfig, GameOutline } from "./game/config.ts";
import { isoTime } from "./game/notation.ts";
import { Rulings } from "./rulings.ts";
import { roundAt, roundCount } from "./schedule.ts";

const MOST_MISSED_ROUNDS = 1_000_000;

/** Undefined while a daemon scores into the database. */
export const tryDaemonLock = (db: string) => tryLock(`${realpathSync(db)}-live-lock`);

/** Returns the game's seed, which is `fresh` if it has none yet. */
export function storeTerms(
  { schedule }: GameOutline,
  stored: LiveGame,
  fresh: Uint8Array = randomBytes(32),
): Uint8Array {
  const seed = stored.terms()?.seed ?? fresh;
  stored.setTerms({ ...schedule, seed });
  return seed;
}

export function checkTerms(game: GameOutline, stored: LiveGame, now: number): void {
  const { path, schedule } = game;
  const terms = stored.terms();
  const committed = stored.nextRound();
  if (terms && (committed > 0 || terms.start <= now)) {
    const changed = (field: string, was: string | number) =>
      fieldError(
        path,
        field,
        `was ${was} when this game began; put that back, or for a new game rename the file or give --db another path`,
      );
    if (terms.start !== schedule.start) throw changed("start", isoTime(terms.start));
    if (terms.period !== schedule.period) throw changed("period_s", terms.period / 1000);
  }
  if (Math.min(roundAt(schedule, now), roundCount(schedule)) - committed > MOST_MISSED_ROUNDS)
    throw fieldError(
      path,
      "start",
      `is over ${MOST_MISSED_ROUNDS} unplayed rounds ago; correct it, or set "end"`,
    );
  new Rulings(game, stored.actions()).checkTeams();
}

export const reloadOf = ({ targets }: GameConfig): LiveAction => ({
  kind: "reload",
  targets: targets.length,
  services: targets.flatMap(({ services }) => services).length,
});
