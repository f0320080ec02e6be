export * from "./game.ts";
export * from "./match.ts";
export * from "./registry.ts";
