import type { Random } from "@redoubt/sim-core";
import type { BlueAction } from "./actions.ts";
import type { Green } from "./green.ts";
import { Cause } from "./ledger.ts";
import type { Foothold, Host } from "./network.ts";
import { Outcome, Signal } from "./signals.ts";
import type { World } from "./world.ts";

const always = () => true;
const isSuspect = (foothold: Foothold) =>
  foothold !== foothold.host.root && foothold.host.suspects?.has(foothold.process) === true;

export class Defender {
  /** What it submits for the coming tick. */
  submitted: BlueAction;
  /** The latest action started, and the tick in which it takes effect. */
  action: BlueAction;
  dueTick = -1;
  outcome = Outcome.None;

  constructor(
    private readonly world: World,
    private readonly green: Green,
    private readonly random: Random,
  ) {
    this.submitted = world.rules.sleep;
    this.action = world.rules.sleep;
  }

  get isIdle(): boolean {
    return this.dueTick < this.world.tick;
  }

  /** Starts the submitted action if idle, and carries out whatever is due. */
  act(): void {
    const { world, submitted } = this;
    // Every Restore submitted for a present host is paid for, even one that is ignored.
    if (submitted.kind === "restore" && !submitted.isPadding) {
      const host = world.hosts[submitted.host];
      if (host !== null) world.pay(world.rules.scenario.blue.restoreCost, Cause.Restore, host.zone);
    }
    if (this.isIdle) {
      const isAbsent =
        submitted.isPadding || (submitted.host >= 0 && world.hosts[submitted.host] === null);
      this.action = isAbsent ? world.rules.sleep : submitted;
      this.dueTick = world.tick + this.action.duration - 1;
    }
    this.outcome = this.dueTick === world.tick ? this.carryOut(this.action) : Outcome.InProgress;
  }

  private carryOut(action: BlueAction): Outcome {
    switch (action.kind) {
      case "analyse":
        return this.analyse(this.targetOf(action));
      case "sleep":
        return Outcome.None;
      case "monitor":
        return Outcome.Succeeded;
      case "remove":
        this.world.endFootholds(this.targetOf(action), isSuspect);
        return Outcome.Succeeded;
      case "restore":
        return this.restore(this.targetOf(action));
      case "deployDecoy":
        return this.deployDecoy(this.targetOf(action));
      case "allow":
        return this.setBlock(action, 0);
      case "block":
        return this.setBlock(action, 1);
    }
  }

  private targetOf(action: BlueAction): Host {
    return this.world.hosts[action.host] as Host;
  }

  private analyse(host: Host): Outcome {
    if (host.files !== 0) {
      this.world.raise(host, Signal.File | host.files);
      this.world.ledger.filesFound++;
    }
    return Outcome.Succeeded;
  }

  private restore(host: Host): Outcome {
    this.world.endFootholds(host, always);
    host.reinstall();
    this.green.noticeHost(host);
    return Outcome.Succeeded;
  }

  private deployDecoy(host: Host): Outcome {
    const { world, random } = this;
    const eligible = world.rules.decoys.filter(
      ({ ruledOutBy }) => (host.running & ruledOutBy) === 0,
    );
    if (eligible.length === 0) return Outcome.Failed;
    host.start(random.pick(eligible).service);
    host.decoyProcess = world.newProcess(host, random);
    this.green.noticeHost(host);
    return Outcome.Succeeded;
  }

  /** Fails if the block already is as asked. */
  private setBlock({ zone, otherZone }: BlueAction, blocked: 0 | 1): Outcome {
    const { zones } = this.world;
    if (zones[zone].blocks[otherZone] === blocked) return Outcome.Failed;
    zones[zone].blocks[otherZone] = blocked;
    this.green.noticeZone(zones[zone]);
    this.green.noticeZone(zones[otherZone]);
    return Outcome.Succeeded;
  }
}
