export * from "./match.ts";
export * from "./registry.ts";
