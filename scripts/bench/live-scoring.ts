import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { RoundReport } from "@redoubt/live-scorer";
import { GAME_DEFAULTS } from "@redoubt/live-scorer";
import { folder, start } from "./measuring.ts";

const TARGETS = 1000;
const IDS = ["a", "b", "c", "d", "e"];
const SERVICES = TARGETS * IDS.length;
const SILENT_EVERY = 20;
const TIMEOUT_MS = GAME_DEFAULTS.timeout_ms;
/** Twice the silent services, which each hold a place for a whole time-out. */
const CONCURRENCY = 500;
const MARGIN_MS = (SERVICES / CONCURRENCY) * TIMEOUT_MS;
const LONGEST_WAIT_MS = 10_000;
const PAGE = "<owner>red</owner>".padEnd(2048);

/** Each service has a port of its own. */
async function startServices() {
  const servers = Array.from({ length: SERVICES }, (_, index) =>
    createServer((_, response) => index % SILENT_EVERY === 0 || response.end(PAGE)),
  );
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  return servers;
}

function writeGame(ports: readonly number[]): void {
  const write = (name: string, data: object) =>
    writeFileSync(join(folder, name), JSON.stringify(data));
  mkdirSync(join(folder, "targets"));
  for (let target = 0; target < TARGETS; target++) {
    write(`targets/${target}.json`, {
      name: `box ${target}`,
      host: "127.0.0.1",
      services: IDS.map((id) => ({ service: "http", id, value: 1, optional: true })),
      ...Object.fromEntries(
        IDS.map((id, place) => [id, { port: ports[target * IDS.length + place] }]),
      ),
    });
  }
  write("live.json", {
    teams: ["red"],
    // The first window is nearly at its margin, so its instant comes soon.
    start: new Date(Date.now() + LONGEST_WAIT_MS - MARGIN_MS).toISOString(),
    period_s: (2 * MARGIN_MS) / 1000,
    concurrency: CONCURRENCY,
    listen: "127.0.0.1:0",
  });
}

/** One round of the daemon, from its instant to its commit, and the daemon's peak memory. */
export async function liveRound(): Promise<string> {
  if (process.platform !== "linux") return "skipped: needs Linux";
  const servers = await startServices();
  writeGame(servers.map((server) => (server.address() as AddressInfo).port));
  const daemon = start("score live.json --json --db live.db");
  try {
    const [[address], [news]] = await Promise.all(
      [daemon.stdout, daemon.stderr].map((stream) => once(createInterface(stream), "line")),
    );
    const committed = Date.now();
    const response = await fetch(`${JSON.parse(address).url}/api/rounds/0`);
    const { instant, points } = (await response.json()) as RoundReport;
    if (points.red !== SERVICES - SERVICES / SILENT_EVERY)
      throw new Error(`a wrong round: ${news}`);
    const taken = committed - Date.parse(instant as string);
    const peakKb = Number(
      readFileSync(`/proc/${daemon.pid}/status`, "utf8").match(/^VmHWM:\s*(\d+)/m)?.[1],
    );
    return `${(taken / 1000).toFixed(2)} s, ${(taken / TIMEOUT_MS).toFixed(2)} time-outs, ${Math.round(peakKb / 1024)} MB`;
  } finally {
    if (daemon.kill()) await once(daemon, "exit");
    for (const server of servers) server.close();
  }
}
