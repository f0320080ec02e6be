import { SubmissionError } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import Fastify, { type FastifyError, type FastifyInstance } from "fastify";
import type { Status } from "./api.ts";
import type { Context } from "./context.ts";
import { Refusal } from "./refusal.ts";
import { boardRoutes } from "./routes/boards.ts";
import { pageRoutes } from "./routes/pages.ts";
import { trainingRoutes } from "./routes/trainings.ts";
import { uploadRoutes } from "./routes/uploads.ts";

const HEADERS = {
  // The charts carry their own style elements.
  "content-security-policy":
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

export function createApp(context: Context, notify: (message: string) => void): FastifyInstance {
  const app = Fastify({
    forceCloseConnections: true,
    requestTimeout: 10 * 60_000,
    // A board's id holds its competition's file name.
    routerOptions: { maxParamLength: 1000 },
  });
  app.addHook("onRequest", async (_, reply) => void reply.headers(HEADERS));

  app.setErrorHandler<FastifyError>((error, request, reply) => {
    const { message } = error;
    if (error instanceof SubmissionError)
      return reply.code(422).send({ status: error.status, message });
    const code = error instanceof InputError ? 400 : (error.statusCode ?? 500);
    if (code === 401) reply.header("www-authenticate", "Bearer");
    if (code < 500 || error instanceof Refusal) return reply.code(code).send({ message });
    notify(`${request.method} ${request.url}: ${message}`);
    return reply.code(500).send({ message: "the server met a fault of its own" });
  });

  app.get(
    "/api/status",
    async (): Promise<Status> => ({ ...context.store.revision(), scoring: context.scorer.scoring }),
  );
  app.get("/api/visitor", async (request) => context.access.visitorOf(request));
  for (const routes of [boardRoutes, uploadRoutes, trainingRoutes])
    app.register(async (scope) => routes(scope, context));
  pageRoutes(app);
  return app;
}
