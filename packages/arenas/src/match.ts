import { isMainThread } from "node:worker_threads";
import {
  type Arena,
  type Batch,
  checkWholeNumber,
  type Game,
  InputError,
  inField,
  type Metric,
  type Opponent,
  type Playthrough,
  type ScenarioDocument,
  type Seed,
  unknownName,
  type Wrapper,
} from "@redoubt/sim-core";
import { loadArena, type RegisteredArena } from "./registry.ts";

const MAX_BATCH_SIZE = 16_384;

/** The name of the process warning for a scenario that loads, but is unlikely to be what was meant. */
export const SCENARIO_WARNING = "ScenarioWarning";
const warned = new Set<string>();

/** A checked scenario and a chosen opponent: all that a batch needs but its wrappers. */
export class Match {
  readonly arena: Arena;
  readonly opponent: Opponent;

  static async open(scenario: ScenarioDocument, red?: string | Opponent): Promise<Match> {
    const registered = await inField(scenario.source, "arena", () => loadArena(scenario.arena));
    const game = await registered.arena.load(scenario);
    for (const warning of isMainThread ? (game.warnings ?? []) : []) {
      if (!warned.has(warning)) process.emitWarning(warning, SCENARIO_WARNING);
      warned.add(warning);
    }
    return new Match(registered, scenario, game, red ?? game.defaultOpponent);
  }

  private constructor(
    private readonly registered: RegisteredArena,
    readonly scenario: ScenarioDocument,
    private readonly game: Game,
    red: string | Opponent,
  ) {
    this.arena = registered.arena;
    this.opponent =
      typeof red === "string" ? find(game.opponentKind ?? "opponent", red, game.opponents) : red;
  }

  /** The same scenario with another opponent. */
  against(red: string): Match {
    return new Match(this.registered, this.scenario, this.game, red);
  }

  /** The one that ranks comes first. */
  get metrics(): Metric[] {
    return [this.arena.metric, ...(this.arena.otherMetrics ?? [])];
  }

  playByHand(seed: Seed): Playthrough {
    if (this.game.playByHand) return this.game.playByHand(this.opponent, seed);
    throw new InputError(
      `the ${this.arena.name} arena has several agents, and cannot be played by hand`,
    );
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
