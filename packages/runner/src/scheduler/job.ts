import { findSide, type Game, opposingBundle } from "@redoubt/arenas";
import { type Chunk, type EnvironmentSpec, sideSpec } from "@redoubt/sim-core";
import { chargedTo, type Failure, failureOf } from "../failure.ts";
import { MAX_LOG_CHARACTERS } from "../limits.ts";
import type { ChunkResult, Session } from "../play/session.ts";
import { type Contestants, chunksOf, enter, type Run } from "../run.ts";
import { type Success, Tally } from "../tally.ts";
import type { Backend } from "./backend.ts";

export interface JobRequest {
  run: Run;
  /** Called at each of its turns, so that a run that waits holds no files in memory. */
  load(): Contestants;
  /** Whose share of the machine it uses, such as a team's. */
  owner?: string;
  /** Called in order, with a row of figures for each episode of a chunk. */
  onChunk?(chunk: Chunk, figures: Float64Array, names: readonly string[]): void;
  /** Called in order, with what each chunk gathered for a `Harvest`. */
  onGathered?(gathered: object): void;
  signal?: AbortSignal;
}

export type Outcome = (Success | Failure) & {
  /** Without the time for which it waited. */
  seconds: number;
  /** The start of the agents' console output. */
  log: string;
  /** Whether it ran outside the sandbox. */
  isTrusted: boolean;
  /** If it met a bundle: the same episodes as that one's own run. */
  opponent?: Outcome;
};

/** For each lane, how far chunks may run ahead of the first that is missing. It keeps memory flat. */
const LEAD = 4;

/** A run in the scheduler. Its chunks end in any order and count in their own, so timing changes nothing. */
export class Job {
  /** The seconds for which its chunks have held lanes: in all, and since its session opened. */
  readonly used = { total: 0, turn: 0 };
  /** For each chunk under way, when it began. */
  readonly underWay = new Map<number, number>();
  private readonly ending = Promise.withResolvers<Failure | undefined>();
  private readonly chunks: Chunk[];
  private readonly early = new Map<number, ChunkResult>();
  private session?: { opened: Promise<Session>; since: number };
  /** The entry's, and then an opposing bundle's. */
  private tallies?: Tally[];
  private readonly logs = ["", ""];
  private entryName = "";
  private sent = 0;
  private counted = 0;
  /** No chunk after a failed one is wanted. */
  private wanted: number;
  private seconds = 0;
  private isTrusted = false;
  private closings: Promise<unknown> = Promise.resolve();

  constructor(
    readonly request: JobRequest,
    private readonly game: Game,
    private readonly backend: Backend,
  ) {
    this.chunks = chunksOf(request.run, game.arena);
    if (request.onGathered) for (const chunk of this.chunks) chunk.isGathered = true;
    this.wanted = this.chunks.length;
  }

  get hasChunkToSend(): boolean {
    return this.sent < Math.min(this.wanted, this.counted + LEAD * this.backend.lanes);
  }

  /** The bundle's own failure is an outcome; anything else that goes wrong is thrown. */
  async outcome(): Promise<Outcome> {
    const failure = await this.ending.promise.catch(failureOf).finally(() => this.endTurn());
    const { seconds, isTrusted } = this;
    const opponent = opposingBundle(this.game.match);
    const culprit = failure?.isOpponents ? 1 : 0;
    const resultOf = (contestant: number): Success | Failure => {
      if (failure === undefined) return (this.tallies as Tally[])[contestant].summary();
      if (contestant === culprit) return { status: failure.status, message: failure.message };
      return chargedTo(opponent && culprit === 1 ? opponent.name : this.entryName, failure);
    };
    const outcomeOf = (contestant: number) => ({
      ...resultOf(contestant),
      ...{ seconds, log: this.logs[contestant], isTrusted },
    });
    return { ...outcomeOf(0), ...(opponent && { opponent: outcomeOf(1) }) };
  }

  abort(error: unknown): void {
    this.wanted = 0;
    this.ending.reject(error);
  }

  /** Returns the seconds that it took. */
  async playNext(): Promise<number> {
    const index = this.sent++;
    const since = performance.now();
    this.underWay.set(index, since);
    try {
      this.session ??= { opened: this.open(), since };
      const session = await this.session.opened;
      if (index < this.wanted) this.count(index, await session.play(this.chunks[index]), session);
    } catch (error) {
      this.abort(error);
    }
    const seconds = (performance.now() - since) / 1000;
    this.underWay.delete(index);
    this.used.total += seconds;
    this.used.turn += seconds;
    return seconds;
  }

  /** Gives up its threads and sandboxes. */
  endTurn(): Promise<unknown> {
    if (this.session === undefined) return this.closings;
    const { opened, since } = this.session;
    this.session = undefined;
    this.used.turn = 0;
    this.seconds += (performance.now() - since) / 1000;
    // Every result is in, or nobody waits for one, so a fault in closing changes nothing.
    const closing = opened.then((session) => session[Symbol.asyncDispose]());
    this.closings = Promise.allSettled([this.closings, closing]);
    return this.closings;
  }

  private async open(): Promise<Session> {
    const { run, owner, load } = this.request;
    const contestants = load();
    this.entryName = contestants.bundle.manifest.name;
    return this.backend.open(contestants, await enter(contestants.bundle, run), owner);
  }

  private count(index: number, result: ChunkResult, { spec, isTrusted }: Session): void {
    const { onChunk, onGathered } = this.request;
    this.isTrusted = isTrusted;
    this.early.set(index, result);
    if ("failure" in result) this.wanted = Math.min(this.wanted, index + 1);
    this.tallies ??= this.openTallies(spec);
    while (this.counted < this.wanted && this.early.has(this.counted)) {
      const next = this.early.get(this.counted) as ChunkResult;
      this.early.delete(this.counted);
      const chunk = this.chunks[this.counted++];
      for (const [index, log = ""] of [next.log, next.opponentLog].entries())
        this.logs[index] += log.slice(0, MAX_LOG_CHARACTERS - this.logs[index].length);
      if ("failure" in next) {
        this.ending.resolve(next.failure);
        return;
      }
      for (const tally of this.tallies) tally.add(chunk, next.figures);
      onChunk?.(chunk, next.figures, spec.figures);
      if (next.gathered) onGathered?.(next.gathered);
    }
    if (this.counted === this.chunks.length) this.ending.resolve(undefined);
  }

  private openTallies(spec: EnvironmentSpec): Tally[] {
    const { arena, side, match } = this.game;
    const opponent = opposingBundle(match);
    return (opponent ? [side, findSide(arena, opponent.side)] : [side]).map(
      ({ name, metrics }) =>
        new Tally(
          opponent ? sideSpec(spec, name) : spec,
          metrics[0].figure,
          this.request.run.episodes,
        ),
    );
  }
}
