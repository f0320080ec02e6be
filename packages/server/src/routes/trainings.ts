import type { FastifyInstance } from "fastify";
import { forbid } from "../access.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../refusal.ts";

export function trainingRoutes(app: FastifyInstance, { store, access, reads }: Context): void {
  app.addHook("onRequest", async (request) => {
    const visitor = access.visitorOf(request);
    if (!visitor.seesWorkbench)
      throw forbid(visitor, "only the organiser can see training runs here");
  });

  app.get("/api/trainings", async () => ({ trainings: await reads.ask("trainings") }));

  app.get<{ Params: { id: string } }>("/api/trainings/:id", async ({ params }) => {
    if (!store.trainings.list().some(({ id }) => id === params.id))
      throw new Refusal(404, "there is no such training run");
    return { metrics: await reads.ask("metrics", params.id) };
  });
}
