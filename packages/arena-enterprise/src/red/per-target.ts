import {
  type AgentSpec,
  type DecisionRows,
  type Encoder,
  fading,
  growing,
  MASKED,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import { RedAction } from "../rules/codes.ts";
import { actionOf, Held, Known, kindOf, RED_KINDS, type RedLayout, Went } from "./layout.ts";

/** A Probe finds nothing, so it is not offered. */
const CHOICES = [
  ...[RedAction.Discover, RedAction.AggressiveScan, RedAction.StealthScan, RedAction.Exploit],
  ...[RedAction.Escalate, RedAction.Impact, RedAction.Degrade, RedAction.Withdraw, RedAction.Sleep],
];

const FEATURES = [
  "Whether it holds the host",
  "Whether it has root there",
  "Whether it has an anchor there",
  "How lately it won the host",
  "Its Degrades there since then, as a share of those that ruin a host",
  "Whether those have ruined the host",
  "Whether it has impacted the host since then",
  "Whether the host can be impacted",
  "Whether the host is a server",
  "Whether it is its zone's first server, and was never escalated",
  "Whether it is in one of the attacker's own zones",
  "Whether its zone has a defender",
  "What failed work costs there now",
  "The same, in the next phase",
  "What an Impact costs there now",
  "Whether it was ever scanned",
  "How lately it was scanned",
  "How many ports that scan showed",
  "How often an exploit of it has failed since then",
  "How lately an exploit of it succeeded",
  "How often the attacker has lost it",
  "How lately the attacker lost it",
  "Whether its zone has been searched",
  "How many anchors the attacker has",
  "How many user hosts it holds that are not yet ruined",
  "How often its recent actions have failed",
  "How near the phase is to its end",
  "How much of the episode is over",
];
const NEVER = -1e6;

/** Red's: a row for each host that the attacker knows. No size of the network is built in. */
export function perTargetEncoder(): Encoder {
  return {
    inputs: FEATURES.length,
    choices: CHOICES.length,
    describe: () => ({
      row: "One host that the attacker knows. Only the first row offers Discover and Sleep",
      features: FEATURES,
      choices: CHOICES.map((kind) => RED_KINDS[kindOf(kind)]),
    }),
    forSeat: (agent, observation) => new TargetRows(agent as AgentSpec<RedLayout>, observation),
  };
}

class Target {
  held: number = Held.Not;
  wonAt = NEVER;
  degrades = 0;
  isImpacted = false;
  wasEscalated = false;
  scannedAt = NEVER;
  ports = 0;
  failures = 0;
  exploitedAt = NEVER;
  losses = 0;
  lostAt = NEVER;

  constructor(readonly host: number) {}
}

class TargetRows implements SeatEncoder {
  private readonly layout: RedLayout;
  private readonly targets: Target[] = [];
  private readonly byHost: (Target | undefined)[];
  private readonly isSearched: Uint8Array;
  private readonly ticks: number;
  private tick = 0;
  private last = { kind: RedAction.Sleep, host: 0 };
  private failing = 0;

  constructor(
    { layout }: AgentSpec<RedLayout>,
    private readonly observation: Values,
  ) {
    this.layout = layout;
    this.byHost = new Array(layout.hosts.length);
    this.isSearched = new Uint8Array(layout.zones.length);
    this.ticks = layout.phaseTicks.reduce((sum, ticks) => sum + ticks);
  }

  observe(tick: number): void {
    const { observation } = this;
    const { outcome, searched, ports } = this.layout.fields;
    const went = observation[outcome.offset];
    this.tick = tick;
    if (went < Went.Succeeded) return;
    const { kind, host } = this.last;
    const target = this.byHost[host];
    this.failing += 0.2 * (+(went === Went.Failed) - this.failing);
    if (kind === RedAction.Discover) {
      for (let zone = 0; zone < searched.length; zone++)
        this.isSearched[zone] |= observation[searched.offset + zone];
    }
    if (target === undefined) return;
    if (went === Went.Failed) target.failures += +(kind === RedAction.Exploit);
    else if (kind === RedAction.Exploit) target.exploitedAt = tick;
    else if (kind === RedAction.Escalate) target.wasEscalated = true;
    else if (kind === RedAction.Impact) target.isImpacted = true;
    else if (kind === RedAction.Degrade) target.degrades++;
    else if (kind === RedAction.AggressiveScan || kind === RedAction.StealthScan) {
      target.scannedAt = tick;
      target.failures = target.ports = 0;
      for (let port = 0; port < ports.length; port++)
        target.ports += observation[ports.offset + port];
    }
  }

  /** Catches up with the hosts that it knows and holds. */
  private survey(): void {
    const { observation, byHost, tick } = this;
    const { known, footholds } = this.layout.fields;
    for (let host = 0; host < byHost.length; host++) {
      if (observation[known.offset + host] === Known.Nothing) continue;
      let target = byHost[host];
      if (target === undefined) {
        target = byHost[host] = new Target(host);
        this.targets.push(target);
      }
      const held = observation[footholds.offset + host];
      if (held < target.held) {
        target.losses++;
        target.lostAt = tick;
        target.degrades = 0;
        target.isImpacted = false;
      }
      if (held !== Held.Not && (target.held === Held.Not || held < target.held))
        target.wonAt = tick;
      target.held = held;
    }
  }

  encode(into: DecisionRows): void {
    const { observation, targets, tick } = this;
    const { fields, hosts, zones, phaseTicks, degradesToRuin } = this.layout;
    if (observation[fields.ready.offset] === 0) {
      // It may get a host back before it next decides, and that will be a clean one.
      if (observation[fields.active.offset] === 0 && targets.some(({ held }) => held))
        this.survey();
      return;
    }
    this.survey();
    let [phase, phaseEnd] = [0, phaseTicks[0]];
    while (tick >= phaseEnd && phase < phaseTicks.length - 1) phaseEnd += phaseTicks[++phase];
    const nextPhase = Math.min(phase + 1, phaseTicks.length - 1);
    let [anchors, unruined] = [0, 0];
    for (const { host, held, degrades } of targets) {
      anchors += observation[fields.anchors.offset + host];
      unruined += +(held !== Held.Not && !hosts[host].isServer && degrades < degradesToRuin);
    }

    const first = into.add(targets.length);
    const { features, actions } = into;
    let cell = first * into.inputs;
    let choice = first * CHOICES.length;
    for (const target of targets) {
      const { host, held, degrades } = target;
      const { isServer, zone: index } = hosts[host];
      const zone = zones[index];
      const isScanned = observation[fields.scanned.offset + host] === 1;
      const isGateway = isServer && hosts[host - 1]?.zone !== index && !target.wasEscalated;
      features[cell++] = +(held !== Held.Not);
      features[cell++] = +(held === Held.Root);
      features[cell++] = observation[fields.anchors.offset + host];
      features[cell++] = fading(tick - target.wonAt, 5);
      features[cell++] = Math.min(1, degrades / Math.max(1, degradesToRuin));
      features[cell++] = +(degrades >= degradesToRuin);
      features[cell++] = +target.isImpacted;
      features[cell++] = +zone.canBeImpacted;
      features[cell++] = +isServer;
      features[cell++] = +isGateway;
      features[cell++] = +zone.isOwn;
      features[cell++] = +zone.isDefended;
      features[cell++] = 2 * growing(zone.work[phase], 3);
      features[cell++] = 2 * growing(zone.work[nextPhase], 3);
      features[cell++] = 2 * growing(zone.impact[phase], 3);
      features[cell++] = +isScanned;
      features[cell++] = fading(tick - target.scannedAt, 10);
      features[cell++] = target.ports / 4;
      features[cell++] = growing(target.failures, 1);
      features[cell++] = fading(tick - target.exploitedAt, 20);
      features[cell++] = growing(target.losses, 2);
      features[cell++] = fading(tick - target.lostAt, 20);
      features[cell++] = this.isSearched[index];
      features[cell++] = growing(anchors, 2);
      features[cell++] = growing(unruined, 1);
      features[cell++] = this.failing;
      features[cell++] = fading(phaseEnd - tick, 30);
      features[cell++] = tick / this.ticks;

      const base = host * RED_KINDS.length;
      const offer = (kind: RedAction, isOffered: boolean) =>
        isOffered ? base + kindOf(kind) : MASKED;
      const isFirst = target === targets[0];
      actions[choice++] = offer(RedAction.Discover, isFirst);
      actions[choice++] = offer(RedAction.AggressiveScan, anchors > 0);
      actions[choice++] = offer(RedAction.StealthScan, anchors > 0);
      actions[choice++] = offer(RedAction.Exploit, anchors > 0 && isScanned);
      actions[choice++] = offer(
        RedAction.Escalate,
        held === Held.User || (held === Held.Root && isGateway),
      );
      // Some scenarios pay for an Impact that fails.
      actions[choice++] = offer(
        RedAction.Impact,
        observation[fields.known.offset + host] === Known.Name && held !== Held.User,
      );
      actions[choice++] = offer(RedAction.Degrade, held === Held.Root);
      actions[choice++] = offer(RedAction.Withdraw, held !== Held.Not);
      actions[choice++] = offer(RedAction.Sleep, isFirst);
    }
  }

  decode(action: number): number[] {
    const [kind, host] = [action % RED_KINDS.length, Math.floor(action / RED_KINDS.length)];
    this.last = { kind: actionOf(kind), host };
    return [kind, host];
  }
}
