export * from "./check-once.ts";
export * from "./daemon.ts";
export * from "./demo.ts";
export { type PinnedGame, pinGame } from "./game/addresses.ts";
export { GAME_DEFAULTS, readGame, readOutline } from "./game/game-file.ts";
export { parseEndpoint } from "./game/notation.ts";
export * from "./organiser.ts";
export type * from "./reports.ts";
export { instantOf } from "./schedule.ts";
