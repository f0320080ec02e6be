export * from "./defaults.ts";
export * from "./study.ts";
export type * from "./summary.ts";
export * from "./tables.ts";
