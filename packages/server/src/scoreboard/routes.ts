import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Daemon, Reports, RoundSummary } from "@redoubt/live-scorer";
import type { FastifyInstance } from "fastify";
import { Refusal } from "../refusal.ts";
import { gameEvents } from "./events.ts";

const JSON_TYPE = "application/json; charset=utf-8";
const DEFAULT_ROUNDS = 100;
const MOST_ROUNDS = 500;

/** Stricter than a schema, which would take "0x10" and " " for numbers. */
function wholeNumber(name: string, given: unknown, min: number, max = Infinity) {
  if (given === undefined) return undefined;
  const value =
    typeof given === "string" && /^-?\d{1,15}$/.test(given) ? Number(given) : Number.NaN;
  if (value >= min && value <= max) return value;
  throw new Refusal(
    400,
    `${name} must be a whole number from ${min}${max < Infinity ? ` to ${max}` : " up"}`,
  );
}

/** A round at a time, so that a long list neither fills the memory nor holds up the checks. */
async function* roundsJson(reports: Reports, summaries: readonly RoundSummary[]) {
  yield '{"rounds":[';
  for (const [place, summary] of summaries.entries()) {
    yield (place > 0 ? "," : "") + JSON.stringify(reports.withResults(summary));
    await nextTurn();
  }
  yield "]}";
}

const streamOf = (texts: AsyncIterable<string>) => Readable.from(texts, { objectMode: false });

export function scoreboardRoutes(app: FastifyInstance, daemon: Daemon): void {
  /** Worked out once for each round or action, however many people watch. */
  function getKept(path: string, report: (reports: Reports) => object): void {
    let kept = { revision: -1, json: Buffer.alloc(0) };
    app.get(path, (_, reply) => {
      const revision = daemon.reports.revision();
      if (kept.revision !== revision)
        kept = { revision, json: Buffer.from(JSON.stringify(report(daemon.reports))) };
      return reply.type(JSON_TYPE).send(kept.json);
    });
  }

  app.get("/api/game", async () => daemon.reports.overview());
  getKept("/api/scores", (reports) => ({ scores: reports.scores() }));
  getKept("/api/targets", (reports) => reports.targets());
  getKept("/api/history", (reports) => ({ history: reports.history(), gaps: reports.gaps() }));
  getKept("/api/actions", (reports) => ({ actions: reports.actions() }));

  app.get<{ Querystring: Record<string, unknown> }>("/api/rounds", ({ query }, reply) => {
    const after = wholeNumber("after", query.after, -1) ?? -1;
    const limit = wholeNumber("limit", query.limit, 1, MOST_ROUNDS) ?? DEFAULT_ROUNDS;
    const { reports } = daemon;
    return reply
      .type(JSON_TYPE)
      .send(streamOf(roundsJson(reports, reports.summariesAfter(after, limit))));
  });

  app.get<{ Params: { round: string } }>("/api/rounds/:round", async ({ params }) => {
    const round = wholeNumber("a round", params.round, 0) as number;
    const [summary] = daemon.reports.summariesAfter(round - 1, 1);
    if (summary === undefined) throw new Refusal(404, "there is no such round yet");
    return daemon.reports.withResults(summary);
  });

  app.get("/api/events", ({ headers }, reply) => {
    const latest = daemon.reports.roundCount() - 1;
    // A page that watched another game at this address may be ahead of this one.
    const after = Math.min(
      wholeNumber("Last-Event-ID", headers["last-event-id"], -1) ?? latest,
      latest,
    );
    const gone = new AbortController();
    reply.raw.on("close", () => gone.abort());
    // nginx would otherwise hold the events back until its buffer is full.
    reply.header("x-accel-buffering", "no");
    return reply.type("text/event-stream").send(streamOf(gameEvents(daemon, after, gone.signal)));
  });
}
