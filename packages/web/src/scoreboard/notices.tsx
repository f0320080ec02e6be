import type { ActionReport, GapReport } from "@redoubt/live-scorer";
import { printable } from "@redoubt/sim-core";
import { Card, Scroller } from "../parts/page.tsx";

export function localTime(iso: string): string {
  const time = new Date(iso);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "medium",
  });
}

const describeMiss = ({ first, last }: GapReport) =>
  first === last ? `Round ${first} was missed` : `Rounds ${first} to ${last} were missed`;

/** Whatever changed the totals other than play, newest first. */
export function Notices({ actions, gaps }: { actions: ActionReport[]; gaps: GapReport[] }) {
  const misses = gaps
    .filter(({ status }) => status === "missed")
    .map((gap) => ({ time: gap.start, text: describeMiss(gap) }));
  const notices = [...misses, ...actions].sort((a, b) => a.time.localeCompare(b.time));
  if (notices.length === 0) return null;
  return (
    <Card title="Notices">
      <Scroller label="Notices, newest first">
        <ul class="notices">
          {notices.reverse().map(({ time, text }) => (
            <li key={time + text}>
              <time dateTime={time}>{localTime(time)}</time>
              <span>{printable(text)}</span>
            </li>
          ))}
        </ul>
      </Scroller>
    </Card>
  );
}
