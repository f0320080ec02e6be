import { matchTitle, type Unranked } from "@redoubt/league";
import type { Suite } from "@redoubt/runner";
import { counted } from "@redoubt/sim-core";
import { useLive } from "../live.tsx";

const STAGES = { open: "open", closed: "practice, closed", final: "final" };
const FAILURES = {
  invalid: "Invalid",
  error: "Error",
  timeout: "Out of time",
  memory: "Out of memory",
};

export function boardTitle(suite: Suite): string {
  const { competition, stage, side, isTwoSided, opponents, episodes, seed } = suite;
  if (stage !== null) return `${competition}${isTwoSided ? `, ${side}` : ""} (${STAGES[stage]})`;
  return `${matchTitle(opponents[0])}, ${counted(episodes, "episode")}, seed ${seed}`;
}

/** Why an entry has no rank: it waits, it is being played, or it failed. */
export function NoRank({
  bundle,
  status,
  obstacle,
}: Pick<Unranked, "bundle" | "status" | "obstacle">) {
  const scoring = useLive().playing.find((each) => each.bundle === bundle);
  if (status !== "missing") return <span class="badge bad">✕ {FAILURES[status]}</span>;
  if (obstacle && !scoring?.done)
    return (
      <span class="wraps">
        <span class="badge bad">Waiting</span> {obstacle}
      </span>
    );
  if (scoring === undefined) return <span class="badge">Queued</span>;
  return (
    <span class="badge busy">Scoring, {Math.floor((100 * scoring.done) / scoring.episodes)}%</span>
  );
}
