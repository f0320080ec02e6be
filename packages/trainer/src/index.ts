export * from "./metrics.ts";
export * from "./recipe.ts";
export * from "./run.ts";
export * from "./settings.ts";
export * from "./train.ts";
