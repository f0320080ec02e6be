import { type Memory, Random, type Seed, streamWords } from "@redoubt/sim-core";
import { Kind } from "../attacker.ts";
import type { Network } from "../scenario/network.ts";
import { Accounts } from "./accounts.ts";
import type { Defender } from "./defenders.ts";
import { Exploits, NO_USER } from "./exploits.ts";
import { Findings, Knowledge } from "./knowledge.ts";
import { Ledger } from "./ledger.ts";
import { Machines } from "./machines.ts";
import { Cause } from "./prices.ts";
import { Tracker } from "./tracker.ts";
import { Turn } from "./turn.ts";

export type Ending = "goal" | "sla-breach" | "eviction" | "step-limit";

/** One episode. `step` is the order of a step. */
export class Engine {
  readonly machines: Machines;
  readonly knowledge: Knowledge;
  readonly ledger: Ledger;
  readonly tracker: Tracker;
  readonly turn = new Turn();
  /** If the scenario has a defence. */
  readonly accounts: Accounts | undefined;
  /** The latest action's own reward, and what the step returned. */
  raw = 0;
  reward = 0;
  rawTotal = 0;
  score = 0;
  ending: Ending | null = null;
  private readonly exploits: Exploits;
  private tieBreaks = new Random(new Int32Array(4));
  private defenderStream = new Random(new Int32Array(4));
  private defend: ((step: number) => void) | undefined;

  constructor(
    readonly network: Network,
    private readonly defender: Defender,
    readonly maxSteps: number,
  ) {
    this.machines = new Machines(network);
    this.knowledge = new Knowledge(network);
    this.ledger = new Ledger(network.prices);
    this.tracker = new Tracker(network);
    this.accounts = network.defence && new Accounts(network.defence, this.machines, maxSteps);
    this.exploits = new Exploits(network, this.machines, this.knowledge, this.ledger, this.turn);
  }

  reset(seed: Seed, episode: number): void {
    const words = streamWords(seed, episode, "attack-graph", this.accounts ? 3 : 2);
    this.tieBreaks = new Random(words, 0);
    this.raw = this.reward = this.rawTotal = this.score = 0;
    this.ending = null;
    this.machines.reset();
    this.knowledge.reset();
    this.tracker.reset();
    this.ledger.totals.fill(0);
    this.turn.begin(-1, -1);
    this.accounts?.reset();
    const { nodes, defence } = this.network;
    if (defence?.entries.length) this.exploits.own(new Random(words, 2).pick(defence.entries), 1);
    else {
      for (let node = 0; node < nodes.length; node++)
        if (nodes[node].startPrivilege > 0) this.exploits.own(node, nodes[node].startPrivilege);
    }
    this.defenderStream = new Random(words, 1);
    this.startDefender();
  }

  memory(): Memory {
    return {
      parts: [this],
      constants: [this.network, this.defender],
      classes: [Machines, Knowledge, Findings, Ledger, Tracker, Turn, Exploits, Accounts],
      resume: () => {
        this.machines.journal = null;
        // The stock defenders remember nothing but their stream.
        this.startDefender();
      },
    };
  }

  private startDefender(): void {
    this.defend = this.defender.create?.(this.machines, this.defenderStream);
  }

  /** Nodes, credentials and profiles go by their order of discovery. */
  step(kind: number, source: number, target: number, option: number, identity: number): void {
    const { machines, ledger, turn, defend } = this;
    machines.step++;
    ledger.sum = 0;
    const { nodes } = this.knowledge;
    turn.begin(nodes.at(source), nodes.at(kind === Kind.Local ? source : target));
    if (kind === Kind.Local) this.exploitLocally(option);
    else if (kind === Kind.Remote) this.exploitRemotely(option, identity);
    else this.connect(option, identity);
    this.raw = ledger.sum;
    if (turn.detectionPoint >= 0) {
      this.tracker.log(turn.detectionPoint, machines.step, this.raw);
      machines.caughtAt ||= machines.step;
    }

    if (defend !== undefined) {
      machines.advance();
      defend(machines.step);
    }

    this.ending = this.findEnding();
    if (this.ending !== null) {
      ledger.add(Cause.replaced, -this.raw);
      ledger.pay(this.ending === "eviction" ? Cause.loss : Cause.win);
    } else if (this.raw < 0 && !this.network.isWeb) ledger.add(Cause.floor, -this.raw);
    this.reward = ledger.sum;
    this.rawTotal += this.raw;
    this.score += this.reward;
    if (machines.step >= this.maxSteps) this.ending ??= "step-limit";
    this.accounts?.settle(this.ending);
  }

