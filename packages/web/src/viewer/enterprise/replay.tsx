import {
  asSeenBy,
  attackerIn,
  hostTitle,
  knownAt,
  type Recording,
} from "@redoubt/arena-enterprise";
import { useMemo } from "preact/hooks";
import { Select } from "../../parts/select.tsx";
import { usePlayback } from "../playback.ts";
import { Stage } from "../stage.tsx";
import { type ArenaViewerProps, tickIn } from "../view.ts";
import { ViewpointSelect, viewpointIn } from "../viewpoint.tsx";
import { worstTicks } from "./costs.ts";
import { Costliest, History } from "./history.tsx";
import { Legend } from "./host.tsx";
import { Network } from "./network.tsx";
import { Defenders, ThisTick } from "./panels.tsx";

export function EnterpriseReplay({
  recording: truth,
  view,
  show,
  heading,
}: ArenaViewerProps<Recording>) {
  const { defenders, attackers = [], hosts, zones } = truth;
  const agents = [...defenders, ...attackers];
  const last = truth.frames.length - 1;
  const tick = tickIn(view, last);
  const playback = usePlayback(tick, last, (at) => show({ tick: `${at}` }));
  const viewpoint = viewpointIn({ agents, view });
  // Everything below gets only this, so an agent's view cannot show what it did not see.
  const recording = useMemo(
    () => (viewpoint === null ? truth : asSeenBy(truth, viewpoint)),
    [truth, viewpoint],
  );
  const [worst] = useMemo(() => worstTicks(recording), [recording]);
  const attacker = attackerIn(truth, viewpoint);
  const known = attacker === null ? undefined : knownAt(truth, attacker, tick);
  const inSight = [...hosts.keys()].filter(
    (host) =>
      known?.has(host) ?? (viewpoint === null || zones[hosts[host].zone].defender === viewpoint),
  );
  const followed = inSight.find((host) => hosts[host].name === view.host) ?? null;
  const follow = (host: number | null) => show({ host: host === null ? "" : hosts[host].name });
  const { frames } = recording;
  const moment = { recording, tick, viewpoint, known };
  const links = { recording, follow, visit: playback.visit };
  return (
    <>
      {heading(
        <>
          <ViewpointSelect {...{ agents, view, show }} />
          <Select
            label="Follow a host"
            value={followed === null ? "" : hosts[followed].name}
            options={[
              ["", "None"],
              ...inSight.map((host) => [hosts[host].name, hostTitle(truth, host)] as const),
            ]}
            onChoose={(host) => show({ host })}
          />
        </>,
      )}
      <Stage
        frames={frames}
        playback={playback}
        unit="Tick"
        curve={{
          title: "The score so far",
          y: (frame) => frame.score,
          marks: "a phase begins",
          isMarked: (frame, at) => at > 0 && frame.phase !== frames[at - 1].phase,
        }}
        jumps={{
          "Next penalty": ({ penalties }) => penalties.length > 0,
          "Worst tick": (_, at) => at === worst?.tick,
          "Next alert": ({ alerts }) => viewpoint !== null && alerts.length > 0,
        }}
        clock={
          <>
            Tick <strong>{tick}</strong> · phase {frames[tick].phase} · score{" "}
            <strong>{+frames[tick].score.toFixed(1)}</strong>
          </>
        }
      >
        <section class="card" aria-label="The network">
          <Network {...moment} followed={followed} follow={follow} />
          <Legend />
        </section>
        <div>
          {attacker === null && <Defenders {...moment} />}
          <ThisTick {...moment} />
        </div>
      </Stage>
      {viewpoint === null && <Costliest {...links} />}
      <History
        {...links}
        followed={followed}
        isTruth={viewpoint === null}
        isRed={attacker !== null}
      />
    </>
  );
}
