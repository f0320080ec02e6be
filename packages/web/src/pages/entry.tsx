import {
  episodesCaveat,
  interval,
  logLines,
  matchTitle,
  meanBy,
  meanText,
  meanTitle,
  metricsOf,
  PROVISIONAL,
  points,
  shortHash,
} from "@redoubt/league";
import type { EntryReport } from "@redoubt/server";
import { useRoute } from "preact-iso";
import { useQuery } from "../address.ts";
import { request } from "../api.ts";
import { useApi } from "../live.tsx";
import { Download } from "../parts/download.tsx";
import { Card, Heading, Loaded, Scroller, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { Marks, MetricSelect, NoRank } from "../parts/standing.tsx";
import { Time } from "../parts/time.tsx";
import { boardPath, comparisonPath, entryPath } from "../paths.ts";
import { useSession } from "../session.tsx";
import { RunDetails } from "./run-details.tsx";

export function EntryPage() {
  const { params, query } = useRoute();
  return (
    <Loaded from={useApi<EntryReport>(entryPath(params.board, params.bundle, { by: query.by }))}>
      {(report) => <Entry report={report} />}
    </Loaded>
  );
}

function Opponents({ report: { board, by, standing, note, runs } }: { report: EntryReport }) {
  const [metric] = metricsOf({ ...board, by });
  return (
    <Card title="Results by opponent">
      <table>
        <thead>
          <tr>
            <th scope="col">Opponent</th>
            {["Weight", meanTitle(metric), "95% interval"].map((title) => (
              <th key={title} scope="col" class="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map((run, index) => (
            <tr key={index}>
              <th scope="row">{matchTitle(board.opponents[index])}</th>
              <td class="number">{+(100 * board.opponents[index].weight).toFixed(1)}%</td>
              <td class="number">
                {run.status === "ok" ? (
                  meanText(run.mean, run.reached?.[by])
                ) : "isOpponents" in run ? (
                  <span class="badge">The opponent failed</span>
                ) : (
                  <NoRank bundle={standing.bundle} status={run.status} note={note} />
                )}
              </td>
              <td class="number wraps">
                {run.status === "ok" && interval(run.ci95, board.episodes, run.reached?.[by])}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

const HOW_TO_SIGN_IN = (
  <>
    <a href="/upload">Sign in</a> with a token, or open the link that <code>redoubt serve</code>{" "}
    printed.
  </>
);

function Log({ text }: { text?: string }) {
  if (text) {
    return (
      <Scroller label="Console output">
        <pre>{logLines(text).join("\n")}</pre>
      </Scroller>
    );
  }
  return (
    <p class="muted">
      {text === "" ? (
        "The agent printed nothing."
      ) : (
        <>Only its own team and the organiser can read the log. {HOW_TO_SIGN_IN}</>
      )}
    </p>
  );
}

function Summary({ report: { board, by, standing, note, mayRead } }: { report: EntryReport }) {
  const [metric, ...others] = metricsOf({ ...board, by });
  if (standing.status !== "ok") {
    const cause = mayRead ? (
      standing.message
    ) : (
      <>Only its own team and the organiser can read the cause. {HOW_TO_SIGN_IN}</>
    );
    return (
      <p class="notice" role="status">
        <NoRank {...standing} note={note} /> {standing.status !== "missing" && cause}
      </p>
    );
  }
  const { rank, stdev, ci95 } = standing;
  const caveats = [board.isProvisional && PROVISIONAL, episodesCaveat(board.episodes)].filter(
    Boolean,
  );
  return (
    <>
      {caveats.length > 0 && <p class="notice">{caveats.join(" ")}</p>}
      <Stats
        stats={{
          [others.length > 0 ? `Rank by ${metric.title.toLowerCase()}` : "Rank"]: `${rank}`,
          [meanTitle(metric)]: meanBy(standing, metric),
          "95% interval": interval(ci95, board.episodes, standing.reached?.[by]),
          "Standard deviation": stdev !== null && board.episodes > 1 && points(stdev),
          ...Object.fromEntries(others.map((other) => [meanTitle(other), meanBy(standing, other)])),
        }}
      />
    </>
  );
}

function Entry({ report }: { report: EntryReport }) {
  const { board, standing, note, rival, runs, mayRead } = report;
  const { submission, team, technique, bundle } = standing;
  const { token } = useSession();
  const [{ by, ...query }, setQuery] = useQuery();
  const firstFailed = Math.max(
    0,
    runs.findIndex((run) => "message" in run),
  );
  const opponent = Number(query.opponent) in runs ? Number(query.opponent) : firstFailed;
  const run = runs[opponent];
  return (
    <>
      <Heading
        title={submission}
        about={
          <>
            <bdi>{[team, technique].filter(Boolean).map((text) => `${text} · `)}</bdi>
            bundle {shortHash(bundle)}
            {note.date && (
              <>
                {" "}
                · <Time of={note.date} />
              </>
            )}
            <Marks note={note} />
          </>
        }
        back={{ href: boardPath(board.id, { by }), title: board.title }}
      >
        <MetricSelect label="Rank by" board={board} />
        {rival !== null && (
          <a class="button" href={comparisonPath(board.id, { a: bundle, b: rival, by })}>
            Compare with another
          </a>
        )}
        {mayRead && (
          <Download
            name={`${shortHash(bundle)}.zip`}
            make={async () => (await request(`/bundles/${bundle}`, token)).blob()}
          >
            Download bundle
          </Download>
        )}
      </Heading>
      <Summary report={report} />
      {runs.length > 1 && (
        <div class="controls">
          <Select
            label="Details for"
            value={`${opponent}`}
            options={board.opponents.map((each, index) => [`${index}`, matchTitle(each)])}
            onChoose={(index) => setQuery({ opponent: index })}
          />
        </div>
      )}
      {run.status === "ok" && <RunDetails report={report} run={run} opponent={opponent} />}
      <Opponents report={report} />
      {run.status !== "missing" && (
        <Card title="Log">
          <Log text={run.log} />
        </Card>
      )}
    </>
  );
}
