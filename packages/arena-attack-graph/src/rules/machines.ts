import {
  allows,
  type Network,
  type Rule,
  type Service,
  type Vulnerability,
} from "../scenario/network.ts";

/** A node that is ordered to be re-imaged in step t runs again at the end of step t + 16. */
export const REIMAGING_STEPS = 16;

export type Direction = "inbound" | "outbound";

/** The true state of the nodes in one episode, and what a defender can do to them. */
export class Machines {
  /** The step under way, from 1. */
  step = 0;
  ownedCount = 0;
  reimagings = 0;
  /** The first step in which the attacker was seen or lost a node; 0 until then. */
  caughtAt = 0;
  availability = 1;
  /** 0 unless the attacker owns the node. */
  readonly privileges: Uint8Array;
  /** A bit for each `privilege_L` that the node has. */
  readonly reached: Uint8Array;
  /** The step of the node's latest re-imaging, or 0. */
  readonly reimagedAt: Int32Array;
  /** The nodes of which something has changed since the observer last emptied this. */
  readonly changed: number[] = [];
  /** While a replay is being recorded: what the defender has done, in words. */
  journal: string[] | null = null;
  // The lists start as the scenario's own, so each is replaced and never altered.
  readonly services: (readonly Service[])[] = [];
  readonly vulnerabilities: (readonly Vulnerability[])[] = [];
  readonly rules: Record<Direction, (readonly Rule[])[]> = { inbound: [], outbound: [] };
  private readonly down = new Set<number>();
  private isAvailabilityStale = true;

  constructor(readonly network: Network) {
    this.privileges = new Uint8Array(network.nodes.length);
    this.reached = new Uint8Array(network.nodes.length);
    this.reimagedAt = new Int32Array(network.nodes.length);
  }

  reset(): void {
    this.step = this.ownedCount = this.reimagings = this.caughtAt = this.changed.length = 0;
    this.availability = 1;
    this.isAvailabilityStale = true;
    this.privileges.fill(0);
    this.reimagedAt.fill(0);
    if (this.down.size > 0) this.down.clear();
    const { nodes } = this.network;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      this.reached[index] = node.reached;
      this.services[index] = node.services;
      this.vulnerabilities[index] = node.vulnerabilities;
      this.rules.inbound[index] = node.inbound;
      this.rules.outbound[index] = node.outbound;
    }
  }

  isOwned(node: number): boolean {
    return this.privileges[node] > 0;
  }

  isRunning(node: number): boolean {
    return this.reimagedAt[node] === 0 || !this.down.has(node);
  }

  passes(node: number, direction: Direction, port: number): boolean {
    return allows(this.rules[direction][node], port);
  }

  /** Whether its firewall now keeps users from a port that the scenario leaves open. */
  isCutOff(node: number, port: number): boolean {
    const { inbound } = this.network.nodes[node];
    return (
      this.rules.inbound[node] !== inbound &&
      allows(inbound, port) &&
      !this.passes(node, "inbound", port)
    );
  }

  /** The coming steps in which availability will count the node as down. */
  downtimeLeft(node: number): number {
    return this.isRunning(node) ? 0 : this.reimagedAt[node] + REIMAGING_STEPS - 1 - this.step;
  }

  /** The library's entry hides the node's own. */
  find(node: number, isLocal: boolean, index: number): Vulnerability | undefined {
    return (
      findIn(this.network.library, isLocal, index) ??
      findIn(this.vulnerabilities[node], isLocal, index)
    );
  }

  /** Gives the node to the attacker. */
  seize(node: number, privilege: number): void {
    this.privileges[node] = privilege;
    this.ownedCount++;
    this.changed.push(node);
  }

  /** Takes the node from the attacker at once, and takes it down. Does nothing if it cannot be re-imaged. */
  reimage(node: number): void {
    if (!this.network.nodes[node].isReimageable) return;
    if (this.isOwned(node)) {
      this.ownedCount--;
      this.caughtAt ||= this.step;
    }
    this.privileges[node] = 0;
    this.reimagedAt[node] = this.step;
    this.reimagings++;
    this.note("re-images", node);
    this.down.add(node);
    this.changed.push(node);
    this.isAvailabilityStale = true;
  }

  /** Rewrites every rule for the port, or else appends one. */
  setRule(node: number, direction: Direction, port: number, isAllowed: boolean): void {
    const rules = this.rules[direction][node];
    const rule = { port, isAllowed };
    const isNamed = rules.some((old) => old.port === port);
    this.setRules(
      node,
      direction,
      isNamed ? rules.map((old) => (old.port === port ? rule : old)) : [...rules, rule],
    );
  }

  setRules(node: number, direction: Direction, rules: readonly Rule[]): void {
    this.rules[direction][node] = rules;
    this.note("changes the firewall of", node);
    this.isAvailabilityStale ||= this.network.defence !== undefined;
  }

  /** Starts or stops the service on that port. Does nothing to a node that is down. */
  setService(node: number, port: number, isRunning: boolean): void {
    const isAffected = (service: Service) =>
      service.port === port && service.isRunning !== isRunning;
    if (!this.isRunning(node) || !this.services[node].some(isAffected)) return;
    this.services[node] = this.services[node].map((service) =>
      isAffected(service) ? { ...service, isRunning } : service,
    );
    this.note(isRunning ? "starts a service of" : "stops a service of", node);
    this.isAvailabilityStale = true;
  }

  setVulnerabilities(node: number, vulnerabilities: readonly Vulnerability[]): void {
    this.vulnerabilities[node] = vulnerabilities;
    this.note("changes the vulnerabilities of", node);
    this.changed.push(node);
  }

  /** Brings back the nodes whose re-imaging is over, and measures availability. */
  advance(): void {
    if (this.down.size > 0) {
      for (const node of this.down) {
        if (this.step < this.reimagedAt[node] + REIMAGING_STEPS) continue;
        this.down.delete(node);
        this.changed.push(node);
        this.isAvailabilityStale = true;
      }
    }
    if (this.isAvailabilityStale) this.availability = this.measureAvailability();
    this.isAvailabilityStale = false;
  }

  private note(deed: string, node: number): void {
    this.journal?.push(`the defender ${deed} ${this.network.nodes[node].name}`);
  }

  private measureAvailability(): number {
    const { nodes, defence } = this.network;
    let scores = 0;
    let weights = 0;
    for (let node = 0; node < nodes.length; node++) {
      let all = 0;
      let running = 0;
      for (const { port, weight, isRunning } of this.services[node]) {
        all += weight;
        if (isRunning && !(defence && this.isCutOff(node, port))) running += weight;
      }
      if (this.isRunning(node)) scores += ((1 + running) / (1 + all)) * nodes[node].weight;
      weights += nodes[node].weight;
    }
    return scores / weights;
  }
}

function findIn(vulnerabilities: readonly Vulnerability[], isLocal: boolean, index: number) {
  for (const each of vulnerabilities)
    if (each.index === index && each.isLocal === isLocal) return each;
  return undefined;
}
