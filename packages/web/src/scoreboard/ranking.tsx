import { dot, lineY } from "@observablehq/plot";
import type { HistoryStep, Score } from "@redoubt/live-scorer";
import { counted, printable } from "@redoubt/sim-core";
import { Chart } from "../parts/chart.tsx";
import { LineSample } from "../parts/line-styles.tsx";
import { Name, type TeamStyles } from "./teams.tsx";

/** More lines than this cannot be told apart from across a room. */
const MOST_LINES = 12;

export function Ranking({ scores, styles }: { scores: Score[]; styles: TeamStyles }) {
  return (
    <table class={scores.length > 5 ? "ranking long" : "ranking"}>
      <thead>
        <tr>
          <th scope="col">Rank</th>
          <th scope="col">Team</th>
          <th scope="col" class="number wraps">
            Last round
          </th>
          <th scope="col" class="number">
            Total
          </th>
        </tr>
      </thead>
      <tbody>
        {scores.map(({ rank, team, last, total }) => (
          <tr key={team}>
            <td>{rank}</td>
            <th scope="row">
              <div class="team">
                <LineSample lineStyle={styles.get(team)} />
                <Name of={team} />
              </div>
            </th>
            <td class="number gain">+{last.toLocaleString()}</td>
            <td class="number">{total.toLocaleString()}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Totals(props: { history: HistoryStep[]; scores: Score[]; styles: TeamStyles }) {
  const { history, scores, styles } = props;
  if (history.length < 2) return <p class="muted">The lines start with the first round.</p>;
  const leaders = scores.slice(0, MOST_LINES);
  const totals = leaders.map(({ team, total }) => `${printable(team)} ${total}`).join(", ");
  const axes = { x: "time", y: "total" };
  return (
    <Chart
      isUnstyled
      label={`Totals over ${counted(history[history.length - 1].rounds, "round")}; now ${totals}`}
      of={[history]}
      options={() => {
        const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
        return {
          style: { fontSize: "0.8rem", fontFamily: "inherit" },
          height: 13 * rem,
          marginLeft: 2.8 * rem,
          marginBottom: 2.4 * rem,
          x: { type: "time", label: null, ticks: 4 },
          y: {
            label: null,
            grid: true,
            ticks: 4,
            tickFormat: new Intl.NumberFormat(undefined, { notation: "compact" }).format,
            domain: [0, Math.max(5, leaders[0].total)],
          },
          marks: leaders.toReversed().flatMap(({ team }) => {
            const steps = history.map(({ time, totals }) => ({
              time: new Date(time),
              total: Object.hasOwn(totals, team) ? totals[team] : 0,
            }));
            const lineStyle = styles.get(team);
            return [
              lineY(steps, { ...axes, ...lineStyle, strokeWidth: rem / 7, strokeLinecap: "butt" }),
              dot(steps.slice(-1), { ...axes, fill: lineStyle?.stroke, r: rem / 4 }),
            ];
          }),
        };
      }}
    />
  );
}
