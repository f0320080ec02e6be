import { dot } from "@observablehq/plot";
import { type Recording, showFault, showText } from "@redoubt/arena-coverage";
import { Chart } from "../../parts/chart.tsx";
import { Card, Empty } from "../../parts/page.tsx";
import { Moments } from "../moments.tsx";
import { usePlayback } from "../playback.ts";
import { Stage } from "../stage.tsx";
import { type ArenaViewerProps, tickIn } from "../view.ts";
import { Functions } from "./functions.tsx";
import { Input } from "./input.tsx";

const IDS = { domain: [0, 255], labelArrow: false } as const;

/** Goes from each run that found something to the next. */
export function CoverageReplay({ recording, view, show, heading }: ArenaViewerProps<Recording>) {
  const { finds, runs, crashes, functions } = recording;
  const index = Math.max(
    0,
    finds.findLastIndex(({ run }) => run <= tickIn(view, runs)),
  );
  const playback = usePlayback(index, finds.length - 1, (at) => show({ tick: `${finds[at].run}` }));
  if (finds.length === 0) {
    return (
      <>
        {heading()}
        <Empty title="Nothing was covered">Every run passed a limit.</Empty>
      </>
    );
  }
  const { run, fault, input, cells, transitions } = finds[index];
  const axes = { x: (cell: number) => cell & 255, y: (cell: number) => cell >> 8 };
  return (
    <>
      {heading()}
      <Stage
        {...{ frames: finds, playback, unit: "Find" }}
        curve={{
          title: "Distinct transitions",
          marks: "a new crash",
          y: (find) => find.transitions,
          isMarked: (find) => find.status === "trap",
        }}
        jumps={{ "Next crash": (find) => find.status === "trap" }}
        clock={
          <>
            Run <strong>{run}</strong> of {runs} · transitions <strong>{transitions}</strong>
          </>
        }
      >
        <Card title="Transitions so far; the rings are new">
          <Chart
            label={`${transitions} transitions, of which ${cells.length} are new`}
            of={[finds, index]}
            options={() => ({
              height: 420,
              marginBottom: 36,
              x: { ...IDS, label: "From the block with this id" },
              y: { ...IDS, label: "To", reverse: true },
              marks: [
                dot(
                  finds.slice(0, index).flatMap((find) => find.cells),
                  { ...axes, r: 2, fill: "var(--accent)" },
                ),
                dot(cells, { ...axes, r: 4, stroke: "var(--series-1)" }),
              ],
            })}
          />
        </Card>
        <Card title={fault ? `This input crashed: ${showFault(fault)}` : "This input"}>
          <Input hex={input} />
          <p class="muted footnote">
            Of the episode's {runs} runs, {crashes} trapped.
          </p>
        </Card>
      </Stage>
      {functions.length > 0 && <Functions functions={functions} />}
      <Moments
        title="Every find"
        of={[recording]}
        list={() =>
          finds.map((find, at) => ({
            go: () => playback.visit(at),
            name: `Run ${find.run}`,
            text: showText(find.input),
            value: find.fault ? showFault(find.fault) : `+${find.cells.length}`,
          }))
        }
      />
    </>
  );
}
