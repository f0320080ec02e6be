import { dot } from "@observablehq/plot";
import { type Recording, showFault, showInput } from "@redoubt/arena-coverage";
import { useState } from "preact/hooks";
import { Chart } from "../../parts/chart.tsx";
import { Card, Empty, Scroller } from "../../parts/page.tsx";
import { Moments } from "../moments.tsx";
import { type ArenaViewerProps, Transport } from "../transport.tsx";
import { Functions } from "./functions.tsx";

const IDS = { domain: [0, 255], labelArrow: false } as const;

/** Goes from each run that found something to the next. */
export function CoverageReplay({ recording, heading }: ArenaViewerProps<Recording>) {
  const { finds, runs, crashes, functions } = recording;
  const [index, setIndex] = useState(0);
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
      <Transport
        {...{ frames: finds, tick: index, seek: setIndex, unit: "Find" }}
        curve={{
          label: "Distinct transitions after each find, with a dashed line at each distinct crash",
          y: (find) => find.transitions,
          isMarked: (find) => find.status === "trap",
        }}
      >
        Run <strong>{run}</strong> of {runs} · transitions <strong>{transitions}</strong>
      </Transport>
      <div class="columns wide-first">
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
          <Scroller label="Its bytes">
            <pre>{showInput(input, Infinity)}</pre>
          </Scroller>
          <p class="muted footnote">
            Of the episode's {runs} runs, {crashes} trapped.
          </p>
        </Card>
      </div>
      {functions.length > 0 && <Functions functions={functions} />}
      <Moments
        title="Every find"
        of={recording}
        seek={setIndex}
        list={() =>
          finds.map((find, at) => ({
            at,
            name: `Run ${find.run}`,
            text: showInput(find.input),
            value: find.fault ? showFault(find.fault) : `+${find.cells.length}`,
          }))
        }
      />
    </>
  );
}
