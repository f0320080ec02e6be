import type { Exploit } from "../scenario/compile.ts";
import type { HostId } from "./ids.ts";

/** What lies behind an alert or a change on `host`. Kept only for a batch that writes reports. */
export type Incident = { host: HostId } & (
  | { kind: "falseProcessAlert" | "restore" }
  | { kind: "falseNetworkAlert" | "blockedAccess"; source: HostId }
  | { kind: "decoy"; service: number; process: number }
  | { kind: "scan"; source: HostId; services: number; alertOdds: number }
  | { kind: "decoyHit"; source: HostId; exploit: Exploit }
  | {
      kind: "breakIn";
      source: HostId;
      exploit: Exploit;
      process: number;
      alerts: { process: boolean; network: boolean; source: boolean };
    }
);
