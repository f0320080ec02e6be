import type { Game } from "@redoubt/arenas";
import {
  agentStreams,
  type Batch,
  findNamed,
  InputError,
  refuseSnapshots,
  seatsBatch,
  seatsOfSide,
  type Team,
} from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { isChallenge } from "../bundle/challenge.ts";
import { failureOf } from "../failure.ts";
import type { Limits } from "../limits.ts";
import type { Simulation } from "../protocol/simulator-server.ts";
import { checkFit } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { SeatedProgram } from "./program-team.ts";
import { TeamFailure } from "./scored-team.ts";
import { prepareFor } from "./session.ts";

/** A bundle, and the agents that it plays. */
export interface Teammate {
  bundle: Bundle;
  agents: string[];
}

export interface TeamOptions extends CommandOptions {
  size: number;
  wrappers: string[];
  limits: Limits;
  /** The bundle that the game's lineup names. */
  opponent?: Bundle;
  /** Stands between the whole team's batch and everyone who uses it. */
  follow(batch: Batch): Batch;
}

/** A simulation in which bundles play some seats, confined and through their own wrappers. */
export async function withTeammates(
  game: Game,
  teammates: Teammate[],
  { size, wrappers, opponent, follow, ...options }: TeamOptions,
  cleanUp: AsyncDisposableStack,
): Promise<Simulation> {
  const { spec } = game.createBatch(1);
  const own = seatsOfSide(spec, game.side.name);
  const seatOf = (name: string) => findNamed("agent", name, own, (seat) => spec.agents[seat].name);
  const bySeat = new Map<number, string[]>();
  for (const { bundle, agents } of teammates) {
    checkFit(bundle, game);
    if (isChallenge(bundle.manifest)) continue;
    for (const name of agents) bySeat.set(seatOf(name), bundle.manifest.wrappers);
  }
  const open = own.filter((seat) => !bySeat.has(seat));
  if (open.length === 0) throw new InputError("the teammates take every seat; leave one open");
  const batch = follow(game.createBatch(size, wrappers, bySeat));

  const players: Team[] = [];
  for (const { bundle, agents } of teammates)
    players.push(await seatBundle(bundle, "teammate", batch, agents.map(seatOf), options, cleanUp));
  if (opponent) players.push(await seatOpponent(opponent, game, batch, options, cleanUp));

  let tick = 0;
  let hasActed = false;
  return {
    batch: {
      ...seatsBatch(batch, open),
      memory: refuseSnapshots("bundles play its other seats, and what they remember is their own"),
    },
    async reset({ seed, slots, episodes }) {
      if (slots.length !== size || slots.some((slot, index) => slot !== index))
        throw new InputError("bundles start their episodes together; reset every slot at once");
      for (const slot of slots) batch.reset(slot, seed, episodes[slot]);
      tick = 0;
      hasActed = false;
      const words = agentStreams(batch, seed, episodes);
      for (const player of players) await player.begin(size, words);
    },
    async step() {
      // A step that is refused can be tried again, and the bundles must not be asked twice.
      if (!hasActed && batch.live.includes(1))
        await Promise.all(players.map((player) => player.act(tick)));
      hasActed = true;
      batch.step();
      hasActed = false;
      tick++;
    },
  };
}

/** One bundle's processes, which the user may keep waiting for any time. */
class Player implements AsyncDisposable {
  constructor(
    private readonly title: string,
    private readonly program: SeatedProgram,
  ) {}

  begin(count: number, words: Int32Array[]): Promise<void> {
    return this.ask(() => this.program.begin(count, words));
  }

  async act(tick: number): Promise<void> {
    if (!this.program.isStarted) throw new InputError(`${this.title} has failed; reset to go on`);
    return this.ask(() => this.program.act(tick));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.program.close();
  }

  private async ask(request: () => Promise<void> | undefined): Promise<void> {
    try {
      await request();
      // This also stops its clock.
      this.program.takeLog();
    } catch (error) {
      await this.program.close();
      throw error instanceof TeamFailure
        ? new InputError(`${this.title} failed: ${error.message}`)
        : error;
    }
  }
}

/** A bundle in those seats of a batch, confined. It is called `role` when it fails. */
async function seatBundle(
  bundle: Bundle,
  role: "teammate" | "opponent",
  batch: Batch,
  seats: number[],
  { limits, ...options }: CommandOptions & { limits: Limits },
  cleanUp: AsyncDisposableStack,
): Promise<Team> {
  const { name } = bundle.manifest;
  if (isChallenge(bundle.manifest))
    throw new InputError(
      `${name} is a challenge submission, which plays only as a whole team, in an evaluation`,
    );
  const own = seatsBatch(batch, seats);
  const { program } = await prepareFor(bundle, own.spec, limits, options, cleanUp).catch(
    (error) => {
      throw role === "opponent"
        ? new InputError(`the opponent ${name}: ${failureOf(error).message}`)
        : error;
    },
  );
  const seated = new SeatedProgram(own, seats, program, limits);
  return cleanUp.use(new Player(`the ${role} ${name}`, seated));
}

/** The bundle that a game's lineup names, in its own side's seats of that game's batch. */
function seatOpponent(
  opponent: Bundle,
  game: Game,
  batch: Batch,
  options: CommandOptions & { limits: Limits },
  cleanUp: AsyncDisposableStack,
): Promise<Team> {
  const own = seatsOfSide(batch.spec, game.side.name);
  const seats = [...batch.agents.keys()].filter((seat) => !own.includes(seat));
  return seatBundle(opponent, "opponent", batch, seats, options, cleanUp);
}

/** A team in this thread, which has the scored side's seats of the game's batch, together with the opposing bundle. */
export async function withOpponent(
  team: Team,
  ...seating: Parameters<typeof seatOpponent>
): Promise<Team> {
  const [, game, { spec }] = seating;
  const seats = seatsOfSide(spec, game.side.name);
  const opponent = await seatOpponent(...seating);
  return {
    async begin(count, words) {
      await team.begin(
        count,
        seats.map((seat) => words[seat]),
      );
      await opponent.begin(count, words);
    },
    async act(tick) {
      // Its process works while this thread does.
      await Promise.all([opponent.act(tick), Promise.try(() => team.act(tick))]);
    },
  };
}
