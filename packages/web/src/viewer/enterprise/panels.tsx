import { describeAction, happeningsOf } from "@redoubt/arena-enterprise";
import { counted } from "@redoubt/sim-core";
import { Card, Scroller } from "../../parts/page.tsx";
import type { Moment } from "./network.tsx";

export function Defenders({ recording, tick, viewpoint }: Moment) {
  return (
    <Card title="Defenders">
      <ul class="moves">
        {recording.frames[tick].blue.map((move) => {
          const { defender, ticksLeft, hasFailed, message } = move;
          const isHidden = viewpoint !== null && viewpoint !== defender;
          const notes = [
            ticksLeft > 0 && `${counted(ticksLeft, "tick")} left`,
            hasFailed && "failed",
            message > 0 && `sends ${message}`,
          ];
          return (
            <li key={defender}>
              <small>{[recording.defenders[defender], ...notes].filter(Boolean).join(" · ")}</small>
              {isHidden ? (
                <span class="muted">Out of its sight</span>
              ) : (
                describeAction(recording, move)
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

export function ThisTick({ recording, tick }: Moment) {
  // The card above has the defenders' own actions.
  const happenings = happeningsOf(recording, tick).filter(
    ({ kind, text }) => kind !== "blue" || text.endsWith("busy"),
  );
  return (
    <Card title="In this tick">
      <Scroller label="What happened in this tick">
        <ul class="happenings">
          {happenings.length === 0 && <li class="muted">Nothing else.</li>}
          {happenings.map(({ kind, text }, index) => (
            <li key={index}>
              <span class={kind === "penalty" ? "badge bad" : "badge"}>{kind}</span>{" "}
              <span>{text}</span>
            </li>
          ))}
        </ul>
      </Scroller>
    </Card>
  );
}
