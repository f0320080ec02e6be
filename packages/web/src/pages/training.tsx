import { points } from "@redoubt/league";
import type { TrainingListing, TrainingMetrics } from "@redoubt/server";
import { counted } from "@redoubt/sim-core";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useQuery } from "../address.ts";
import { fetchJson } from "../api.ts";
import { useApi, useLoad } from "../live.tsx";
import { LINE_STYLE_COUNT, LineSample, lineStyleOf } from "../parts/line-styles.tsx";
import { Card, Empty, Heading, Loaded } from "../parts/page.tsx";
import { Time } from "../parts/time.tsx";
import { useSession } from "../session.tsx";
import { TrainingCurves } from "./training-curves.tsx";
import { TrainingSettings } from "./training-settings.tsx";

const SHOWN_AT_FIRST = 3;
const SILENT_MILLISECONDS = 5 * 60_000;
const BADGES: Record<string, string> = {
  running: "busy",
  done: "good",
  killed: "bad",
  failed: "bad",
  diverged: "bad",
};

function Status({ status, updatedAt }: TrainingListing) {
  // The server cannot look for the process of a run on another host.
  const isSilent = status === "running" && Date.now() - Date.parse(updatedAt) > SILENT_MILLISECONDS;
  const shown = isSilent ? "no news" : status;
  return <span class={`badge ${BADGES[shown] ?? ""}`}>{shown}</span>;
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

/** A run keeps its place in the address, and so its colour, when another leaves. */
function withRun(places: string[], id: string): string[] {
  const free = places.indexOf("");
  if (free >= 0) return places.with(free, id);
  return places.length < LINE_STYLE_COUNT ? [...places, id] : places;
}

/** The ids of the runs that are drawn, by line style. One that starts while the page is open joins them. */
function usePlaces(trainings: TrainingListing[]) {
  const [{ runs }, setQuery] = useQuery();
  const ids = trainings.map(({ id }) => id);
  const places =
    runs?.split(",", LINE_STYLE_COUNT).map((id) => (ids.includes(id) ? id : "")) ??
    ids.slice(0, SHOWN_AT_FIRST);
  const setPlaces = (next: string[]) => setQuery({ runs: next.join().replace(/,+$/, "") });
  const known = useRef(ids);
  useLayoutEffect(() => {
    const arrivals = ids.filter((id) => !known.current.includes(id) && !places.includes(id));
    known.current = ids;
    if (runs === undefined || arrivals.length > 0) setPlaces(arrivals.reduce(withRun, places));
  }, [runs, ids.join()]);
  const toggle = (id: string) =>
    setPlaces(places.includes(id) ? places.with(places.indexOf(id), "") : withRun(places, id));
  return { places, toggle };
}

function Overlay({ trainings }: { trainings: TrainingListing[] }) {
  const { places, toggle } = usePlaces(trainings);
  const shown = trainings.filter(({ id }) => places.includes(id));
  const lines = useLoad("curves", `${places} ${shown.map(({ updatedAt }) => updatedAt)}`, (token) =>
    Promise.all(
      shown.map(async (training) => ({
        ...(await fetchJson<{ metrics: TrainingMetrics }>(`/trainings/${training.id}`, token)),
        training,
        style: lineStyleOf(places.indexOf(training.id)),
      })),
    ),
  );
  return (
    <>
      <Card title="Runs">
        <ul class="runs">
          {trainings.map((training) => {
            const place = places.indexOf(training.id);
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
                  <Summary {...training} />
                </label>
              </li>
            );
          })}
        </ul>
      </Card>
      <Loaded from={lines}>
        {(loaded) =>
          loaded.length > 0 && (
            <>
              <TrainingCurves lines={loaded} />
              <TrainingSettings lines={loaded} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Summary(training: TrainingListing) {
  const { name, recipe, metric, best, updates, startedAt } = training;
  const { algorithm = "ppo", network, scenario } = recipe as Record<string, unknown>;
  return (
    <span>
      <bdi class="run-name">{name}</bdi> <Status {...training} />
      <small class="best">
        {best ? (
          <>
            Best {metric.title.toLowerCase()}: <strong>{points(best.evaluation)}</strong>, after{" "}
            {best.steps.toLocaleString()} steps
          </>
        ) : (
          "Not yet evaluated"
        )}
      </small>
      <small>{`${algorithm}, ${network}, on ${[scenario].flat().join(", ")}`}</small>
      <small>
        {counted(updates, "update")} since <Time of={startedAt} />
      </small>
    </span>
  );
}
