import type { Replay } from "@redoubt/league";
import { inlinePage, webAsset } from "./inline-page.ts";

/** The viewer and one replay as a page that needs no other file. */
export function replayFile(replay: Replay): string {
  // With no "<" in it, no name can end the element.
  const data = JSON.stringify(replay).replaceAll("<", "\\u003c");
  return inlinePage({
    head: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Redoubt replay</title>`,
    style: webAsset("style.css"),
    body: `<script type="application/json" id="replay">${data}</script>`,
    script: webAsset("replay-file.js"),
  });
}
