import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Verdict } from "@redoubt/sim-core";
import type { CheckedResult } from "@redoubt/store";
import type { PinnedGame } from "../game/addresses.ts";
import type { Service, Target } from "../game/target-file.ts";
import type { Rulings } from "../rulings.ts";
import { attempt } from "./attempt.ts";
import { MAX_CLAIM_LENGTH } from "./claims.ts";
import { excerpt } from "./excerpt.ts";

function ownership(
  verdict: Verdict,
  { team, secrets }: Target,
  service: Service,
  rulings: Rulings,
): Pick<CheckedResult, "owner" | "note"> {
  if (!verdict.up) return { owner: null, note: null };
  if (team !== null) return { owner: rulings.nameOf(team), note: null };
  const claim = service.readClaim(verdict.claimText ?? "")?.trim();
  if (!claim)
    return { owner: null, note: verdict.detail ? excerpt(verdict.detail, secrets) : null };
  // A character can take several code units.
  const owner = claim.length > 4 * MAX_CLAIM_LENGTH ? null : rulings.teamOf(claim);
  return { owner, note: owner ? null : excerpt(`its claim names no team: ${claim}`, secrets) };
}

/** Checks every service once, in an order that nobody can foresee. The results are in the game's order. */
export async function checkAll(
  game: PinnedGame,
  rulings: Rulings,
  stop?: AbortSignal,
): Promise<CheckedResult[]> {
  const queue = game.targets
    .flatMap((target) => target.services.map((service) => ({ target, service })))
    .map((check, place) => ({ ...check, place, lot: randomInt(2 ** 47) }))
    .sort((a, b) => a.lot - b.lot);
  const results = new Array<CheckedResult>(queue.length);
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
        ...ownership(verdict, target, service, rulings),
        reply: excerpt(text, target.secrets),
      };
    }
  }

  await Promise.all(Array.from({ length: game.concurrency }, work));
  return results;
}
