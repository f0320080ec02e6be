import { printable } from "@redoubt/league/wording";
import { type Pen, penOf } from "../parts/pens.tsx";

/** The pens' colours, in their order. */
const COLOURS = ["blue", "orange", "green", "purple", "gr[ae]y", "red"].map(
  (colour) => new RegExp(`\\b${colour}\\b`, "i"),
);

export type Pens = ReadonlyMap<string, Pen>;

/** A team that is named after a colour gets it, and the others take the rest in turn. */
export function pensFor(teams: readonly string[]): Pens {
  const holders = COLOURS.map((colour) => teams.find((team) => colour.test(team)));
  const others = teams.filter((team) => !holders.includes(team));
  const order = [...holders.map((team) => team ?? others.shift()), ...others];
  return new Map(
    order.flatMap((team, index) => (team === undefined ? [] : [[team, penOf(index)]])),
  );
}

export const Name = ({ of }: { of: string }) => <bdi>{printable(of)}</bdi>;
