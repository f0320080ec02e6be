import { findSide, loadArena } from "@redoubt/arenas";
import { type Bundle, locateBundle, readBundle, readPolicy } from "@redoubt/runner";
import { inField } from "@redoubt/sim-core";
import type { RecipeSettings } from "./settings.ts";

/** Enough for a small network to copy a script. */
const IMITATION_UPDATES = 24;

export async function readStartingBundle({ from }: Pick<RecipeSettings, "from">) {
  return from === undefined ? undefined : inField("from", "", () => readBundle(locateBundle(from)));
}

/** Its policy, if that is a network. */
export async function networkOf(bundle?: Bundle) {
  if (bundle === undefined || !("policy" in bundle.manifest)) return undefined;
  const { policy } = await readPolicy(bundle, bundle.manifest.policy);
  return "sizes" in policy ? policy : undefined;
}

/**
 * What a bundle changes of the defaults. A network gives its own shape, so that its weights fit. Any
 * other bundle is imitated, and so is a network if the settings that were given rule its weights out.
 */
export async function settingsFrom(
  bundle: Bundle,
  given: Partial<RecipeSettings>,
): Promise<Partial<RecipeSettings>> {
  const policy = await networkOf(bundle);
  const { algorithm = policy?.exploration === undefined ? "ppo" : "dqn" } = given;
  const { arena, wrappers } = bundle.manifest;
  const side = findSide(await loadArena(arena), bundle.manifest.side).name;
  const imitation = {
    algorithm,
    side,
    ...(algorithm === "ppo" && { imitationUpdates: IMITATION_UPDATES }),
  };
  if (policy === undefined || (algorithm === "ppo") !== (policy.exploration === undefined))
    return imitation;
  const { network, sizes, memory = 0, pooling = false } = policy;
  const shape = {
    network,
    hidden: sizes.slice(1, -1),
    ...(algorithm === "ppo" && { memory, pooling }),
  };
  const fits = Object.entries(shape).every(
    ([key, value]) => `${given[key as keyof typeof shape] ?? value}` === `${value}`,
  );
  return fits ? { algorithm, side, wrappers: [...wrappers], ...shape } : imitation;
}
