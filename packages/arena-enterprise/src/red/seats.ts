import {
  type AgentSpec,
  allocateTeam,
  ChangeLog,
  type Field,
  lengthOf,
  type Memory,
  type TeamBuffers,
} from "@redoubt/sim-core";
import { type Core, footholdsOn } from "../engine/core.ts";
import { RedAction, Source } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";
import {
  actionOf,
  describeAttacker,
  Held,
  Known,
  portsOf,
  type RedLayout,
  Went,
} from "./layout.ts";

/**
 * Seats for the attackers of a batch, where a strategy's players would be. They hear what those would,
 * and this is the one place that decides what a red agent sees. A `player` counts across the batch.
 */
export class RedSeats {
  readonly specs: AgentSpec<RedLayout>[];
  readonly buffers: TeamBuffers<Uint8Array>;
  readonly log: ChangeLog<Uint8Array>;
  private readonly fields: RedLayout["fields"];
  private readonly services: number[];
  /** By player: its row of the buffers, which go by attacker first. */
  private readonly rows: Int32Array;
  private readonly rowLength: number;
  private readonly hosts: number;
  private readonly ticksLeft: Int32Array;
  /** What `outcome` will say once the action under way falls due. */
  private readonly verdicts: Uint8Array;
  /** A host that exists, for the actions that need none. */
  private readonly startHosts: Int32Array;
  /** The cells that tell of the last tick only. */
  private readonly news: number[] = [];
  /** Pairs of a player and a host on which its footholds may have changed. */
  private readonly stirred: number[] = [];
  private target = 0;
  private engine!: { readonly core: Core };

  constructor(
    private readonly rules: Rules,
    size: number,
  ) {
    const { attackerCount } = rules;
    const players = size * attackerCount;
    this.specs = Array.from({ length: attackerCount }, (_, attacker) =>
      describeAttacker(rules, attacker),
    );
    this.buffers = allocateTeam(this.specs, size) as TeamBuffers<Uint8Array>;
    this.log = new ChangeLog(this.buffers.observations, this.buffers.masks);
    const [{ layout, observation }] = this.specs;
    this.fields = layout.fields;
    this.services = [...portsOf(rules).values()];
    this.rows = Int32Array.from(
      { length: players },
      (_, player) => (player % attackerCount) * size + Math.floor(player / attackerCount),
    );
    this.rowLength = lengthOf(observation);
    this.hosts = layout.hosts.length;
    this.ticksLeft = new Int32Array(players);
    this.verdicts = new Uint8Array(players);
    this.startHosts = new Int32Array(players);
  }

  /** What `assembly/player.ts` declares. */
  players(engine: { readonly core: Core }) {
    const { observations, masks, actions, messages } = this.buffers;
    const { ticksLeft, verdicts, startHosts, news } = this;
    this.engine = engine;
    return {
      memory: {
        parts: [observations, masks, actions, messages, ticksLeft, verdicts, startHosts, news],
        resume: () => this.log.clear(),
      } satisfies Memory,
      reset: (player: number, startHost: number) => this.clear(player, startHost),
      succeeded: (player: number, action: RedAction, host: number) =>
        this.succeeded(player, action, host),
      learned: (player: number, host: number, how: Source) => {
        this.learn(player, host, how === Source.Discover ? Known.Address : Known.Name);
        if (how === Source.Foothold) this.stirred.push(player, host);
      },
      lost: (player: number, host: number) => this.stirred.push(player, host),
      choose: (player: number) => this.choose(player),
      chosenTarget: () => this.target,
    };
  }

  isReady(slot: number, attacker: number): boolean {
    return this.read(slot * this.rules.attackerCount + attacker, this.fields.ready) === 1;
  }

  figure(slot: number, figure: number): number {
    return this.engine.core.figure(slot, figure);
  }

  afterReset(slot: number): void {
    this.showFootholds();
    this.showStanding(slot);
    this.log.clear();
  }

  beforeTick(): void {
    const { log, news } = this;
    log.clear();
    while (news.length > 0) log.observe(news.pop() as number, 0);
  }

  /** `stepped` has 1 for each slot that the tick advanced. */
  afterTick(stepped: Uint8Array): void {
    this.showFootholds();
    for (let slot = 0; slot < stepped.length; slot++)
      if (stepped[slot] === 1) this.showStanding(slot);
  }

  private clear(player: number, startHost: number): void {
    const { observations, masks } = this.buffers;
    const row = this.rows[player];
    observations.fill(0, row * this.rowLength, (row + 1) * this.rowLength);
    masks.fill(0, row * this.hosts, (row + 1) * this.hosts);
    this.ticksLeft[player] = 0;
    this.startHosts[player] = startHost;
  }

