// The script of the page that "redoubt score" serves.

import type { GameReport } from "@redoubt/live-scorer";
import { printable } from "@redoubt/sim-core";
import { render } from "preact";
import { Card, Heading } from "../parts/page.tsx";
import { type Standing, useFeed } from "./feed.ts";
import { useFit } from "./fit.ts";
import { Ranking, Totals } from "./ranking.tsx";
import { TargetGrid } from "./targets.tsx";
import { teamStylesFor } from "./teams.tsx";

const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

function localTime(iso: string): string {
  const time = new Date(iso);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "medium",
  });
}

function describeState({ state, start, end, window }: GameReport): string {
  if (window === null)
    return state === "pending" ? `Starts at ${localTime(start)}` : "The game has ended";
  const ending = end === null ? "" : ` · the game ends at ${localTime(end)}`;
  return `Round ${window.round} is open until ${localTime(window.end)}${ending}`;
}

function Board({ game, standing }: { game: GameReport; standing: Standing }) {
  const { scores, history, round, targets } = standing;
  useFit(standing);
  const styles = teamStylesFor([...new Set([...game.teams, ...scores.map(({ team }) => team)])]);
  return (
    <>
      <div class="brand">
        <img src={ICON} alt="Redoubt" />
      </div>
      <Heading title={printable(game.name)}>
        <p class="state">{describeState(game)}</p>
      </Heading>
      <div class="columns board">
        <div>
          <Card title={game.state === "ended" ? "Final ranking" : "Ranking"}>
            <Ranking scores={scores} styles={styles} />
          </Card>
          <Card title="Totals over time">
            <Totals history={history} scores={scores} styles={styles} />
          </Card>
        </div>
        <Card title={round === null ? "Targets" : `Targets in round ${round}`}>
          <TargetGrid targets={targets} styles={styles} />
          <p class="muted footnote">
            A service pays its value to its owner each round, if all of its target's required
            services are up.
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
