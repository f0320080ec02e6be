// The script of the file that "redoubt replay --out" writes.

import { render } from "preact";
import { Viewer } from "./viewer/viewer.tsx";

render(
  <Viewer replay={JSON.parse(document.getElementById("data")?.textContent ?? "")} />,
  document.body.appendChild(document.createElement("main")),
);
