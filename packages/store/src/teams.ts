import { hash } from "node:crypto";
import type { Database } from "better-sqlite3";

export interface StoredTeam {
  team: string;
  /** Those that are not revoked. */
  tokens: number;
  uploads: number;
}

export interface StoredUpload {
  bundle: string;
  submission: string;
  uploadedAt: string;
}

/** An upload that an earlier release took, without noting for which competition. */
export interface UnsortedUpload extends Omit<StoredUpload, "submission"> {
  /** Those that it has a run in. */
  trials: number[];
}

/** A token is long and random, so a quick hash protects it as well as a slow one. */
const hashOf = (token: string) => hash("sha256", token);

/** The teams' and the organiser's tokens, and what the teams uploaded. */
export class Teams {
  constructor(private readonly db: Database) {}

  addToken(team: string, token: string): void {
    this.db
      .prepare("INSERT INTO tokens VALUES (?, ?, ?, NULL)")
      .run(hashOf(token), team, new Date().toISOString());
  }

  /** Returns how many were in force. */
  revokeTokens(team: string): number {
    return this.db
      .prepare("UPDATE tokens SET revoked_at = ? WHERE team = ? AND revoked_at IS NULL")
      .run(new Date().toISOString(), team).changes;
  }

  holderOf(token: string): string | undefined {
    return this.db
      .prepare<[string], string>("SELECT team FROM tokens WHERE hash = ? AND revoked_at IS NULL")
      .pluck()
      .get(hashOf(token));
  }

  /** Every team that ever had a token. */
  list(): StoredTeam[] {
    return this.db
      .prepare<[], StoredTeam>(
        `SELECT team, count(*) - count(revoked_at) AS tokens,
                (SELECT count(*) FROM uploads WHERE uploads.team = tokens.team) AS uploads
         FROM tokens GROUP BY team ORDER BY team`,
      )
      .all();
  }

  /** The teams that had a token in force at that time. */
  rosterAt(time: string): string[] {
    return this.db
      .prepare<{ time: string }, string>(
        "SELECT DISTINCT team FROM tokens WHERE issued_at <= :time AND coalesce(revoked_at > :time, 1)",
      )
      .pluck()
      .all({ time });
  }

  addOrganiserToken(token: string): void {
    this.db.prepare("INSERT INTO organiser_tokens VALUES (?)").run(hashOf(token));
  }

  /** Returns how many were in force. */
  revokeOrganiserTokens(): number {
    return this.db.prepare("DELETE FROM organiser_tokens").run().changes;
  }

  isOrganisers(token: string): boolean {
    const select = this.db.prepare("SELECT 1 FROM organiser_tokens WHERE hash = ?");
    return select.get(hashOf(token)) !== undefined;
  }

  addUpload(team: string, bundle: string): void {
    this.db
      .prepare("INSERT INTO uploads (team, bundle, uploaded_at) VALUES (?, ?, ?)")
      .run(team, bundle, new Date().toISOString());
  }

  /** Newest first. */
  uploadsOf(team: string): StoredUpload[] {
    return this.db
      .prepare<[string], StoredUpload>(
        `SELECT bundle, name AS submission, uploaded_at AS uploadedAt
         FROM uploads JOIN bundles ON hash = bundle WHERE uploads.team = ? ORDER BY id DESC`,
      )
      .all(team);
  }

  /** When each of the team's uploads since that time came, the latest first, and whether it failed. */
  uploadsSince(team: string, time: string): { uploadedAt: string; hasFailed: number }[] {
    return this.db
      .prepare<[string, string], { uploadedAt: string; hasFailed: number }>(
        `SELECT uploaded_at AS uploadedAt,
                EXISTS (SELECT 1 FROM runs WHERE runs.bundle = uploads.bundle GROUP BY trial HAVING NOT max(status = 'ok')) AS hasFailed
         FROM uploads WHERE team = ? AND uploaded_at > ? ORDER BY id DESC`,
      )
      .all(team, time);
  }

  unsortedUploads(): UnsortedUpload[] {
    return this.db
      .prepare<[], Omit<UnsortedUpload, "trials"> & { trials: string }>(
        `SELECT bundle, max(uploaded_at) AS uploadedAt,
                (SELECT json_group_array(trial) FROM runs WHERE runs.bundle = uploads.bundle) AS trials
         FROM uploads WHERE is_unsorted GROUP BY bundle`,
      )
      .all()
      .map((row) => ({ ...row, trials: JSON.parse(row.trials) }));
  }

  uploaderOf(bundle: string): string | undefined {
    return this.db
      .prepare<[string], string>("SELECT team FROM uploads WHERE bundle = ?")
      .pluck()
      .get(bundle);
  }
}
