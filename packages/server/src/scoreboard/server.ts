import { Daemon, type DaemonOptions, type PinnedGame } from "@redoubt/live-scorer";
import { createHttpApp, listen } from "../http.ts";
import { Refusal } from "../refusal.ts";
import { scoreboardPage } from "./page.ts";
import { scoreboardRoutes } from "./routes.ts";

/** Players can reach this port, and must not use up the sockets that the checks need. */
const MOST_VISITORS = 2000;

export interface Scoreboard {
  url: string;
  daemon: Daemon;
  close(): Promise<void>;
}

/** Opens a game, and serves its page and its read API. `daemon.run` then plays it. */
export async function startScoreboard(
  game: PinnedGame,
  options: DaemonOptions,
): Promise<Scoreboard> {
  const { html, sources } = scoreboardPage();
  const daemon = new Daemon(game, options);
  const app = createHttpApp(sources, options.notify);
  app.server.maxConnections = MOST_VISITORS;
  app.addHook("onRequest", async ({ method }, reply) => {
    if (method === "GET") return;
    reply.header("allow", "GET");
    throw new Refusal(405, "the scoreboard can only be read, with GET");
  });
  app.get("/", (_, reply) => reply.type("text/html; charset=utf-8").send(html));
  scoreboardRoutes(app, daemon);

  async function close(): Promise<void> {
    await app.close();
    daemon.close();
  }
  try {
    const url = await listen(app, game.listen, `change "listen" in ${game.path}, or give --listen`);
    return { url, daemon, close };
  } catch (error) {
    await close();
    throw error;
  }
}
