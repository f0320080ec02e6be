import type { Recording } from "@redoubt/arena-enterprise/replay/recording";
import {
  describeAction,
  describePenalty,
  happeningsOf,
} from "@redoubt/arena-enterprise/replay/story";
import { counted } from "@redoubt/league/wording";
import { useMemo, useState } from "preact/hooks";
import { Card, Scroller } from "../parts/page.tsx";
import type { Moment } from "./network.tsx";

const PAGE = 300;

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

export function ThisTick({ recording, tick }: Omit<Moment, "viewpoint">) {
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

export function Penalties({ recording, seek }: { recording: Recording; seek(tick: number): void }) {
  const [most, setMost] = useState(PAGE);
  // Drawn once, and not again at every tick.
  return useMemo(() => {
    const all = recording.frames.flatMap(({ penalties }, tick) =>
      penalties.map((paid) => ({ ...paid, tick })),
    );
    return (
      <Card title={`Every penalty (${all.length})`}>
        <Scroller label="The penalties, in order">
          <table>
            <tbody>
              {all.slice(0, most).map((paid, index) => (
                <tr key={index}>
                  <td class="snug">
                    <button type="button" class="link" onClick={() => seek(paid.tick)}>
                      Tick {paid.tick}
                    </button>
                  </td>
                  <td>{describePenalty(recording, paid)}</td>
                  <td class="number">{paid.points}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {all.length > most && (
            <button type="button" onClick={() => setMost(2 * most)}>
              Show more
            </button>
          )}
        </Scroller>
      </Card>
    );
  }, [recording, most]);
}
