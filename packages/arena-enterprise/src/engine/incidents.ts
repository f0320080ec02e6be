import type { Exploit, Rules } from "../scenario/compile.ts";

/** What lies behind an alert or a change on `host`. Kept only for a batch that writes reports. */
export type Incident = { slot: number; host: number } & (
  | { kind: "falseProcessAlert" | "restore" }
  | { kind: "falseNetworkAlert" | "blockedAccess"; source: number }
  | { kind: "decoy"; service: number; process: number }
  | { kind: "scan"; source: number; services: number; alertOdds: number }
  | { kind: "decoyHit"; source: number; exploit: Exploit }
  | {
      kind: "breakIn";
      source: number;
      exploit: Exploit;
      process: number;
      alerts: { process: boolean; network: boolean; source: boolean };
    }
);

/** The incidents that `assembly/news.ts` declares. */
export function incidentListeners(
  { exploits }: Rules,
  note: (incident: Incident) => void,
): Record<Incident["kind"], (...numbers: number[]) => void> {
  return {
    falseProcessAlert: (slot, host) => note({ kind: "falseProcessAlert", slot, host }),
    falseNetworkAlert: (slot, host, source) =>
      note({ kind: "falseNetworkAlert", slot, host, source }),
    blockedAccess: (slot, host, source) => note({ kind: "blockedAccess", slot, host, source }),
    restore: (slot, host) => note({ kind: "restore", slot, host }),
    decoy: (slot, host, service, process) => note({ kind: "decoy", slot, host, service, process }),
    scan: (slot, host, source, services, alertOdds) =>
      note({ kind: "scan", slot, host, source, services, alertOdds }),
    decoyHit: (slot, host, source, exploit) =>
      note({ kind: "decoyHit", slot, host, source, exploit: exploits[exploit] }),
    breakIn(slot, host, source, exploit, process, ...has) {
      const alerts = { process: has[0] === 1, network: has[1] === 1, source: has[2] === 1 };
      note({ kind: "breakIn", slot, host, source, exploit: exploits[exploit], process, alerts });
    },
  };
}
