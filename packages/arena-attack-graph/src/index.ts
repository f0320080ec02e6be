export { attackGraph } from "./arena.ts";
export type { Action, Layout } from "./attacker.ts";
export type { Details } from "./figures.ts";
export type { Defender } from "./rules/defenders.ts";
export type { Machines } from "./rules/machines.ts";
