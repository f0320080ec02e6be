// The answers of the JSON API, as docs/api.md describes them. The pages use these types too.

import type { Board, Playing, RunReport, Standing } from "@redoubt/league";
import type { Limits, Suite } from "@redoubt/runner";
import type { Metric } from "@redoubt/sim-core";
import type { MetricRow, Revision, StoredTeam, StoredTraining, StoredUpload } from "@redoubt/store";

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
  /** No other board has the same. */
  title: string;
  isEmpty: boolean;
  /** A final that is still being played. */
  isProvisional: boolean;
}

export interface EntryNote {
  /** When it was first uploaded, entered or played. */
  date: string;
  /** Among the board's entries of its name and team, from 1; null if it is the only one. */
  version: number | null;
  /** In a practice, whether it plays for its team in the final, as things stand. */
  isFinalist: boolean;
  /** It waits for more than its turn. */
  isHeldUp: boolean;
}

export interface PublicBoard extends Board, BoardListing {
  /** By bundle. */
  notes: Record<string, EntryNote>;
}

type WithoutLog<Report> = Report extends { log: string } ? Omit<Report, "log"> : Report;

export interface EntryReport {
  board: BoardListing;
  /** The figure of the metric that its standing and runs are by. */
  by: string;
  standing: Standing;
  note: EntryNote;
  /** The entry just above it, or for the first, just below. */
  rival: string | null;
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

export interface ListedUpload extends StoredUpload {
  standings: (Standing &
    Pick<BoardListing, "title" | "isProvisional"> & {
      board: string;
      metric: Metric;
      note: EntryNote;
    })[];
  /** The competitions in which it plays for the team in the final, as things stand. */
  finalistIn: string[];
  withdrawnFrom: string[];
}

export interface TeamUploads {
  isOpen: boolean;
  /** For each competition that has one, when its uploads end. */
  deadlines: Record<string, string>;
  maxMb: number;
  leftToday: number;
  /** Each bundle once, the one uploaded last first. */
  uploads: ListedUpload[];
}

export interface Teams {
  teams: (Omit<StoredTeam, "uploads"> & { uploads: ListedUpload[] })[];
}

/** One side's practice. */
export interface SideSheet extends Suite {
  board: string;
  finalBoard: string | null;
  /** The commands that write a first bundle, if there is one, and that score it at home. */
  start: string | null;
  practise: string;
}

export interface CompetitionSheet {
  id: string;
  description: string | null;
  deadline: string | null;
  /** Why it takes no uploads, or null while it does. */
  whyShut: string | null;
  limits: Limits;
  chunkEpisodes: number;
  /** Those that are allowed. */
  wrappers: string[];
  /** The hashes of its scenarios that do not come with Redoubt. */
  ownScenarios: string[];
  sides: SideSheet[];
}

export interface Competitions {
  competitions: CompetitionSheet[];
  uploadMb: number;
  uploadsPerDay: number;
  /** The path of this release, as an npm package. */
  tool: string;
  sharesScenarios: boolean;
}

export interface TrainingListing extends StoredTraining {
  /** What its evaluations measure. */
  metric: Metric;
  best: { evaluation: number; steps: number } | null;
}

export type TrainingMetrics = MetricRow[];
