export * from "./check-once.ts";
export * from "./daemon.ts";
export * from "./demo.ts";
export { type PinnedGame, pinGame } from "./game/addresses.ts";
export { type Game, readGame } from "./game/game-file.ts";
export { type Endpoint, parseEndpoint } from "./game/notation.ts";
export type * from "./reports.ts";
