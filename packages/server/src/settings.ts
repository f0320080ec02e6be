import type { CompetitionDocument, PlayOptions } from "@redoubt/league";

export const DEFAULT_SERVING = { host: "127.0.0.1", port: 8420, uploadMb: 25, uploadsPerDay: 20 };

/** What the server's threads and its scorer need. Plain data. */
export interface Settings {
  db: string;
  competitions: CompetitionDocument[];
  /** There is no `trust` here: uploads are always confined. */
  play: Pick<PlayOptions, "workers" | "python" | "limits">;
  redis?: string;
}

export type ServerOptions = Settings & typeof DEFAULT_SERVING & { notify(message: string): void };
