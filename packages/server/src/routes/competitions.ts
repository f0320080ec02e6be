import { messageOf } from "@redoubt/sim-core";
import type { FastifyInstance } from "fastify";
import type { Competitions } from "../api.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../refusal.ts";
import { packTool, toolName } from "../tool.ts";

/** All that a team needs to take part. None of it needs a token. */
export function competitionRoutes(app: FastifyInstance, context: Context): void {
  const { store, boards, reads, limits, sharesScenarios, notify } = context;
  const tool = `/${toolName()}`;

  app.get(
    "/api/competitions",
    async (): Promise<Competitions> => ({
      ...{ ...limits, tool, sharesScenarios },
      competitions: await reads.ask("sheets", sharesScenarios),
    }),
  );

  app.get<{ Params: { hash: string } }>("/api/scenarios/:hash", async ({ params }) => {
    for (const suite of sharesScenarios ? boards.list({ seesWorkbench: false }) : []) {
      const opponent = suite.opponents.find(({ scenarioHash }) => scenarioHash === params.hash);
      if (opponent)
        return {
          arena: suite.arena,
          ...store.trials.runAgainst(suite, opponent).match.scenario.data,
        };
    }
    throw new Refusal(404, "the organiser shares no such scenario");
  });

  let packed: Promise<Buffer> | undefined;
  app.get(tool, async (_, reply) => {
    packed ??= packTool().catch((error) => {
      notify(`Teams cannot download Redoubt from this server: ${messageOf(error)}`);
      throw new Refusal(503, "this server cannot pack Redoubt; ask the organiser for it");
    });
    const bytes = await packed;
    return reply.type("application/gzip").send(bytes);
  });
}
