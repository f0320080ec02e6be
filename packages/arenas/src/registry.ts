import {
  type Arena,
  DEFAULT_ARENA,
  InputError,
  unknownName,
  type Wrapper,
} from "@redoubt/sim-core";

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
  [
    "attack-graph",
    {
      defaultScenario: "chain-10",
      load: async () => ({
        arena: (await import("@redoubt/arena-attack-graph")).attackGraph,
        wrappers: [],
      }),
    },
  ],
  [
    "coverage",
    {
      defaultScenario: "FuzzSimpleBits-v0",
      async load() {
        const { coverage, coverageWrappers } = await import("@redoubt/arena-coverage");
        return { arena: coverage, wrappers: coverageWrappers };
      },
    },
  ],
]);

function entryOf(name: string) {
  const entry = ARENAS.get(name);
  if (!entry) throw new InputError(unknownName("arena", name, ARENAS.keys()));
  return entry;
}

export const loadArena = (name: string) => entryOf(name).load();
export const defaultScenarioOf = (name = DEFAULT_ARENA) => entryOf(name).defaultScenario;
