import { rectY, ruleX, ruleY } from "@observablehq/plot";
import { limitCaveat, meanText, metricsOf, points } from "@redoubt/league";
import type { EntryReport } from "@redoubt/server";
import { useQuery } from "../address.ts";
import { Breakdowns } from "../parts/breakdowns.tsx";
import { Chart } from "../parts/chart.tsx";
import { Card } from "../parts/page.tsx";
import { replayPath } from "../paths.ts";

interface RunProps {
  report: EntryReport;
  run: Extract<EntryReport["runs"][number], { status: "ok" }>;
  opponent: number;
}

function Extremes({ report: { board, standing, mayReplay }, run, opponent }: RunProps) {
  const [{ by }] = useQuery();
  return (
    <Card title="Episodes to replay">
      <div class="extremes">
        {Object.entries({ Worst: run.worst, Best: run.best }).map(([title, episodes]) => (
          <table key={title}>
            <caption>{title}</caption>
            <tbody>
              {episodes.map(({ episode, score }) => (
                <tr key={episode}>
                  <th scope="row">
                    {mayReplay ? (
                      <a href={replayPath(board.id, standing.bundle, { opponent, episode, by })}>
                        Episode {episode}
                      </a>
                    ) : (
                      `Episode ${episode}`
                    )}
                  </th>
                  <td class="number">{+score.toFixed(1)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
      {!mayReplay && (
        <p class="muted footnote">
          Only its own team can replay these while a competition is open.
        </p>
      )}
    </Card>
  );
}

/** One run's distribution, its notable episodes, and where its points went. */
export function RunDetails(props: RunProps) {
  const { histogram, mean, worst, best, breakdowns } = props.run;
  const [metric] = metricsOf({ ...props.report.board, by: props.report.by });
  const splits = Object.entries(breakdowns).map(([split, parts]) => [
    split,
    parts.filter((part) => part.mean !== 0).map((part) => ({ ...part, value: part.mean })),
  ]);
  return (
    <>
      <div class="columns wide-first">
        <Card title={`Episodes by ${metric.title.toLowerCase()}`}>
          {worst[0].score === best[0].score ? (
            <p class="muted">
              Every episode gave the same: {meanText(mean, props.run.reached?.[metric.figure])}.
            </p>
          ) : (
            <Chart
              label={`Episodes by ${metric.title.toLowerCase()}, from ${worst[0].score} to ${best[0].score}, with a mean of ${points(mean)}`}
              of={[histogram]}
              options={() => ({
                height: 230,
                marginLeft: 50,
                marginBottom: 36,
                x: { label: `${metric.title}; the dashed line is the mean`, labelArrow: false },
                y: { label: "Episodes", labelArrow: false, grid: true },
                marks: [
                  rectY(histogram, {
                    x1: "from",
                    x2: "to",
                    y: "episodes",
                    fill: "var(--accent)",
                    inset: 0.5,
                    tip: true,
                  }),
                  ruleY([0]),
                  ruleX([mean], { strokeDasharray: "4 3", strokeWidth: 2 }),
                ],
              })}
            />
          )}
          {metric.reachedIf && <p class="muted footnote">{limitCaveat(metric)}</p>}
        </Card>
        <Extremes {...props} />
      </div>
      <Breakdowns title="Points" splits={Object.fromEntries(splits)} format={points} />
    </>
  );
}
