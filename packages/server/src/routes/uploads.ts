import { checkBundle, objectionTo } from "@redoubt/league";
import { asTeam, type Bundle, SubmissionError, unzipBundle } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import type { FastifyInstance } from "fastify";
import { forbid } from "../access.ts";
import type { TeamUploads, UploadReceipt } from "../api.ts";
import { boardIdOf } from "../catalogue.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../refusal.ts";

const DAY_MILLISECONDS = 24 * 3600 * 1000;
/** Each is held in memory while it is checked. */
const MOST_AT_ONCE = 2;

export function uploadRoutes(app: FastifyInstance, context: Context): void {
  const { store, access, boards, reads, limits, openCompetitions } = context;
  const arriving = new Map<string, number>();
  const countArriving = (team: string, change: number) =>
    arriving.set(team, (arriving.get(team) ?? 0) + change);

  /** When the team's uploads of the last 24 hours stop counting, the latest first. */
  const expiriesOf = (team: string) =>
    store.teams
      .uploadsOf(team)
      .map(({ uploadedAt }) => Date.parse(uploadedAt) + DAY_MILLISECONDS)
      .filter((expiry) => expiry > Date.now());

  function checkMayUpload(team: string): void {
    if (openCompetitions().length === 0) throw new Refusal(409, "the competition is closed");
    const expiry = expiriesOf(team)[limits.uploadsPerDay - 1];
    if (expiry === undefined) return;
    const next = new Date(expiry + 60_000).toISOString().slice(0, 16).replace("T", " ");
    throw new Refusal(
      429,
      `the limit is ${limits.uploadsPerDay} uploads in 24 hours; try again at ${next} UTC`,
    );
  }

  /** The boards that will rank it. There must be one. */
  function boardsFor({ manifest }: Bundle): string[] {
    const ofArena = openCompetitions().filter(({ arena }) => arena === manifest.arena);
    const welcoming = ofArena.filter((competition) => !objectionTo(competition, manifest));
    if (welcoming.length > 0) return welcoming.map(boardIdOf);
    const objection = ofArena[0] && objectionTo(ofArena[0], manifest);
    throw new InputError(
      objection?.message ?? `no open competition is in the arena ${manifest.arena}`,
    );
  }

  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, async (_: unknown, body: Buffer) => body);

  app.post<{ Body?: Buffer }>(
    "/api/uploads",
    {
      bodyLimit: limits.uploadMb * 2 ** 20,
      // Before any of the body is read.
      async onRequest(request, reply) {
        const team = access.teamOf(request);
        checkMayUpload(team);
        if ((arriving.get(team) ?? 0) >= MOST_AT_ONCE)
          throw new Refusal(429, "your team's other uploads are still arriving; wait for them");
        countArriving(team, 1);
        reply.raw.once("close", () => countArriving(team, -1));
      },
      errorHandler(error) {
        if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE")
          throw new Refusal(413, `the zip is over the limit of ${limits.uploadMb} MB`);
        throw error instanceof InputError ? new SubmissionError("invalid", error.message) : error;
      },
    },
    async (request, reply): Promise<UploadReceipt> => {
      const team = access.teamOf(request);
      const sent = await unzipBundle(request.body ?? Buffer.alloc(0), "the upload");
      const bundle = await checkBundle(asTeam(sent, team));
      // On the disk before we answer, and in one step with the checks that another request could outrun.
      const receipt = store.exclusively(() => {
        checkMayUpload(team);
        const entered = { boards: boardsFor(bundle), isNew: store.submit(bundle) };
        store.teams.addUpload(team, bundle.hash);
        return { submission: bundle.manifest.name, team, bundle: bundle.hash, ...entered };
      });
      reply.code(201);
      return receipt;
    },
  );

  app.get("/api/uploads", async (request): Promise<TeamUploads> => {
    const team = access.teamOf(request);
    const listings = boards.list({ seesWorkbench: false });
    const rankings = await Promise.all(listings.map((listing) => boards.rankingOf(listing)));
    const standingsOf = (bundle: string) =>
      rankings.flatMap(({ standings }, index) => {
        const standing = standings.get(bundle);
        return standing ? { ...standing, board: listings[index].id } : [];
      });
    const seen = new Set<string>();
    return {
      isOpen: openCompetitions().length > 0,
      maxMb: limits.uploadMb,
      leftToday: Math.max(0, limits.uploadsPerDay - expiriesOf(team).length),
      uploads: store.teams
        .uploadsOf(team)
        .filter(({ bundle }) => !seen.has(bundle) && seen.add(bundle))
        .map((upload) => ({ ...upload, standings: standingsOf(upload.bundle) })),
    };
  });

  app.get<{ Params: { bundle: string } }>("/api/bundles/:bundle", async (request, reply) => {
    const visitor = access.visitorOf(request);
    const { bundle } = request.params;
    if (!access.mayRead(visitor, bundle))
      throw forbid(visitor, "only its own team can read a bundle");
    if (!store.hasBundle(bundle)) throw new Refusal(404, "there is no such bundle");
    return reply.type("application/zip").send(Buffer.from(await reads.ask("zip", bundle)));
  });
}
