import type { RecordedNode } from "@redoubt/arena-attack-graph";
import { hierarchy, tree } from "d3-hierarchy";

/** A node's height. */
export const BOX = 28;
const CHARACTER_WIDTH = 6.6;
const LONGEST_LABEL = 36;
/** A graph that is deeper than this grows downwards, and the others to the right. */
const MOST_COLUMNS = 3;
/** One that is deeper still folds back and forth, to about the shape of its box. */
const MOST_ROWS = 12;
const ASPECT = 1.7;
const ROW = BOX + 24;
const MARGIN = 24;

export const labelOf = (name: string) =>
  name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;

/** Places each node after the one that gave it away. */
export function layOut(nodes: readonly RecordedNode[]) {
  const children = new Map<number | null, number[]>(
    [null, ...nodes.keys()].map((node) => [node, []]),
  );
  for (const [node, { parent }] of nodes.entries()) children.get(parent)?.push(node);
  const root = hierarchy<number | null>(null, (node) => children.get(node));
  const boxWidth =
    34 + CHARACTER_WIDTH * Math.max(...nodes.map(({ name }) => labelOf(name).length));
  const isDownwards = root.height > MOST_COLUMNS;
  const places = tree<number | null>()
    .nodeSize(isDownwards ? [boxWidth + 70, ROW] : [BOX + 12, boxWidth + 80])
    .separation(() => 1)(root)
    .descendants()
    .slice(1)
    .sort((a, b) => Number(a.data) - Number(b.data))
    .map(({ x, y }) => (isDownwards ? { x, y } : { x: y, y: x }));
  return {
    nodes,
    boxWidth,
    isDownwards,
    places: isDownwards ? folded(places, boxWidth, root.height) : places,
  };
}

function folded(places: { x: number; y: number }[], boxWidth: number, depth: number) {
  const xs = places.map(({ x }) => x);
  const width = Math.max(...xs) - Math.min(...xs) + boxWidth + 70;
  const rows = Math.max(MOST_ROWS, Math.ceil(Math.sqrt((depth * width) / (ASPECT * ROW))));
  return places.map(({ x, y }) => {
    const level = Math.round(y / ROW) - 1;
    const [fold, row] = [Math.floor(level / rows), level % rows];
    return { x: x + fold * width, y: ROW * (fold % 2 === 0 ? row : rows - 1 - row) };
  });
}

/** Around the first so many nodes, with room for the edges that swing out. */
export function boundsOf({ places, boxWidth }: ReturnType<typeof layOut>, count: number) {
  const [xs, ys] = (["x", "y"] as const).map((axis) =>
    places.slice(0, count).map((place) => place[axis]),
  );
  const x = Math.min(...xs) - boxWidth / 2 - MARGIN;
  const y = Math.min(...ys) - BOX - MARGIN;
  const width = Math.max(...xs) + boxWidth / 2 + 4 * MARGIN - x;
  return { x, y, width, height: Math.max(...ys) + MARGIN - y };
}

/** An edge of the tree goes straight on; any other swings out to the right of both its nodes. */
export function curveBetween(
  { nodes, places, boxWidth, isDownwards }: ReturnType<typeof layOut>,
  from: number,
  to: number,
): string {
  const [a, b] = [places[from], places[to]];
  const half = boxWidth / 2;
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  const rim = (Math.sign(b.y - a.y) * BOX) / 2;
  if (isDownwards && nodes[to].parent === from && rim !== 0)
    return `M${a.x} ${a.y + rim}C${a.x} ${middle.y} ${b.x} ${middle.y} ${b.x} ${b.y - rim}`;
  if (b.x - a.x > boxWidth)
    return `M${a.x + half} ${a.y}C${middle.x} ${a.y} ${middle.x} ${b.y} ${b.x - half} ${b.y}`;
  if (a.x - b.x > boxWidth)
    return `M${a.x - half} ${a.y}C${middle.x} ${a.y} ${middle.x} ${b.y} ${b.x + half} ${b.y}`;
  const swing = Math.max(a.x, b.x) + half + Math.min(4 * MARGIN, 30 + Math.abs(a.y - b.y) / 5);
  return `M${a.x + half} ${a.y}C${swing} ${a.y} ${swing} ${b.y} ${b.x + half} ${b.y}`;
}
