export { enterprise } from "./arena.ts";
export * from "./mirror/mirror.ts";
export type { ActionLayout, HostLayout, Layout } from "./observation/layout.ts";
export {
  type Panel,
  paddingAction,
  panelLength,
  plainView,
  type View,
} from "./observation/view.ts";
export type { RedChoice, RedLayout } from "./red/layout.ts";
export * from "./replay/recording.ts";
export * from "./replay/story.ts";
export type * from "./reports/report.ts";
export { type BlueAction, blueAction } from "./rules/actions.ts";
export { RedAction, Signal } from "./rules/codes.ts";
export type {
  RedMove,
  RedPlayer,
  RedSetup,
  RedStrategy,
  RedTarget,
} from "./strategies/strategy.ts";
