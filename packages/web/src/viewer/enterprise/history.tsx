import {
  CAUSE_TITLES,
  describePenalty,
  happeningsOf,
  hostTitle,
  type Recording,
} from "@redoubt/arena-enterprise";
import { Moments } from "../moments.tsx";
import { dearestBy, type Paid, penaltiesOf, worstTicks } from "./costs.ts";

const LISTED = 5;

interface Links {
  recording: Recording;
  follow(host: number | null): void;
  visit(tick: number): void;
}

const shown = (points: number) => `${+points.toFixed(1)}`;
const byCause = (penalties: readonly Paid[]) =>
  dearestBy(penalties, "cause")
    .map(({ cause, points }) => `${shown(points)} for ${CAUSE_TITLES[cause]}`)
    .join(", ");

export function Costliest({ recording, follow, visit }: Links) {
  const ticks = () =>
    worstTicks(recording)
      .slice(0, LISTED)
      .map(({ tick, all, points }) => ({
        name: `Tick ${tick}`,
        text: all.length === 1 ? describePenalty(recording, tick, all[0]) : byCause(all),
        value: shown(points),
        go: () => visit(tick),
      }));
  const hosts = () =>
    dearestBy(penaltiesOf(recording), "host")
      .slice(0, LISTED)
      .map(({ host, all, points }) => ({
        name: hostTitle(recording, host),
        text: byCause(all),
        value: shown(points),
        go() {
          follow(host);
          visit(dearestBy(all, "tick")[0].tick);
        },
      }));
  return (
    <div class="columns halves">
      <Moments title="Worst ticks" of={[recording]} list={ticks} isExcerpt />
      <Moments title="Costliest hosts" of={[recording]} list={hosts} isExcerpt />
    </div>
  );
}

/** All that befell the host that is followed; or else every penalty, or all that a defender saw or an attacker did. */
export function History({
  recording,
  visit,
  followed,
  isTruth,
  isRed,
}: Links & { followed: number | null; isTruth: boolean; isRed: boolean }) {
  const linkTo = (tick: number) => ({ name: `Tick ${tick}`, go: () => visit(tick) });
  const penalties = () =>
    penaltiesOf(recording).map((paid) => ({
      ...linkTo(paid.tick),
      text: describePenalty(recording, paid.tick, paid),
      value: shown(paid.points),
    }));
  const happenings = () =>
    recording.frames.flatMap((_, tick) =>
      happeningsOf(recording, tick)
        .filter(({ kind, host }) =>
          followed === null ? kind === (isRed ? "red" : "alert") : host === followed,
        )
        .map(({ text }) => ({ ...linkTo(tick), text })),
    );
  const whole = isTruth
    ? "Every penalty"
    : isRed
      ? "Every action that it took"
      : "Every alert that it saw";
  return (
    <Moments
      title={followed === null ? whole : `The story of ${hostTitle(recording, followed)}`}
      of={[recording, followed]}
      list={isTruth && followed === null ? penalties : happenings}
    />
  );
}
