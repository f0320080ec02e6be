export { RedAction } from "./actions.ts";
export { enterprise } from "./arena.ts";
export type { ActionLayout, HostLayout, Layout } from "./layout.ts";
export { Signal } from "./signals.ts";
export type {
  RedMove,
  RedPlayer,
  RedSetup,
  RedStrategy,
  RedTarget,
} from "./strategies/strategy.ts";
export { type Panel, paddingAction, panelLength, plainView, type View } from "./view.ts";
