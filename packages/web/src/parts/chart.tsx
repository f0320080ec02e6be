import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect, useRef, useState } from "preact/hooks";

/** An element's reference, and its width as that changes. */
export function useWidth() {
  const box = useRef<HTMLDivElement | null>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return { box, width };
}

interface ChartProps {
  /** What it shows, for those who cannot see it. */
  label: string;
  /** It is drawn again only when one of these changes. */
  of: unknown[];
  options(): PlotOptions;
  /** For a page whose policy forbids the style element that Plot adds. */
  isUnstyled?: boolean;
}

export function Chart({ label, of, options, isUnstyled }: ChartProps) {
  const { box, width } = useWidth();
  useEffect(() => {
    if (width === 0) return;
    const figure = plot({
      width,
      style: { fontSize: "12px", fontFamily: "inherit" },
      ...options(),
    });
    if (isUnstyled) figure.querySelector("style")?.remove();
    figure.setAttribute("aria-hidden", "true");
    box.current?.replaceChildren(figure);
  }, [width, ...of]);
  return <div class="chart" ref={box} role="img" aria-label={label} />;
}
