import fastifyStatic from "@fastify/static";
import { installedPath } from "@redoubt/sim-core";
import type { FastifyInstance } from "fastify";

/** The pages are one program, which reads the path itself. */
export function pageRoutes(app: FastifyInstance): void {
  app.register(fastifyStatic, {
    root: installedPath("dist/web"),
    prefix: "/assets/",
    index: false,
  });
  for (const path of ["/", "/boards/*", "/training", "/upload"])
    app.get(path, (_, reply) => reply.sendFile("index.html"));
}
