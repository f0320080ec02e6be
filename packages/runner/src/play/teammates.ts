import type { Game } from "@redoubt/arenas";
import {
  agentStreams,
  type Batch,
  findNamed,
  InputError,
  refuseSnapshots,
} from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { isChallenge } from "../bundle/challenge.ts";
import type { Limits } from "../limits.ts";
import type { Simulation } from "../protocol/simulator-server.ts";
import { checkFit } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { startTeam } from "./chunk-player.ts";
import { prepareProgram } from "./program.ts";
import { checkPolicyFits } from "./scored-policy.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** A bundle, and the agents that it plays. */
export interface Teammate {
  bundle: Bundle;
  agents: string[];
}

export interface TeamOptions extends CommandOptions {
  size: number;
  wrappers: string[];
  limits: Limits;
  /** Stands between the whole team's batch and everyone who uses it. */
  follow(batch: Batch): Batch;
}

/** A simulation in which bundles play some seats, confined and through their own wrappers. */
export async function withTeammates(
  game: Game,
  teammates: Teammate[],
  { size, wrappers, limits, follow, ...options }: TeamOptions,
  cleanUp: AsyncDisposableStack,
): Promise<Simulation> {
  const names = game.createBatch(1).spec.agents.map(({ name }) => name);
  const seatOf = (name: string) => names.indexOf(findNamed("agent", name, names, String));
  const bySeat = new Map<number, string[]>();
  for (const { bundle, agents } of teammates) {
    checkFit(bundle, game);
    if (isChallenge(bundle.manifest))
      throw new InputError(
        `${bundle.manifest.name} is a challenge submission, which plays only as a whole team`,
      );
    for (const name of agents) bySeat.set(seatOf(name), bundle.manifest.wrappers);
  }
  const open = [...names.keys()].filter((seat) => !bySeat.has(seat));
  if (open.length === 0) throw new InputError("the teammates take every seat; leave one open");
  const batch = follow(game.createBatch(size, wrappers, bySeat));

  const players: Player[] = [];
  for (const teammate of teammates) {
    const seats = teammate.agents.map(seatOf);
    const { program, dispose } = await prepareProgram(teammate.bundle, limits, options);
    cleanUp.defer(dispose);
    const own = seatsOf(batch, seats);
    if ("policy" in program) await checkPolicyFits(program, own.spec);
    const { name } = teammate.bundle.manifest;
    players.push(cleanUp.use(new Player(name, seats, () => startTeam(own, program, limits))));
  }

  let tick = 0;
  let hasActed = false;
  return {
    batch: seatsOf(batch, open),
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
  private team: ScoredTeam | null = null;

  constructor(
    private readonly name: string,
    private readonly seats: number[],
    private readonly start: () => Promise<ScoredTeam>,
  ) {}

  async begin(count: number, words: Int32Array[]): Promise<void> {
    if (!this.team?.isReusable) await this[Symbol.asyncDispose]();
    this.team ??= await this.start();
    const own = this.seats.map((seat) => words[seat]);
    await this.ask((team) => team.begin(count, own));
  }

  act(tick: number): Promise<void> {
    return this.ask((team) => team.act(tick));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.team?.close();
    this.team = null;
  }

  private async ask(request: (team: ScoredTeam) => Promise<void> | undefined): Promise<void> {
    const { team, name } = this;
    if (team === null) throw new InputError(`the teammate ${name} has failed; reset to go on`);
    try {
      await request(team);
      // This also stops its clock.
      team.takeLog();
    } catch (error) {
      await this[Symbol.asyncDispose]();
      throw error instanceof TeamFailure
        ? new InputError(`the teammate ${name} failed: ${error.message}`)
        : error;
    }
  }
}

/** The batch with only those agents. */
function seatsOf(batch: Batch, seats: number[]): Batch {
  const { spec } = batch;
  return {
    ...batch,
    spec: {
      ...spec,
      sides: [{ ...spec.sides[0], agents: seats.length }],
      agents: seats.map((seat) => spec.agents[seat]),
    },
    agents: seats.map((seat) => batch.agents[seat]),
    changes: undefined,
    isIdle: (slot, agent) => batch.isIdle(slot, seats[agent]),
    ownReward: (slot, agent) => batch.ownReward(slot, seats[agent]),
    memory: refuseSnapshots("bundles play its other seats, and what they remember is their own"),
  };
}
