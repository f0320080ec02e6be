import { describeSuite } from "@redoubt/league";
import type { BoardListing, PublicBoard } from "@redoubt/server";
import { useLocation, useRoute } from "preact-iso";
import { useApi } from "../live.tsx";
import { Empty, Heading, Loaded } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { boardTitle } from "../parts/standing.tsx";
import { boardPath, comparisonPath } from "../paths.ts";
import { CrossTable } from "./cross-table.tsx";
import { StandingsTable } from "./standings-table.tsx";

export function LeaderboardPage() {
  const { params } = useRoute();
  return (
    <Loaded from={useApi<{ boards: BoardListing[] }>("/boards")}>
      {({ boards }) => {
        if (boards.length === 0) return <NoBoards />;
        // A competition without entries gives way to whatever has been evaluated.
        const id = params.board ?? (boards.find(({ isEmpty }) => !isEmpty) ?? boards[0]).id;
        return <Leaderboard id={id} boards={boards} />;
      }}
    </Loaded>
  );
}

function NoBoards() {
  return (
    <>
      <Heading title="Leaderboard" />
      <Empty title="Nothing is ranked yet">
        <code>redoubt evaluate sentinel</code> stores a first run.
      </Empty>
    </>
  );
}

function Leaderboard({ id, boards }: { id: string; boards: BoardListing[] }) {
  const { route, query } = useLocation();
  const loading = useApi<PublicBoard>(boardPath(id, query.by));
  const listing = boards.find((board) => board.id === id);
  const [first, second] = loading.data?.entries.filter(({ status }) => status === "ok") ?? [];
  return (
    <>
      <Heading title="Leaderboard" about={listing && describeSuite(listing)}>
        <Select
          label="Ranking"
          value={id}
          options={boards.map((board) => [board.id, boardTitle(board)])}
          onChoose={(chosen) => route(boardPath(chosen))}
        />
        {listing && listing.metrics.length > 1 && (
          <Select
            label="Rank by"
            value={query.by ?? listing.metrics[0].figure}
            options={listing.metrics.map(({ figure, title }) => [figure, title])}
            onChoose={(by) => route(boardPath(id, by))}
          />
        )}
        {second && (
          <a class="button" href={comparisonPath(id, first.bundle, second.bundle)}>
            Compare two
          </a>
        )}
      </Heading>
      {listing?.stage === "closed" && (
        <p class="notice">
          This competition is closed. These are its practice scores; the final decides the places.
        </p>
      )}
      <Loaded from={loading}>
        {(board) =>
          board.entries.length > 0 ? (
            <>
              <StandingsTable key={id} board={board} />
              {board.isTwoSided && <CrossTable board={board} />}
            </>
          ) : (
            <Empty title="No entries yet">
              <a href="/upload">Upload a bundle</a> with your team's token. On the server's own
              machine, <code>redoubt submit sentinel</code> enters one too. To see your own
              evaluations, open the link that <code>redoubt serve</code> printed.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
