import type { Arena, Wrapper } from "@redoubt/sim-core";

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
