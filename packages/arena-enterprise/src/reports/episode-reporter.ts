import type { Random } from "@redoubt/sim-core";
import type { Engine } from "../engine/engine.ts";
import type { Incident } from "../engine/incidents.ts";
import { NONE, Signal } from "../rules/codes.ts";
import { drawInventory, highestPid, type Inventory, listenersOf } from "./inventory.ts";
import type { HostEvent, HostInventory, Listener } from "./report.ts";
import { routeBetween } from "./route.ts";

const BLOCKED_PORT = 8800;
const EPHEMERAL_PORTS = { min: 49_152, max: 59_999 };
export const PASSWORDS_TRIED = 10;
export const FILES = [
  [Signal.UserFile, "cmd.sh"],
  [Signal.RootFile, "escalate.sh"],
] as const;

type Of<Kind> = Extract<Incident, { kind: Kind }>;

/**
 * Turns one episode's incidents into the events that the challenge's simulator shows, with its
 * quirks. All that it draws comes from a stream that the rules never see.
 */
export class EpisodeReporter {
  readonly inventory: Inventory;
  private readonly listeners: Omit<Listener, "pid">[];
  /** In the order of their deployment. One that is deployed twice listens twice. */
  private readonly decoys = new Map<HostInventory, Listener[]>();

  /** `tell` hands an event to the defender of that zone. */
  constructor(
    private readonly engine: Engine,
    slot: number,
    private readonly random: Random,
    private readonly tell: (zone: number, event: HostEvent) => void,
  ) {
    this.inventory = drawInventory(engine, slot, random);
    this.listeners = listenersOf(engine.rules);
  }

  host(host: number): HostInventory {
    return this.inventory.hosts[host];
  }

  /** The rules count a host's processes from 0, above those that it starts with. */
  pid(host: number, process: number): number {
    return highestPid(this.host(host)) + process;
  }

  report(incident: Incident): void {
    const zone = this.zoneOf(incident.host);
    if (incident.kind === "breakIn") this.reportRoute(incident);
    if (!this.isDefended(zone)) return;
    for (const event of this.eventsOf(incident)) this.tell(zone, event);
  }

  reportFiles(host: number, signals: number): void {
    for (const [signal, name] of FILES) {
      if ((signals & signal) === 0) continue;
      const file = { name, path: "/tmp/", density: 0.9 };
      this.tell(this.zoneOf(host), { kind: "file", host: this.host(host).name, ...file });
    }
  }

  /** Nothing attacks a router, so the rules keep no decoys there. */
  reportRouterDecoy(zone: number): void {
    const [router] = this.inventory.zones[zone].hosts;
    const { rules } = this.engine;
    const deployed = this.decoysOn(router);
    const isOpen = (service: number) =>
      deployed.some(({ port }) => port === this.listeners[Math.log2(service)].port);
    const eligible = rules.decoys.filter(
      ({ service, ruledOutBy }) => !ruledOutBy || !isOpen(service),
    );
    if (eligible.length === 0) return;
    const { min, max } = rules.scenario.hosts.processNumberStep;
    const pid = (deployed.at(-1)?.pid ?? highestPid(router)) + this.random.between(min, max);
    this.tell(zone, this.deploy(router, this.random.pick(eligible).service, pid));
  }

  restoreRouter(zone: number): void {
    this.decoys.delete(this.inventory.zones[zone].hosts[0]);
  }

  private eventsOf(incident: Incident): HostEvent[] {
    const host = this.host(incident.host);
    switch (incident.kind) {
      case "restore":
        this.decoys.delete(host);
        return [];
      case "decoy":
        return [this.deploy(host, incident.service, this.pid(incident.host, incident.process))];
      case "falseProcessAlert":
        return [{ kind: "process", host: host.name, port: this.ephemeralPort() }];
      case "falseNetworkAlert":
        // Its two ends are swapped.
        return [connection(host, this.host(incident.source), host, this.ephemeralPort())];
      case "blockedAccess":
        return [connection(host, host, this.host(incident.source), BLOCKED_PORT)];
      case "scan":
        return this.noticedPorts(incident).map((port) => this.inbound(incident, port));
      case "decoyHit":
        return [incident.exploit.portNumber, this.ephemeralPort()].map((port) =>
          this.inbound(incident, port),
        );
      case "breakIn": {
        const { alerts, exploit, process } = incident;
        const attempts = alerts.network ? PASSWORDS_TRIED : 0;
        const attempt = this.inbound(incident, exploit.portNumber);
        const events = Array.from({ length: attempts }, (): HostEvent => ({ ...attempt }));
        if (alerts.process)
          events.push({ kind: "process", host: host.name, pid: this.pid(incident.host, process) });
        return events;
      }
    }
  }

  /** A decoy always notices a scan. The real services all do, or none does. */
  private noticedPorts({ host, services, alertOdds }: Of<"scan">): number[] {
    const decoys = this.decoysOn(this.host(host));
    // Without a decoy, the rules have drawn those odds already.
    const isNoticed = decoys.length === 0 || this.random.chance(alertOdds);
    const real = isNoticed ? services & ~this.engine.rules.decoyServices : 0;
    const running = this.listeners.filter((_, bit) => real & (1 << bit));
    return [...running, ...decoys].map(({ port }) => port);
  }

  /** Each stop on an exploit's way may notice it, and takes the target for the local end. */
  private reportRoute({ host, source, exploit, alerts }: Of<"breakIn">): void {
    const [target, origin] = [this.host(host), this.host(source)];
    const notice = (zone: number, stop: HostInventory) =>
      this.tell(zone, connection(stop, target, origin, exploit.portNumber));
    const pass = (zone: number, stop: HostInventory) => {
      if (this.isDefended(zone) && this.random.chance(exploit.sourceAlertOdds)) notice(zone, stop);
    };
    const [from, to] = [this.zoneOf(source), this.zoneOf(host)];
    if (alerts.source && this.isDefended(from)) notice(from, origin);
    if (host === source) return;
    for (const zone of routeBetween(this.engine.rules, from, to))
      pass(zone, this.inventory.zones[zone].hosts[0]);
    if (alerts.network) pass(to, target);
  }

  private inbound({ host, source }: { host: number; source: number }, localPort: number) {
    const target = this.host(host);
    return { ...connection(target, target, this.host(source), this.ephemeralPort()), localPort };
  }

  private deploy(host: HostInventory, service: number, pid: number): HostEvent {
    const decoy = { ...this.listeners[Math.log2(service)], pid };
    this.decoysOn(host).push(decoy);
    return { kind: "decoy", host: host.name, ...decoy };
  }

  private decoysOn(host: HostInventory): Listener[] {
    return this.decoys.getOrInsert(host, []);
  }

  private ephemeralPort(): number {
    return this.random.between(EPHEMERAL_PORTS.min, EPHEMERAL_PORTS.max);
  }

  private zoneOf(host: number): number {
    return this.engine.rules.zoneOf(host).index;
  }

  private isDefended(zone: number): boolean {
    return this.engine.rules.zones[zone].defender !== NONE;
  }
}

function connection(
  { name }: HostInventory,
  local: HostInventory,
  remote: HostInventory,
  remotePort: number,
) {
  const ends = { localAddress: local.address, remoteAddress: remote.address, remotePort };
  return { kind: "connection", host: name, ...ends } as const;
}
