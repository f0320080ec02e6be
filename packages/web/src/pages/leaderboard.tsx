import { describeSuite, PROVISIONAL } from "@redoubt/league";
import type { BoardListing, PublicBoard } from "@redoubt/server";
import { useLocation, useRoute } from "preact-iso";
import { Pin, useQuery } from "../address.ts";
import { useApi } from "../live.tsx";
import { Empty, Heading, Loaded } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { MetricSelect } from "../parts/standing.tsx";
import { boardPath, comparisonPath, rulesPath } from "../paths.ts";
import { useSession } from "../session.tsx";
import { CrossTable } from "./cross-table.tsx";
import { StandingsTable } from "./standings-table.tsx";

export function LeaderboardPage() {
  const { params, query } = useRoute();
  return (
    <Loaded from={useApi<{ boards: BoardListing[] }>("/boards")}>
      {({ boards }) => {
        // Until some board has an entry there is nothing to read, and the first that has is wanted.
        const first = boards.find(({ isEmpty }) => !isEmpty);
        if (params.board === undefined && first) return <Pin to={boardPath(first.id, query)} />;
        return <Leaderboard id={params.board ?? boards[0].id} boards={boards} />;
      }}
    </Loaded>
  );
}

function NoEntries({ competition }: { competition: string }) {
  const { visitor } = useSession();
  return (
    <Empty title="No entries yet">
      <a href={rulesPath(competition)}>Read the rules</a>, and <a href="/upload">upload a bundle</a>{" "}
      with your team's token.
      {visitor.team === null && (
        <>
          <br />
          <br />
          Is this your own server? <code>redoubt evaluate sentinel</code> stores a first result.{" "}
          {visitor.isOrganiser ? (
            "It will appear under Leaderboard."
          ) : (
            <>
              To see it here, open the link that <code>redoubt serve</code> printed.
            </>
          )}
        </>
      )}
    </Empty>
  );
}

function Leaderboard({ id, boards }: { id: string; boards: BoardListing[] }) {
  const { route } = useLocation();
  const [{ by }] = useQuery();
  const loading = useApi<PublicBoard>(boardPath(id, { by }));
  const listing = boards.find((board) => board.id === id);
  const [first, second] = loading.data?.entries.filter(({ status }) => status === "ok") ?? [];
  const titles = boards.map((board) => [board.id, board.title] as const);
  return (
    <>
      <Heading
        title="Leaderboard"
        about={
          listing && (
            <>
              {describeSuite(listing)}
              {listing.competition !== null && (
                <>
                  {" "}
                  · <a href={rulesPath(listing.competition)}>Rules</a>
                </>
              )}
            </>
          )
        }
      >
        <Select
          label="Ranking"
          value={id}
          options={listing ? titles : [[id, "Choose one"], ...titles]}
          onChoose={(chosen) => route(boardPath(chosen))}
        />
        {listing && <MetricSelect label="Rank by" board={listing} />}
        {second && (
          <a class="button" href={comparisonPath(id, { a: first.bundle, b: second.bundle, by })}>
            Compare two
          </a>
        )}
      </Heading>
      {listing?.stage === "closed" && (
        <p class="notice">
          This competition is closed. These are its practice scores; the final decides the places.
        </p>
      )}
      {listing?.isProvisional && <p class="notice">{PROVISIONAL}</p>}
      <Loaded from={loading}>
        {(board) =>
          board.entries.length > 0 ? (
            <>
              <StandingsTable board={board} />
              {board.isTwoSided && <CrossTable board={board} />}
            </>
          ) : (
            <NoEntries competition={board.competition ?? ""} />
          )
        }
      </Loaded>
    </>
  );
}
