// A recorded episode in words, for the terminal and the viewer alike.

import {
  asSeenBy,
  type BlueMove,
  type Frame,
  type HostState,
  type RecordedRedMove,
  type Recording,
  type SignalName,
  stateAt,
} from "./recording.ts";

export interface Happening {
  kind: "phase" | "phish" | "penalty" | "red" | "blue" | "alert" | "host" | "message";
  text: string;
  /** The one that it befell, if any. */
  host?: number | null;
}

type Penalty = Frame["penalties"][number];

export const CAUSE_TITLES: Record<Penalty["cause"], string> = {
  restore: "Restore",
  access: "blocked access",
  work: "failed work",
  impact: "Impact",
};
const PREPOSITIONS: Record<Penalty["cause"], string> = {
  restore: "of",
  access: "from",
  work: "on",
  impact: "on",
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
  const { holder, isAnchor, isPhished, hasDecoy, isImpacted, failureOdds } = state;
  return [
    holder ? `held as ${holder}` : "not held",
    isAnchor && "anchor",
    isPhished && "won by phishing",
    hasDecoy && "decoy",
    isImpacted && "service stopped",
    failureOdds > 0 && `degraded by ${Math.round(100 * failureOdds)}%`,
  ]
    .filter(Boolean)
    .join(", ");
}

export const describeSignals = (signals: readonly SignalName[]) =>
  signals.map((signal) => SIGNALS[signal]).join(", ");

/** The damage that its user met. Users work before attackers act, so that was done in an earlier tick. */
function whyWorkFailed({ frames }: Recording, tick: number, host: number): string {
  const isDamage = (move: RecordedRedMove) =>
    move.host === host && move.hasSucceeded && (move.kind === "degrade" || move.kind === "impact");
  const when = frames.findLastIndex(({ red }, at) => at < tick && red.some(isDamage));
  const move = frames[when]?.red.findLast(isDamage);
  if (move === undefined) return "it runs no service";
  const deed = move.kind === "impact" ? "stopped its service" : "degraded it";
  return `red_agent_${move.attacker} ${deed} at tick ${when}`;
}

/** The zones that a block, either way, cuts off from the user's. */
function whyAccessFailed(recording: Recording, tick: number, host: number): string {
  const own = recording.hosts[host].zone;
  const others = stateAt(recording, tick).blocks.flatMap(({ zone, from }) =>
    zone === own || from === own ? zoneTitle(recording.zones[zone === own ? from : zone].name) : [],
  );
  return `its zone is cut off from ${[...new Set(others)].join(", ")}`;
}

export function describePenalty(
  recording: Recording,
  tick: number,
  { cause, host }: Penalty,
): string {
  const what = `${CAUSE_TITLES[cause]} ${PREPOSITIONS[cause]} ${hostTitle(recording, host)}`;
  if (cause === "work") return `${what}: ${whyWorkFailed(recording, tick, host)}`;
  return cause === "access" ? `${what}: ${whyAccessFailed(recording, tick, host)}` : what;
}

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
  const say = (kind: Happening["kind"], text: string, host?: number | null) =>
    said.push({ kind, text: `${name}: ${text}`, host });
  if (move.kind !== "sleep") {
    const action = describeAction(recording, move);
    if (move.ticksLeft === 0)
      say("blue", `${action} ${move.hasFailed ? "failed" : "done"}`, move.host);
    else if (!before?.ticksLeft) say("blue", `${action} started`, move.host);
  }
  if (move.ignored) say("blue", `${move.ignored} ignored while busy`);
  if (move.message !== (before?.message ?? 0)) say("message", `now sends ${move.message}`);
  return said;
}

/** In the order in which they take effect, and then what they left behind. */
export function happeningsOf(recording: Recording, tick: number): Happening[] {
  const frame = recording.frames[tick];
  const before: Frame | undefined = recording.frames[tick - 1];
  const about = (kind: Happening["kind"], host: number, text: string) => ({
    kind,
    host,
    text: `${hostTitle(recording, host)}: ${text}`,
  });
  return [
    ...(frame.phase === before?.phase
      ? []
      : [{ kind: "phase" as const, text: `phase ${frame.phase} begins` }]),
    ...frame.blue.flatMap((move) => describeBlueMove(recording, move, before?.blue[move.defender])),
    ...frame.hosts
      .filter(
        ({ host, isPhished }) => isPhished && !stateAt(recording, tick - 1).hosts[host].isPhished,
      )
      .map(({ host }) =>
        about("phish", host, "its user falls for phishing, which raises no alert"),
      ),
    ...frame.red.map((move) => ({
      kind: "red" as const,
      text: describeRedMove(recording, move),
      host: move.kind === "discover" ? null : move.host,
    })),
    ...frame.hosts.map((state) => about("host", state.host, describeHost(state))),
    ...frame.alerts.map(({ host, signals }) => about("alert", host, describeSignals(signals))),
    ...frame.penalties.map((paid) => ({
      kind: "penalty" as const,
      text: `${paid.points} for ${describePenalty(recording, tick, paid)}`,
      host: paid.host,
    })),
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
