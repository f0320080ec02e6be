import {
  type AgentSpec,
  type ChangeLog,
  type Field,
  Geometric,
  lengthOf,
  type Memory,
  Random,
  type Seed,
  streamWords,
} from "@redoubt/sim-core";
import type { Defender } from "../rules/defenders.ts";
import type { Engine } from "../rules/engine.ts";
import type { Machines } from "../rules/machines.ts";
import { Cause } from "../rules/prices.ts";
import type { Defence, Network } from "../scenario/network.ts";
import { type DefenderLayout, NEWS, type NodeLayout, Scan } from "./layout.ts";

/** What an action does. */
export type Order =
  | { kind: "wait" }
  | { kind: "scan" | "reimage"; node: number }
  | { kind: "block" | "allow"; node: number; port: number };

export function ordersOf({ names }: Network, { nodes, wait }: DefenderLayout): Order[] {
  const orders: Order[] = [];
  orders[wait] = { kind: "wait" };
  for (const { index: node, services, ...actions } of nodes) {
    for (const kind of ["scan", "reimage"] as const) orders[actions[kind]] = { kind, node };
    for (const service of services) {
      const port = names.ports.indexOf(service.port);
      for (const kind of ["block", "allow"] as const) orders[service[kind]] = { kind, node, port };
    }
  }
  return orders;
}

/** What a batch's posts share. */
export interface Station {
  spec: AgentSpec<DefenderLayout>;
  orders: readonly Order[];
  defence: Defence;
  log: ChangeLog<Float32Array>;
  actions: Int32Array;
}

/** The exploits and logins that never reach their target, and so leave no trace on it. */
const UNSEEN = [Cause.invalid, Cause.outsideMask, Cause.blockedOutbound, Cause.down];

/** A defender's seat in one slot: it carries out its orders, and is the one place that decides what it sees. */
export class Post {
  /** Stands in the engine, where a script would. */
  readonly defender: Defender;
  private readonly state = {
    // Apart, so that two defenders meet the same false alerts.
    noise: new Random(new Int32Array(4)),
    sensors: new Random(new Int32Array(4)),
    /** The cells of the last step's news. */
    news: [] as number[],
    /** The nodes that are down, or were in the last step. */
    down: new Set<number>(),
  };
  private readonly layout: DefenderLayout;
  private readonly row: number;
  private readonly maskRow: number;
  private readonly gaps: Geometric;

  constructor(
    private readonly station: Station,
    private readonly slot: number,
  ) {
    const { spec, defence } = station;
    this.layout = spec.layout;
    this.row = slot * lengthOf(spec.observation);
    this.maskRow = slot * spec.action.mask.length;
    this.gaps = new Geometric(1 - defence.falseAlertOdds);
    this.defender = { name: "open", create: (machines) => () => this.carryOut(machines) };
  }

  memory(): Memory {
    return { parts: [this.state] };
  }

  reset({ machines }: Engine, seed: Seed, episode: number): void {
    const { log, spec } = this.station;
    const { state, layout, row } = this;
    const words = streamWords(seed, episode, "defence", 2);
    state.noise = new Random(words, 0);
    state.sensors = new Random(words, 1);
    state.news.length = 0;
    state.down.clear();
    log.observations.fill(0, row, row + lengthOf(spec.observation));
    this.allow(layout.wait, true);
    this.show(layout.fields.availability, 0, 1);
    for (const node of layout.nodes) this.showNode(machines, node);
  }

