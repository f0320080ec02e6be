import type { Limits, Machine } from "@redoubt/runner";

export const DEFAULT_SERVING = { host: "127.0.0.1", port: 8420, uploadMb: 25, uploadsPerDay: 20 };

/** What the server's threads and its scorer need. Plain data. */
export interface Settings {
  db: string;
  /** The ids of those that are served. Their rules are in the store. */
  competitions: string[];
  /** There is no `trust` here: uploads are always confined. */
  machine: Omit<Machine, "trust">;
  redis?: string;
}

export type ServerOptions = typeof DEFAULT_SERVING &
  Omit<Settings, "competitions"> & {
    /** Files, shipped names or stored ids. By default, those that were served last. */
    competitions?: string[];
    /** These change the rules of those that are open. */
    limits?: Partial<Limits>;
    /** Lets anyone download the competitions' scenarios, which may give an attack graph away. */
    shareScenarios?: boolean;
    notify(message: string): void;
  };
