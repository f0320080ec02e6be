import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { LiveResult } from "@redoubt/store";
import type { PinnedGame } from "../game/addresses.ts";
import { attempt } from "./attempt.ts";
import { teamFinder } from "./claims.ts";
import { excerpt } from "./excerpt.ts";

export type Result = LiveResult & { reply: string };

/** Checks every service once, in an order that nobody can foresee. The results are in the game's order. */
export async function checkAll(game: PinnedGame, stop?: AbortSignal): Promise<Result[]> {
  const findTeam = teamFinder(game.teams);
  const queue = game.targets
    .flatMap((target) => target.services.map((service) => ({ target, service })))
    .map((check, place) => ({ ...check, place, lot: randomInt(2 ** 47) }))
    .sort((a, b) => a.lot - b.lot);
  const results = new Array<Result>(queue.length);
  const waiting = queue.values();
  if (stop) setMaxListeners(0, stop);

  async function work(): Promise<void> {
    for (const { target, service, place } of waiting) {
      const verdict = await attempt(service, target.address, stop);
      stop?.throwIfAborted();
      const text = (verdict.up ? verdict.claimText : verdict.detail) ?? "";
      const { id, value, optional } = service;
      results[place] = {
        ...{ target: target.name, id, value, optional },
        reason: verdict.up ? null : verdict.reason,
        owner: verdict.up ? findTeam(service.readClaim(text)) : null,
        reply: excerpt(text, target.secrets),
      };
    }
  }

  await Promise.all(Array.from({ length: game.concurrency }, work));
  return results;
}
