import { type Arena, InputError, unknownName, type Wrapper } from "@redoubt/sim-core";

export interface RegisteredArena {
  arena: Arena;
  /** Its named wrappers, in the order in which they apply. */
  wrappers: readonly Wrapper[];
}

/** Each arena loads only when it is used, so none adds to another's start-up time. */
export const ARENAS = new Map<
  string,
  { defaultScenario: string; load(): Promise<RegisteredArena> }
>([
  [
    "enterprise",
    {
      defaultScenario: "cage4",
      load: async () => ({
        arena: (await import("@redoubt/arena-enterprise")).enterprise,
        wrappers: (await import("@redoubt/wrappers")).enterpriseWrappers,
      }),
    },
  ],
]);

export function loadArena(name: string): Promise<RegisteredArena> {
  const entry = ARENAS.get(name);
  if (!entry) throw new InputError(unknownName("arena", name, ARENAS.keys()));
  return entry.load();
}
