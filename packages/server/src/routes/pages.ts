import fastifyStatic from "@fastify/static";
import { installedPath } from "@redoubt/sim-core";
import type { FastifyInstance } from "fastify";
import { webAsset } from "../inline-page.ts";

const PAGES = ["/", "/leaderboard", "/boards/*", "/rules", "/rules/*", "/training", "/upload"];

/** The pages are one program, which reads the path itself, and says so if it is no page's. */
export function pageRoutes(app: FastifyInstance): void {
  app.register(fastifyStatic, {
    root: installedPath("dist/web"),
    prefix: "/assets/",
    index: false,
  });
  for (const path of PAGES) app.get(path, (_, reply) => reply.sendFile("index.html"));
  const html = webAsset("index.html");
  app.get("/*", ({ url }, reply) =>
    /^\/api(\/|$)/.test(url)
      ? reply.callNotFound()
      : reply.code(404).type("text/html; charset=utf-8").send(html),
  );
}
