/** Each line has its own dashes as well as its own colour. */
const DASHES = ["none", "8 4", "2 3", "10 3 2 3", "4 4", "14 3"];
export const PEN_COUNT = DASHES.length;

export type Pen = ReturnType<typeof penOf>;

/** Past the last pen the colours come round again, with other dashes. */
export const penOf = (index: number) => ({
  stroke: `var(--series-${index % PEN_COUNT})`,
  strokeDasharray: DASHES[(index + Math.floor(index / PEN_COUNT)) % PEN_COUNT],
});

/** Without a pen it only keeps the space. */
export function PenSample({ pen }: { pen?: Pen }) {
  return (
    <svg class="pen" width="36" height="8" viewBox="0 0 36 8" aria-hidden="true">
      {pen && (
        <path
          d="M0 4h36"
          stroke-width="2.5"
          stroke={pen.stroke}
          stroke-dasharray={pen.strokeDasharray}
        />
      )}
    </svg>
  );
}
