import type { Frame } from "@redoubt/arena-attack-graph";
import { Card } from "../../parts/page.tsx";
import { Moments } from "../moments.tsx";
import type { Playback } from "../playback.ts";
import { Stage } from "../stage.tsx";

const newsIn = ({ defenderView = [] }: Frame) => defenderView.slice(1);
const hasNews = (frame: Frame) => newsIn(frame).length > 0;
const percentOf = ({ availability }: Frame) => Math.round(100 * availability);

/** A defender knows its own orders and what came of them, and nothing of the attacker's graph. */
export function DefenderView({ frames, playback }: { frames: Frame[]; playback: Playback }) {
  const frame = frames[playback.at];
  const list = () =>
    frames.flatMap((each, at) =>
      newsIn(each).map((text) => ({ name: `Step ${at}`, text, go: () => playback.visit(at) })),
    );
  return (
    <Stage
      {...{ frames, playback, unit: "Step" }}
      curve={{
        title: "Availability in percent,",
        y: percentOf,
      }}
      jumps={{ "Next sighting": hasNews }}
      clock={
        <>
          Step <strong>{playback.at}</strong> · availability <strong>{percentOf(frame)}%</strong>
        </>
      }
    >
      <Moments title="All that it saw" of={[frames]} list={list} />
      <Card title={frame.defenderView?.[0] ?? "At the start"}>
        <ul class="moves">
          {!hasNews(frame) && <li class="muted">It sees nothing new.</li>}
          {newsIn(frame).map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </Card>
    </Stage>
  );
}
