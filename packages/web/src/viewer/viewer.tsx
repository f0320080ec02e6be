import { asSeenBy, type Recording } from "@redoubt/arena-enterprise/replay/recording";
import type { Replay } from "@redoubt/league";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Heading } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { Legend } from "./host.tsx";
import { Network } from "./network.tsx";
import { Defenders, Penalties, ThisTick } from "./panels.tsx";
import { Transport } from "./transport.tsx";

export interface ViewerProps {
  replay: Replay<Recording>;
  back?: { href: string; title: string };
  children?: ComponentChildren;
}

export function Viewer({ replay, back, children }: ViewerProps) {
  const { submission, scenario, red, seed, episode, score, discrepancy, recording: truth } = replay;
  const [tick, setTick] = useState(0);
  const [viewpoint, setViewpoint] = useState<number | null>(null);
  const shown = useMemo(
    () => (viewpoint === null ? truth : asSeenBy(truth, viewpoint)),
    [truth, viewpoint],
  );
  return (
    <>
      <Heading
        title={`Episode ${episode}, score ${+score.toFixed(1)}`}
        about={`${submission} on ${scenario} against ${red}, seed ${seed}`}
        back={back}
      >
        <Select
          label="Show"
          value={`${viewpoint ?? ""}`}
          options={[
            ["", "The truth"],
            ...truth.defenders.map((name, seat) => [`${seat}`, `What ${name} saw`] as const),
          ]}
          onChoose={(seat) => setViewpoint(seat === "" ? null : Number(seat))}
        />
        {children}
      </Heading>
      {discrepancy !== null && (
        <p class="notice warning" role="alert">
          {discrepancy}
        </p>
      )}
      <Transport frames={truth.frames} tick={tick} seek={setTick} />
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
