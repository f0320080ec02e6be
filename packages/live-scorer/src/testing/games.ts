import { once } from "node:events";
import { createServer as createWebServer } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { checkOnce, pinGame, readGame } from "../index.ts";

export const START = "2030-03-01T09:00:00Z";

/** A target on loopback. Each key of `services` is an id, and its object mixes entry and settings. */
export function targetOf(name, services, host = "127.0.0.1") {
  const target = { name, host, services: [] };
  for (const [id, { service = id, value = 1, optional, ...settings }] of Object.entries(services)) {
    target.services.push({ id, service, value, optional });
    target[id] = settings;
  }
  return target;
}

export const gameFiles = (targets, game = {}) => ({
  "game.json": { teams: ["red", "blue"], start: START, listen: "127.0.0.1:0", ...game },
  ...Object.fromEntries(targets.map((target, index) => [`targets/${index}.json`, target])),
});

export const gamePath = (targets, game, files) =>
  join(folderWith({ ...gameFiles(targets, game), ...files }), "game.json");

export const openGame = async (...args) => pinGame(await readGame(gamePath(...args)));

/** Checks services through a game's files, and gives each one's result under its id. */
export async function check(services, { host, game, files } = {}) {
  const { targets } = await checkOnce(
    // A loaded machine must not turn an outcome into a time-out.
    await openGame([targetOf("box", services, host)], { timeout_ms: 60_000, ...game }, files),
  );
  return Object.fromEntries(targets[0].services.map((result) => [result.id, result]));
}

/** The reason if it is down, and otherwise the owner or "unowned". */
const outcomeOf = ({ reason, owner }) => reason ?? owner ?? "unowned";

/** `cases` gives each id its settings and the outcome that they must have. */
export async function expectOutcomes(shared, cases, options) {
  const map = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([id, value]) => [id, change(value)]));
  const results = await check(
    map(cases, ([settings]) => ({ ...shared, ...settings })),
    options,
  );
  const expected = map(cases, ([, outcome]) => outcome);
  // A failure shows the reply too.
  const explain = (result) =>
    outcomeOf(result) + (outcomeOf(result) === expected[result.id] ? "" : `: ${result.reply}`);
  expect(map(results, explain)).toEqual(expected);
  return results;
}

const servers = [];
const sockets = new Set();
afterAll(() => {
  for (const server of servers) server.close();
  for (const socket of sockets) socket.destroy();
});

export async function listening(server, host = "127.0.0.1", port = 0) {
  servers.push(server);
  server.on("connection", (socket) => {
    if (!socket.destroy) return;
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
  });
  await once(server.listen(port, host), "listening");
  return server.address().port;
}

/** These return their port. */
export const tcpMock = (onSocket, ...place) => listening(createServer(onSocket), ...place);
export const webMock = (onRequest, ...place) => listening(createWebServer(onRequest), ...place);

/** A server that greets, and gives each line that it hears to `answer`. */
export const lineMock = (greeting, answer) =>
  tcpMock((socket) => {
    socket.write(greeting);
    socket.on("data", async (bytes) => {
      for (const line of `${bytes}`.split("\r\n").slice(0, -1)) {
        const reply = await answer(line, socket);
        if (typeof reply === "string") socket.write(`${reply}\r\n`);
      }
    });
  });

/** Writes `text` again and again, as fast as it is read. */
export function flood(stream, text) {
  const block = Buffer.from(text.repeat(Math.ceil(16_384 / text.length)));
  const more = (error) =>
    error || stream.destroyed || stream.write(block, (failure) => setImmediate(more, failure));
  more();
}
