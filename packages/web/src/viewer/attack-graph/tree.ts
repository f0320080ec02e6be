import type { RecordedNode } from "@redoubt/arena-attack-graph";
import { hierarchy, tree } from "d3-hierarchy";

/** A node's height. */
export const BOX = 28;
const CHARACTER_WIDTH = 6.6;
const LONGEST_LABEL = 36;
/** A graph that is deeper than this grows downwards, and the others to the right. */
const MOST_COLUMNS = 3;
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
  const placed = tree<number | null>()
    .nodeSize(isDownwards ? [boxWidth + 70, BOX + 24] : [BOX + 12, boxWidth + 80])
    .separation(() => 1)(root)
    .descendants()
    .slice(1)
    .sort((a, b) => Number(a.data) - Number(b.data))
    .map(({ x, y }) => (isDownwards ? { x, y } : { x: y, y: x }));

  const left = Math.min(...placed.map(({ x }) => x)) - boxWidth / 2 - MARGIN;
  const top = Math.min(...placed.map(({ y }) => y)) - MARGIN;
  const places = placed.map(({ x, y }) => ({ x: x - left, y: y - top }));
  const width = Math.max(...places.map(({ x }) => x)) + boxWidth / 2 + 4 * MARGIN;
  return {
    nodes,
    places,
    boxWidth,
    isDownwards,
    width,
    height: Math.max(...places.map(({ y }) => y)) + MARGIN,
  };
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
  if (isDownwards && nodes[to].parent === from)
    return `M${a.x} ${a.y + BOX / 2}C${a.x} ${middle.y} ${b.x} ${middle.y} ${b.x} ${b.y - BOX / 2}`;
  if (b.x - a.x > boxWidth)
    return `M${a.x + half} ${a.y}C${middle.x} ${a.y} ${middle.x} ${b.y} ${b.x - half} ${b.y}`;
  if (a.x - b.x > boxWidth)
    return `M${a.x - half} ${a.y}C${middle.x} ${a.y} ${middle.x} ${b.y} ${b.x + half} ${b.y}`;
  const swing = Math.max(a.x, b.x) + half + Math.min(4 * MARGIN, 30 + Math.abs(a.y - b.y) / 5);
  return `M${a.x + half} ${a.y}C${swing} ${a.y} ${swing} ${b.y} ${b.x + half} ${b.y}`;
}
