// The script of the file that "redoubt replay --out" writes, and that a replay's page downloads.

import type { Replay } from "@redoubt/league";
import { useEffect, useState } from "preact/hooks";
import { renderStandalone } from "./standalone.tsx";
import { type View, viewIn } from "./viewer/view.ts";
import { Viewer } from "./viewer/viewer.tsx";

/** It opens at the view that it was written with, unless its address has one after the #. */
function ReplayFile({ view = {}, ...replay }: Replay & { view?: View }) {
  const [opened, setOpened] = useState(0);
  useEffect(() => addEventListener("hashchange", () => setOpened((count) => count + 1)), []);
  const linked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return (
    <Viewer
      key={opened}
      replay={replay}
      view={location.hash ? viewIn(linked) : view}
      onView={(shown) =>
        history.replaceState(null, "", `#${new URLSearchParams({ tick: "0", ...shown })}`)
      }
    />
  );
}

renderStandalone((replay: Replay) => <ReplayFile {...replay} />);
