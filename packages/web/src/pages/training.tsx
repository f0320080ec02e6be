import { dot, lineY } from "@observablehq/plot";
import type { TrainingListing, TrainingMetrics } from "@redoubt/server";
import { counted } from "@redoubt/sim-core";
import { useState } from "preact/hooks";
import { fetchJson } from "../api.ts";
import { useApi, useLoad } from "../live.tsx";
import { Chart } from "../parts/chart.tsx";
import { LINE_STYLE_COUNT, LineSample, lineStyleOf } from "../parts/line-styles.tsx";
import { Card, Empty, Heading, Loaded } from "../parts/page.tsx";
import { useSession } from "../session.tsx";

const CHARTS = {
  score: "Score in training",
  evaluation: "Evaluation on unseen episodes",
  entropy: "Entropy",
  valueLoss: "Value loss",
  exploration: "Exploration",
  approxKl: "Approximate KL divergence",
  stepsPerSecond: "Steps a second",
};
const SHOWN_AT_FIRST = 3;
const SILENT_MILLISECONDS = 5 * 60_000;

function statusOf({ status, updatedAt }: TrainingListing): string {
  // A run that was killed could not say so.
  const isSilent = status === "running" && Date.now() - Date.parse(updatedAt) > SILENT_MILLISECONDS;
  return isSilent ? "no news" : status;
}

export function TrainingPage() {
  return (
    <>
      <Heading
        title="Training"
        about="The runs of redoubt train on this database, as they learn."
      />
      {useSession().visitor.seesWorkbench ? (
        <Trainings />
      ) : (
        <Empty title="Only the organiser sees training here">
          Open the link that <code>redoubt serve</code> printed, or serve your own database.
        </Empty>
      )}
    </>
  );
}

function Trainings() {
  return (
    <Loaded from={useApi<{ trainings: TrainingListing[] }>("/trainings", "trainings")}>
      {({ trainings }) =>
        trainings.length > 0 ? (
          <Overlay trainings={trainings} />
        ) : (
          <Empty title="No training runs yet">
            Start one with <code>redoubt train --minutes 3 --out my-policy</code>, and its curves
            will appear here.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Overlay({ trainings }: { trainings: TrainingListing[] }) {
  const [chosen, setChosen] = useState<string[] | null>(null);
  const shown = chosen ?? trainings.slice(0, SHOWN_AT_FIRST).map(({ id }) => id);
  const version = trainings
    .filter(({ id }) => shown.includes(id))
    .map(({ updatedAt }) => updatedAt);
  const curves = useLoad(shown.join(), version.join(), (token) =>
    Promise.all(
      shown.map((id) => fetchJson<{ metrics: TrainingMetrics }>(`/trainings/${id}`, token)),
    ),
  );
  const toggle = (id: string) =>
    setChosen(shown.includes(id) ? shown.filter((other) => other !== id) : [...shown, id]);
  return (
    <>
      <Card title="Runs">
        <ul class="runs">
          {trainings.map((training) => {
            const place = shown.indexOf(training.id);
            return (
              <li key={training.id}>
                <label>
                  <input
                    type="checkbox"
                    checked={place >= 0}
                    disabled={place < 0 && shown.length === LINE_STYLE_COUNT}
                    onChange={() => toggle(training.id)}
                  />
                  <LineSample lineStyle={place < 0 ? undefined : lineStyleOf(place)} />
                  <span>
                    <bdi>{training.name}</bdi> <span class="badge">{statusOf(training)}</span>
                    <small>
                      {counted(training.updates, "update")}, from{" "}
                      {new Date(training.startedAt).toLocaleString()}
                    </small>
                  </span>
                </label>
              </li>
            );
          })}
        </ul>
      </Card>
      <Loaded from={curves}>
        {(runs) => (
          <div class="columns halves">
            {Object.entries(CHARTS)
              .filter(
                ([metric]) =>
                  metric === "evaluation" ||
                  runs.some(({ metrics }) => metrics.some((row) => metric in row)),
              )
              .map(([metric, title]) => (
                <Card key={metric} title={title}>
                  <Curves title={title} metric={metric} runs={runs} />
                </Card>
              ))}
          </div>
        )}
      </Loaded>
    </>
  );
}

function Curves(props: { title: string; metric: string; runs: { metrics: TrainingMetrics }[] }) {
  const { title, metric, runs } = props;
  const lines = runs.map(({ metrics }) => metrics.filter((row) => typeof row[metric] === "number"));
  if (lines.every((rows) => rows.length === 0)) return <p class="muted">Nothing to draw yet.</p>;
  const axes = { x: "steps", y: metric };
  return (
    <Chart
      label={`${title} by steps; the last values are ${lines.map((rows) => rows.at(-1)?.[metric]?.toPrecision(4) ?? "missing").join(", ")}`}
      of={[runs]}
      options={() => ({
        height: 220,
        marginLeft: 56,
        marginBottom: 36,
        x: { label: "Steps", labelArrow: false, tickFormat: "~s" },
        y: { label: null, grid: true },
        marks: lines.flatMap((rows, index) => [
          lineY(rows, { ...axes, ...lineStyleOf(index), tip: runs.length === 1 }),
          dot(rows.slice(-1), { ...axes, fill: lineStyleOf(index).stroke }),
        ]),
      })}
    />
  );
}
