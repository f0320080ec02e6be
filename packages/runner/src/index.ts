export { expectBuild } from "./build/builder.ts";
export * from "./bundle/bundle.ts";
export { isChallenge } from "./bundle/challenge.ts";
export { MAX_BUNDLE_BYTES } from "./bundle/files.ts";
export { MANIFEST } from "./bundle/manifest.ts";
export * from "./evaluate.ts";
export * from "./failure.ts";
export * from "./limits.ts";
export * from "./opponents.ts";
export { checkBuilds, checkMachine } from "./play/program.ts";
export * from "./play/recorded-episode.ts";
export { readPolicy } from "./play/scored-policy.ts";
export { openOnBatch } from "./play/session.ts";
export { withOpponent, withTeammates } from "./play/teammates.ts";
export { openStandardChannel } from "./protocol/channel.ts";
export { Frame, jsonFrame } from "./protocol/frames.ts";
export { type Simulation, serveSimulator } from "./protocol/simulator-server.ts";
export {
  type Contestants,
  checkFit,
  MAX_EPISODES,
  playerOf,
  type Run,
  reversed,
  runOf,
} from "./run.ts";
export { usageOf } from "./sandbox/process-usage.ts";
export * from "./scheduler/backend.ts";
export type { Outcome } from "./scheduler/job.ts";
export * from "./scheduler/open-backend.ts";
export * from "./scheduler/scheduler.ts";
export * from "./statistics.ts";
export * from "./suite.ts";
export { type Success, Tally } from "./tally.ts";
