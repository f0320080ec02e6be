import { createHash } from "node:crypto";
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

/** A token is long and random, so a quick hash protects it as well as a slow one. */
const hashOf = (token: string) => createHash("sha256").update(token).digest("hex");

/** The teams' tokens, and what they uploaded. */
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

  get exist(): boolean {
    return this.db.prepare("SELECT 1 FROM tokens LIMIT 1").get() !== undefined;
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

  uploaderOf(bundle: string): string | undefined {
    return this.db
      .prepare<[string], string>("SELECT team FROM uploads WHERE bundle = ?")
      .pluck()
      .get(bundle);
  }
}
