import type { Replay } from "@redoubt/league";
import { pageWithData } from "@redoubt/server";
import { useLocation, useRoute } from "preact-iso";
import { useQuery } from "../address.ts";
import { fetchAsset } from "../api.ts";
import { useApi } from "../live.tsx";
import { Download } from "../parts/download.tsx";
import { Loaded } from "../parts/page.tsx";
import { entryPath, replayPath, withQuery } from "../paths.ts";
import { type View, viewIn } from "../viewer/view.ts";
import { Viewer } from "../viewer/viewer.tsx";

/** What `redoubt replay --out` writes, without playing the episode once more. */
async function fileOf(replay: Replay, view: View): Promise<Blob> {
  const [style, script] = await Promise.all(["style.css", "replay-file.js"].map(fetchAsset));
  return new Blob([pageWithData({ style, script }, { ...replay, view })], { type: "text/html" });
}

export function ReplayPage() {
  const { board, bundle } = useRoute().params;
  const { route } = useLocation();
  const [query] = useQuery();
  const { by, episode = "worst" } = query;
  const opponent = Number(query.opponent ?? 0);
  const path = replayPath(board, bundle, { opponent, episode });
  function open(event: SubmitEvent): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement).get("episode");
    if (typed !== episode) route(replayPath(board, bundle, { opponent, episode: `${typed}`, by }));
  }
  return (
    <Loaded from={useApi<Replay>(path, null)} waiting="Playing the episode again…">
      {(replay) => (
        <Viewer
          key={path}
          replay={replay}
          view={viewIn(query)}
          onView={(view) =>
            route(withQuery(location.pathname, { opponent, episode, by, ...view }), true)
          }
          back={{ href: entryPath(board, bundle, { by, opponent }), title: replay.submission }}
          controls={(view) => (
            <>
              <form class="controls" onSubmit={open}>
                <label class="field">
                  <span>Episode</span>
                  <input
                    name="episode"
                    type="number"
                    min="0"
                    max={replay.episodes - 1}
                    required
                    defaultValue={replay.episode}
                  />
                </label>
                <button type="submit">Open</button>
              </form>
              <Download
                name={`${replay.submission}-episode-${replay.episode}.html`}
                make={() => fileOf(replay, view)}
              >
                Download
              </Download>
            </>
          )}
        />
      )}
    </Loaded>
  );
}
