import { ENDINGS, type Frame, type Recording, signed } from "@redoubt/arena-attack-graph";
import { useMemo } from "preact/hooks";
import { Card } from "../../parts/page.tsx";
import { Moments } from "../moments.tsx";
import { usePlayback } from "../playback.ts";
import { Stage } from "../stage.tsx";
import { type ArenaViewerProps, tickIn } from "../view.ts";
import { ViewpointSelect, viewpointIn } from "../viewpoint.tsx";
import { DefenderView } from "./defender.tsx";
import { Graph, GraphLegend } from "./graph.tsx";

const [ATTACKER, DEFENDER] = [0, 1];

const isGain = ({ reward, gains }: Frame, at: number) => at > 0 && (reward > 0 || gains.length > 0);
const detectionsIn = ({ trigger, action, defences }: Frame) => [
  ...(trigger === null ? [] : [`${trigger} fired at ${action}`]),
  ...defences.filter((deed) => deed.includes("re-images")),
];
const isDetection = (frame: Frame) => detectionsIn(frame).length > 0;

/** An attacker learns of neither detections nor the defender's deeds. */
const asAttacked = (recording: Recording): Recording => ({
  ...recording,
  frames: recording.frames.map((frame) => ({
    ...frame,
    trigger: null,
    defences: [],
    defenderView: undefined,
  })),
});

export function AttackGraphReplay(props: ArenaViewerProps<Recording>) {
  const { recording: truth, agents, view, show, heading } = props;
  const last = truth.frames.length - 1;
  const step = tickIn(view, last);
  const playback = usePlayback(step, last, (at) => show({ tick: `${at}` }));
  const viewpoint = viewpointIn(props);
  const recording = useMemo(
    () => (viewpoint === ATTACKER ? asAttacked(truth) : truth),
    [truth, viewpoint],
  );
  const { frames, ending } = recording;
  const top = heading(<ViewpointSelect {...{ agents, view, show }} />);
  if (viewpoint === DEFENDER)
    return (
      <>
        {top}
        <DefenderView frames={frames} playback={playback} />
      </>
    );
  const { action, reward, score, availability, terms, gains, trigger, defences } = frames[step];
  const [order, ...seen] = frames[step].defenderView ?? [];
  const lines = Object.entries({
    reward: terms,
    news: gains,
    detected: trigger === null ? [] : [`${trigger} fired`],
    defence: order === undefined ? defences : [order],
    "defender sees": seen,
    end: ending !== null && step === last ? [ENDINGS[ending]] : [],
  });
  const listOf = (isListed: typeof isGain, textOf: (frame: Frame) => string) => () =>
    frames.flatMap((frame, at) =>
      isListed(frame, at)
        ? {
            name: `Step ${at}`,
            text: textOf(frame),
            value: signed(frame.reward),
            go: () => playback.visit(at),
          }
        : [],
    );
  return (
    <>
      {top}
      <Stage
        {...{ frames, playback, unit: "Step" }}
        curve={{
          title: "The attacker's score so far",
          y: (frame) => frame.score,
          marks: "it is detected",
          isMarked: isDetection,
        }}
        jumps={{ "Next gain": isGain, "Next detection": isDetection }}
        clock={
          <>
            Step <strong>{step}</strong> · availability {Math.round(100 * availability)}% · score{" "}
            <strong>{+score.toFixed(1)}</strong>
          </>
        }
      >
        <section class="card" aria-label="The discovered graph">
          <Graph
            recording={recording}
            step={step}
            zoom={view.zoom}
            setZoom={(zoom) => show({ zoom })}
          />
          <GraphLegend />
        </section>
        <Card title={step === 0 ? "At the start" : `Step ${step}: reward ${signed(reward)}`}>
          {step > 0 && (
            <p>
              <code>{action}</code>
            </p>
          )}
          <ul class="happenings">
            {lines.flatMap(([kind, texts]) =>
              texts.map((text) => (
                <li key={kind + text}>
                  <span class={kind === "detected" ? "badge bad" : "badge"}>{kind}</span>{" "}
                  <span>{text}</span>
                </li>
              )),
            )}
          </ul>
        </Card>
      </Stage>
      <div class={viewpoint === null ? "columns halves" : "columns"}>
        <Moments
          title="Every gain"
          of={[recording]}
          list={listOf(isGain, ({ action }) => action)}
        />
        {viewpoint === null && (
          <Moments
            title="Every detection"
            of={[recording]}
            list={listOf(isDetection, (frame) => detectionsIn(frame).join("; "))}
          />
        )}
      </div>
    </>
  );
}
