import type { Store } from "@redoubt/store";
import type { FastifyRequest } from "fastify";
import type { Visitor } from "./api.ts";
import { Refusal } from "./refusal.ts";

/**
 * The one place that decides who may see what. It goes by tokens alone: behind a proxy, every
 * visitor comes from this machine's own address.
 */
export class Access {
  constructor(private readonly store: Store) {}

  /** A token that is not in force is refused, rather than taken for none. */
  visitorOf(request: FastifyRequest): Visitor {
    const { authorization } = request.headers;
    const token = /^Bearer +(.*)$/i.exec(authorization ?? "")?.[1];
    if (token === undefined) return { team: null, isOrganiser: false, seesWorkbench: false };
    if (this.store.teams.isOrganisers(token))
      return { team: null, isOrganiser: true, seesWorkbench: true };
    const team = this.store.teams.holderOf(token);
    if (team === undefined) throw new Refusal(401, "the token is unknown or revoked");
    return { team, isOrganiser: false, seesWorkbench: false };
  }

  teamOf(request: FastifyRequest): string {
    const visitor = this.visitorOf(request);
    if (visitor.team === null) throw forbid(visitor, "this needs a team's token");
    return visitor.team;
  }

  mayRead({ team, isOrganiser }: Visitor, bundle: string): boolean {
    return isOrganiser || (team !== null && this.store.teams.uploaderOf(bundle) === team);
  }

  /** A replay shows how an agent plays, so a team's are its own while it still has rivals. */
  mayReplay(visitor: Visitor, bundle: string, isAnyOpen: boolean): boolean {
    const isHouse = this.store.teams.uploaderOf(bundle) === undefined;
    return isHouse || !isAnyOpen || this.mayRead(visitor, bundle);
  }
}

export function forbid({ team, isOrganiser }: Visitor, message: string): Refusal {
  return new Refusal(team === null && !isOrganiser ? 401 : 403, message);
}
