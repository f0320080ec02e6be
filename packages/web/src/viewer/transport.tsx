import { areaY, lineY, ruleX } from "@observablehq/plot";
import type { Frame } from "@redoubt/arena-enterprise/replay/recording";
import { useEffect, useState } from "preact/hooks";
import { Chart } from "../parts/chart.tsx";
import { Select } from "../parts/select.tsx";

const SPEEDS = [2, 8, 30];

interface TransportProps {
  frames: readonly Frame[];
  tick: number;
  seek(tick: number): void;
}

/** Play, step and scrub, over a curve of the score so far. */
export function Transport({ frames, tick, seek }: TransportProps) {
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(SPEEDS[1]);
  const last = frames.length - 1;
  useEffect(() => {
    if (tick === last) setPlaying(false);
    const timer = isPlaying && tick < last ? setTimeout(seek, 1000 / speed, tick + 1) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, speed, tick]);

  function stepTo(wanted: number): void {
    setPlaying(false);
    if (wanted >= 0 && wanted <= last) seek(wanted);
  }
  function toggle(): void {
    if (tick === last) seek(0);
    setPlaying(!isPlaying);
  }
  const nextPenalty = () =>
    frames.findIndex(({ penalties }, at) => at > tick && penalties.length > 0);
  const { phase, score } = frames[tick];
  return (
    <section class="card transport" aria-label="Playback">
      <div class="controls">
        <button type="button" class="primary" onClick={toggle}>
          {isPlaying ? "Pause" : "Play"}
        </button>
        <button type="button" onClick={() => stepTo(tick - 1)}>
          Step back
        </button>
        <button type="button" onClick={() => stepTo(tick + 1)}>
          Step forward
        </button>
        <button type="button" onClick={() => stepTo(nextPenalty())}>
          Next penalty
        </button>
        <Select
          label="Speed"
          value={`${speed}`}
          options={SPEEDS.map((each) => [`${each}`, `${each} ticks/s`])}
          onChoose={(each) => setSpeed(Number(each))}
        />
        <p class="clock">
          Tick <strong>{tick}</strong> · phase {phase} · score <strong>{+score.toFixed(1)}</strong>
        </p>
      </div>
      <Chart
        label="The score so far, by tick, with a dashed line where each phase begins"
        of={[frames]}
        options={() => ({
          height: 56,
          margin: 2,
          marginLeft: 8,
          marginRight: 8,
          axis: null,
          marks: [
            areaY(frames, {
              y: "score",
              curve: "step-after",
              fill: "var(--accent)",
              fillOpacity: 0.12,
            }),
            lineY(frames, { y: "score", curve: "step-after", stroke: "var(--accent)" }),
            ruleX(
              frames.flatMap(({ phase }, at) =>
                at > 0 && phase !== frames[at - 1].phase ? at : [],
              ),
              { strokeDasharray: "3 3", strokeOpacity: 0.5 },
            ),
          ],
        })}
      />
      <input
        type="range"
        aria-label="Tick"
        min={0}
        max={last}
        value={tick}
        onInput={(event) => stepTo(event.currentTarget.valueAsNumber)}
      />
    </section>
  );
}
