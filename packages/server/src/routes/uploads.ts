import {
  type Admitted,
  admit,
  chooseFinalist,
  enterBundle,
  whyShut,
  whyUnfit,
} from "@redoubt/league";
import { asTeam, loosestOf, SubmissionError, unzipBundle } from "@redoubt/runner";
import { InputError, inField } from "@redoubt/sim-core";
import type { Competition } from "@redoubt/store";
import type { FastifyInstance } from "fastify";
import { forbid } from "../access.ts";
import type { UploadReceipt } from "../api.ts";
import { boardIdOf } from "../catalogue.ts";
import type { Context } from "../context.ts";
import { quotaOf } from "../quota.ts";
import { Refusal } from "../refusal.ts";

/** Each is held in memory while it is checked. */
const MOST_AT_ONCE = 2;

type OnBundle = { Params: { bundle: string } };

export function uploadRoutes(app: FastifyInstance, context: Context): void {
  const { store, access, reads, limits, competitions } = context;
  const arriving = new Map<string, number>();
  const countArriving = (team: string, change: number) =>
    arriving.set(team, (arriving.get(team) ?? 0) + change);

  /** Those with nothing against them. There must be one. */
  function allowed(
    among: Competition[],
    whyNot: (each: Competition) => string | undefined,
    refuse: (reasons: string) => Error,
  ) {
    const reasons = among.map(whyNot);
    if (!reasons.includes(undefined)) throw refuse(reasons.join("; "));
    return among.filter((_, index) => reasons[index] === undefined);
  }
  const conflict = (reasons: string) => new Refusal(409, reasons);
  const openAt = (time?: number) =>
    allowed(competitions(), (each) => whyShut(each, time), conflict);

  function checkQuota(team: string): void {
    const { refusal } = quotaOf(store, team, limits.uploadsPerDay);
    if (refusal) throw new Refusal(429, refusal);
  }

  function enter(team: string, admitted: Admitted, arrival: number): UploadReceipt {
    const { hash, manifest } = admitted.bundle;
    checkQuota(team);
    const fitting = allowed(
      openAt(arrival),
      (each) => whyUnfit(each, admitted),
      (why) => new InputError(why),
    );
    const whyBarred = ({ id }: Competition) =>
      store.entries.isWithdrawn(id, hash)
        ? `the organiser has withdrawn this bundle from ${id}`
        : undefined;
    const entered = allowed(fitting, whyBarred, conflict);
    const isNew = entered.map(({ id }) => enterBundle(store, admitted, id)).includes(true);
    if (isNew || store.teams.uploaderOf(hash) === undefined) store.teams.addUpload(team, hash);
    const boards = entered.map(({ suite, twoSided }) =>
      boardIdOf({ ...suite, side: admitted.side, isTwoSided: twoSided && true }),
    );
    return { submission: manifest.name, team, bundle: hash, boards, isNew };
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
        openAt();
        checkQuota(team);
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
      const arrival = Date.now();
      const sent = await unzipBundle(request.body ?? Buffer.alloc(0), "the upload");
      const admitted = await admit(
        asTeam(sent, team),
        loosestOf(openAt(arrival).map(({ suite }) => suite.limits)),
      );
      await inField("this server cannot play it", "", () =>
        reads.ask("checkMachine", admitted.bundle),
      );
      // On the disk before we answer, and in one step with the checks that another request could outrun.
      const receipt = store.exclusively(() => enter(team, admitted, arrival));
      reply.code(201);
      return receipt;
    },
  );

  app.put<OnBundle>("/api/finalist/:bundle", async (request) => {
    const team = access.teamOf(request);
    const { bundle } = request.params;
    return store.exclusively(() => {
      const isOwn = (competition: Competition) =>
        store.entries
          .of(competition)
          .some(({ hash, uploader }) => hash === bundle && uploader === team);
      const ids = openAt()
        .filter(isOwn)
        .map(({ id }) => id);
      if (ids.length === 0)
        throw new Refusal(404, "your team has no such entry in an open competition");
      for (const id of ids) chooseFinalist(store, id, bundle);
      return { bundle, competitions: ids };
    });
  });

  app.get<OnBundle>("/api/bundles/:bundle", async (request, reply) => {
    const visitor = access.visitorOf(request);
    const { bundle } = request.params;
    if (!access.mayRead(visitor, bundle))
      throw forbid(visitor, "only its own team can read a bundle");
    if (!store.bundles.has(bundle)) throw new Refusal(404, "there is no such bundle");
    return reply.type("application/zip").send(Buffer.from(await reads.ask("zip", bundle)));
  });
}
