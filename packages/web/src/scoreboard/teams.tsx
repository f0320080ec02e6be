import { printable } from "@redoubt/sim-core";
import { LINE_STYLE_COUNT, type LineStyle, lineStyleOf } from "../parts/line-styles.tsx";

/** The words for each of the style sheet's colours. */
const COLOURS = {
  "series-0": ["blue", "navy", "azure"],
  "series-1": ["orange"],
  "series-2": ["green", "emerald"],
  "series-3": ["purple", "violet", "magenta", "indigo"],
  "series-4": ["grey", "gray", "silver"],
  "series-5": ["red", "crimson", "scarlet", "maroon"],
  yellow: ["yellow"],
  gold: ["gold", "golden", "amber"],
  pink: ["pink"],
  cyan: ["cyan", "teal", "turquoise", "aqua"],
  lime: ["lime", "olive"],
  brown: ["brown", "bronze"],
  black: ["black"],
  white: ["white"],
};
const STROKES = new Map(
  Object.entries(COLOURS).flatMap(([colour, words]) =>
    words.map((word) => [word, `var(--${colour})`]),
  ),
);

const strokeNamedIn = (team: string) =>
  team
    .split(/\P{L}+|(?<=\p{Ll})(?=\p{Lu})/u)
    .map((word) => STROKES.get(word.toLowerCase()))
    .find(Boolean);

export type TeamStyles = ReadonlyMap<string, LineStyle>;

/** A team that is named after a colour gets it, and the others take the rest in turn. */
export function teamStylesFor(teams: readonly string[]): TeamStyles {
  const named = teams.map(strokeNamedIn);
  const usual = Array.from({ length: LINE_STYLE_COUNT }, (_, index) => lineStyleOf(index).stroke);
  const spare = usual.filter((stroke) => !named.includes(stroke));
  const rest = spare.length > 0 ? spare : usual;
  let turn = 0;
  return new Map(
    teams.map((team, place) => [
      team,
      { ...lineStyleOf(place), stroke: named[place] ?? rest[turn++ % rest.length] },
    ]),
  );
}

export const Name = ({ of }: { of: string }) => <bdi class="name">{printable(of)}</bdi>;
