// What the league's server and the live scoreboard have in common.

import { type AddressInfo, isIPv6 } from "node:net";
import { finished } from "node:stream/promises";
import { SubmissionError } from "@redoubt/runner";
import { InputError, messageOf } from "@redoubt/sim-core";
import Fastify, { type FastifyError, type FastifyInstance } from "fastify";
import { Refusal } from "./refusal.ts";

const NOT_FOUND = `<!doctype html><html lang="en"><title>No such page</title><main><h1>No such page</h1><a href="/">Go to the front page</a></main>`;

/** An app with our headers, which answers every error with a JSON message. */
export function createHttpApp(sources: string, notify: (message: string) => void): FastifyInstance {
  const headers = {
    "content-security-policy": `${sources}; base-uri 'none'; frame-ancestors 'none'`,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
  };
  const app = Fastify({
    forceCloseConnections: true,
    requestTimeout: 10 * 60_000,
    // A board's id holds its competition's file name.
    routerOptions: { maxParamLength: 1000 },
  });
  app.addHook("onRequest", async (_, reply) => void reply.headers(headers));

  app.setErrorHandler<FastifyError>(async (error, request, reply) => {
    const { message } = error;
    // Hanging up on a body that is still being sent would hide this answer from its sender.
    reply.removeHeader("connection");
    // A proxy such as nginx asks us to hang up, so its body must end first.
    if (!reply.raw.shouldKeepAlive) await finished(request.raw.resume()).catch(() => {});
    if (error instanceof SubmissionError)
      return reply.code(422).send({ status: error.status, message });
    const code = error instanceof InputError ? 400 : (error.statusCode ?? 500);
    if (code === 401) reply.header("www-authenticate", "Bearer");
    if (code < 500 || error instanceof Refusal) return reply.code(code).send({ message });
    notify(`${request.method} ${request.url}: ${message}`);
    return reply.code(500).send({ message: "the server met a fault of its own" });
  });
  app.setNotFoundHandler(({ url, headers }, reply) => {
    // For a person who mistyped the address.
    if (headers.accept?.includes("text/html") && !url.startsWith("/api/"))
      return reply.code(404).type("text/html; charset=utf-8").send(NOT_FOUND);
    throw new Refusal(404, "there is nothing at this path");
  });
  return app;
}

/** Returns the URL. `fix` says how to choose another address. */
export async function listen(
  app: FastifyInstance,
  { host, port }: { host: string; port: number },
  fix: string,
): Promise<string> {
  await app.listen({ host, port }).catch((error) => {
    throw new InputError(`${messageOf(error)}; ${fix}`);
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
}
