import type { Teams } from "@redoubt/server";
import { useQuery } from "../address.ts";
import { useApi } from "../live.tsx";
import { Card, Empty, Heading, Loaded, Stats } from "../parts/page.tsx";
import { Select } from "../parts/select.tsx";
import { UploadTable } from "./upload-table.tsx";

const PAGE = 100;

/** The organiser's view of the Upload page. */
export function AllUploads() {
  const [query, setQuery] = useQuery();
  const loading = useApi<Teams>("/teams");
  const names = loading.data?.teams.map(({ team }) => [team, team] as const) ?? [];
  const most = Number(query.rows) || PAGE;
  return (
    <>
      <Heading title="All uploads" about="What every team has sent, the latest first.">
        {names.length > 1 && (
          <Select
            label="Team"
            value={query.team ?? ""}
            options={[["", "All teams"], ...names]}
            onChoose={(team) => setQuery({ team: team || undefined })}
          />
        )}
      </Heading>
      <Loaded from={loading}>
        {({ teams: all }) => {
          if (all.length === 0)
            return (
              <Empty title="No teams yet">
                <code>redoubt token issue "Team Owl"</code> makes a token, with which that team can
                upload here.
              </Empty>
            );
          const teams = all.filter(({ team }) => team === (query.team ?? team));
          const uploads = teams
            .flatMap(({ team, uploads }) => uploads.map((upload) => ({ ...upload, team })))
            .sort((a, b) => b.uploadedAt.localeCompare(a.uploadedAt));
          const count = (isCounted: (status: string) => boolean) =>
            `${uploads.filter(({ standings }) => standings.some(({ status }) => isCounted(status))).length}`;
          const absent = teams
            .filter(({ uploads }) => uploads.length === 0)
            .map(({ team }) => team);
          return (
            <>
              <Stats
                stats={{
                  Teams: `${teams.length}`,
                  Uploads: `${uploads.length}`,
                  "Not yet scored": count((status) => status === "missing"),
                  Failed: count((status) => status !== "missing" && status !== "ok"),
                }}
              />
              <Card title="Uploads">
                <UploadTable uploads={uploads.slice(0, most)} />
                {uploads.length > most && (
                  <button type="button" onClick={() => setQuery({ rows: `${most + PAGE}` })}>
                    Show more
                  </button>
                )}
                {absent.length > 0 && (
                  <p class="muted footnote">
                    Nothing yet from <bdi>{absent.join(", ")}</bdi>.
                  </p>
                )}
              </Card>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
