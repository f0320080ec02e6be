import { areaY, lineY, ruleX } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Chart } from "../parts/chart.tsx";
import { Select } from "../parts/select.tsx";
import { type Playback, SPEEDS } from "./playback.ts";

/** Around the curve's frame. The slider and the cursor keep to the same. */
const MARGINS = { marginLeft: 48, marginRight: 10, marginTop: 6, marginBottom: 20 };

interface CurveProps<Frame> {
  frames: readonly Frame[];
  playback: Playback;
  /** What a frame is called, such as "Tick". */
  unit: string;
  curve: {
    title: string;
    y(frame: Frame): number;
    /** What the dashed lines mean. */
    marks?: string;
    isMarked?(frame: Frame, at: number): boolean;
  };
}

function Curve<Frame>({ frames, playback, unit, curve }: CurveProps<Frame>) {
  const { at, last, stepTo } = playback;
  const marked = useMemo(
    () => frames.flatMap((frame, index) => (curve.isMarked?.(frame, index) ? index : [])),
    [frames],
  );
  function point({ buttons, clientX, currentTarget }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    if (buttons === 1) stepTo(Math.round((last * (clientX - left)) / width));
  }
  const title = `${curve.title} by ${unit.toLowerCase()}`;
  return (
    <div class="curve">
      <Chart
        label={title}
        of={[frames]}
        options={() => ({
          ...MARGINS,
          height: 84,
          x: {
            label: null,
            domain: [0, Math.max(1, last)],
            tickFormat: "d",
            ticks: Math.max(1, Math.min(5, last)),
            tickSize: 3,
          },
          y: { label: null, ticks: 3, grid: true, tickSize: 0 },
          marks: [
            areaY(frames, {
              y: curve.y,
              curve: "step-after",
              fill: "var(--accent)",
              fillOpacity: 0.12,
            }),
            lineY(frames, { y: curve.y, curve: "step-after", stroke: "var(--accent)" }),
            ruleX(marked, { strokeDasharray: "3 3", strokeOpacity: 0.5 }),
          ],
        })}
      />
      <div
        class="cursor"
        style={{ left: `${MARGINS.marginLeft}px`, right: `${MARGINS.marginRight}px` }}
        onPointerDown={point}
        onPointerMove={point}
      >
        <i style={{ left: `${(100 * at) / Math.max(1, last)}%` }} />
      </div>
      <input
        type="range"
        aria-label={unit}
        min={0}
        max={last}
        value={at}
        onInput={(event) => stepTo(event.currentTarget.valueAsNumber)}
      />
      <small>
        {title}.{marked.length > 0 && ` Dashed lines: ${curve.marks}.`}
      </small>
    </div>
  );
}

interface StageProps<Frame> extends CurveProps<Frame> {
  /** Buttons that go to the next frame of some kind, if the episode has any. */
  jumps?: Record<string, (frame: Frame, at: number) => boolean>;
  clock: ComponentChildren;
  /** The picture of this frame, and what stands beside it. */
  children: ComponentChildren;
}

/** Play, step and scrub, over a curve of the episode and its picture. */
export function Stage<Frame>({ jumps = {}, clock, children, ...props }: StageProps<Frame>) {
  const { frames, playback, unit } = props;
  const { at, stepTo } = playback;
  /** After the last comes the first again. */
  function jump(isWanted: (frame: Frame, at: number) => boolean): void {
    const next = frames.findIndex((frame, index) => index > at && isWanted(frame, index));
    stepTo(next < 0 ? frames.findIndex(isWanted) : next);
  }
  return (
    <div class="stage" ref={playback.stage}>
      <section class="card transport" aria-label="Playback">
        <div class="controls">
          <button type="button" class="primary" onClick={playback.toggle}>
            {playback.isPlaying ? "Pause" : "Play"}
          </button>
          <button type="button" onClick={() => stepTo(at - 1)}>
            Step back
          </button>
          <button type="button" onClick={() => stepTo(at + 1)}>
            Step forward
          </button>
          {Object.entries(jumps)
            .filter(([, isWanted]) => frames.some(isWanted))
            .map(([title, isWanted]) => (
              <button key={title} type="button" onClick={() => jump(isWanted)}>
                {title}
              </button>
            ))}
          <Select
            label="Speed"
            value={`${playback.speed}`}
            options={SPEEDS.map((each) => [`${each}`, `${each} ${unit.toLowerCase()}s/s`])}
            onChoose={(each) => playback.setSpeed(Number(each))}
          />
          <p class="clock">{clock}</p>
        </div>
        <Curve {...props} />
      </section>
      <div class="columns wide-first">{children}</div>
    </div>
  );
}
