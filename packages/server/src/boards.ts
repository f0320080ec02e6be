import { hash } from "node:crypto";
import type { Standing } from "@redoubt/league";
import { findMetric } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import type { BoardListing, PublicBoard, Visitor } from "./api.ts";
import { catalogueOf } from "./catalogue.ts";
import type { QueryPool } from "./queries/pool.ts";
import { Refusal } from "./refusal.ts";

interface Ranking {
  standings: Map<string, Standing>;
  /** The same for every visitor. */
  board: PublicBoard;
  json: Buffer;
  etag: string;
}

/** A failure's message is the agent's own text, and so as private as its log. */
export function withoutMessage<Result extends { status: string }>(result: Result): Result {
  return "message" in result ? { ...result, message: "", obstacle: undefined } : result;
}

/** The boards, each ranked once for each change of the store. */
export class Boards {
  private listed?: { revision: string; listings: BoardListing[] };
  private readonly rankings = new Map<string, { revision: string; ranking: Promise<Ranking> }>();

  constructor(
    private readonly store: Store,
    private readonly competitions: readonly string[],
    private readonly pool: QueryPool,
  ) {}

  list({ seesWorkbench }: Pick<Visitor, "seesWorkbench">): BoardListing[] {
    const revision = this.store.revision().standings;
    if (this.listed?.revision !== revision) {
      const sources = [...catalogueOf(this.store, this.competitions).values()];
      this.listed = { revision, listings: sources.map(({ listing }) => listing) };
    }
    return this.listed.listings.filter(({ competition }) => seesWorkbench || competition !== null);
  }

  find(id: string, visitor: Visitor): BoardListing {
    const listing = this.list(visitor).find((each) => each.id === id);
    if (listing !== undefined) return listing;
    const hint = visitor.seesWorkbench ? "" : ", or it needs the organiser's link";
    throw new Refusal(404, `there is no such leaderboard${hint}`);
  }

  async rankingOf(listing: BoardListing, by?: string): Promise<Ranking> {
    const { figure } = findMetric(listing.metrics, by);
    const id = `${figure} ${listing.id}`;
    // One at a time, so that a stream of changes cannot queue up work.
    await this.rankings.get(id)?.ranking.catch(() => this.rankings.delete(id));
    const revision = this.store.revision().standings;
    let cached = this.rankings.get(id);
    if (cached?.revision !== revision) {
      cached = { revision, ranking: this.rank(listing, figure) };
      this.rankings.set(id, cached);
    }
    return cached.ranking;
  }

  async standingOf(listing: BoardListing, bundle: string, by?: string): Promise<Standing> {
    const standing = (await this.rankingOf(listing, by)).standings.get(bundle);
    if (standing === undefined)
      throw new Refusal(404, "there is no such entry on this leaderboard");
    return standing;
  }

  private async rank(listing: BoardListing, by: string): Promise<Ranking> {
    const board = await this.pool.ask("board", listing.id, by);
    const shown: PublicBoard = { ...board, entries: board.entries.map(withoutMessage) };
    const json = Buffer.from(JSON.stringify(shown));
    return {
      standings: new Map(board.entries.map((entry) => [entry.bundle, entry])),
      board: shown,
      json,
      etag: `"${hash("sha256", json, "base64url")}"`,
    };
  }
}
