import {
  type BundlePlayer,
  findSide,
  Game,
  type Match,
  opposingBundle,
  sideOf,
} from "@redoubt/arenas";
import {
  type Arena,
  type Chunk,
  checkWholeNumber,
  InputError,
  inField,
  type Seed,
} from "@redoubt/sim-core";
import type { Bundle } from "./bundle/bundle.ts";
import { isChallenge } from "./bundle/challenge.ts";
import { MANIFEST } from "./bundle/manifest.ts";
import { invalidUnless } from "./failure.ts";
import { type Limits, limitsOf } from "./limits.ts";

export const MAX_EPISODES = 1_000_000;

/** All that a result depends on. Plain JSON. */
export interface Run {
  match: Match;
  seed: Seed;
  episodes: number;
  limits: Limits;
}

/** Throws an `InputError` for a run that no bundle could play. */
export function runOf(match: Match, seed: Seed, episodes: number, limits?: Partial<Limits>): Run {
  checkWholeNumber("episodes", episodes, 1, MAX_EPISODES);
  return { match, seed, episodes, limits: limitsOf(limits) };
}

/** Refuses a bundle that is for another arena or side, or asks for wrappers that there are not. */
export function checkFit({ manifest }: Bundle, game: Game): void {
  const { arena, side, match } = game;
  const check = (key: string, read: () => unknown) =>
    invalidUnless(() => inField(MANIFEST, key, read));
  check("arena", () => {
    if (manifest.arena === arena.name) return;
    throw new InputError(
      `is "${manifest.arena}", but ${match.scenario.name} is a scenario of "${arena.name}"`,
    );
  });
  check("side", () => {
    const own = findSide(arena, manifest.side);
    if (own.name !== side.name)
      throw new InputError(`is "${own.name}", but a bundle for "${side.name}" is needed here`);
  });
  check("wrappers", () => game.namedWrappers(manifest.wrappers));
}

/** A run's entry, and the bundle that its lineup names, if it names one. */
export interface Contestants {
  bundle: Bundle;
  opponent?: Bundle;
}

/** A bundle, read or stored, as a lineup names it. */
export function playerOf(
  bundle: Bundle | ({ hash: string } & Omit<BundlePlayer, "bundle">),
): BundlePlayer {
  const { name, wrappers } = "manifest" in bundle ? bundle.manifest : bundle;
  return { bundle: bundle.hash, name, wrappers };
}

/** The same episodes as the opposing bundle's run, in which it meets that entry. */
export function reversed(run: Run, entry: BundlePlayer): Run {
  const { match } = run;
  const { side } = opposingBundle(match) as { side: string };
  const lineup = { ...match.lineup, [sideOf(match)]: entry, [side]: null };
  return { ...run, match: { ...match, lineup, wrappers: [] } };
}

/** The run as that bundle plays its open side. */
export async function enter(bundle: Bundle, run: Run): Promise<Run> {
  const { match } = run;
  checkFit(bundle, await Game.of(match));
  return { ...run, match: { ...match, wrappers: bundle.manifest.wrappers } };
}

/** A challenge submission plays one episode after another, as the entry or as its opponent. */
export const isInTurn = ({ match }: Run) =>
  isChallenge(match) || isChallenge(opposingBundle(match) ?? match);

/** Of one size whatever the number of workers, since a module starts each chunk afresh. */
export function chunksOf({ seed, episodes }: Run, arena: Arena): Chunk[] {
  const size = chunkSizeOf({ episodes }, arena);
  return Array.from({ length: Math.ceil(episodes / size) }, (_, index) => {
    const first = index * size;
    return { seed, first, count: Math.min(size, episodes - first) };
  });
}

export const chunkSizeOf = ({ episodes }: Pick<Run, "episodes">, arena: Arena) =>
  Math.min(episodes, arena.chunkEpisodes ?? 100);
