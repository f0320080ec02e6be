import { FILES, PASSWORDS_TRIED } from "../reports/episode-reporter.ts";
import type { ConnectionEvent, HostEvent } from "../reports/report.ts";
import { Signal } from "../rules/codes.ts";

const SSH_PORT = 22;

/** The `Signal` bits that an event raises on its host. `events` has all of that tick's. */
export function signalsOf(event: HostEvent, events: readonly HostEvent[]): number {
  switch (event.kind) {
    case "decoy":
      return 0;
    case "file":
      return Signal.File | (FILES.find(([, name]) => name === event.name)?.[0] ?? 0);
    case "process":
      return Signal.ProcessAlert | (event.pid === undefined ? 0 : Signal.ExploitAlert);
    case "connection":
      return Signal.NetworkAlert | causeOf(event, events);
  }
}

function causeOf(connection: ConnectionEvent, events: readonly HostEvent[]): number {
  const { host, localPort, remotePort } = connection;
  // A stop on an ssh exploit's route; or else a user's access, blocked or taken for an attack.
  if (localPort === undefined) return remotePort === SSH_PORT ? Signal.SshAlert : 0;
  // An ssh exploit tries all its passwords from one port. A scan tries each port once.
  const attempts = events.filter(
    (other) =>
      other.kind === "connection" &&
      other.host === host &&
      other.localPort === localPort &&
      other.remotePort === remotePort,
  );
  return attempts.length >= PASSWORDS_TRIED ? Signal.SshAlert : Signal.ScanAlert;
}
