export type * from "./closings.ts";
export type * from "./live-game.ts";
export * from "./lock.ts";
export type * from "./records.ts";
export { Store } from "./store.ts";
export type * from "./teams.ts";
export type * from "./trainings.ts";
