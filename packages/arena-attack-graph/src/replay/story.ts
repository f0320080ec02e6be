// A recording in words. Browsers load this file too.

import type { Ending } from "../rules/engine.ts";
import type { Frame, Recording } from "./recording.ts";

export const PRIVILEGES = ["not owned", "owned", "owned as admin", "owned as system"];

export const ENDINGS: Record<Ending, string> = {
  goal: "The attacker has reached its goal.",
  "sla-breach": "Availability has fallen below the SLA, so the attacker wins.",
  eviction: "The attacker has lost its last node.",
  "step-limit": "The step limit is reached.",
};

/** Differences of running totals carry noise in their last digits. */
export const rounded = (points: number) => +points.toFixed(6) || 0;
export const signed = (points: number) => `${points > 0 ? "+" : ""}${rounded(points)}`;

/** Without `showsDefence`, only what the attacker could see. */
export function tellStep(frame: Frame, step: number, showsDefence: boolean): string[] {
  const { action, reward, terms, gains, trigger, defences } = frame;
  const hidden = [...(trigger === null ? [] : [`${trigger} fired`]), ...defences];
  return [
    `${step}. ${action}: ${signed(reward)}`,
    ...[terms.join(", "), ...gains, ...(showsDefence ? hidden : [])]
      .filter(Boolean)
      .map((line) => `   ${line}`),
  ];
}

function tellDefence({ defenderView = [], availability }: Frame, step: number): string[] {
  const [order, ...news] = defenderView;
  const percent = Math.round(100 * availability);
  return [`${step}. ${order}: availability ${percent}%`, ...news.map((line) => `   ${line}`)];
}

/** The truth; or what the attacker saw, as agent 0, or the defender, as agent 1. */
export function narrate({ frames, ending }: Recording, agent?: number): string[] {
  const steps = frames
    .slice(1)
    .flatMap((frame, index) =>
      agent === 1 ? tellDefence(frame, index + 1) : tellStep(frame, index + 1, agent === undefined),
    );
  return ending === null ? steps : [...steps, ENDINGS[ending]];
}
