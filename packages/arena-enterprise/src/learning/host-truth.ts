import { type EnvironmentSpec, fading, type TruthEncoder } from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";

const FIELDS = ["held", "anchored", "root", "userFile", "impacted", "failureOdds"];

/** For encoders whose first rows are the hosts that are present: how each really stands, and how few of them are held. */
export function hostTruth({ state: { fields } }: EnvironmentSpec): TruthEncoder {
  const offsets = FIELDS.map((name) => fields[name].offset);
  return {
    inputs: FIELDS.length + 1,
    forSeat({ layout }, mask) {
      const { hosts, zones, allZones } = layout as Layout;
      const perZone = hosts.length / zones.length;
      const places = hosts
        .filter(({ analyse }) => mask[analyse])
        .map(({ zone, index }) => allZones.indexOf(zone) * perZone + (index % perZone));
      let held = 0;
      return (state, row, into, cell) => {
        if (row === 0) held = places.reduce((sum, place) => sum + state[offsets[0] + place], 0);
        into[cell + offsets.length] = fading(held, 1);
        for (let field = 0; field < offsets.length; field++)
          into[cell + field] = row < places.length ? state[offsets[field] + places[row]] : 0;
      };
    },
  };
}
