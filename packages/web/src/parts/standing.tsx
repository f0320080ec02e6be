import type { Terms, Unranked } from "@redoubt/league";
import { counted, matchTitle } from "@redoubt/league/wording";
import { useLive } from "../live.tsx";

const STAGES = { open: "open", closed: "practice, closed", final: "final" };
const FAILURES = {
  invalid: "Invalid",
  error: "Error",
  timeout: "Out of time",
  memory: "Out of memory",
};

export function boardTitle({ competition, stage, opponents, episodes, seed }: Terms): string {
  if (stage !== null) return `${competition} (${STAGES[stage]})`;
  return `${matchTitle(opponents[0])}, ${counted(episodes, "episode")}, seed ${seed}`;
}

/** Why an entry has no rank: it waits, it is being played, or it failed. */
export function NoRank({ bundle, status }: Pick<Unranked, "bundle" | "status">) {
  const { scoring } = useLive();
  if (status !== "missing") return <span class="badge bad">✕ {FAILURES[status]}</span>;
  if (scoring?.bundle !== bundle) return <span class="badge">Queued</span>;
  return (
    <span class="badge busy">Scoring, {Math.floor((100 * scoring.done) / scoring.episodes)}%</span>
  );
}
