import { printable } from "@redoubt/sim-core";
import { type LineStyle, lineStyleOf } from "../parts/line-styles.tsx";

/** The line styles' colours, in their order. */
const COLOURS = ["blue", "orange", "green", "purple", "gr[ae]y", "red"].map(
  (colour) => new RegExp(`\\b${colour}\\b`, "i"),
);

export type TeamStyles = ReadonlyMap<string, LineStyle>;

/** A team that is named after a colour gets it, and the others take the rest in turn. */
export function teamStylesFor(teams: readonly string[]): TeamStyles {
  const holders = COLOURS.map((colour) => teams.find((team) => colour.test(team)));
  const others = teams.filter((team) => !holders.includes(team));
  const order = [...holders.map((team) => team ?? others.shift()), ...others];
  return new Map(
    order.flatMap((team, index) => (team === undefined ? [] : [[team, lineStyleOf(index)]])),
  );
}

export const Name = ({ of }: { of: string }) => <bdi>{printable(of)}</bdi>;
