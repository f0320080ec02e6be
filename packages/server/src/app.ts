import { hash, randomUUID } from "node:crypto";
import type { FastifyInstance } from "fastify";
import type { Status } from "./api.ts";
import type { Context } from "./context.ts";
import { createHttpApp } from "./http.ts";
import { boardRoutes } from "./routes/boards.ts";
import { competitionRoutes } from "./routes/competitions.ts";
import { pageRoutes } from "./routes/pages.ts";
import { trainingRoutes } from "./routes/trainings.ts";
import { uploadListRoutes } from "./routes/upload-lists.ts";
import { uploadRoutes } from "./routes/uploads.ts";

/** The charts carry their own style elements. */
const SOURCES = "default-src 'self'; style-src 'self' 'unsafe-inline'";

export function createApp(context: Context): FastifyInstance {
  const app = createHttpApp(SOURCES, context.notify);
  // Anyone may learn that something has changed, but not what or when.
  const salt = randomUUID();
  const veil = (revision: string) => hash("sha256", salt + revision).slice(0, 16);
  app.get("/api/status", async (): Promise<Status> => {
    const { standings, trainings } = context.store.revision();
    const { playing } = context.scorer;
    return {
      standings: veil(standings),
      trainings: veil(trainings + context.store.trainings.killed()),
      playing,
      scoring: playing[0] ?? null,
    };
  });
  app.get("/api/visitor", async (request) => context.access.visitorOf(request));
  for (const routes of [
    boardRoutes,
    competitionRoutes,
    uploadRoutes,
    uploadListRoutes,
    trainingRoutes,
  ])
    app.register(async (scope) => routes(scope, context));
  pageRoutes(app);
  return app;
}
