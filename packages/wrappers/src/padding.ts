import { paddingAction, panelLength, plainView, type View } from "@redoubt/arena-enterprise";
import type { Wrapper } from "@redoubt/sim-core";

/** The challenge's own layout for this defender, had it as many zones as the busiest one. */
function widestView({ rules, defender, zones }: View): View {
  const most = Math.max(
    ...Array.from(
      { length: rules.defenderCount },
      (_, other) => rules.zonesOf("defender", other).length,
    ),
  );
  return plainView(rules, defender, [...zones, ...new Array<null>(most - zones.length).fill(null)]);
}

function observationLength({ rules, panels }: View): number {
  return panels.reduce((length, panel) => length + panelLength(rules, panel), 0);
}

/** Gives every defender the widest layout, so that an index means the same for all of them. */
export const alignedPadding: Wrapper<View> = { name: "aligned-padding", arrange: widestView };

/** The challenge's own: zeros after a small observation, and Sleeps after a short list of actions. */
export const padding: Wrapper<View> = {
  name: "padding",
  arrange(view) {
    const widest = widestView(view);
    const length = observationLength(widest) - observationLength(view);
    const sleeps = widest.actions
      .slice(view.actions.length)
      .map(() => paddingAction(view.rules, "sleep"));
    return {
      ...view,
      zones: widest.zones,
      panels: [...view.panels, { name: "padding", shows: "zeros", length }],
      actions: [...view.actions, ...sleeps],
    };
  },
};
