import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bundleOf, zipBundle } from "@redoubt/runner";
import type { PublicBoard } from "@redoubt/server";
import { folder, start } from "./measuring.ts";
import { printed, stop } from "./serving.ts";

const TEAMS = 100;
const UPLOADS = 5;
const QUICK = "export default ({ layout }) => ({ act: () => layout.sleep });";
/** About half a second a tick, which is just within the default limit for a chunk. */
const SLOW = `let sum = 0;
export default ({ layout }) => ({ act() {
  for (let turn = 0; turn < 200000; turn++) sum = (sum + turn) % 1009;
  return layout.sleep;
} });`;

/** Every team uploads at once, after one very slow entry. The time until all the others are ranked. */
export async function crowdedCompetition(): Promise<string> {
  const cup = { scenarios: ["cage4"], red: ["finite-state"], episodes: 100, seed: 0 };
  writeFileSync(join(folder, "crowded.json"), JSON.stringify(cup));
  const tokens: string[] = [];
  for (let team = 0; team < TEAMS; team++)
    tokens.push(await printed(start(`token issue team-${team} --db crowded.db`).stdout, /rdbt_/));
  const server = start("serve --port 0 --json --db crowded.db --competition crowded.json");
  try {
    const { url } = JSON.parse(await printed(server.stdout, /url/));
    const began = performance.now();
    for (let upload = 0; upload < TEAMS * UPLOADS; upload++) {
      const manifest = JSON.stringify({ name: `upload-${upload}`, entry: "agent.js" });
      const files = { "submission.json": manifest, "agent.js": upload === 0 ? SLOW : QUICK };
      const bytes = new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
      const { status } = await fetch(`${url}/api/uploads`, {
        method: "POST",
        headers: { authorization: `Bearer ${tokens[upload % TEAMS].trim()}` },
        body: new Uint8Array(await zipBundle(bundleOf(bytes, "benchmark"))),
      });
      if (status !== 201) throw new Error(`an upload was answered with ${status}`);
    }
    const times: number[] = [];
    while (times.length < TEAMS * UPLOADS - 1) {
      await sleep(500);
      const { entries } = (await (
        await fetch(`${url}/api/boards/practice-crowded`)
      ).json()) as PublicBoard;
      const ranked = entries.filter(
        ({ status, submission }) => status === "ok" && submission !== "upload-0",
      );
      while (times.length < ranked.length) times.push((performance.now() - began) / 1000);
    }
    const [first, middle, last] = [0, times.length >> 1, -1].map((place) =>
      times.at(place)?.toFixed(0),
    );
    return `the first in ${first} s, half in ${middle} s, all in ${last} s`;
  } finally {
    await stop(server);
  }
}
