import {
  type DecisionRows,
  type Encoder,
  type EnvironmentSpec,
  fading,
  growing,
  MASKED,
  type SeatEncoder,
  type Values,
} from "@redoubt/sim-core";
import { type DefenderLayout, type NodeLayout, Scan } from "../defender/layout.ts";

const CHOICES = [
  "Wait",
  "Scan it",
  "Re-image it",
  "Block its next open port, those with logins first",
  "Allow its next blocked port",
];
/** What is remembered of each node since it was last re-imaged. */
const SIGNS = [
  "an exploit alert",
  "a login alert",
  "a suspect login from it",
  "a scan that found nothing",
];
const FEATURES = [
  ...SIGNS.flatMap((sign) => [
    `How often it had ${sign}, fading by 10% a step`,
    `How lately it had ${sign}`,
  ]),
  "Whether a scan or a decoy has shown an intruder on it",
  "How many scans found nothing since its last alert",
  "How lately a suspect login linked it with a node on which an intruder was shown",
  "The recent alerts of the node with which a suspect login last linked it",
  "Whether it is down",
  "Whether it was ever re-imaged",
  "Whether any of its ports is blocked",
  "Whether its re-imaging would break the SLA",
  "How far availability is above the SLA",
  "How many nodes have a known intruder",
  "How many nodes were ever re-imaged",
  "How long the episode has run",
  "How many recent alerts it has, less those of the node with the most",
];
const DECAY = 0.9;
const NEVER = -1e6;

/** The defender's: a row for each node. No name or size of the network is built in. */
export function perMachineEncoder({ agents }: EnvironmentSpec): Encoder {
  const layout = agents[0].layout as DefenderLayout;
  return {
    inputs: FEATURES.length,
    choices: CHOICES.length,
    describe: () => ({ row: "One node of the network", features: FEATURES, choices: CHOICES }),
    forSeat: (_, observation, mask) => new MachineRows(layout, observation, mask),
  };
}

class NodeMemory {
  readonly counts = SIGNS.map(() => 0);
  readonly latest = SIGNS.map(() => NEVER);
  isShown = false;
  wasEverShown = false;
  wasReimaged = false;
  cleanScans = 0;
  partner: NodeMemory | null = null;
  linkedAt = NEVER;

  get alerts(): number {
    return this.counts[0] + this.counts[1] + this.counts[2];
  }

  note(sign: number, tick: number): void {
    this.counts[sign]++;
    this.latest[sign] = tick;
  }

  wipe(): void {
    this.counts.fill(0);
    this.latest.fill(NEVER);
    this.isShown = false;
    this.wasReimaged = true;
    this.cleanScans = 0;
  }
}

class MachineRows implements SeatEncoder {
  private readonly memories: NodeMemory[];
  private tick = 0;

  constructor(
    private readonly layout: DefenderLayout,
    private readonly observation: Values,
    private readonly mask: Uint8Array,
  ) {
    this.memories = layout.nodes.map(() => new NodeMemory());
  }

  observe(tick: number): void {
    const { observation, memories } = this;
    const { exploitAlerts, loginAlerts, loginSources, decoyAlerts, scans, down } =
      this.layout.fields;
    const alerts = [exploitAlerts, loginAlerts, loginSources];
    let [target, source]: (NodeMemory | undefined)[] = [];
    this.tick = tick;
    for (let node = 0; node < memories.length; node++) {
      const memory = memories[node];
      if (observation[down.offset + node] > 0) {
        memory.wipe();
        continue;
      }
      for (let sign = 0; sign < SIGNS.length; sign++) memory.counts[sign] *= DECAY;
      for (let sign = 0; sign < alerts.length; sign++) {
        if (observation[alerts[sign].offset + node] === 0) continue;
        memory.note(sign, tick);
        memory.cleanScans = 0;
      }
      if (observation[loginAlerts.offset + node] > 0) target = memory;
      if (observation[loginSources.offset + node] > 0) source = memory;
      const scan = observation[scans.offset + node];
      if (scan === Scan.Clean) {
        memory.note(alerts.length, tick);
        memory.cleanScans++;
      }
      memory.isShown ||= scan === Scan.Intruder || observation[decoyAlerts.offset + node] > 0;
      memory.wasEverShown ||= memory.isShown;
    }
    if (target === undefined || source === undefined) return;
    [target.partner, source.partner] = [source, target];
    target.linkedAt = source.linkedAt = tick;
  }

  encode(into: DecisionRows): void {
    const { observation, mask, memories, tick } = this;
    const { nodes, fields, wait, sla } = this.layout;
    const margin = observation[fields.availability.offset] - sla;
    let [shown, reimaged, most] = [0, 0, 0];
    for (const memory of memories) {
      shown += +memory.isShown;
      reimaged += +memory.wasReimaged;
      most = Math.max(most, memory.alerts);
    }
    const first = into.add(nodes.length);
    const { features, actions } = into;
    let cell = first * into.inputs;
    let choice = first * CHOICES.length;
    for (const node of nodes) {
      const memory = memories[node.index];
      const { partner } = memory;
      const allow = this.nextOf(node, "allow");
      for (let sign = 0; sign < SIGNS.length; sign++) {
        features[cell++] = memory.counts[sign];
        features[cell++] = fading(tick - memory.latest[sign], 2);
      }
      features[cell++] = 2 * +memory.isShown;
      features[cell++] = 2 * growing(memory.cleanScans, 2);
      features[cell++] = partner?.wasEverShown ? 2 * fading(tick - memory.linkedAt, 5) : 0;
      features[cell++] = (partner?.alerts ?? 0) * fading(tick - memory.linkedAt, 5);
      features[cell++] = +(observation[fields.down.offset + node.index] > 0);
      features[cell++] = +memory.wasReimaged;
      features[cell++] = +(allow !== MASKED);
      features[cell++] = +(margin < node.share);
      features[cell++] = margin / Math.max(0.01, 1 - sla);
      features[cell++] = growing(shown, 1);
      features[cell++] = growing(reimaged, 2);
      features[cell++] = growing(tick, 20);
      features[cell++] = Math.max(-1, memory.alerts - most);
      actions[choice++] = wait;
      actions[choice++] = mask[node.scan] === 1 ? node.scan : MASKED;
      actions[choice++] = mask[node.reimage] === 1 ? node.reimage : MASKED;
      actions[choice++] = this.nextOf(node, "block");
      actions[choice++] = allow;
    }
  }

  private nextOf({ services }: NodeLayout, kind: "block" | "allow"): number {
    let action = MASKED;
    for (const service of services) {
      if (this.mask[service[kind]] === 0) continue;
      if (service.takesLogins) return service[kind];
      if (action === MASKED) action = service[kind];
    }
    return action;
  }
}
