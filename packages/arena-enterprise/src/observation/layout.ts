import { type AgentSpec, type Field, packFields } from "@redoubt/sim-core";
import type { BlueAction, BlueKind } from "../rules/actions.ts";
import { MESSAGE_BITS, Signal } from "../rules/codes.ts";
import { type Rules, routerName } from "../scenario/compile.ts";
import { panelLength, type View } from "./view.ts";

export interface ActionLayout {
  readonly kind: BlueKind;
  /** The host's name, or for Allow and Block the other zone's. Null for the rest and for padding. */
  readonly target: string | null;
  /** The defender's own zone that it acts in. */
  readonly zone: string | null;
  readonly duration: number;
  /** Keeps a place in a padded layout, and is played as a Sleep. */
  readonly isPadding: boolean;
}

/** One slot of a defended zone. `mask[host.analyse]` says whether it has a host in this episode. */
export interface HostLayout {
  readonly name: string;
  readonly zone: string;
  readonly isServer: boolean;
  /** Its place in `Layout.hosts`, and in each field that a wrapper appends with a bit per slot. */
  readonly index: number;
  /** Observation indices. */
  readonly processAlert: number;
  readonly networkAlert: number;
  /** Action indices. */
  readonly analyse: number;
  readonly remove: number;
  readonly restore: number;
  readonly deployDecoy: number;
}

/** Where everything is in one defender's observations and actions, under its wrappers. */
export interface Layout {
  readonly fields: Readonly<Record<string, Field>>;
  readonly actions: readonly ActionLayout[];
  readonly hosts: readonly HostLayout[];
  /** The defender's own zones: `zones[0]` is the one in the fields named `zone0.…`. */
  readonly zones: readonly string[];
  /** Every zone, in the order of the fields with a bit per zone. */
  readonly allZones: readonly string[];
  /** The index of the Sleep action. */
  readonly sleep: number;
}

const FINDINGS = Signal.File | Signal.UserFile | Signal.RootFile;

const VERBS: Record<BlueKind, string> = {
  analyse: "Analyse",
  monitor: "Monitor",
  remove: "Remove",
  restore: "Restore",
  sleep: "Sleep",
  allow: "AllowTrafficZone",
  block: "BlockTrafficZone",
  deployDecoy: "DeployDecoy",
};

export function describeAgent(view: View): AgentSpec<Layout> {
  const { rules } = view;
  const { shape, fields } = packFields(
    view.panels.map((panel) => ({
      name: panel.name,
      length: panelLength(rules, panel),
      high: panel.shows === "phase" ? rules.scenario.phaseTicks.length - 1 : 1,
      ...(panel.shows === "signal" && (panel.signal & FINDINGS) !== 0 && { isRare: true }),
    })),
  );
  const actions = view.actions.map((action) => describeAction(rules, action));
  const labels = actions.map((action, index) =>
    view.actions[index].miss === "invalid"
      ? `InvalidAction ${VERBS[action.kind]}`
      : labelOf(action),
  );
  const size = actions.length;
  const sleep = labels.indexOf(VERBS.sleep);
  return {
    name: `blue_agent_${view.defender}`,
    observation: { type: "uint8", shape, fields },
    action: {
      type: "discrete",
      sizes: [size],
      labels,
      maskedLabels: labels.map((label, index) =>
        actions[index].isPadding ? label : `[Invalid] ${label}`,
      ),
      timing: { durations: actions.map(({ duration }) => duration), wait: sleep },
      mask: { length: size, parts: { action: { offset: 0, shape: [size] } }, fixed: true },
    },
    messageBits: MESSAGE_BITS,
    ...(view.hasReports && { hasReports: true }),
    layout: {
      fields,
      actions,
      hosts: describeHosts(view, fields, labels),
      zones: view.zones.flatMap((zone) => (zone === null ? [] : rules.zones[zone].name)),
      allZones: rules.zones.map(({ name }) => name),
      sleep,
    },
  };
}

function describeAction(rules: Rules, action: BlueAction): ActionLayout {
  const { kind, duration, isPadding, host } = action;
  const zone = host >= 0 ? Math.floor(host / rules.slots) : action.zone;
  let target: string | null = null;
  if (host >= 0) target = rules.zones[zone].hostNames[host % rules.slots];
  else if (action.miss === "router") target = routerName(rules.zones[zone].name);
  else if (action.otherZone >= 0) target = rules.zones[action.otherZone].name;
  return { kind, target, zone: zone >= 0 ? rules.zones[zone].name : null, duration, isPadding };
}

function labelOf({ kind, target, zone, isPadding }: ActionLayout): string {
  if (isPadding) return "[Padding] Sleep";
  if (target === null) return VERBS[kind];
  return kind === "allow" || kind === "block"
    ? `${VERBS[kind]} ${zone} <- ${target}`
    : `${VERBS[kind]} ${target}`;
}

function describeHosts(
  { rules, zones }: View,
  fields: Record<string, Field>,
  labels: string[],
): HostLayout[] {
  const indices = new Map(labels.map((label, index) => [label, index]));
  return zones.flatMap((zone, place) => {
    if (zone === null) return [];
    return rules.zones[zone].hostNames.map((name, position) => {
      const action = (kind: BlueKind) => indices.get(`${VERBS[kind]} ${name}`) ?? -1;
      return {
        name,
        zone: rules.zones[zone].name,
        isServer: position < rules.serverSlots,
        index: place * rules.slots + position,
        processAlert: fields[`zone${place}.processAlerts`].offset + position,
        networkAlert: fields[`zone${place}.networkAlerts`].offset + position,
        analyse: action("analyse"),
        remove: action("remove"),
        restore: action("restore"),
        deployDecoy: action("deployDecoy"),
      };
    });
  });
}
