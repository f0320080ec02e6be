import { interval, logLines, matchTitle, meanTitle, points, shortHash } from "@redoubt/league";
import type { EntryReport } from "@redoubt/server";
import { useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { request } from "../api.ts";
import { useApi } from "../live.tsx";
import { Card, Heading, Loaded, Problem, Scroller, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { boardTitle, NoRank } from "../parts/standing.tsx";
import { boardPath, comparisonPath, entryPath } from "../paths.ts";
import { useSession } from "../session.tsx";
import { RunDetails } from "./run-details.tsx";

export function EntryPage() {
  const { board, bundle } = useRoute().params;
  const path = entryPath(board, bundle);
  return (
    <Loaded from={useApi<EntryReport>(path)}>
      {(report) => <Entry key={path} report={report} />}
    </Loaded>
  );
}

function Download({ bundle }: { bundle: string }) {
  const { token } = useSession();
  const [error, setError] = useState<Error | undefined>(undefined);
  async function download() {
    const href = URL.createObjectURL(await (await request(`/bundles/${bundle}`, token)).blob());
    Object.assign(document.createElement("a"), {
      href,
      download: `${shortHash(bundle)}.zip`,
    }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <>
      <button type="button" onClick={() => download().catch(setError)}>
        Download bundle
      </button>
      <Problem error={error} />
    </>
  );
}

function Opponents({ report: { board, standing, runs } }: { report: EntryReport }) {
  return (
    <Card title="Results by opponent">
      <table>
        <thead>
          <tr>
            <th scope="col">Opponent</th>
            {["Weight", meanTitle(board.metrics[0]), "95% interval"].map((title) => (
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
                  points(run.mean)
                ) : "isOpponents" in run ? (
                  <span class="badge">The opponent failed</span>
                ) : (
                  <NoRank bundle={standing.bundle} status={run.status} />
                )}
              </td>
              <td class="number wraps">
                {run.status === "ok" && interval(run.ci95, board.episodes)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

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
        <>
          Only its own team and the organiser can read the log. <a href="/upload">Sign in</a> with a
          token, or open the link that <code>redoubt serve</code> printed.
        </>
      )}
    </p>
  );
}

function Entry({ report }: { report: EntryReport }) {
  const { board, standing, runs, mayRead } = report;
  const firstFailed = runs.findIndex((run) => "message" in run);
  const [opponent, setOpponent] = useState(Math.max(0, firstFailed));
  const run = runs[opponent];
  const about = [standing.team, standing.technique, `bundle ${shortHash(standing.bundle)}`];
  return (
    <>
      <Heading
        title={standing.submission}
        about={about.filter(Boolean).join(" · ")}
        back={{ href: boardPath(board.id), title: boardTitle(board) }}
      >
        {standing.status === "ok" && (
          <a class="button" href={comparisonPath(board.id, standing.bundle)}>
            Compare with another
          </a>
        )}
        {mayRead && <Download bundle={standing.bundle} />}
      </Heading>
      {standing.status === "ok" ? (
        <Stats
          stats={{
            Rank: `${standing.rank}`,
            [meanTitle(board.metrics[0])]: points(standing.mean),
            "95% interval": interval(standing.ci95, board.episodes),
            "Standard deviation": standing.stdev !== null && points(standing.stdev),
            ...Object.fromEntries(
              board.metrics
                .slice(1)
                .map(({ figure, title }) => [title, points(standing.others[figure])]),
            ),
          }}
        />
      ) : (
        <p class="notice" role="status">
          <NoRank {...standing} />{" "}
          {standing.status === "missing"
            ? "Its results will appear here."
            : standing.message || "Its own team can read the cause."}
        </p>
      )}
      {runs.length > 1 && (
        <div class="controls">
          <Select
            label="Details for"
            value={`${opponent}`}
            options={board.opponents.map((each, index) => [`${index}`, matchTitle(each)])}
            onChoose={(index) => setOpponent(Number(index))}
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
