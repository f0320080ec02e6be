// The answers of the JSON API, as docs/api.md describes them. The pages use these types too.

import type { Board, Playing, RunReport, Standing } from "@redoubt/league";
import type { Suite } from "@redoubt/runner";
import type { MetricRow, Revision, StoredTraining, StoredUpload } from "@redoubt/store";

export interface Status extends Revision {
  playing: Playing[];
  /** The first of those. */
  scoring: Playing | null;
}

export interface Visitor {
  team: string | null;
  isOrganiser: boolean;
  /** Whether it may see evaluations outside the competitions, and training runs. */
  seesWorkbench: boolean;
}

export interface BoardListing extends Suite {
  id: string;
  isEmpty: boolean;
}

export type PublicBoard = Board & BoardListing;

type WithoutLog<Report> = Report extends { log: string } ? Omit<Report, "log"> : Report;

export interface EntryReport {
  board: BoardListing;
  standing: Standing;
  /** One for each opponent. */
  runs: (WithoutLog<RunReport> & { log?: string })[];
  /** Its logs, its failures' messages and its files. */
  mayRead: boolean;
  mayReplay: boolean;
}

export interface UploadReceipt {
  submission: string;
  team: string;
  bundle: string;
  isNew: boolean;
  /** Where it will be ranked. */
  boards: string[];
}

export interface TeamUploads {
  isOpen: boolean;
  /** For each competition that has one, when its uploads end. */
  deadlines: Record<string, string>;
  maxMb: number;
  leftToday: number;
  /** Each bundle once, the one uploaded last first. */
  uploads: (StoredUpload & {
    standings: (Standing & { board: string })[];
    /** The competitions in which it plays for the team in the final, as things stand. */
    finalistIn: string[];
  })[];
}

export type TrainingListing = StoredTraining;
export type TrainingMetrics = MetricRow[];
