import { asSeenBy, type Recording } from "@redoubt/arena-enterprise";
import { useMemo, useState } from "preact/hooks";
import { Select } from "../../parts/select.tsx";
import { type ArenaViewerProps, Transport } from "../transport.tsx";
import { Legend } from "./host.tsx";
import { Network } from "./network.tsx";
import { Defenders, Penalties, ThisTick } from "./panels.tsx";

export function EnterpriseReplay({ recording: truth, heading }: ArenaViewerProps<Recording>) {
  const { frames, defenders } = truth;
  const [tick, setTick] = useState(0);
  const [viewpoint, setViewpoint] = useState<number | null>(null);
  const shown = useMemo(
    () => (viewpoint === null ? truth : asSeenBy(truth, viewpoint)),
    [truth, viewpoint],
  );
  const { phase, score } = frames[tick];
  return (
    <>
      {heading(
        <Select
          label="Show"
          value={`${viewpoint ?? ""}`}
          options={[
            ["", "The truth"],
            ...defenders.map((name, seat) => [`${seat}`, `What ${name} saw`] as const),
          ]}
          onChoose={(seat) => setViewpoint(seat === "" ? null : Number(seat))}
        />,
      )}
      <Transport
        {...{ frames, tick, seek: setTick, unit: "Tick" }}
        curve={{
          label: "The score so far, by tick, with a dashed line where each phase begins",
          y: (frame) => frame.score,
          isMarked: (frame, at) => at > 0 && frame.phase !== frames[at - 1].phase,
        }}
        jumps={{ "Next penalty": ({ penalties }) => penalties.length > 0 }}
      >
        Tick <strong>{tick}</strong> · phase {phase} · score <strong>{+score.toFixed(1)}</strong>
      </Transport>
      <div class="columns wide-first">
        <section class="card" aria-label="The network">
          <Network recording={shown} tick={tick} viewpoint={viewpoint} />
          <Legend />
        </section>
        <div>
          <Defenders recording={shown} tick={tick} viewpoint={viewpoint} />
          <ThisTick recording={shown} tick={tick} />
        </div>
      </div>
      <Penalties recording={truth} seek={setTick} />
    </>
  );
}
