// All that `src/engine/core.ts` describes.

export {
  cellsAddress,
  changeCount,
  fork,
  hasStrayChoice,
  maskOf,
  memoryInUse,
  reset,
  setMemoryInUse,
  showTick,
  step,
  valuesAddress,
} from "./batch.ts";
export { choices, messages, ownRewards, rewards, streamWords } from "./buffers.ts";
export { hostMarks } from "./host-marks.ts";
export * from "./inspection.ts";
export * from "./staging.ts";
