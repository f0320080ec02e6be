// A file of its own in dist/, so that compiling a module does not wait for all that this loads.
import type { Bundle } from "../bundle/bundle.ts";
import { failureOf } from "../failure.ts";
import { readPolicy } from "../play/scored-policy.ts";
import type { Answer } from "./builder-process.ts";

export async function checkPolicy(bundle: Bundle): Promise<Answer> {
  try {
    if ("policy" in bundle.manifest) await readPolicy(bundle, bundle.manifest.policy);
    return {};
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
