import { type Recorder, rowsOf } from "@redoubt/sim-core";
import type { Recording, Sighting } from "../replay/recording.ts";
import { Held, Known } from "./layout.ts";
import type { RedSeats } from "./seats.ts";

const HOLDERS = { [Held.Not]: null, [Held.User]: "user", [Held.Root]: "root" } as const;

/** Adds what each attacker saw. It comes from the observations, so a replay cannot show more than the agents got. */
export function withRedViews(
  truth: Recorder,
  { specs, buffers }: RedSeats,
  slot: number,
): Recorder {
  const size = buffers.agents[0].messages.length;
  const views = buffers.agents.map(({ observations }) => rowsOf(observations, size)[slot]);
  const shown = specs.map(() => new Map<number, string>());
  const sightings: Sighting[][] = [];

  function changesOf(view: Uint8Array, attacker: number): Sighting[] {
    const { fields, hosts } = specs[attacker].layout;
    return hosts.flatMap(({ index }) => {
      if (view[fields.known.offset + index] === Known.Nothing) return [];
      const holder = HOLDERS[view[fields.footholds.offset + index] as keyof typeof HOLDERS];
      const isAnchor = view[fields.anchors.offset + index] === 1;
      if (shown[attacker].get(index) === `${holder} ${isAnchor}`) return [];
      shown[attacker].set(index, `${holder} ${isAnchor}`);
      return { attacker, host: index, holder, isAnchor };
    });
  }

  return {
    capture() {
      truth.capture();
      sightings.push(views.flatMap(changesOf));
    },
    finish(): Recording {
      const recording = truth.finish() as Recording;
      const places = new Map(recording.hosts.map(({ name }, host) => [name, host]));
      const placeOf = (index: number) => places.get(specs[0].layout.hosts[index].name) as number;
      return {
        ...recording,
        attackers: specs.map(({ name }) => name),
        frames: recording.frames.map((frame, tick) => ({
          ...frame,
          sightings: sightings[tick].map((each) => ({ ...each, host: placeOf(each.host) })),
        })),
      };
    },
  };
}
