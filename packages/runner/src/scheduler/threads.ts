import { setTimeout as sleep } from "node:timers/promises";
import { Game, hashOfMatch } from "@redoubt/arenas";
import { installedPath } from "@redoubt/sim-core";
import type { Piscina } from "piscina";
import type { RawResult } from "../play/chunk-player.ts";
import type { Programs } from "../play/program.ts";
import { batchFor, openSession, type Players, type Session } from "../play/session.ts";
import { type Contestants, chunkSizeOf, chunksOf, type Run } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import type { Backend } from "./backend.ts";

/**
 * This machine's cores. A thread keeps one batch for life. Between runs it waits for another bundle that plays the same match.
 */
export class ThreadBackend implements Backend {
  /** The longest unused first. */
  private readonly spare: { batch: string; thread: Piscina }[] = [];
  private isCold = true;

  constructor(
    readonly lanes: number,
    private readonly options: CommandOptions,
  ) {}

  async open(contestants: Contestants, run: Run): Promise<Session> {
    const [game, { Piscina }] = await Promise.all([Game.of(run.match), import("piscina")]);
    const batch = `${hashOfMatch(run.match)} ${chunkSizeOf(run, game.arena)}`;
    if (this.isCold) {
      // The first threads start while the first bundle is being built.
      this.isCold = false;
      for (const _ of chunksOf(run, game.arena).slice(0, this.lanes))
        this.spare.push({ batch, thread: new Piscina(ONE_THREAD) });
    }
    const take = () => {
      const place = this.spare.findLastIndex((each) => each.batch === batch);
      return place < 0 ? new Piscina(ONE_THREAD) : this.spare.splice(place, 1)[0].thread;
    };
    const giveBack = async (thread: Piscina) => {
      await thread.run(null, { name: "end" });
      if (this.spare.push({ batch, thread }) > this.lanes)
        await this.spare.shift()?.thread.destroy();
    };
    return openSession(contestants, run, batchFor(game, run, 1).spec, this.options, (programs) =>
      playersOf({ run, programs }, take, giveBack),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.spare.splice(0).map(({ thread }) => thread.destroy()));
  }
}

const ONE_THREAD = {
  filename: installedPath("dist/chunk-worker.js"),
  minThreads: 1,
  maxThreads: 1,
  // A chunk, and the call that abandons it.
  concurrentTasksPerWorker: 2,
  // An idle thread must still hear from its sandbox.
  atomics: "disabled",
  resourceLimits: {
    // The simulator makes little garbage, and V8 would keep 48 MB of room for it in each thread.
    maxYoungGenerationSizeMb: 6,
    // The main thread's 984 KB and Node's reserve of 192, so that a target recurses as deep in either.
    stackSizeMb: (984 + 192) / 1024,
  },
} as const;

const ABANDON_MILLISECONDS = 1000;

/** A thread must end its own sandboxes, or they stay as zombies. One that is computing cannot answer. */
async function abandon(thread: Piscina): Promise<void> {
  const ended = thread.run(null, { name: "end" }).catch(() => {});
  await Promise.race([ended, sleep(ABANDON_MILLISECONDS, undefined, { ref: false })]);
  await thread.destroy();
}

/** Takes as many threads as there are chunks under way at once. */
function playersOf(
  setup: { run: Run; programs: Programs },
  take: () => Piscina,
  giveBack: (thread: Piscina) => Promise<void>,
): Players {
  const idle: Piscina[] = [];
  const busy = new Set<Piscina>();
  return {
    async play(chunk) {
      const isNew = idle.length === 0;
      const thread = idle.pop() ?? take();
      let result: RawResult | undefined;
      busy.add(thread);
      try {
        if (isNew) await thread.run(setup, { name: "begin" });
        result = (await thread.run(chunk)) as RawResult;
        return result;
      } finally {
        if (busy.delete(thread)) {
          if (result && "figures" in result) idle.push(thread);
          else await thread.destroy();
        }
      }
    },
    async close() {
      const abandoned = [...busy].map(abandon);
      busy.clear();
      await Promise.all([...abandoned, ...idle.splice(0).map(giveBack)]);
    },
  };
}
