/** What a defender is told after each tick, in the detail of the challenge's raw observations. */
export interface Report {
  /** How its latest action stands. A Sleep has no outcome. */
  outcome?: "inProgress" | "succeeded" | "failed";
  /** What happened on its own hosts and routers in this tick, in order. */
  events: HostEvent[];
  /** Its own zones, in an episode's first report only. */
  inventory?: ZoneInventory[];
  /** The team's, for a challenge submission only. */
  reward?: number;
}

export type HostEvent = ConnectionEvent | ProcessEvent | FileEvent | DecoyEvent;

/** Traffic that the host noticed. Its local end is not always the host itself. */
export interface ConnectionEvent {
  kind: "connection";
  host: string;
  localAddress: string;
  localPort?: number;
  remoteAddress: string;
  remotePort: number;
}

/** A new process: an exploit's has a `pid`, and a user's has a `port`. */
export interface ProcessEvent {
  kind: "process";
  host: string;
  pid?: number;
  port?: number;
}

/** A file that Analyse found. */
export interface FileEvent {
  kind: "file";
  host: string;
  name: "cmd.sh" | "escalate.sh";
  path: string;
  density: number;
}

/** A decoy that the defender has just deployed. */
export interface DecoyEvent extends Listener {
  kind: "decoy";
  host: string;
}

/** A process that listens on a port, under the name that the scenario gives its service or decoy. */
export interface Listener {
  name: string;
  port: number;
  pid: number;
}

export interface ZoneInventory {
  name: string;
  /** Such as "10.0.17.0/24". */
  subnet: string;
  /** For each phase, the zones that the policy lets it talk to. */
  mayTalkTo: string[][];
  /** Its router, its user hosts, and then its servers. */
  hosts: HostInventory[];
}

export interface HostInventory {
  name: string;
  role: "router" | "user" | "server";
  address: string;
  system: "ubuntu" | "kali";
  services: Listener[];
  /** The defender's own process there, if the zone has a defender. */
  sensorPid?: number;
  /** On the one host from which the defender works. */
  isConsole?: true;
  /** The process of whoever works at a user host. */
  userPid?: number;
}
