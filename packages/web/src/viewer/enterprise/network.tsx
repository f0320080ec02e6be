import { hostTitle, type Recording, stateAt, zoneTitle } from "@redoubt/arena-enterprise";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useWidth } from "../../parts/chart.tsx";
import { Host } from "./host.tsx";
import { tiersOf } from "./tiers.ts";

export interface Moment {
  recording: Recording;
  tick: number;
  /** The seat whose view it is, or null for the truth. */
  viewpoint: number | null;
  /** In an attacker's view, the hosts that it has learned of. */
  known?: ReadonlySet<number>;
}

interface Following {
  followed: number | null;
  follow(host: number | null): void;
}

type Point = { x: number; y: number };
type State = ReturnType<typeof stateAt>;

function Zone({
  recording,
  tick,
  viewpoint,
  known,
  zone,
  state,
  followed,
  follow,
}: Moment & Following & { zone: number; state: State }) {
  const { name, defender } = recording.zones[zone];
  const { alerts, blue, red, penalties } = recording.frames[tick];
  const blocked = state.blocks
    .filter((block) => block.zone === zone)
    .map(({ from }) => zoneTitle(recording.zones[from].name));
  const paid = penalties
    .filter(({ host }) => recording.hosts[host].zone === zone)
    .reduce((sum, { points }) => sum + points, 0);
  const hosts = recording.hosts.flatMap((host, index) =>
    host.zone === zone && known?.has(index) !== false ? { ...host, index } : [],
  );
  const isHidden = known ? hosts.length === 0 : viewpoint !== null && defender !== viewpoint;
  const subject =
    followed ?? penalties.toSorted((a, b) => a.points - b.points)[0]?.host ?? alerts[0]?.host;
  const isSubject = recording.hosts[subject]?.zone === zone;
  return (
    <div
      class={isHidden ? "zone hidden" : "zone"}
      data-zone={zone}
      data-is-subject={isSubject || undefined}
    >
      <h2>{zoneTitle(name)}</h2>
      <small>{defender === null ? "no defender" : recording.defenders[defender]}</small>
      {paid !== 0 && <span class="badge bad paid">{+paid.toFixed(1)}</span>}
      {isHidden ? (
        <p class="muted">Out of its sight</p>
      ) : (
        <div class="hosts">
          {hosts.map(({ index, isServer, number }) => (
            <Host
              key={index}
              title={hostTitle(recording, index)}
              isServer={isServer}
              number={number}
              state={viewpoint === null || known ? state.hosts[index] : undefined}
              signals={alerts.find(({ host }) => host === index)?.signals}
              isTended={blue.some(({ host }) => host === index)}
              isAttacked={red.some(({ host, kind }) => host === index && kind !== "discover")}
              isFollowed={index === followed}
              onClick={() => follow(index === followed ? null : index)}
            />
          ))}
        </div>
      )}
      {blocked.length > 0 && <p class="blocks">✕ Blocks {blocked.join(", ")}</p>}
    </div>
  );
}

/** The zones lay themselves out for any screen, and the links are then drawn between their middles. */
export function Network(moment: Moment & Following) {
  const { recording, tick } = moment;
  const tiers = useMemo(() => tiersOf(recording), [recording]);
  const state = stateAt(recording, tick);
  const { box, width } = useWidth();
  const [middles, setMiddles] = useState(new Map<number, Point>());
  const blockKey = state.blocks.map(({ zone, from }) => `${zone} ${from}`).join();
  useLayoutEffect(() => {
    const cards = [...(box.current?.querySelectorAll<HTMLElement>("[data-zone]") ?? [])];
    const middleOf = (card: HTMLElement) => ({
      x: card.offsetLeft + card.offsetWidth / 2,
      y: card.offsetTop + card.offsetHeight / 2,
    });
    setMiddles(new Map(cards.map((card) => [Number(card.dataset.zone), middleOf(card)])));
  }, [width, recording, blockKey]);

  const link = (from: number, to: number, kind: string) => {
    const [a, b] = [middles.get(from), middles.get(to)];
    return (
      a &&
      b && <line key={`${kind} ${from} ${to}`} class={kind} x1={a.x} y1={a.y} x2={b.x} y2={b.y} />
    );
  };
  return (
    <div class="network" ref={box}>
      <svg aria-hidden="true">
        {recording.zones.flatMap(({ knows }, zone) =>
          knows.map((other) => link(zone, other, "path")),
        )}
        {state.blocks.map(({ zone, from }) => link(zone, from, "block"))}
      </svg>
      {tiers.map((zones) => (
        <div key={zones[0]} class="tier">
          {zones.map((zone) => (
            <Zone key={zone} {...moment} zone={zone} state={state} />
          ))}
        </div>
      ))}
    </div>
  );
}
