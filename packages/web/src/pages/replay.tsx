import { useLocation, useRoute } from "preact-iso";
import { useApi } from "../live.tsx";
import { Loaded } from "../parts/page.tsx";
import { entryPath, replayPath } from "../paths.ts";
import { Viewer, type ViewerProps } from "../viewer/viewer.tsx";

export function ReplayPage() {
  const { board, bundle } = useRoute().params;
  const { query, route } = useLocation();
  const pathTo = (episode: string) =>
    replayPath(board, bundle, Number(query.opponent ?? 0), episode);
  const path = pathTo(query.episode ?? "worst");
  return (
    <Loaded from={useApi<ViewerProps["replay"]>(path, null)} waiting="Playing the episode again…">
      {(replay) => (
        <Viewer
          key={path}
          replay={replay}
          back={{ href: entryPath(board, bundle), title: replay.submission }}
        >
          <form
            class="controls"
            onSubmit={(event) => {
              event.preventDefault();
              route(pathTo(`${new FormData(event.currentTarget).get("episode")}`));
            }}
          >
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
        </Viewer>
      )}
    </Loaded>
  );
}
