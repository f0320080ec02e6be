import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWidth } from "../../parts/chart.tsx";

const MOST_HEIGHT = 440;
const ZOOM_STEP = 1.5;
const MOST_SCALE = 2;

type Point = { x: number; y: number };

export interface Zooming {
  /** A percentage; or none, to fit. */
  zoom?: string;
  setZoom(zoom: string): void;
}

interface ViewportProps extends Zooming {
  label: string;
  /** Around all that is drawn. */
  bounds: Point & { width: number; height: number };
  /** What stays in the middle, once the drawing is too large to show whole. */
  focus: Point;
  children(scale: number): ComponentChildren;
}

/** A drawing that fits its box, until the reader zooms in. */
export function Viewport({ label, bounds, focus, zoom, setZoom, children }: ViewportProps) {
  const { box, width } = useWidth();
  const scroller = useRef<HTMLElement | null>(null);
  const height = Math.min(MOST_HEIGHT, width || MOST_HEIGHT);
  const fit = Math.min(1, width / bounds.width, height / bounds.height);
  const scale = Math.max(fit, Math.min(MOST_SCALE, Number(zoom) / 100 || 0));
  useLayoutEffect(() => {
    const [x, y] = [scale * (focus.x - bounds.x), scale * (focus.y - bounds.y)];
    scroller.current?.scrollTo(x - width / 2, y - height / 2);
  }, [scale, focus, bounds.x, bounds.y, width]);
  const zoomTo = (wanted: number) =>
    setZoom(wanted <= fit ? "" : `${Math.ceil(100 * Math.min(MOST_SCALE, wanted))}`);
  return (
    <div ref={box}>
      <div class="controls zoom">
        <span class="muted">{Math.round(100 * scale)}%</span>
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(scale / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(scale * ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={() => zoomTo(1)}>
          Full size
        </button>
        <button type="button" onClick={() => setZoom("")}>
          Fit
        </button>
      </div>
      <section
        class="viewport"
        style={{ height: `${height}px` }}
        ref={scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        aria-label="The graph, which scrolls"
        data-is-subject
      >
        {width > 0 && (
          <svg
            class="graph"
            width={Math.floor(scale * bounds.width)}
            height={Math.floor(scale * bounds.height)}
            viewBox={`${bounds.x} ${bounds.y} ${bounds.width} ${bounds.height}`}
            role="img"
            aria-label={label}
          >
            {children(scale)}
          </svg>
        )}
      </section>
    </div>
  );
}
