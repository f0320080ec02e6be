import type { Ranked, Standing } from "@redoubt/league";
import {
  footnotesOf,
  interval,
  meanTitle,
  metricsOf,
  points,
  shortHash,
  tieMarks,
} from "@redoubt/league";
import type { PublicBoard } from "@redoubt/server";
import type { Metric } from "@redoubt/sim-core";
import { useState } from "preact/hooks";
import { NoRank } from "../parts/standing.tsx";
import { entryPath } from "../paths.ts";
import { useSession } from "../session.tsx";

const PAGE = 100;
/** An entry this many times the leading half's span behind the first would squash every other bar. */
const FAR_BEHIND = 3;

type Axis = { low: number; high: number };

function axisOf(ranked: readonly Ranked[]): Axis {
  const ends = (entries: readonly Ranked[]) => entries.flatMap(({ ci95 }) => ci95);
  const leaders = ends(ranked.slice(0, Math.max(2, Math.ceil(ranked.length / 2))));
  const reach = FAR_BEHIND * (Math.max(...leaders) - Math.min(...leaders));
  const near = ends(ranked.filter(({ mean }) => Math.abs(mean - ranked[0].mean) <= reach));
  return { low: Math.min(...near), high: Math.max(...near) };
}

function IntervalBar({ entry, axis: { low, high } }: { entry: Ranked; axis: Axis }) {
  if (entry.mean < low) return <span class="off-scale">← off the scale</span>;
  if (entry.mean > high) return <span class="off-scale above">off the scale →</span>;
  const [from, mean, to] = [entry.ci95[0], entry.mean, entry.ci95[1]].map(
    (value) => `${high === low ? 50 : (100 * (value - low)) / (high - low)}%`,
  );
  return (
    <svg class="interval" aria-hidden="true">
      <line class="guide" x1="0" x2="100%" y1="50%" y2="50%" />
      <line class="span" x1={from} x2={to} y1="50%" y2="50%" />
      <line class="mean" x1={mean} x2={mean} y1="1" y2="15" />
    </svg>
  );
}

function Row(props: {
  board: PublicBoard;
  entry: Standing;
  tie: string;
  axis: Axis;
  others: Metric[];
}) {
  const { board, entry, tie, axis, others } = props;
  const isOwn = useSession().visitor.team === entry.team;
  return (
    <tr class={isOwn ? "own" : undefined}>
      <td class="rank">
        {entry.rank ?? "–"}{" "}
        {tie && <abbr title={`Cannot be told apart from place ${tie.slice(1)}`}>{tie}</abbr>}
      </td>
      <th scope="row">
        <a href={entryPath(board.id, entry.bundle)}>
          <bdi>{entry.submission}</bdi>
        </a>{" "}
        {isOwn && <span class="badge busy">Yours</span>}{" "}
        {entry.challenge && (
          <span class="badge" title="Its five agents share one process, and all that they see">
            Challenge entry
          </span>
        )}
        {entry.trusted && <span class="badge bad">Unconfined</span>}
        <small>
          <bdi>{entry.team}</bdi> <code>{shortHash(entry.bundle)}</code>
        </small>
      </th>
      {entry.status === "ok" ? (
        <>
          <td class="number">
            <strong>{points(entry.mean)}</strong>
            <small>{interval(entry.ci95, board.episodes)}</small>
            {others.map(({ figure, title }) => (
              <small key={figure}>
                {title}: {points(entry.others[figure])}
              </small>
            ))}
          </td>
          <td class="plot">
            <IntervalBar entry={entry} axis={axis} />
          </td>
        </>
      ) : (
        <>
          <td class="number">
            <NoRank {...entry} />
          </td>
          <td class="plot" />
        </>
      )}
    </tr>
  );
}

export function StandingsTable({ board }: { board: PublicBoard }) {
  const { entries } = board;
  const [metric, ...others] = metricsOf(board);
  const [filter, setFilter] = useState("");
  const [most, setMost] = useState(PAGE);
  const ties = tieMarks(entries);
  const wanted = filter.trim().normalize().toLowerCase();
  const found = entries
    .map((entry, place) => ({ entry, tie: ties[place] }))
    .filter(({ entry }) => `${entry.submission} ${entry.team}`.toLowerCase().includes(wanted));
  const rows = found.slice(0, most);
  const axis = axisOf(rows.map(({ entry }) => entry).filter((entry) => entry.status === "ok"));
  return (
    <div class="card">
      {entries.length > 15 && (
        <label class="field">
          <span>Find a submission or a team</span>
          <input
            type="search"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        </label>
      )}
      <table class="standings">
        <thead>
          <tr>
            <th scope="col">Rank</th>
            <th scope="col">Submission</th>
            <th scope="col" class="number">
              {meanTitle(metric)}
            </th>
            <th scope="col" class="plot">
              <div class="axis">
                <span>{Number.isFinite(axis.low) && points(axis.low)}</span>{" "}
                <span>95% interval</span>{" "}
                <span>{Number.isFinite(axis.high) && points(axis.high)}</span>
              </div>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.entry.bundle} board={board} axis={axis} others={others} {...row} />
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="muted">No submission or team has that in its name.</p>}
      {found.length > most && (
        <button type="button" onClick={() => setMost(most + PAGE)}>
          Show more ({found.length - most} left)
        </button>
      )}
      <p class="muted footnote">{footnotesOf(board).join(" ")}</p>
    </div>
  );
}
