import {
  EDGE_KINDS,
  type Frame,
  graphAt,
  type NodeState,
  PRIVILEGES,
  type Recording,
} from "@redoubt/arena-attack-graph";
import { counted } from "@redoubt/sim-core";
import { useMemo } from "preact/hooks";
import { BOX, boundsOf, curveBetween, labelOf, layOut } from "./tree.ts";
import { Viewport, type Zooming } from "./viewport.tsx";

/** Of more edges, only the tree's and this step's stand out. */
const MOST_PLAIN_EDGES = 30;
const MARKS = ["", "U", "A", "S"];
const edgeClass = (kind: string) => `edge ${kind.split(" ")[0]}`;
const stateOf = ({ privilege, isRunning }: Omit<NodeState, "node">) =>
  isRunning ? PRIVILEGES[privilege] : "being re-imaged";

/** A node for each detection point that fired on it, and for each time that the defender took it back. */
function detectedNodes(frames: readonly Frame[]): number[] {
  const isDown: boolean[] = [];
  return frames.flatMap(({ trigger, target, source, nodes, defences }) => {
    const reimaged = nodes.filter(({ node, isRunning }) => !isRunning && !isDown[node]);
    for (const { node, isRunning } of nodes) isDown[node] = !isRunning;
    const fired = trigger === null ? [] : [target ?? source ?? 0];
    return defences.length === 0 ? fired : [...fired, ...reimaged.map(({ node }) => node)];
  });
}

function Detections({ count }: { count: number }) {
  return (
    <g class="detections">
      <circle r="10" />
      <text>{count > 99 ? "99+" : count}</text>
    </g>
  );
}

/** The nodes keep the places that they have at the end, so that nothing moves as the graph grows. */
export function Graph({
  recording,
  step,
  ...zooming
}: { recording: Recording; step: number } & Zooming) {
  const layout = useMemo(() => layOut(recording.nodes), [recording.nodes]);
  const { places, boxWidth } = layout;
  const { nodes, edges } = graphAt(recording, step);
  const past = recording.frames.slice(0, step + 1);
  const { source, target, trigger } = past[step];
  const detections = Map.groupBy(detectedNodes(past), (node) => node);
  const isProminent = (from: number, to: number) =>
    edges.length <= MOST_PLAIN_EDGES ||
    recording.nodes[to].parent === from ||
    from === source ||
    to === target;
  const described = nodes.map(({ node, ...state }) => {
    const count = detections.get(node)?.length;
    return `${recording.nodes[node].name}: ${stateOf(state)}${count ? `, ${counted(count, "detection")}` : ""}`;
  });
  return (
    <Viewport
      {...zooming}
      label={described.join("; ")}
      bounds={boundsOf(layout, nodes.length)}
      focus={places[past.findLast((frame) => frame.target !== null)?.target ?? 0]}
    >
      {(scale) => (
        <>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0l8 4-8 4z" />
          </marker>
          {edges.map(({ from, to, kind }) => (
            <path
              key={`${from} ${to}`}
              class={edgeClass(kind)}
              opacity={isProminent(from, to) ? undefined : 0.18}
              d={curveBetween(layout, from, to)}
              marker-end="url(#arrow)"
            />
          ))}
          {nodes.map((state, node) => {
            const { name, value } = recording.nodes[node];
            const classes = [
              "node",
              state.privilege > 0 && "owned",
              !state.isRunning && "down",
              node === source && "source",
              node === target && (trigger === null ? "target" : "target detected"),
            ];
            return (
              <g
                key={node}
                class={classes.filter(Boolean).join(" ")}
                transform={`translate(${places[node].x} ${places[node].y})`}
              >
                <title>{[described[node], `value ${value}`, ...state.properties].join("\n")}</title>
                <rect x={-boxWidth / 2} y={-BOX / 2} width={boxWidth} height={BOX} rx="7" />
                <text>
                  <tspan font-weight="700">{state.isRunning ? MARKS[state.privilege] : "↻"}</tspan>{" "}
                  {labelOf(name)}
                </text>
              </g>
            );
          })}
          {[...detections].map(([node, { length }]) => (
            // It shrinks less than the graph, so that the whole of that still shows where they were.
            <g
              key={node}
              transform={`translate(${places[node].x + boxWidth / 2} ${places[node].y - BOX / 3}) scale(${scale ** -0.5})`}
            >
              <Detections count={length} />
            </g>
          ))}
        </>
      )}
    </Viewport>
  );
}

const EXAMPLES = {
  Discovered: "node",
  "Owned: U user, A admin, S system": "node owned",
  "↻ Being re-imaged": "node down",
  Source: "node source",
  Target: "node target",
  "Detected now": "node target detected",
};

export function GraphLegend() {
  return (
    <ul class="legend" aria-hidden="true">
      {Object.entries(EXAMPLES).map(([title, classes]) => (
        <li key={title}>
          <svg class="graph" width="28" height="20" aria-hidden="true">
            <g class={classes}>
              <rect x="2" y="2" width="24" height="16" rx="4" />
            </g>
          </svg>
          {title}
        </li>
      ))}
      <li>
        <svg class="graph" width="20" height="20" viewBox="-10 -10 20 20" aria-hidden="true">
          <Detections count={2} />
        </svg>
        Detections so far
      </li>
      {EDGE_KINDS.map((kind) => (
        <li key={kind}>
          <svg class="graph" width="28" height="20" aria-hidden="true">
            <path class={edgeClass(kind)} d="M0 10h28" />
          </svg>
          {kind}
        </li>
      ))}
    </ul>
  );
}
