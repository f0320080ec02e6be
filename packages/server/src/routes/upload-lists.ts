import { allTeamsOf, whyShut } from "@redoubt/league";
import type { FastifyInstance } from "fastify";
import { forbid } from "../access.ts";
import type { ListedUpload, Teams, TeamUploads } from "../api.ts";
import type { Context } from "../context.ts";
import { quotaOf } from "../quota.ts";

/** What has become of uploads: a team's own, or for the organiser, everyone's. */
export function uploadListRoutes(app: FastifyInstance, context: Context): void {
  const { store, access, boards, limits, competitions } = context;

  async function openLister(): Promise<(team: string) => ListedUpload[]> {
    const listings = boards.list({ seesWorkbench: false });
    const rankings = await Promise.all(listings.map((listing) => boards.rankingOf(listing)));
    const standingsOf = (bundle: string) =>
      rankings.flatMap(({ standings, board }) => {
        const standing = standings.get(bundle);
        const { id, title, isProvisional, metrics, notes } = board;
        return standing
          ? {
              ...standing,
              board: id,
              title,
              isProvisional,
              metric: metrics[0],
              note: notes[bundle],
            }
          : [];
      });
    const served = competitions().map((competition) => ({
      id: competition.id,
      finalists: new Set(allTeamsOf(store, competition).map(({ finalist }) => finalist?.hash)),
    }));
    return (team) =>
      [...Map.groupBy(store.teams.uploadsOf(team), ({ bundle }) => bundle)].map(
        ([bundle, [upload]]) => ({
          ...upload,
          standings: standingsOf(bundle),
          finalistIn: served.flatMap(({ id, finalists }) => (finalists.has(bundle) ? id : [])),
          withdrawnFrom: served.flatMap(({ id }) =>
            store.entries.isWithdrawn(id, bundle) ? id : [],
          ),
        }),
      );
  }

  app.get("/api/uploads", async (request): Promise<TeamUploads> => {
    const team = access.teamOf(request);
    const served = competitions();
    return {
      isOpen: served.some((each) => !whyShut(each)),
      deadlines: Object.fromEntries(
        served.flatMap(({ id, deadline }) => (deadline ? [[id, deadline]] : [])),
      ),
      maxMb: limits.uploadMb,
      leftToday: quotaOf(store, team, limits.uploadsPerDay).left,
      uploads: (await openLister())(team),
    };
  });

  app.get("/api/teams", async (request): Promise<Teams> => {
    const visitor = access.visitorOf(request);
    if (!visitor.isOrganiser)
      throw forbid(visitor, "only the organiser can see every team's uploads");
    const uploadsOf = await openLister();
    return {
      teams: store.teams.list().map((team) => ({ ...team, uploads: uploadsOf(team.team) })),
    };
  });
}
