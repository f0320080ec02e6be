import { existsSync } from "node:fs";
import { type Bundle, locateBundle, readBundle, shippedBundles } from "@redoubt/runner";
import { InputError, spellingOf, unknownName } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { shortHash } from "../boards/wording.ts";

/** The one with that name, or whose hash starts so, if there is any. */
export function pickBundle<Known extends { name: string; hash: string }>(
  known: readonly Known[],
  reference: string,
): Known | undefined {
  const names = known.map(({ name }) => name);
  const spelling = spellingOf(reference.normalize(), names);
  const found = known.filter(
    ({ name, hash }) => name === spelling || (reference.length >= 6 && hash.startsWith(reference)),
  );
  if (found.length <= 1) return found[0];
  const hashes = found.map(({ hash }) => shortHash(hash)).join(", ");
  throw new InputError(
    `${found.length} stored bundles are called ${reference}; give one of their hashes: ${hashes}`,
  );
}

/** A bundle given as a path, a shipped name, a stored name or the start of a stored hash. */
export async function findBundle(
  store: Store,
  reference: string,
  leaveOut: string[],
): Promise<Bundle> {
  if (existsSync(reference) || spellingOf(reference, shippedBundles()))
    return readBundle(locateBundle(reference), leaveOut);
  const stored = store.bundles.list();
  const found = pickBundle(stored, reference);
  if (found) return store.bundles.load(found.hash);
  const known = new Set([...shippedBundles(), ...stored.slice(-20).map(({ name }) => name)]);
  throw new InputError(`${unknownName("bundle", reference, known)}, or a path or a stored hash`);
}
