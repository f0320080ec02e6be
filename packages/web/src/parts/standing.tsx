import { metricsOf, type Unranked } from "@redoubt/league";
import type { BoardListing, EntryNote } from "@redoubt/server";
import { counted } from "@redoubt/sim-core";
import { useQuery } from "../address.ts";
import { useLive } from "../live.tsx";
import { Select } from "./select.tsx";

const FAILURES = {
  invalid: "Invalid",
  error: "Error",
  timeout: "Out of time",
  memory: "Out of memory",
};

type NoRankProps = Pick<Unranked, "bundle" | "status" | "obstacle"> & { note?: EntryNote };

/** Why an entry has no rank: it waits, it is being played, or it failed. */
export function NoRank({ bundle, status, obstacle, note }: NoRankProps) {
  const { playing } = useLive();
  const scoring = playing.find((each) => each.bundle === bundle);
  if (status !== "missing") return <span class="badge bad">✕ {FAILURES[status]}</span>;
  const isHeldUp = note?.isHeldUp && !scoring?.done;
  if (scoring && !isHeldUp)
    return (
      <span class="badge busy">
        Scoring, {Math.floor((100 * scoring.done) / scoring.episodes)}%
      </span>
    );
  const queue =
    playing.length > 0
      ? `for its turn, behind ${counted(playing.length, "bundle")} in play`
      : "for a free core or worker";
  return (
    <span class="wraps">
      <span class={isHeldUp ? "badge bad" : "badge"}>Waiting</span>{" "}
      <span class="muted">
        {isHeldUp ? `for the organiser: ${obstacle ?? "the server cannot play it yet"}` : queue}
      </span>
    </span>
  );
}

/** What follows an entry's name. */
export function Marks({ note }: { note?: Partial<EntryNote> }) {
  return (
    <>
      {note?.version && (
        <>
          {" "}
          <span class="badge" title="Of the bundles with this name, counted from the oldest">
            v{note.version}
          </span>
        </>
      )}
      {note?.isFinalist && (
        <>
          {" "}
          <span class="badge good" title="It plays for its team in the final, as things stand">
            Finalist
          </span>
        </>
      )}
    </>
  );
}

export function MetricSelect({
  label,
  board: { metrics },
}: {
  label: string;
  board: BoardListing;
}) {
  const [query, setQuery] = useQuery();
  return metrics.length < 2 ? null : (
    <Select
      label={label}
      value={metricsOf({ metrics, by: query.by ?? "" })[0].figure}
      options={metrics.map(({ figure, title }) => [figure, title])}
      onChoose={(by) => setQuery({ by })}
    />
  );
}
