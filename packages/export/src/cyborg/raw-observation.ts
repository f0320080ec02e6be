import type {
  FileEvent,
  HostEvent,
  HostInventory,
  Report,
  ZoneInventory,
} from "@redoubt/arena-enterprise";

interface Connection {
  local_address: string;
  local_port?: number;
  remote_address?: string;
  remote_port?: number;
}

interface Process {
  PID?: number;
  process_name?: string;
  service_name?: string;
  Connections?: Connection[];
}

interface HostEntry {
  Processes?: Process[];
  Files?: { "File Name": FileEvent["name"]; Path: string; Density: number }[];
}

/** The parts that we read of what CybORG shows one defender. Its enums and addresses are text. */
export interface RawObservation {
  success: string;
  hosts: Record<string, HostEntry>;
}

interface DescribedHost extends HostEntry {
  Interface: { ip_address: string; Subnet: string }[];
  Sessions?: { agent: string; session_id: number; PID: number }[];
  "System info": { OSDistribution: string };
}

/** CybORG's `init_state`, likewise. */
export type InitialState = Record<string, DescribedHost>;

const OUTCOMES: Record<string, Report["outcome"]> = {
  TRUE: "succeeded",
  FALSE: "failed",
  IN_PROGRESS: "inProgress",
};

// What the scenario cage4 calls them.
const SERVICES: Record<string, string> = {
  SSHD: "ssh",
  APACHE2: "web",
  MYSQLD: "sql",
  SMTP: "mail",
  OTSERVICE: "ot",
};
const DECOYS: Record<string, { name: string; port: number }> = {
  apache2: { name: "apache", port: 80 },
  tomcat: { name: "tomcat", port: 443 },
  haraka: { name: "haraka", port: 25 },
  vsftpd: { name: "vsftpd", port: 80 },
};

export function reportOf({ success, hosts }: RawObservation): Report {
  const events = Object.entries(hosts).flatMap(([host, { Files = [], Processes = [] }]) => [
    ...Files.map(
      ({ "File Name": name, Path: path, Density: density }) =>
        ({ kind: "file", host, name, path, density }) as const,
    ),
    ...Processes.flatMap((process) => eventsOf(host, process)),
  ]);
  return { ...(success in OUTCOMES && { outcome: OUTCOMES[success] }), events };
}

function eventsOf(
  host: string,
  { PID: pid, service_name, Connections = [] }: Process,
): HostEvent[] {
  if (pid === undefined) return Connections.map((connection) => eventOf(host, connection));
  if (service_name === undefined) return [{ kind: "process", host, pid }];
  return [{ kind: "decoy", host, ...DECOYS[service_name], pid }];
}

function eventOf(host: string, connection: Connection): HostEvent {
  const { local_address: localAddress, local_port: localPort } = connection;
  const { remote_address: remoteAddress, remote_port: remotePort } = connection;
  if (remoteAddress === undefined || remotePort === undefined)
    return { kind: "process", host, port: localPort };
  const ends = { localAddress, remoteAddress, remotePort };
  return { kind: "connection", host, ...ends, ...(localPort !== undefined && { localPort }) };
}

/** A zone's subnet and hosts. Red's sessions and processes are left out. */
export function contentsOf(
  state: InitialState,
  zone: string,
): Pick<ZoneInventory, "subnet" | "hosts"> {
  const entries = Object.entries(state).filter(([name]) => name.startsWith(zone));
  return {
    subnet: entries[0][1].Interface[0].Subnet,
    hosts: entries.map(([name, host]) => inventoryOf(name, host)),
  };
}

function inventoryOf(name: string, host: DescribedHost): HostInventory {
  const { Interface, Processes = [], Sessions = [] } = host;
  const [sensor, user] = ["blue", "green"].map((team) =>
    Sessions.find(({ agent }) => agent.startsWith(team)),
  );
  const services = Processes.flatMap(({ PID, process_name = "", Connections: [socket] = [] }) =>
    process_name in SERVICES
      ? { name: SERVICES[process_name], port: socket.local_port as number, pid: PID as number }
      : [],
  );
  return {
    name,
    role: name.match(/router|user|server/)?.[0] as HostInventory["role"],
    address: Interface[0].ip_address,
    system: host["System info"].OSDistribution === "KALI" ? "kali" : "ubuntu",
    services,
    ...(sensor && { sensorPid: sensor.PID }),
    ...(user && { userPid: user.PID }),
    ...(sensor?.session_id === 0 && { isConsole: true }),
  };
}
