import { ENDINGS, type Frame, type Recording, signed } from "@redoubt/arena-attack-graph";
import { useState } from "preact/hooks";
import { Card } from "../../parts/page.tsx";
import { Moments } from "../moments.tsx";
import { type ArenaViewerProps, Transport } from "../transport.tsx";
import { Graph, GraphLegend } from "./graph.tsx";

const isGain = ({ reward, gains }: Frame) => reward > 0 || gains.length > 0;
const isDetection = ({ trigger, defences }: Frame) =>
  trigger !== null || defences.some((deed) => deed.includes("re-images"));

export function AttackGraphReplay({ recording, heading }: ArenaViewerProps<Recording>) {
  const { frames, ending } = recording;
  const [step, setStep] = useState(0);
  const { action, reward, score, availability, terms, gains, trigger, defences } = frames[step];
  const [order, ...seen] = frames[step].defenderView ?? [];
  const lines = Object.entries({
    reward: terms,
    news: gains,
    detected: trigger === null ? [] : [`${trigger} fired`],
    defence: order === undefined ? defences : [order],
    "defender sees": seen,
    end: ending !== null && step === frames.length - 1 ? [ENDINGS[ending]] : [],
  });
  return (
    <>
      {heading()}
      <Transport
        {...{ frames, tick: step, seek: setStep, unit: "Step" }}
        curve={{
          label: "The score so far, by step, with a dashed line where the attacker was detected",
          y: (frame) => frame.score,
          isMarked: isDetection,
        }}
        jumps={{
          "Next gain": isGain,
          ...(frames.some(isDetection) && { "Next detection": isDetection }),
        }}
      >
        Step <strong>{step}</strong> · availability {Math.round(100 * availability)}% · score{" "}
        <strong>{+score.toFixed(1)}</strong>
      </Transport>
      <div class="columns wide-first">
        <section class="card" aria-label="The discovered graph">
          <Graph recording={recording} step={step} />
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
      </div>
      <Moments
        title="Every gain and detection"
        of={recording}
        seek={setStep}
        list={() =>
          frames.flatMap((frame, at) => {
            if (at === 0 || !(isGain(frame) || isDetection(frame))) return [];
            const text =
              frame.trigger === null ? frame.action : `${frame.action}: ${frame.trigger} fired`;
            return { at, name: `Step ${at}`, text, value: signed(frame.reward) };
          })
        }
      />
    </>
  );
}
