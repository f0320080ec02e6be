import type { FastifyInstance } from "fastify";
import type { Status } from "./api.ts";
import type { Context } from "./context.ts";
import { createHttpApp } from "./http.ts";
import { boardRoutes } from "./routes/boards.ts";
import { pageRoutes } from "./routes/pages.ts";
import { trainingRoutes } from "./routes/trainings.ts";
import { uploadRoutes } from "./routes/uploads.ts";

/** The charts carry their own style elements. */
const SOURCES = "default-src 'self'; style-src 'self' 'unsafe-inline'";

export function createApp(context: Context, notify: (message: string) => void): FastifyInstance {
  const app = createHttpApp(SOURCES, notify);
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
