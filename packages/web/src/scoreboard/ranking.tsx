import { dot, lineY, rectX, text } from "@observablehq/plot";
import type { GapReport, HistoryStep, Score } from "@redoubt/live-scorer";
import { counted, printable } from "@redoubt/sim-core";
import { Chart } from "../parts/chart.tsx";
import { LineSample } from "../parts/line-styles.tsx";
import { Name, type TeamStyles } from "./teams.tsx";

/** More lines than this cannot be told apart from across a room. */
const MOST_LINES = 12;
/** As a share of the chart's width. A narrower one has no room for a word. */
const NARROWEST_NAMED_GAP = 0.2;

const totalOf = ({ totals }: HistoryStep, team: string) =>
  Object.hasOwn(totals, team) ? totals[team] : 0;

interface ScoresProps {
  scores: Score[];
  styles: TeamStyles;
}

export function Ranking(props: ScoresProps & { lastGap?: GapReport["status"] }) {
  const { scores, styles, lastGap } = props;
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
            <td class="number gain">{lastGap ?? `+${last.toLocaleString()}`}</td>
            <td class="number">{total.toLocaleString()}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Totals(props: ScoresProps & { history: HistoryStep[]; gaps: GapReport[] }) {
  const { history, gaps, scores, styles } = props;
  if (history.length < 2) return <p class="muted">The lines start with the first round.</p>;
  const leaders = scores.slice(0, MOST_LINES);
  const totals = leaders.map(({ team, total }) => `${printable(team)} ${total}`).join(", ");
  const heights = history.flatMap((step) => leaders.map(({ team }) => totalOf(step, team)));
  const bands = gaps.map(({ status, start, end }) => ({
    status,
    x1: new Date(start),
    x2: new Date(end),
  }));
  const span = Date.parse(history[history.length - 1].time) - Date.parse(history[0].time);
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
          marginTop: 1.2 * rem,
          marginLeft: 2.8 * rem,
          marginBottom: 2.4 * rem,
          x: { type: "time", label: null, ticks: 4 },
          y: {
            label: null,
            grid: true,
            ticks: 4,
            tickFormat: new Intl.NumberFormat(undefined, { notation: "compact" }).format,
            domain: [Math.min(0, ...heights), Math.max(5, ...heights)],
          },
          marks: [
            rectX(bands, { x1: "x1", x2: "x2", fill: "var(--line)", fillOpacity: 0.7 }),
            text(
              bands.filter(({ x1, x2 }) => +x2 - +x1 >= span * NARROWEST_NAMED_GAP),
              {
                x: ({ x1, x2 }) => new Date((+x1 + +x2) / 2),
                text: "status",
                frameAnchor: "top",
                dy: -0.9 * rem,
                fill: "var(--muted)",
              },
            ),
            leaders.toReversed().map(({ team }) => {
              const steps = history.map((step) => ({
                time: new Date(step.time),
                total: totalOf(step, team),
              }));
              const lineStyle = styles.get(team);
              return [
                lineY(steps, {
                  ...axes,
                  ...lineStyle,
                  strokeWidth: rem / 7,
                  strokeLinecap: "butt",
                }),
                dot(steps.slice(-1), { ...axes, fill: lineStyle?.stroke, r: rem / 4 }),
              ];
            }),
          ],
        };
      }}
    />
  );
}
