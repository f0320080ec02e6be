import { rectY, ruleX, ruleY } from "@observablehq/plot";
import { points } from "@redoubt/league";
import type { EntryReport } from "@redoubt/server";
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
                      <a href={replayPath(board.id, standing.bundle, opponent, episode)}>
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
  const splits = Object.entries(breakdowns).map(([split, parts]) => [
    split,
    parts.filter((part) => part.mean !== 0).map((part) => ({ ...part, value: part.mean })),
  ]);
  return (
    <>
      <div class="columns wide-first">
        <Card title="Score distribution">
          <Chart
            label={`Episodes by score, from ${worst[0].score} to ${best[0].score}, with a mean of ${points(mean)}`}
            of={[histogram]}
            options={() => ({
              height: 230,
              marginLeft: 50,
              marginBottom: 36,
              x: { label: "Score; the dashed line is the mean", labelArrow: false },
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
        </Card>
        <Extremes {...props} />
      </div>
      <Breakdowns title="Points" splits={Object.fromEntries(splits)} format={points} />
    </>
  );
}
