import { type Bundle, checkBuilds, checkFit, DEFAULT_LIMITS } from "@redoubt/runner";
import { chooseGame } from "../runs/choice.ts";

/** A bundle that has passed every check that needs no play, and the side that it plays. */
export interface Admitted {
  bundle: Bundle;
  side: string;
}

/** Throws a `SubmissionError` if a check fails. The bundle is built under those limits. */
export async function admit(bundle: Bundle, limits = DEFAULT_LIMITS): Promise<Admitted> {
  const { game } = await chooseGame({}, bundle);
  checkFit(bundle, game);
  await checkBuilds(bundle, limits);
  return { bundle, side: game.side.name };
}
