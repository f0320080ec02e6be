import {
  EDGE_KINDS,
  graphAt,
  type NodeState,
  PRIVILEGES,
  type Recording,
} from "@redoubt/arena-attack-graph";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Scroller } from "../../parts/page.tsx";
import { BOX, curveBetween, labelOf, layOut } from "./tree.ts";

const MARKS = ["", "U", "A", "S"];
const edgeClass = (kind: string) => `edge ${kind.split(" ")[0]}`;
const stateOf = ({ privilege, isRunning }: NodeState) =>
  isRunning ? PRIVILEGES[privilege] : "being re-imaged";

/** The nodes keep the places that they have at the end, so that nothing moves as the graph grows. */
export function Graph({ recording, step }: { recording: Recording; step: number }) {
  const layout = useMemo(() => layOut(recording.nodes), [recording]);
  const { places, width, height, boxWidth } = layout;
  const { nodes, edges } = graphAt(recording, step);
  const { source, target, trigger } = recording.frames[step];
  const inView = useRef<SVGGElement | null>(null);
  useEffect(() => {
    const scroller = inView.current?.closest(".scroller");
    if (!scroller || target === null) return;
    scroller.scrollTo(
      places[target].x - scroller.clientWidth / 2,
      places[target].y - scroller.clientHeight / 2,
    );
  }, [target]);

  const described = nodes.map((state) => `${recording.nodes[state.node].name}: ${stateOf(state)}`);
  return (
    <Scroller label="The graph, which scrolls" isTall>
      <svg class="graph" width={width} height={height} role="img" aria-label={described.join("; ")}>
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
              ref={node === 0 ? inView : undefined}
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
      </svg>
    </Scroller>
  );
}

const EXAMPLES = {
  Discovered: "node",
  "Owned: U user, A admin, S system": "node owned",
  "↻ Being re-imaged": "node down",
  Source: "node source",
  Target: "node target",
  Detected: "node target detected",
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
