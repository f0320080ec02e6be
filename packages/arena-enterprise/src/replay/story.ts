// A recorded episode in words, for the terminal and the viewer alike.

import {
  asSeenBy,
  type BlueMove,
  type Frame,
  type HostState,
  type RecordedRedMove,
  type Recording,
  type SignalName,
} from "./recording.ts";

export interface Happening {
  kind: "phase" | "penalty" | "red" | "blue" | "alert" | "host" | "message";
  text: string;
}

const CAUSES: Record<Frame["penalties"][number]["cause"], string> = {
  restore: "Restore of",
  access: "blocked access from",
  work: "failed work on",
  impact: "Impact on",
};

const SIGNALS: Record<SignalName, string> = {
  ProcessAlert: "process alert",
  NetworkAlert: "network alert",
  File: "file found",
  UserFile: "user file",
  RootFile: "root file",
  ExploitAlert: "from an exploit",
  ScanAlert: "from a scan or decoy",
  SshAlert: "from ssh",
  AlertSource: "source of an alert",
};

export const zoneTitle = (name: string) => name.replace(/_subnet$/, "").replaceAll("_", " ");

export function hostTitle({ hosts, zones }: Recording, host: number): string {
  const { zone, isServer, number } = hosts[host];
  return `${zoneTitle(zones[zone].name)} ${isServer ? "server" : "user"} ${number}`;
}

export function describeHost(state: HostState): string {
  const { holder, isAnchor, hasDecoy, isImpacted, failureOdds } = state;
  return [
    holder ? `held as ${holder}` : "not held",
    isAnchor && "anchor",
    hasDecoy && "decoy",
    isImpacted && "service stopped",
    failureOdds > 0 && `degraded by ${Math.round(100 * failureOdds)}%`,
  ]
    .filter(Boolean)
    .join(", ");
}

export const describeSignals = (signals: readonly SignalName[]) =>
  signals.map((signal) => SIGNALS[signal]).join(", ");

export const describePenalty = (
  recording: Recording,
  { cause, host }: Frame["penalties"][number],
) => `${CAUSES[cause]} ${hostTitle(recording, host)}`;

export function describeAction(recording: Recording, { label, host }: BlueMove): string {
  return host === null ? label : `${label.split(" ")[0]} ${hostTitle(recording, host)}`;
}

function describeRedMove(recording: Recording, move: RecordedRedMove): string {
  const { attacker, kind, host, hasSucceeded } = move;
  const verb = kind.replace("Scan", " scan");
  const zone = recording.zones[recording.hosts[host].zone];
  const target = kind === "discover" ? zoneTitle(zone.name) : hostTitle(recording, host);
  return `red_agent_${attacker}: ${verb} ${target} ${hasSucceeded ? "succeeded" : "failed"}`;
}

function describeBlueMove(recording: Recording, move: BlueMove, before?: BlueMove): Happening[] {
  const name = recording.defenders[move.defender];
  const said: Happening[] = [];
  const say = (kind: Happening["kind"], text: string) =>
    said.push({ kind, text: `${name}: ${text}` });
  if (move.kind !== "sleep") {
    const action = describeAction(recording, move);
    if (move.ticksLeft === 0) say("blue", `${action} ${move.hasFailed ? "failed" : "done"}`);
    else if (!before?.ticksLeft) say("blue", `${action} started`);
  }
  if (move.ignored) say("blue", `${move.ignored} ignored while busy`);
  if (move.message !== (before?.message ?? 0)) say("message", `now sends ${move.message}`);
  return said;
}

/** In the order in which they take effect, and then what they left behind. */
export function happeningsOf(recording: Recording, tick: number): Happening[] {
  const frame = recording.frames[tick];
  const before: Frame | undefined = recording.frames[tick - 1];
  const all = (kind: Happening["kind"], texts: string[]) => texts.map((text) => ({ kind, text }));
  const about = (host: number, text: string) => `${hostTitle(recording, host)}: ${text}`;
  return [
    ...all("phase", frame.phase === before?.phase ? [] : [`phase ${frame.phase} begins`]),
    ...frame.blue.flatMap((move) => describeBlueMove(recording, move, before?.blue[move.defender])),
    ...all(
      "red",
      frame.red.map((move) => describeRedMove(recording, move)),
    ),
    ...all(
      "host",
      frame.hosts.map((state) => about(state.host, describeHost(state))),
    ),
    ...all(
      "alert",
      frame.alerts.map(({ host, signals }) => about(host, describeSignals(signals))),
    ),
    ...all(
      "penalty",
      frame.penalties.map((paid) => `${paid.points} for ${describePenalty(recording, paid)}`),
    ),
  ];
}

export function narrate(truth: Recording, defender?: number): string[] {
  const recording = defender === undefined ? truth : asSeenBy(truth, defender);
  return recording.frames.flatMap((_, tick) =>
    happeningsOf(recording, tick).map(
      ({ kind, text }) => `${String(tick).padStart(4)}  ${kind.padEnd(7)}  ${text}`,
    ),
  );
}
