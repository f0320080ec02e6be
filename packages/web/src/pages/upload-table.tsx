import { meanBy, shortHash } from "@redoubt/league";
import type { ListedUpload } from "@redoubt/server";
import type { ComponentChildren } from "preact";
import { Marks, NoRank } from "../parts/standing.tsx";
import { Time } from "../parts/time.tsx";
import { entryPath } from "../paths.ts";

function Results({ upload: { bundle, standings, withdrawnFrom } }: { upload: ListedUpload }) {
  return (
    <>
      {standings.map((standing) => (
        <div key={standing.board}>
          <a href={entryPath(standing.board, bundle)}>{standing.title}</a>{" "}
          {standing.status === "ok" ? (
            <strong>
              {standing.isProvisional ? "Provisional rank" : "Rank"} {standing.rank},{" "}
              {meanBy(standing, standing.metric)}
            </strong>
          ) : (
            <NoRank {...standing} />
          )}
          {standing.status !== "ok" && standing.status !== "missing" && (
            <small>{standing.message}</small>
          )}
        </div>
      ))}
      {withdrawnFrom.map((id) => (
        <div key={id}>The organiser has withdrawn it from {id}.</div>
      ))}
      {standings.length + withdrawnFrom.length === 0 && (
        <span class="muted">It is in no competition that is served now.</span>
      )}
    </>
  );
}

interface UploadTableProps {
  uploads: (ListedUpload & { team?: string })[];
  /** What the reader can do with one. */
  action?(upload: ListedUpload): ComponentChildren;
}

export function UploadTable({ uploads, action }: UploadTableProps) {
  return (
    <table class="uploads">
      <tbody>
        {uploads.map((upload) => {
          const { bundle, submission, team, uploadedAt, standings, finalistIn } = upload;
          return (
            <tr key={bundle}>
              <th scope="row">
                <bdi>{submission}</bdi>
                <Marks
                  note={{
                    version: standings.at(-1)?.note.version,
                    isFinalist: finalistIn.length > 0,
                  }}
                />
                <small>
                  {team && (
                    <>
                      <bdi>{team}</bdi> ·{" "}
                    </>
                  )}
                  <Time of={uploadedAt} /> · <code>{shortHash(bundle)}</code>
                </small>
              </th>
              <td>
                <Results upload={upload} />
              </td>
              {action && <td class="number">{action(upload)}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
