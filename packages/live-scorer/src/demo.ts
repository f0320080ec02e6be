import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createWebServer } from "node:http";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isoTime } from "./game/notation.ts";

const TEAMS = ["red", "blue", "green"];
const PERIOD_SECONDS = 2;
/** The same each time, so that an open page finds the next demo. */
const PORT = 8380;
/** Each target's services. The first is required, and the others are optional. */
const TARGETS = {
  Gatehouse: { web: 10, chat: 3, status: 2 },
  Granary: { web: 5, wiki: 3, status: 2 },
  Keep: { web: 20, wiki: 5, chat: 5, status: 2 },
  Watchtower: { web: 5, chat: 3 },
};
const WEB_SERVICES = ["web", "wiki"];

export interface Demo {
  /** An ordinary game file. */
  path: string;
  db: string;
  close(): void;
}

/** What a service says at each visit: now and then it is broken, or has changed hands. */
function contestedText(): () => string {
  const anyTeam = () => TEAMS[randomInt(TEAMS.length)];
  let owner = anyTeam();
  return () => {
    if (randomInt(4) === 0) owner = randomInt(6) === 0 ? "" : anyTeam();
    return randomInt(10) === 0 ? "Out of order\n" : `Welcome <owner>${owner}</owner>\n`;
  };
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => once(server.close(), "close").then(() => true),
    () => false,
  );
}

/** Starts small services on loopback, and writes a game of them into a temporary folder. */
export async function startDemo(): Promise<Demo> {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-demo-"));
  const write = (name: string, data: object) =>
    writeFileSync(join(folder, name), JSON.stringify(data, null, 2));
  const servers: Server[] = [];

  async function serve(isWeb: boolean): Promise<number> {
    const say = contestedText();
    const server: Server = isWeb
      ? createWebServer((_, response) => response.end(say()))
      : createServer((socket) => socket.on("error", () => {}).end(say()));
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return (server.address() as AddressInfo).port;
  }

  mkdirSync(join(folder, "targets"));
  for (const [name, values] of Object.entries(TARGETS)) {
    const services = Object.entries(values).map(([id, value], place) => ({
      service: WEB_SERVICES.includes(id) ? "http" : "tcp",
      ...{ id, value, optional: place > 0 },
    }));
    const settings: Record<string, object> = {};
    for (const { id, service } of services)
      settings[id] = { port: await serve(service === "http"), text: "Welcome" };
    write(`targets/${name}.json`, { name, host: "127.0.0.1", services, ...settings });
  }
  write("Demo.json", {
    teams: TEAMS,
    start: isoTime(Date.now()),
    period_s: PERIOD_SECONDS,
    timeout_ms: 500,
    listen: `127.0.0.1:${(await isFree(PORT)) ? PORT : 0}`,
  });
  return {
    path: join(folder, "Demo.json"),
    db: join(folder, "demo.db"),
    close() {
      for (const server of servers) server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
