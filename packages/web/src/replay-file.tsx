// The script of the file that "redoubt replay --out" writes.

import type { Replay } from "@redoubt/league";
import { renderStandalone } from "./standalone.tsx";
import { Viewer } from "./viewer/viewer.tsx";

renderStandalone((replay: Replay) => <Viewer replay={replay} />);
