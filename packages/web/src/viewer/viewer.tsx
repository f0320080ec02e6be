import { matchTitle, type Replay } from "@redoubt/league";
import type { ComponentChildren, ComponentType } from "preact";
import { Heading } from "../parts/page.tsx";
import { AttackGraphReplay } from "./attack-graph/replay.tsx";
import { CoverageReplay } from "./coverage/replay.tsx";
import { EnterpriseReplay } from "./enterprise/replay.tsx";
import { type ArenaViewerProps, useView, type View } from "./view.ts";

interface ViewerProps {
  replay: Replay;
  /** The one to open at. */
  view: View;
  onView(view: View): void;
  back?: { href: string; title: string };
  /** The page's own controls. */
  controls?(view: View): ComponentChildren;
}

/** Each arena has its own format of recording. */
const VIEWERS: Record<string, ComponentType<ArenaViewerProps<never>>> = {
  enterprise: EnterpriseReplay,
  "attack-graph": AttackGraphReplay,
  coverage: CoverageReplay,
};

/** For an arena that draws nothing of its own. */
function PlainReplay({ recording, heading }: ArenaViewerProps<object>) {
  return (
    <>
      {heading()}
      <pre>{JSON.stringify(recording, null, 1)}</pre>
    </>
  );
}

export function Viewer({ replay, view: first, onView, back, controls: own }: ViewerProps) {
  const { view, show } = useView(first, onView);
  const { submission, seed, episode, score, discrepancy, recording, arena, agents } = replay;
  const ArenaViewer = VIEWERS[arena] ?? PlainReplay;
  const heading = (controls?: ComponentChildren) => (
    <>
      <Heading
        title={`Episode ${episode}, score ${+score.toFixed(1)}`}
        about={`${submission} on ${matchTitle(replay)}, seed ${seed}`}
        back={back}
      >
        {controls}
        {own?.(view)}
      </Heading>
      {discrepancy !== null && (
        <p class="notice warning" role="alert">
          {discrepancy}
        </p>
      )}
    </>
  );
  return <ArenaViewer recording={recording as never} {...{ agents, view, show, heading }} />;
}
