import { BLUE_KINDS, type BlueAction, type BlueKind, blueAction } from "../rules/actions.ts";
import { MESSAGE_BITS, Signal } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";

/** In progress, succeeded, failed. */
const OUTCOME_BITS = 3;

/** A zone's index, or null for the place of a zone in a padded layout. */
export type ZonePlace = number | null;

/** A named stretch of an observation, and what is shown there. */
export type Panel = { readonly name: string } & (
  | { readonly shows: "phase" | "messages" | "outcome" }
  | { readonly shows: "zeros"; readonly length: number }
  | { readonly shows: "zone" | "blocks" | "policy"; readonly zone: ZonePlace }
  | { readonly shows: "signal"; readonly signal: Signal; readonly zones: readonly ZonePlace[] }
);

/**
 * What one defender sees and can do. Wrappers rearrange this description; the arena then writes
 * observations straight into that arrangement. No panel can show the true state.
 */
export interface View {
  readonly rules: Rules;
  readonly defender: number;
  readonly zones: readonly ZonePlace[];
  readonly panels: readonly Panel[];
  readonly actions: readonly BlueAction[];
  /** Whether a `Report` comes with each observation. */
  readonly hasReports?: boolean;
  /** Whether its reports also have what is no one defender's: the reward, and undefended zones. */
  readonly reportsForTeam?: boolean;
}

/** The challenge's own layout. */
export function plainView(
  rules: Rules,
  defender: number,
  zones: readonly ZonePlace[] = rules.zonesOf("defender", defender),
): View {
  const signalPanel = (name: string, signal: Signal, zone: ZonePlace) =>
    ({ name, shows: "signal", signal, zones: [zone] }) as const;
  const zonePanels = zones.flatMap((zone, place): Panel[] => [
    { name: `zone${place}.id`, shows: "zone", zone },
    { name: `zone${place}.blocks`, shows: "blocks", zone },
    { name: `zone${place}.policy`, shows: "policy", zone },
    signalPanel(`zone${place}.processAlerts`, Signal.ProcessAlert, zone),
    signalPanel(`zone${place}.networkAlerts`, Signal.NetworkAlert, zone),
  ]);
  return {
    rules,
    defender,
    zones,
    panels: [
      { name: "phase", shows: "phase" },
      ...zonePanels,
      { name: "messages", shows: "messages" },
    ],
    actions: BLUE_KINDS.flatMap((kind) => actionsOfKind(rules, kind, zones)),
  };
}

export function paddingAction(rules: Rules, kind: BlueKind): BlueAction {
  return blueAction(kind, rules.scenario.blue.durations.sleep, { isPadding: true });
}

function actionsOfKind(rules: Rules, kind: BlueKind, zones: readonly ZonePlace[]): BlueAction[] {
  const duration = rules.scenario.blue.durations[kind];
  if (kind === "monitor" || kind === "sleep") return [blueAction(kind, duration)];
  const isTraffic = kind === "allow" || kind === "block";
  return zones.flatMap((zone) =>
    Array.from({ length: isTraffic ? rules.zones.length - 1 : rules.slots }, (_, index) => {
      if (zone === null) return paddingAction(rules, kind);
      return isTraffic
        ? blueAction(kind, duration, { zone, otherZone: index < zone ? index : index + 1 })
        : blueAction(kind, duration, { host: zone * rules.slots + index });
    }),
  );
}

export function panelLength(rules: Rules, panel: Panel): number {
  switch (panel.shows) {
    case "phase":
      return 1;
    case "messages":
      return MESSAGE_BITS * (rules.defenderCount - 1);
    case "outcome":
      return OUTCOME_BITS;
    case "zeros":
      return panel.length;
    case "signal":
      return rules.slots * panel.zones.length;
    default:
      return rules.zones.length;
  }
}
