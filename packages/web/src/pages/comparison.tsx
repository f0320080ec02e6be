import {
  type Comparison,
  episodesCaveat,
  interval,
  limitCaveat,
  meanText,
  meanTitle,
  metricsOf,
  points,
  shortHash,
  signedPoints,
} from "@redoubt/league";
import type { PublicBoard } from "@redoubt/server";
import { useRoute } from "preact-iso";
import { Pin, useQuery } from "../address.ts";
import { useApi } from "../live.tsx";
import { Breakdowns } from "../parts/breakdowns.tsx";
import { Empty, Heading, Loaded, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { MetricSelect } from "../parts/standing.tsx";
import { boardPath, comparisonPath } from "../paths.ts";

export function ComparisonPage() {
  const { params, query } = useRoute();
  return (
    <Loaded from={useApi<PublicBoard>(boardPath(params.board, { by: query.by }))}>
      {(board) => <Chooser board={board} />}
    </Loaded>
  );
}

function Chooser({ board }: { board: PublicBoard }) {
  const [query, setQuery] = useQuery();
  const { by } = query;
  const ranked = board.entries.filter(({ status }) => status === "ok");
  const a = query.a || ranked.find(({ bundle }) => bundle !== query.b)?.bundle;
  const b = query.b || ranked.find(({ bundle }) => bundle !== a)?.bundle;
  const path = a && b && comparisonPath(board.id, { a, b, by });
  if (path && !(query.a && query.b)) return <Pin to={path} />;
  const options = ranked.map(({ rank, submission, bundle }) => {
    const { version } = board.notes[bundle];
    return [
      bundle,
      `${rank}. ${submission}${version ? ` v${version}` : ""} (${shortHash(bundle)})`,
    ] as const;
  });
  return (
    <>
      <Heading
        title="Compare"
        about="Both played the same episodes, so the difference is paired."
        back={{ href: boardPath(board.id, { by }), title: board.title }}
      >
        {a && b && (
          <>
            <Select label="A" value={a} options={options} onChoose={(a) => setQuery({ a })} />
            <Select label="B" value={b} options={options} onChoose={(b) => setQuery({ b })} />
            <MetricSelect label="Compare by" board={board} />
          </>
        )}
      </Heading>
      {path ? (
        <Verdict path={path} />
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
        const { a, b, by, better, difference, ci95, breakdowns, episodes } = comparison;
        const [metric] = metricsOf(comparison);
        const splits = Object.entries(breakdowns).map(([split, parts]) => [
          split,
          parts.map((part) => ({ ...part, value: part.difference })),
        ]);
        const caveats = [episodesCaveat(episodes), metric.reachedIf && limitCaveat(metric)].filter(
          Boolean,
        );
        return (
          <>
            <p class="notice verdict" role="status">
              {better === null ? (
                "They cannot be told apart."
              ) : (
                <>
                  <bdi>{comparison[better].submission}</bdi> ({better.toUpperCase()}) is better: its{" "}
                  {meanTitle(metric).toLowerCase()} is {points(Math.abs(difference))}{" "}
                  {metric.better}.
                </>
              )}
              {caveats.length > 0 && <small>{caveats.join(" ")}</small>}
            </p>
            <Stats
              stats={{
                [`${meanTitle(metric)} of A`]: meanText(a.mean, a.reached?.[by]),
                [`${meanTitle(metric)} of B`]: meanText(b.mean, b.reached?.[by]),
                "A less B": signedPoints(difference),
                "95% interval of that": interval(ci95, episodes),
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
