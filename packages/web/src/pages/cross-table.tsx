import { interval, metricsOf, opponentTitles, points } from "@redoubt/league";
import type { PublicBoard } from "@redoubt/server";
import { useQuery } from "../address.ts";
import { Card, Scroller } from "../parts/page.tsx";
import { entryPath } from "../paths.ts";

const MOST_ROWS = 100;

/** Each ranked entry against each opponent, and against its worst. */
export function CrossTable({ board }: { board: PublicBoard }) {
  const [{ by }] = useQuery();
  const { opponents, episodes } = board;
  const ranked = board.entries.filter((entry) => entry.status === "ok");
  if (opponents.length < 2 || ranked.length === 0) return null;
  const titles = opponentTitles(opponents);
  const { counted = [], failed = [] } = Object.groupBy(opponents.keys(), (index) =>
    opponents[index].weight > 0 ? "counted" : "failed",
  );
  return (
    <Card title={`${metricsOf(board)[0].title} against each opponent`}>
      <Scroller label="The cross table" isTall>
        <table>
          <thead>
            <tr>
              <th scope="col">Submission</th>
              <th scope="col">Worst opponent</th>
              {counted.map((index) => (
                <th key={index} scope="col" class="number">
                  <bdi>{titles[index]}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ranked.slice(0, MOST_ROWS).map(({ bundle, submission, means, worst }) => (
              <tr key={bundle}>
                <th scope="row">
                  <a href={entryPath(board.id, bundle, { by })}>
                    <bdi>{submission}</bdi>
                  </a>
                </th>
                <td>
                  {worst && (
                    <>
                      <bdi>{titles[worst.opponent]}</bdi>{" "}
                      <span class="muted">{interval(worst.ci95, episodes)}</span>
                    </>
                  )}
                </td>
                {counted.map((index) => {
                  const mean = points(means[index] ?? 0);
                  return (
                    <td key={index} class="number">
                      {index === worst?.opponent ? <strong>{mean}</strong> : mean}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <p class="muted footnote">
        Each entry's worst result is in bold, and its 95% interval follows that opponent's name.
        {ranked.length > MOST_ROWS && ` These are the first ${MOST_ROWS} entries.`}
        {failed.length > 0 && (
          <>
            {" "}
            These have failed, and count in nobody's mean:{" "}
            <bdi>{failed.map((index) => titles[index]).join(", ")}</bdi>.
          </>
        )}
      </p>
    </Card>
  );
}