  /** After the attacker's action. One that the mask rules out does nothing. */
  private carryOut(machines: Machines): void {
    const { actions, orders, defence, log } = this.station;
    const { state, layout } = this;
    for (const cell of state.news) log.observe(cell, 0);
    state.news.length = 0;
    const action = actions[this.slot];
    const order = orders[action];
    if (order.kind === "wait" || log.masks[this.maskRow + action] === 0) return;
    const { node } = order;
    if ("port" in order) machines.setRule(node, "inbound", order.port, order.kind === "allow");
    else if (order.kind === "reimage") {
      machines.reimage(node);
      state.down.add(node);
    } else {
      const isFound = state.sensors.chance(defence.scanOdds) && machines.isOwned(node);
      this.tell(layout.fields.scans, node, isFound ? Scan.Intruder : Scan.Clean);
    }
    this.showNode(machines, layout.nodes[node]);
  }

  /** Call after each step. `isLogin` tells the attacker's kind of action. */
  observe({ machines, turn }: Engine, isLogin: boolean): void {
    const { defence } = this.station;
    const { fields, nodes } = this.layout;
    const { noise, sensors, down } = this.state;
    this.show(fields.step, 0, machines.step);
    this.show(fields.availability, 0, Math.fround(machines.availability));
    for (const node of down) {
      this.showNode(machines, nodes[node]);
      if (machines.isRunning(node)) down.delete(node);
    }

    const alert = (isOfLogin: boolean, node: number, source: number) => {
      if (!machines.isRunning(node)) return;
      this.tell(isOfLogin ? fields.loginAlerts : fields.exploitAlerts, node);
      if (isOfLogin && machines.isRunning(source)) this.tell(fields.loginSources, source);
    };
    const isNoticed = sensors.chance(isLogin ? defence.loginAlertOdds : defence.exploitAlertOdds);
    if (isNoticed && !UNSEEN.includes(turn.verdict)) alert(isLogin, turn.target, turn.source);
    if (turn.detectionPoint >= 0) this.tell(fields.decoyAlerts, turn.target);
    // Skips straight to each false alert, of either kind.
    const cells = 2 * nodes.length;
    for (
      let cell = this.gaps.draw(noise, cells);
      cell < cells;
      cell += 1 + this.gaps.draw(noise, cells)
    )
      alert(cell % 2 === 1, cell >> 1, noise.below(nodes.length));
  }

  /** The last step's order and news, in words. */
  describe(): string[] {
    const { spec, actions, log } = this.station;
    const { fields, nodes } = this.layout;
    const news = NEWS.flatMap((field) =>
      nodes.flatMap(({ index, name }) => {
        const value = log.observations[this.row + fields[field].offset + index];
        return value === 0
          ? []
          : `${field === "scans" ? SCAN_WORDS[value] : NEWS_WORDS[field]} ${name}`;
      }),
    );
    return [spec.action.labels[actions[this.slot]], ...news];
  }

  private showNode(machines: Machines, { index, scan, reimage, services }: NodeLayout): void {
    const { fields } = this.layout;
    const isRunning = machines.isRunning(index);
    this.show(fields.down, index, isRunning ? 0 : 1 + machines.downtimeLeft(index));
    this.allow(scan, isRunning);
    this.allow(reimage, isRunning && machines.network.nodes[index].isReimageable);
    for (const service of services) {
      const { port } = this.station.orders[service.block] as { port: number };
      const isBlocked = machines.isCutOff(index, port);
      this.show(fields.blocked, service.index, +isBlocked);
      this.allow(service.block, !isBlocked);
      this.allow(service.allow, isBlocked);
    }
  }

  private tell(field: Field, node: number, value = 1): void {
    this.show(field, node, value);
    this.state.news.push(this.row + field.offset + node);
  }

  private show({ offset }: Field, index: number, value: number): void {
    this.station.log.observe(this.row + offset + index, value);
  }

  private allow(action: number, isAllowed: boolean): void {
    this.station.log.allow(this.maskRow + action, isAllowed);
  }
}

const NEWS_WORDS = {
  exploitAlerts: "an exploit alert on",
  loginAlerts: "a login alert on",
  loginSources: "a suspect login from",
  decoyAlerts: "a decoy is touched on",
};
const SCAN_WORDS = ["", "the scan finds nothing on", "the scan finds an intruder on"];
