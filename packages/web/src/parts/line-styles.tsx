/** Each line has its own dashes as well as its own colour. */
const DASHES = ["none", "8 4", "2 3", "10 3 2 3", "4 4", "14 3"];
export const LINE_STYLE_COUNT = DASHES.length;

export type LineStyle = ReturnType<typeof lineStyleOf>;

/** Past the last style the colours come round again, with other dashes. */
export const lineStyleOf = (index: number) => ({
  stroke: `var(--series-${index % LINE_STYLE_COUNT})`,
  strokeDasharray: DASHES[(index + Math.floor(index / LINE_STYLE_COUNT)) % LINE_STYLE_COUNT],
});

/** Without a style it only keeps the space. */
export function LineSample({ lineStyle }: { lineStyle?: LineStyle }) {
  return (
    <svg class="line-sample" width="36" height="8" viewBox="0 0 36 8" aria-hidden="true">
      {lineStyle && (
        <path
          d="M0 4h36"
          stroke-width="2.5"
          stroke={lineStyle.stroke}
          stroke-dasharray={lineStyle.strokeDasharray}
        />
      )}
    </svg>
  );
}
