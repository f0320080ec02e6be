import {
  footnotesOf,
  interval,
  meanBy,
  meanTitle,
  metricsOf,
  points,
  type Ranked,
  type Standing,
  shortHash,
  tieMarks,
} from "@redoubt/league";
import { hasInterval } from "@redoubt/runner";
import type { PublicBoard } from "@redoubt/server";
import { useQuery } from "../address.ts";
import { request } from "../api.ts";
import { Download } from "../parts/download.tsx";
import { Marks, NoRank } from "../parts/standing.tsx";
import { Time } from "../parts/time.tsx";
import { boardPath, entryPath } from "../paths.ts";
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

/** One value to a cell, and nothing that breaks a line, so that a copy pastes into a spreadsheet. */
function Row({
  board,
  entry,
  tie,
  axis,
}: {
  board: PublicBoard;
  entry: Standing;
  tie: string;
  axis: Axis | null;
}) {
  const [{ by }] = useQuery();
  const [metric, ...others] = metricsOf(board);
  const isOwn = useSession().visitor.team === entry.team;
  const note = board.notes[entry.bundle];
  return (
    <tr>
      <td class="rank">
        {entry.rank ?? "–"}
        {tie && <abbr title={`Cannot be told apart from place ${tie.slice(1)}`}> {tie}</abbr>}
      </td>
      <th scope="row">
        <a href={entryPath(board.id, entry.bundle, { by })}>
          <bdi>{entry.submission}</bdi>
        </a>
        <Marks note={note} />
        {isOwn && (
          <>
            {" "}
            <span class="badge busy">Yours</span>
          </>
        )}
        {entry.challenge && (
          <>
            {" "}
            <span class="badge" title="Its five agents share one process, and all that they see">
              Challenge entry
            </span>
          </>
        )}
        {entry.trusted && (
          <>
            {" "}
            <span class="badge bad">Unconfined</span>
          </>
        )}
      </th>
      <td class="detail team-name">
        <bdi>{entry.team}</bdi>
      </td>
      <td class="detail hash">
        <code>{shortHash(entry.bundle)}</code>
      </td>
      <td class="detail date">{note.date && <Time of={note.date} />}</td>
      {entry.status === "ok" ? (
        <>
          {others.map((other) => (
            <td key={other.figure} class="number detail other" data-title={other.title}>
              {meanBy(entry, other)}
            </td>
          ))}
          <td class="number result">
            <strong>{meanBy(entry, metric)}</strong>
          </td>
          <td class="number detail range">
            {interval(entry.ci95, board.episodes, entry.reached?.[board.by])}
          </td>
          {axis && (
            <td class="plot">
              <IntervalBar entry={entry} axis={axis} />
            </td>
          )}
        </>
      ) : (
        <td class="unranked" colSpan={others.length + (axis ? 3 : 2)}>
          <NoRank {...entry} note={note} />
        </td>
      )}
    </tr>
  );
}

const FORMATS = [
  { format: "csv", title: "CSV", extension: "csv" },
  { format: "markdown", title: "Markdown", extension: "md" },
];

export function StandingsTable({ board }: { board: PublicBoard }) {
  const { token } = useSession();
  const [{ by, find = "", rows: wantedRows }, setQuery] = useQuery();
  const { id, entries, episodes } = board;
  const [metric, ...others] = metricsOf(board);
  const most = Number(wantedRows) || PAGE;
  const ties = tieMarks(entries);
  const wanted = find.trim().normalize().toLowerCase();
  const found = entries
    .map((entry, place) => ({ entry, tie: ties[place] }))
    .filter(({ entry }) => `${entry.submission} ${entry.team}`.toLowerCase().includes(wanted));
  const rows = found.slice(0, most);
  const ranked = rows.map(({ entry }) => entry).filter((entry) => entry.status === "ok");
  const axis = hasInterval(episodes) && ranked.length > 0 ? axisOf(ranked) : null;
  return (
    <div class="card">
      {(entries.length > 15 || find !== "") && (
        <label class="field">
          <span>Find a submission or a team</span>
          <input
            type="search"
            value={find}
            onInput={(event) => setQuery({ find: event.currentTarget.value || undefined })}
          />
        </label>
      )}
      <table class="standings">
        <thead>
          <tr>
            <th scope="col" class="rank">
              Rank
            </th>
            <th scope="col" class="name-heading">
              Submission
            </th>
            {["Team", "Bundle", "Date"].map((title) => (
              <th key={title} scope="col" class="detail">
                {title}
              </th>
            ))}
            {others.map((other) => (
              <th key={other.figure} scope="col" class="number wraps detail">
                {meanTitle(other)}
              </th>
            ))}
            <th scope="col" class="number wraps result">
              {meanTitle(metric)}
            </th>
            <th scope="col" class="number detail">
              95% interval
            </th>
            {axis && (
              <th scope="col" class="plot">
                <span class="axis-end">{points(axis.low)}</span>{" "}
                <span class="axis-end high">{points(axis.high)}</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.entry.bundle} board={board} axis={axis} {...row} />
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="muted">No submission or team has that in its name.</p>}
      {found.length > most && (
        <button type="button" onClick={() => setQuery({ rows: `${most + PAGE}` })}>
          Show more ({found.length - most} left)
        </button>
      )}
      <div class="table-foot">
        <p class="muted footnote">{footnotesOf(board).join(" ")}</p>
        <div class="controls">
          {FORMATS.map(({ format, title, extension }) => (
            <Download
              key={format}
              name={`${id}.${extension}`}
              make={async () => (await request(boardPath(id, { by, format }), token)).blob()}
            >
              {`Download ${title}`}
            </Download>
          ))}
        </div>
      </div>
    </div>
  );
}
