import { SubmissionError } from "@redoubt/runner";
import { InputError, installedPath } from "@redoubt/sim-core";
import { Piscina } from "piscina";
import { Refusal } from "../refusal.ts";
import type { Settings } from "../settings.ts";
import type { Queries, Question, Reply } from "./queries.ts";

/** Longer than any read. A replay that still plays by then is waiting for its agent. */
const CLOSING_MILLISECONDS = 5000;

/** One thread that answers queries in turn, and refuses more than `mostWaiting` of them. */
export class QueryPool {
  private readonly pool: Piscina<Question, Reply>;

  constructor(
    settings: Settings,
    private readonly mostWaiting: number,
  ) {
    this.pool = new Piscina({
      filename: installedPath("dist/query-worker.js"),
      minThreads: 1,
      maxThreads: 1,
      workerData: settings,
      // An idle thread must still hear from its sandbox.
      atomics: "disabled",
      closeTimeout: CLOSING_MILLISECONDS,
    });
  }

  async ask<Name extends keyof Queries>(
    name: Name,
    ...args: Parameters<Queries[Name]>
  ): Promise<Awaited<ReturnType<Queries[Name]>>> {
    if (this.pool.queueSize >= this.mostWaiting)
      throw new Refusal(503, "the server is busy; try again in a moment");
    const answer = await this.pool.run({ name, args });
    if ("value" in answer) return answer.value as Awaited<ReturnType<Queries[Name]>>;
    throw answer.isAgents
      ? new SubmissionError("error", answer.refusal)
      : new InputError(answer.refusal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    // Ending a thread while it is inside SQLite would abort the process.
    return this.pool.on("error", () => {}).close({ force: true });
  }
}
