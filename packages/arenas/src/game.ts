import { readFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import {
  type Arena,
  type Batch,
  type CompiledScenario,
  checkWholeNumber,
  type EnvironmentSpec,
  fieldError,
  findNamed,
  type Harvest,
  InputError,
  inField,
  installedPath,
  NO_OPPONENT,
  type Playthrough,
  refuseSnapshots,
  type ScenarioDocument,
  type Script,
  type Scripts,
  type Seed,
  type Side,
  sideSpec,
  type Wrapper,
} from "@redoubt/sim-core";
import {
  type BundlePlayer,
  hashOfMatch,
  type Match,
  opposingBundle,
  scriptOf,
  sideOf,
} from "./match.ts";
import { loadArena } from "./registry.ts";

const MAX_BATCH_SIZE = 16_384;

/** The name of the process warning for a scenario that loads, but is unlikely to be what was meant. */
export const SCENARIO_WARNING = "ScenarioWarning";
const warned = new Set<string>();
const compilations = new WeakMap<ScenarioDocument, ReturnType<typeof compile>>();

async function compile(scenario: ScenarioDocument) {
  const arena = await inField(scenario.source, "arena", () => loadArena(scenario.arena));
  const compiled = await arena.compile(scenario);
  for (const warning of isMainThread ? (compiled.warnings ?? []) : []) {
    if (!warned.has(warning)) process.emitWarning(warning, SCENARIO_WARNING);
    warned.add(warning);
  }
  return { arena, compiled };
}

/** The side with that name, or by default the first, if a bundle can play it. */
export function findSide({ sides }: Arena, name?: string): Side {
  const playable = sides.filter(({ metrics }) => metrics.length > 0);
  return name === undefined ? playable[0] : findNamed("side", name, playable);
}

function findScript(compiled: CompiledScenario, side: Side, name?: string): Script {
  const offered = compiled.scripts[side.name] ?? [];
  return findNamed(side.scriptKind ?? "opponent", name ?? offered[0]?.name ?? NO_OPPONENT, offered);
}

/** A match, compiled and ready to play. */
export class Game {
  readonly match: Match;
  /** The side that is scored. */
  readonly side: Side;

  /**
   * One side against a bundle, or a script by name or of the caller's own. Both have the scenario's
   * defaults. An opponent of null leaves that side open too.
   */
  static async open(
    scenario: ScenarioDocument,
    { side, opponent }: { side?: string; opponent?: string | Script | BundlePlayer | null } = {},
  ): Promise<Game> {
    const { arena, compiled } = await compilations.getOrInsertComputed(scenario, compile);
    const own = findSide(arena, side);
    const other = arena.sides.find((each) => each !== own);
    if (other === undefined) {
      if (typeof opponent === "string") findNamed("opponent", opponent, [NO_OPPONENT], String);
      return new Game(arena, scenario, compiled, {});
    }
    if (opponent === null || (typeof opponent === "object" && "bundle" in opponent)) {
      if (opponent) findSide(arena, other.name);
      return new Game(arena, scenario, compiled, {}, { [other.name]: opponent }, own);
    }
    const script = typeof opponent === "object" ? opponent : findScript(compiled, other, opponent);
    return new Game(arena, scenario, compiled, { [other.name]: script });
  }

  static async of({ scenario, rulesVersion, lineup }: Match): Promise<Game> {
    const { arena, compiled } = await compilations.getOrInsertComputed(scenario, compile);
    if (rulesVersion !== arena.rulesVersion) {
      throw new InputError(
        `it is of rules version ${rulesVersion}, and this release plays ${arena.rulesVersion}`,
      );
    }
    const scripts: Record<string, Script> = {};
    for (const side of arena.sides) {
      const name = scriptOf(lineup[side.name]);
      if (name === null) findSide(arena, side.name);
      else scripts[side.name] = findScript(compiled, side, name);
    }
    return new Game(arena, scenario, compiled, scripts, lineup);
  }

  private constructor(
    readonly arena: Arena,
    scenario: ScenarioDocument,
    private readonly compiled: CompiledScenario,
    private readonly scripts: Scripts,
    others: Match["lineup"] = {},
    scored?: Side,
  ) {
    const { rulesVersion, sides } = arena;
    const players = sides.map(({ name }) => [
      name,
      scripts[name] ? { script: scripts[name].name } : (others[name] ?? null),
    ]);
    this.match = { scenario, rulesVersion, lineup: Object.fromEntries(players), wrappers: [] };
    this.side = scored ?? (sides.find(({ name }) => name === sideOf(this.match)) as Side);
    this.checkOpen(this.side.name);
    this.checkOpen(opposingBundle(this.match)?.side);
  }

  private checkOpen(side = ""): void {
    const reason = this.compiled.closedSides?.[side];
    if (reason) throw fieldError(this.match.scenario.source, "", reason);
  }

  /** The scripts that could play against the scored side. */
  get opposingScripts(): readonly Script[] {
    return Object.entries(this.compiled.scripts).flatMap(([side, scripts]) =>
      side === this.side.name ? [] : scripts,
    );
  }

  harvest(): Harvest | undefined {
    return this.compiled.harvest?.();
  }

  playByHand(seed: Seed): Playthrough {
    if (opposingBundle(this.match))
      throw new InputError("a person plays against built-in opponents only, not bundles");
    if (this.compiled.playByHand) return this.compiled.playByHand(this.scripts, seed);
    throw new InputError(
      `the ${this.arena.name} arena has several agents, and cannot be played by hand`,
    );
  }

  /** The arena's wrappers with these names, in the order in which they apply. */
  namedWrappers(names: readonly string[], side = this.side.name): Wrapper[] {
    const { wrappers = [], sides } = this.arena;
    if (names.length > 0 && side !== sides[0].name)
      throw new InputError(`${side} has no wrappers; leave out ${names.join(", ")}`);
    const named = names.map((name) => findNamed("wrapper", name, wrappers));
    return wrappers.filter((wrapper) => named.includes(wrapper));
  }

  /**
   * Named wrappers apply in the arena's fixed order, and then the user's own in the order given.
   * An agent that is in `bySeat` sees through those wrappers instead. An opposing bundle's agents
   * are in the batch too, with its own wrappers.
   */
  createBatch(
    size: number,
    wrappers: readonly (string | Wrapper)[] = [],
    bySeat: ReadonlyMap<number, readonly string[]> = new Map(),
  ): Batch {
    checkWholeNumber("the batch size", size, 1, MAX_BATCH_SIZE);
    for (const { name } of this.arena.sides) if (!this.scripts[name]) this.checkOpen(name);
    const opponent = opposingBundle(this.match);
    const chain = [
      ...(opponent ? this.namedWrappers(opponent.wrappers, opponent.side) : []),
      ...this.namedWrappers(wrappers.filter((item) => typeof item === "string")),
      ...wrappers.filter((item) => typeof item !== "string"),
    ];
    const arrange = (plain: unknown, agent = 0) => {
      const names = bySeat.get(agent);
      const own = names ? this.namedWrappers(names, this.arena.sides[0].name) : chain;
      const shared = [...own, ...chain].find((each) => names && each.wrap);
      if (shared) throw new InputError(`the wrapper ${shared.name} is for a whole team only`);
      return own.reduce((view, wrapper) => wrapper.arrange?.(view) ?? view, plain);
    };
    const batch = chain.reduce(wrap, this.compiled.createBatch(size, this.scripts, arrange));
    const names = chain.map(({ name }) => name);
    return { ...batch, memory: this.memoryOf(batch, names) };
  }

  /** The environment as the scored side has it. */
  scoredSpec(wrappers?: readonly string[]): EnvironmentSpec {
    return sideSpec(this.createBatch(1, wrappers).spec, this.side.name);
  }

  private memoryOf(batch: Batch, wrappers: string[]): Batch["memory"] {
    const [, foreign] =
      Object.entries(this.scripts).find(
        ([side, script]) => !this.compiled.scripts[side]?.includes(script),
      ) ?? [];
    if (foreign) return refuseSnapshots(`what its opponent ${foreign.name} remembers is unknown`);
    return () => {
      const { version } = JSON.parse(readFileSync(installedPath("package.json"), "utf8"));
      const game = [version, hashOfMatch(this.match), batch.size, ...wrappers].join(" ");
      return { ...batch.memory(), game };
    };
  }
}

/** A wrapper that does not say what it remembers would be restored wrongly, so it is refused. */
function wrap(inner: Batch, wrapper: Wrapper): Batch {
  if (wrapper.wrap === undefined) return inner;
  const batch = wrapper.wrap(inner);
  if (batch.memory && batch.memory !== inner.memory) return batch;
  const memory = refuseSnapshots(`what its wrapper ${wrapper.name} remembers is unknown`);
  return { ...batch, memory };
}
