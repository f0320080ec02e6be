import { findSide, Game, type Match, sideOf } from "@redoubt/arenas";
import {
  type Arena,
  type Chunk,
  checkWholeNumber,
  InputError,
  inField,
  type Seed,
} from "@redoubt/sim-core";
import type { Bundle } from "./bundle/bundle.ts";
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
      throw new InputError(`is "${own.name}", but "${side.name}" is open`);
  });
  check("wrappers", () => game.namedWrappers(manifest.wrappers));
}

/** The run with that bundle on its open side. */
export async function enter(bundle: Bundle, run: Run): Promise<Run> {
  const { match } = run;
  checkFit(bundle, await Game.of(match));
  const lineup = { ...match.lineup, [sideOf(match)]: { bundle: bundle.hash } };
  return { ...run, match: { ...match, lineup, wrappers: bundle.manifest.wrappers } };
}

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
