import { type Comparison, interval, points, shortHash, signedPoints } from "@redoubt/league";
import type { PublicBoard } from "@redoubt/server";
import { useLocation, useRoute } from "preact-iso";
import { useApi } from "../live.tsx";
import { Breakdowns } from "../parts/breakdowns.tsx";
import { Empty, Heading, Loaded, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { boardTitle } from "../parts/standing.tsx";
import { boardPath, comparisonPath } from "../paths.ts";

export function ComparisonPage() {
  const { params } = useRoute();
  return (
    <Loaded from={useApi<PublicBoard>(boardPath(params.board))}>
      {(board) => <Chooser board={board} />}
    </Loaded>
  );
}

function Chooser({ board }: { board: PublicBoard }) {
  const { query, route } = useLocation();
  const ranked = board.entries.filter(({ status }) => status === "ok");
  const a = query.a || ranked[0]?.bundle;
  const b = query.b || ranked.find(({ bundle }) => bundle !== a)?.bundle;
  const options = ranked.map(
    ({ rank, submission, bundle }) =>
      [bundle, `${rank}. ${submission} (${shortHash(bundle)})`] as const,
  );
  return (
    <>
      <Heading
        title="Compare"
        about="Both played the same episodes, so the difference is paired."
        back={{ href: boardPath(board.id), title: boardTitle(board) }}
      >
        {b && (
          <>
            <Select
              label="A"
              value={a}
              options={options}
              onChoose={(id) => route(comparisonPath(board.id, id, b))}
            />
            <Select
              label="B"
              value={b}
              options={options}
              onChoose={(id) => route(comparisonPath(board.id, a, id))}
            />
          </>
        )}
      </Heading>
      {b ? (
        <Verdict path={comparisonPath(board.id, a, b)} />
      ) : (
        <Empty title="Nothing to compare with">This ranking needs two entries with a score.</Empty>
      )}
    </>
  );
}

function Verdict({ path }: { path: string }) {
  return (
    <Loaded from={useApi<Comparison>(path)}>
      {(comparison) => {
        const { a, b, better, difference, ci95, breakdowns } = comparison;
        const splits = Object.entries(breakdowns).map(([split, parts]) => [
          split,
          parts.map((part) => ({ ...part, value: part.difference })),
        ]);
        return (
          <>
            <p class="notice verdict" role="status">
              {better === null ? (
                "They cannot be told apart: the interval of their difference includes 0."
              ) : (
                <>
                  <bdi>{comparison[better].submission}</bdi> ({better.toUpperCase()}) is better by{" "}
                  {points(Math.abs(difference))} points an episode.
                </>
              )}
            </p>
            <Stats
              stats={{
                "Mean of A": points(a.mean),
                "Mean of B": points(b.mean),
                "A less B": signedPoints(difference),
                "95% interval of that": interval(ci95, comparison.episodes),
              }}
            />
            <Breakdowns
              title="A less B"
              splits={Object.fromEntries(splits)}
              format={signedPoints}
            />
          </>
        );
      }}
    </Loaded>
  );
}
