// The script of the page that "redoubt score" serves.

import type { GameReport } from "@redoubt/live-scorer";
import { printable } from "@redoubt/sim-core";
import { render } from "preact";
import { Card, Heading } from "../parts/page.tsx";
import { type Standing, useFeed } from "./feed.ts";
import { useFit } from "./fit.ts";
import { localTime, Notices } from "./notices.tsx";
import { Ranking, Totals } from "./ranking.tsx";
import { TargetGrid } from "./targets.tsx";
import { teamStylesFor } from "./teams.tsx";

const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

function describeState({ state, start, end, window }: GameReport): string {
  if (state === "paused") return "The game is paused";
  if (window === null)
    return state === "pending" ? `Starts at ${localTime(start)}` : "The game has ended";
  const ending = end === null ? "" : ` · the game ends at ${localTime(end)}`;
  return `Round ${window.round} is open until ${localTime(window.end)}${ending}`;
}

function Board({ game, standing }: { game: GameReport; standing: Standing }) {
  const { scores, history, gaps, actions, round, targets } = standing;
  const gapAt = (number: number | null) => gaps.find(({ last }) => last === number)?.status;
  const belong = targets.filter(({ team }) => team !== null).length;
  const payee =
    belong === 0 ? "its owner" : belong < targets.length ? "its owner or team" : "its team";
  useFit(standing);
  const styles = teamStylesFor([...new Set([...game.teams, ...scores.map(({ team }) => team)])]);
  return (
    <>
      <div class="brand">
        <img src={ICON} alt="Redoubt" />
      </div>
      <Heading title={printable(game.name)}>
        <p class={`state ${game.state}`}>{describeState(game)}</p>
      </Heading>
      <div class="columns board">
        <div>
          <Card title={game.state === "ended" ? "Final ranking" : "Ranking"}>
            <Ranking
              scores={scores}
              styles={styles}
              lastGap={gapAt(history[history.length - 1].rounds - 1)}
            />
          </Card>
          <Card title="Totals over time">
            <Totals history={history} gaps={gaps} scores={scores} styles={styles} />
          </Card>
          <Notices actions={actions} gaps={gaps} />
        </div>
        <Card
          title={
            round === null
              ? "Targets"
              : `Targets in round ${round}${gapAt(round) ? ", which is void" : ""}`
          }
        >
          <TargetGrid targets={targets} styles={styles} />
          <p class="muted footnote">
            A service pays its value to {payee} each round, if all of its target's required services
            are up.
          </p>
        </Card>
      </div>
    </>
  );
}

function Scoreboard() {
  const { game, standing, isOffline } = useFeed();
  return (
    <>
      {isOffline && (
        <p class="notice warning" role="status">
          The scorer cannot be reached. This page will catch up when it is back.
        </p>
      )}
      {game && standing ? (
        <Board game={game} standing={standing} />
      ) : (
        <p class="waiting">Loading…</p>
      )}
    </>
  );
}

render(<Scoreboard />, document.body.appendChild(document.createElement("main")));
