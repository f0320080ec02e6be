import { type BlueAction, blueAction, type View } from "@redoubt/arena-enterprise";
import type { Wrapper } from "@redoubt/sim-core";

/** Adds a report to each observation: the tick's events, and at first the inventory. */
export const rawEvents: Wrapper<View> = {
  name: "raw-events",
  arrange: (view) => ({ ...view, hasReports: true }),
};

/**
 * What a challenge submission had beyond its flat layout: the reports, the reward, every zone's
 * inventory, and the actions that only CybORG's `Action` objects can name.
 */
export const cyborg: Wrapper<View> = {
  name: "cyborg",
  arrange: (view) => ({
    ...view,
    hasReports: true,
    reportsForTeam: view.defender === 0,
    actions: [...view.actions, ...misses(view), ...foreignBlocks(view)],
  }),
};

function misses({ rules, defender }: View): BlueAction[] {
  const { durations } = rules.scenario.blue;
  const zones = rules.zonesOf("defender", defender);
  const kinds = ["analyse", "remove", "restore", "deployDecoy"] as const;
  return [
    ...kinds.flatMap((kind) =>
      zones.map((zone) => blueAction(kind, durations[kind], { zone, miss: "router" })),
    ),
    // Even a Restore that is refused is paid for.
    ...(["monitor", "restore"] as const).map((kind) =>
      blueAction(kind, 1, { zone: zones[0], miss: "invalid" }),
    ),
  ];
}

/** CybORG lets any defender block traffic into any zone. */
function foreignBlocks({ rules, defender }: View): BlueAction[] {
  const { durations } = rules.scenario.blue;
  const foreign = rules.zones.filter((zone) => zone.defender !== defender);
  return (["allow", "block"] as const).flatMap((kind) =>
    foreign.flatMap(({ index: zone }) =>
      rules.zones
        .filter(({ index }) => index !== zone)
        .map(({ index }) => blueAction(kind, durations[kind], { zone, otherZone: index })),
    ),
  );
}
