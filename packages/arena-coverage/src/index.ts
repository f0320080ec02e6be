export { coverage } from "./arena.ts";
export { scenarioOfHarness } from "./c/scenario-files.ts";
export type { Coverage } from "./coverage.ts";
export type { Details } from "./episode.ts";
export { CoverageGym, type GymStep, type RawStep } from "./gym.ts";
export { type Recording, showFault, showFunctions, showText } from "./recording.ts";
export { loadScenario } from "./scenario.ts";
export type { Layout } from "./views.ts";
