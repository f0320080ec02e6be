import {
  type Arena,
  type Batch,
  checkWholeNumber,
  type Game,
  InputError,
  inField,
  type Opponent,
  type ScenarioDocument,
  unknownName,
  type Wrapper,
} from "@redoubt/sim-core";
import { loadArena, type RegisteredArena } from "./registry.ts";

export const MAX_BATCH_SIZE = 16_384;

/** A checked scenario and a chosen opponent: all that a batch needs but its wrappers. */
export class Match {
  readonly arena: Arena;
  readonly opponent: Opponent;

  static async open(scenario: ScenarioDocument, red?: string | Opponent): Promise<Match> {
    const registered = await inField(scenario.source, "arena", () => loadArena(scenario.arena));
    const game = registered.arena.load(scenario);
    return new Match(registered, scenario, game, red ?? game.defaultOpponent);
  }

  private constructor(
    private readonly registered: RegisteredArena,
    readonly scenario: ScenarioDocument,
    private readonly game: Game,
    red: string | Opponent,
  ) {
    this.arena = registered.arena;
    this.opponent = typeof red === "string" ? find("red strategy", red, game.opponents) : red;
  }

  /** The same scenario with another opponent. */
  against(red: string): Match {
    return new Match(this.registered, this.scenario, this.game, red);
  }

  /** The arena's wrappers with these names, in the order in which they apply. */
  namedWrappers(names: readonly string[]): Wrapper[] {
    const named = names.map((name) => find("wrapper", name, this.registered.wrappers));
    return this.registered.wrappers.filter((wrapper) => named.includes(wrapper));
  }

  /** Named wrappers apply in the arena's fixed order, and then the user's own in the order given. */
  createBatch(size: number, wrappers: readonly (string | Wrapper)[] = []): Batch {
    checkWholeNumber("the batch size", size, 1, MAX_BATCH_SIZE);
    const chain = [
      ...this.namedWrappers(wrappers.filter((item) => typeof item === "string")),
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
