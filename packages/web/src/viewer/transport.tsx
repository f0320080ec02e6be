import { areaY, lineY, ruleX } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Chart } from "../parts/chart.tsx";
import { Select } from "../parts/select.tsx";

const SPEEDS = [2, 8, 30];

export interface ArenaViewerProps<Recording> {
  recording: Recording;
  /** The page's heading, with the arena's own controls. */
  heading(controls?: ComponentChildren): ComponentChildren;
}

interface TransportProps<Frame> {
  frames: readonly Frame[];
  tick: number;
  seek(tick: number): void;
  /** What a frame is called, such as "Tick". */
  unit: string;
  curve: { label: string; y(frame: Frame): number; isMarked(frame: Frame, at: number): boolean };
  /** Buttons that go to the next frame of some kind. */
  jumps?: Record<string, (frame: Frame) => boolean>;
  /** The clock. */
  children: ComponentChildren;
}

/** Play, step and scrub, over a curve of the episode. */
export function Transport<Frame>({
  frames,
  tick,
  seek,
  unit,
  curve,
  jumps = {},
  children,
}: TransportProps<Frame>) {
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
        {Object.entries(jumps).map(([title, isWanted]) => (
          <button
            key={title}
            type="button"
            onClick={() => stepTo(frames.findIndex((frame, at) => at > tick && isWanted(frame)))}
          >
            {title}
          </button>
        ))}
        <Select
          label="Speed"
          value={`${speed}`}
          options={SPEEDS.map((each) => [`${each}`, `${each} ${unit.toLowerCase()}s/s`])}
          onChoose={(each) => setSpeed(Number(each))}
        />
        <p class="clock">{children}</p>
      </div>
      <Chart
        label={curve.label}
        of={[frames]}
        options={() => ({
          height: 56,
          margin: 2,
          marginLeft: 8,
          marginRight: 8,
          axis: null,
          marks: [
            areaY(frames, {
              y: curve.y,
              curve: "step-after",
              fill: "var(--accent)",
              fillOpacity: 0.12,
            }),
            lineY(frames, { y: curve.y, curve: "step-after", stroke: "var(--accent)" }),
            ruleX(
              frames.flatMap((frame, at) => (curve.isMarked(frame, at) ? at : [])),
              { strokeDasharray: "3 3", strokeOpacity: 0.5 },
            ),
          ],
        })}
      />
      <input
        type="range"
        aria-label={unit}
        min={0}
        max={last}
        value={tick}
        onInput={(event) => stepTo(event.currentTarget.valueAsNumber)}
      />
    </section>
  );
}
