import { rmSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { ATTACK_GRAPH } from "./attack-graph.ts";
import { crowdedCompetition } from "./competition.ts";
import { COVERAGE } from "./coverage.ts";
import { ENTERPRISE } from "./enterprise.ts";
import { largeStore } from "./large-store.ts";
import { liveRound } from "./live-scoring.ts";
import { type Benchmarks, folder, timed } from "./measuring.ts";
import { leaderboardApi, workerScaling } from "./serving.ts";

const BENCHMARKS: Benchmarks = {
  "start-up": timed("--version", 9),
  ...ENTERPRISE,
  ...ATTACK_GRAPH,
  ...COVERAGE,
  "leaderboard, 1,000 entries of 1,000 episodes": async () =>
    timed(`leaderboard ${await largeStore()}`, 5)(),
  "leaderboard, 5,000 tied entries": async () =>
    timed(`leaderboard ${await largeStore(5000, 100, 0)}`, 3)(),
  "competition, 100 teams and a slow entry": crowdedCompetition,
  "server, leaderboard": () => leaderboardApi(false),
  "server, leaderboard while scoring": () => leaderboardApi(true),
  "workers, two against one": workerScaling,
  "live scoring, 5,000 services": liveRound,
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const [name, measure] of Object.entries(BENCHMARKS)) {
    if (name.match(process.argv[2] ?? "")) console.log(`${name.padEnd(52)}${await measure()}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