  get isWon(): boolean {
    return this.ending === "goal" || this.ending === "sla-breach";
  }

  private findEnding(): Ending | null {
    const { goal, nodes, defence } = this.network;
    const { ownedCount, availability } = this.machines;
    const isDefended = this.defend !== undefined;
    const isGoalMet =
      ownedCount >= goal.ownAtLeast &&
      ownedCount / nodes.length >= goal.ownFraction &&
      this.ownsAll(goal.own) &&
      this.score >= goal.reward &&
      (!goal.flag || this.knowledge.hasFlag) &&
      (!isDefended || availability < goal.availabilityBelow);
    if (isGoalMet) return "goal";
    if (isDefended && availability < (defence?.sla ?? this.defender.sla ?? 0)) return "sla-breach";
    return ownedCount === 0 ? "eviction" : null;
  }

  private ownsAll(nodes: readonly number[]): boolean {
    return nodes.every((node) => this.machines.isOwned(node));
  }

  private namesKnownNodes(): boolean {
    const { source, target } = this.turn;
    return source >= 0 && target >= 0 && this.machines.isOwned(source);
  }

  private refuse(cause: number): void {
    this.turn.verdict = cause;
    this.ledger.pay(cause);
  }

  private exploitLocally(name: number): void {
    if (!this.namesKnownNodes() || name >= this.network.names.local.length)
      this.refuse(Cause.invalid);
    else this.exploit(true, name, NO_USER, false);
  }

  private exploitRemotely(option: number, profile: number): void {
    const { network, knowledge, turn } = this;
    const name = this.namesKnownNodes()
      ? (network.nodes[turn.target].remoteSlots[option] ?? -1)
      : -1;
    if (!network.isWeb) {
      if (name < 0) this.refuse(Cause.invalid);
      else this.exploit(false, name, NO_USER, false);
      return;
    }
    const isFromLocalAddress = profile >= network.names.users.length;
    const place = isFromLocalAddress ? profile - network.names.users.length : profile;
    const isInMask =
      name >= 0 &&
      turn.source !== turn.target &&
      place < knowledge.users.length &&
      (!isFromLocalAddress || knowledge.hasLocalAddress);
    if (isInMask) this.exploit(false, name, knowledge.users.items[place], isFromLocalAddress);
    else this.refuse(Cause.outsideMask);
  }

  private exploit(isLocal: boolean, name: number, user: number, isFromLocalAddress: boolean): void {
    const { target } = this.turn;
    const vulnerability = this.machines.find(target, isLocal, name);
    if (!this.machines.isRunning(target)) this.refuse(Cause.down);
    else if (vulnerability === undefined) this.refuse(Cause.absent);
    else this.exploits.attempt(target, vulnerability, user, isFromLocalAddress, this.tieBreaks);
  }

  private connect(port: number, credential: number): void {
    const { turn, knowledge } = this;
    const obstacle = this.obstacleTo(port, credential);
    turn.hasConnected = obstacle === null || obstacle === Cause.alreadyOwned;
    if (obstacle !== null) {
      this.refuse(obstacle);
      return;
    }
    if (!knowledge.everOwned[turn.target])
      this.ledger.add(Cause.value, this.network.nodes[turn.target].value);
    this.exploits.own(turn.target, 1);
  }

  private obstacleTo(port: number, credential: number): number | null {
    const { network, machines } = this;
    const { source, target } = this.turn;
    const cache = this.knowledge.credentials;
    if (!this.namesKnownNodes() || credential >= cache.length || port >= network.connectPorts)
      return Cause.invalid;
    if (!machines.passes(source, "outbound", port)) return Cause.blockedOutbound;
    if (!machines.passes(target, "inbound", port)) return Cause.blockedInbound;
    const service = machines.services[target].find((each) => each.port === port);
    if (service === undefined) return Cause.closedPort;
    if (!machines.isRunning(target)) return Cause.down;
    const { secret } = network.credentials[cache.items[credential]];
    if (!service.isRunning || !service.secrets.has(secret)) return Cause.wrongSecret;
    return machines.isOwned(target) ? Cause.alreadyOwned : null;
  }
}
