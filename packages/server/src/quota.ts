import type { Store } from "@redoubt/store";

const DAY_MILLISECONDS = 24 * 3600 * 1000;
/** An upload that fails is free, but it is stored and played, so there is an end to those too. */
const TRIES_PER_UPLOAD = 5;

/** How many more uploads the team may make now; and if none, why, and when it may again. */
export function quotaOf(
  store: Store,
  team: string,
  perDay: number,
): { left: number; refusal?: string } {
  const all = store.teams.uploadsSince(team, new Date(Date.now() - DAY_MILLISECONDS).toISOString());
  const limits = [
    { most: perDay, uploads: all.filter(({ hasFailed }) => !hasFailed), what: "uploads" },
    { most: TRIES_PER_UPLOAD * perDay, uploads: all, what: "uploads, failed ones included," },
  ];
  const reached = limits.find(({ most, uploads }) => uploads.length >= most);
  if (reached === undefined)
    return { left: Math.min(...limits.map(({ most, uploads }) => most - uploads.length)) };
  const { most, uploads, what } = reached;
  const next = new Date(Date.parse(uploads[most - 1].uploadedAt) + DAY_MILLISECONDS + 60_000);
  const time = next.toISOString().slice(0, 16).replace("T", " ");
  return { left: 0, refusal: `the limit is ${most} ${what} in 24 hours; try again at ${time} UTC` };
}
