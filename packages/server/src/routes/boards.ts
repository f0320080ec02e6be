import { boardsAsCsv, boardsAsMarkdown, type Comparison } from "@redoubt/league";
import { SubmissionError } from "@redoubt/runner";
import type { FastifyInstance } from "fastify";
import { forbid } from "../access.ts";
import type { EntryReport } from "../api.ts";
import { withoutMessage } from "../boards.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../refusal.ts";

type OnBoard = { Params: { board: string } };
type OnEntry = { Params: { board: string; bundle: string } };

const FORMATS = { csv: boardsAsCsv, markdown: boardsAsMarkdown };
const BY = { by: { type: "string" } };
const BOARD_QUERY = {
  type: "object",
  properties: { ...BY, format: { enum: ["json", ...Object.keys(FORMATS)], default: "json" } },
};
const COMPARISON_QUERY = {
  type: "object",
  required: ["a", "b"],
  properties: { a: { type: "string" }, b: { type: "string" }, ...BY },
};
const REPLAY_QUERY = {
  type: "object",
  properties: {
    opponent: { type: "integer", minimum: 0, default: 0 },
    episode: { type: "string", pattern: "^(\\d{1,9}|worst|best)$", default: "worst" },
  },
};

export function boardRoutes(app: FastifyInstance, context: Context): void {
  const { access, boards, reads, replays } = context;
  const isAnyOpen = () => context.competitions().some(({ closing }) => closing === undefined);

  app.get("/api/boards", async (request) => ({ boards: boards.list(access.visitorOf(request)) }));

  app.get<OnBoard & { Querystring: { by?: string; format: "json" | keyof typeof FORMATS } }>(
    "/api/boards/:board",
    { schema: { querystring: BOARD_QUERY } },
    async (request, reply) => {
      const listing = boards.find(request.params.board, access.visitorOf(request));
      const { by, format } = request.query;
      const { board, json, etag } = await boards.rankingOf(listing, by);
      if (format !== "json")
        return reply.type(`text/${format}; charset=utf-8`).send(`${FORMATS[format]([board])}\n`);
      reply.headers({ etag, "cache-control": "private, no-cache" });
      if (request.headers["if-none-match"] === etag) return reply.code(304).send();
      return reply.type("application/json").send(json);
    },
  );

  app.get<OnEntry & { Querystring: { by?: string } }>(
    "/api/boards/:board/entries/:bundle",
    { schema: { querystring: { type: "object", properties: BY } } },
    async (request): Promise<EntryReport> => {
      const visitor = access.visitorOf(request);
      const { bundle } = request.params;
      const board = boards.find(request.params.board, visitor);
      const { by, entries, notes } = (await boards.rankingOf(board, request.query.by)).board;
      const standing = await boards.standingOf(board, bundle, by);
      const runs = await reads.ask("runs", board, bundle, by);
      const ranked = entries.flatMap((entry) => (entry.status === "ok" ? entry.bundle : []));
      const place = ranked.indexOf(bundle);
      const mayRead = access.mayRead(visitor, bundle);
      return {
        board,
        by,
        note: notes[bundle],
        rival: ranked[place === 0 ? 1 : place - 1] ?? null,
        standing: mayRead ? standing : withoutMessage(standing),
        runs: mayRead ? runs : runs.map((run) => ({ ...withoutMessage(run), log: undefined })),
        mayRead,
        mayReplay: access.mayReplay(visitor, bundle, isAnyOpen()),
      };
    },
  );

  app.get<OnBoard & { Querystring: { a: string; b: string; by?: string } }>(
    "/api/boards/:board/comparison",
    { schema: { querystring: COMPARISON_QUERY } },
    async (request): Promise<Comparison> => {
      const board = boards.find(request.params.board, access.visitorOf(request));
      const { a, b, by } = request.query;
      const pair = [await boards.standingOf(board, a), await boards.standingOf(board, b)];
      const unranked = pair.find(({ status }) => status !== "ok");
      if (unranked) throw new Refusal(409, `${unranked.submission} has no score to compare`);
      return reads.ask("comparison", board, pair, by);
    },
  );

  app.get<OnEntry & { Querystring: { opponent: number; episode: string } }>(
    "/api/boards/:board/entries/:bundle/replay",
    { schema: { querystring: REPLAY_QUERY } },
    async (request, reply) => {
      const visitor = access.visitorOf(request);
      const { bundle } = request.params;
      const { opponent, episode } = request.query;
      const board = boards.find(request.params.board, visitor);
      await boards.standingOf(board, bundle);
      if (!access.mayReplay(visitor, bundle, isAnyOpen()))
        throw forbid(
          visitor,
          "only its own team can replay this entry while a competition is open",
        );
      const choice = episode === "worst" || episode === "best" ? episode : Number(episode);
      const json = await replays.ask("replay", board, bundle, opponent, choice).catch((error) => {
        if (!(error instanceof SubmissionError)) throw error;
        const cause = access.mayRead(visitor, bundle) ? `: ${error.message}` : "";
        throw new Refusal(409, `the agent failed when it was played again${cause}`);
      });
      return reply.type("application/json").send(json);
    },
  );
}
