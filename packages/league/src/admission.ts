import { type Bundle, checkBuilds, checkFit, locateBundle, readBundle } from "@redoubt/runner";
import { openTrial } from "./trial.ts";

/** Reads a bundle and makes every check that needs no play. Throws a `SubmissionError` if one fails. */
export async function admit(reference: string, leaveOut: string[]): Promise<Bundle> {
  return checkBundle(await readBundle(locateBundle(reference), leaveOut));
}

export async function checkBundle(bundle: Bundle): Promise<Bundle> {
  checkFit(bundle, (await openTrial({}, bundle)).match);
  await checkBuilds(bundle);
  return bundle;
}
