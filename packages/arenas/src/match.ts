import {
  type Arena,
  type Batch,
  checkWholeNumber,
  fieldError,
  type Game,
  InputError,
  type Opponent,
  type ScenarioDocument,
  unknownName,
  type Wrapper,
} from "@redoubt/sim-core";
import { ARENAS, type RegisteredArena } from "./registry.ts";

export const MAX_BATCH_SIZE = 16_384;

/** A checked scenario and a chosen opponent: all that a batch needs but its wrappers. */
export class Match {
  readonly arena: Arena;
  readonly opponent: Opponent;
  private readonly wrappers: readonly Wrapper[];
  private readonly game: Game;

  static async open(scenario: ScenarioDocument, red?: string | Opponent): Promise<Match> {
    const entry = ARENAS.get(scenario.arena);
    if (!entry)
      throw fieldError(
        scenario.source,
        "arena",
        unknownName("arena", scenario.arena, ARENAS.keys()),
      );
    return new Match(await entry.load(), scenario, red);
  }

  private constructor(
    { arena, wrappers }: RegisteredArena,
    readonly scenario: ScenarioDocument,
    red: string | Opponent | undefined,
  ) {
    this.arena = arena;
    this.wrappers = wrappers;
    this.game = arena.load(scenario);
    this.opponent =
      typeof red === "object"
        ? red
        : find("red strategy", red ?? this.game.defaultOpponent, this.game.opponents);
  }

  /** Named wrappers apply in the arena's fixed order, and then the user's own in the order given. */
  createBatch(size: number, wrappers: readonly (string | Wrapper)[] = []): Batch {
    checkWholeNumber("the batch size", size, 1, MAX_BATCH_SIZE);
    const named = wrappers.flatMap((item) =>
      typeof item === "string" ? find("wrapper", item, this.wrappers) : [],
    );
    const chain = [
      ...this.wrappers.filter((wrapper) => named.includes(wrapper)),
      ...wrappers.filter((item) => typeof item !== "string"),
    ];
    const arrange = (plain: unknown) =>
      chain.reduce((view, wrapper) => wrapper.arrange?.(view) ?? view, plain);
    const batch = this.game.createBatch(size, this.opponent, arrange);
    return chain.reduce((inner, wrapper) => wrapper.wrap?.(inner) ?? inner, batch);
  }
}

function find<Item extends { name: string }>(
  what: string,
  name: string,
  items: readonly Item[],
): Item {
  const item = items.find((item) => item.name === name);
  if (!item)
    throw new InputError(
      unknownName(
        what,
        name,
        items.map((item) => item.name),
      ),
    );
  return item;
}
