import { readFileSync } from "node:fs";
import type { Replay } from "@redoubt/league";
import { installedPath } from "@redoubt/sim-core";

/** The viewer and one replay as a page that needs no other file. */
export function replayFile(replay: Replay): string {
  const asset = (name: string) => readFileSync(installedPath(`dist/web/${name}`), "utf8");
  // With no "<" in it, no name can end the element.
  const data = JSON.stringify(replay).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Redoubt replay</title>
<style>${asset("style.css")}</style>
<body>
<script type="application/json" id="replay">${data}</script>
<script type="module">${asset("replay-file.js")}</script>
`;
}
