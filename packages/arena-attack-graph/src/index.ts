export { attackGraph } from "./arena.ts";
export type { Action, Layout } from "./attacker.ts";
export type { DefenderLayout } from "./defender/layout.ts";
export type { Details } from "./figures.ts";
export * from "./replay/recording.ts";
export * from "./replay/story.ts";
export type { Defender } from "./rules/defenders.ts";
export type { Machines } from "./rules/machines.ts";
