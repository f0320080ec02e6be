import type { Competition, Store } from "@redoubt/store";
import type { Access } from "./access.ts";
import type { Boards } from "./boards.ts";
import type { QueryPool } from "./queries/pool.ts";
import type { Scorer } from "./scoring/scorer.ts";

/** What the routes work with. */
export interface Context {
  store: Store;
  access: Access;
  boards: Boards;
  scorer: Scorer;
  reads: QueryPool;
  /** Apart from the other reads, since a replay takes as long as its agent does. */
  replays: QueryPool;
  /** Those that are served, under their rules as they are now. */
  competitions(): Competition[];
  limits: { uploadMb: number; uploadsPerDay: number };
  sharesScenarios: boolean;
  notify(message: string): void;
}