  /** An action on a host that it knows too little of takes a tick, and fails whether or not there is such a host. */
  private choose(player: number): RedAction {
    const { actions } = this.buffers;
    const kind = actionOf(actions[2 * this.rows[player]]);
    const host = actions[2 * this.rows[player] + 1];
    const needed = needsOf(kind);
    const isPossible = this.read(player, this.fields.known, host) >= needed;
    const action = isPossible ? kind : RedAction.Sleep;
    this.target = isPossible && needed > Known.Nothing ? host : this.startHosts[player];
    this.ticksLeft[player] = this.rules.redDurations[action];
    this.verdicts[player] = kind === RedAction.Sleep ? Went.Nothing : Went.Failed;
    return action;
  }

  private succeeded(player: number, action: RedAction, host: number): void {
    const { fields, rules } = this;
    this.verdicts[player] = Went.Succeeded;
    if (action === RedAction.Discover)
      this.tell(player, fields.searched, Math.floor(host / rules.slots));
    else if (action === RedAction.Exploit) this.learn(player, host, Known.Name);
    else if (action === RedAction.Escalate) this.stirred.push(player, host);
    else if (action === RedAction.AggressiveScan || action === RedAction.StealthScan) {
      this.show(player, fields.scanned, host, 1);
      const running = this.engine.core.running(this.slotOf(player), host);
      for (const [port, services] of this.services.entries())
        if ((running & services) !== 0) this.tell(player, fields.ports, port);
    }
  }

  private learn(player: number, host: number, known: number): void {
    if (this.read(player, this.fields.known, host) >= known) return;
    this.show(player, this.fields.known, host, known);
    this.log.allow(this.rows[player] * this.hosts + host, true);
  }

  /** All the footholds on a host are its own zone's attacker's, and only that one is told of them. */
  private showFootholds(): void {
    const { stirred, fields } = this;
    for (let at = 0; at < stirred.length; at += 2) {
      const [player, host] = [stirred[at], stirred[at + 1]];
      const footholds = footholdsOn(this.engine.core, this.slotOf(player), host);
      const isRooted = footholds.some(({ isRoot }) => isRoot);
      const held = isRooted ? Held.Root : footholds.length > 0 ? Held.User : Held.Not;
      this.show(player, fields.footholds, host, held);
      this.show(player, fields.anchors, host, +footholds.some(({ isAnchor }) => isAnchor));
    }
    stirred.length = 0;
  }

  private showStanding(slot: number): void {
    const { fields, ticksLeft } = this;
    const { core } = this.engine;
    const { attackerCount } = this.rules;
    for (let attacker = 0; attacker < attackerCount; attacker++) {
      const player = slot * attackerCount + attacker;
      const isActive = core.isActive(slot, attacker);
      const left = ticksLeft[player];
      if (left > 0) ticksLeft[player]--;
      if (isActive === 0 && this.read(player, fields.active) === 0) continue;
      // With no foothold it hears nothing, not even how its last action went.
      if (isActive === 0) this.dropFootholds(player);
      const outcome = left > 1 ? Went.InProgress : left * this.verdicts[player];
      this.show(player, fields.active, 0, isActive);
      this.show(player, fields.ready, 0, left > 1 ? 0 : isActive);
      this.show(player, fields.outcome, 0, isActive * outcome);
    }
  }

  private dropFootholds(player: number): void {
    for (let host = 0; host < this.hosts; host++) {
      this.show(player, this.fields.footholds, host, Held.Not);
      this.show(player, this.fields.anchors, host, 0);
    }
  }

  private slotOf(player: number): number {
    return Math.floor(player / this.rules.attackerCount);
  }

  private read(player: number, { offset }: Field, index = 0): number {
    return this.buffers.observations[this.rows[player] * this.rowLength + offset + index];
  }

  private show(player: number, { offset }: Field, index: number, value: number): void {
    this.log.observe(this.rows[player] * this.rowLength + offset + index, value);
  }

  private tell(player: number, field: Field, index: number): void {
    this.show(player, field, index, 1);
    this.news.push(this.rows[player] * this.rowLength + field.offset + index);
  }
}

function needsOf(kind: RedAction): number {
  if (kind === RedAction.Discover || kind === RedAction.Sleep) return Known.Nothing;
  return kind <= RedAction.Exploit ? Known.Address : Known.Name;
}
