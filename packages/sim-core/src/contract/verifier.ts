// The interface of the live scorer's plug-ins, which the library publishes.

// biome-ignore lint/suspicious/noTsIgnore: the error arises only in users' projects
/** @ts-ignore Without Node's types this is `any`, and the rest of the library still compiles. */
type Socket = import("node:net").Socket;

export const REASONS = [
  "refused",
  "timeout",
  "too_large",
  "tls",
  "auth",
  "protocol",
  "mismatch",
  "verifier_error",
] as const;

/** Why a service is down. */
export type Reason = (typeof REASONS)[number];

export type Verdict =
  | {
      up: true;
      claimText?: string;
      /** Why no claim could be read, for the operator only. */
      detail?: string;
    }
  | {
      up: false;
      reason: Reason;
      /** What the service said, for the operator only. */
      detail?: string;
    };

export interface Context {
  /** Aborted when the check is over, whatever ended it. */
  signal: AbortSignal;
  /** The address that `host` was pinned to, for protocols that do not run over TCP. */
  address: string;
  /** A socket to the pinned address, under the check's byte cap and deadline. */
  connect(port: number): Promise<Socket>;
}

export interface Verifier<Settings = unknown> {
  name: string;
  /** Runs at load time: applies defaults, and throws on bad settings. `folder` holds the target file. */
  parse(settings: unknown, folder: string): Settings;
  check(settings: Settings & { host: string }, context: Context): Promise<Verdict>;
}
