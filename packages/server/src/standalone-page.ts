import { readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";

/** One of the web package's scripts and its data, as a page that needs no other file. */
export function standalonePage(
  script: "replay-file" | "honeytokens-file",
  contents: object,
): string {
  const asset = (name: string) => readFileSync(installedPath(`dist/web/${name}`), "utf8");
  // With no "<" in it, no name can end the element.
  const data = JSON.stringify(contents).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Redoubt</title>
<style>${asset("style.css")}</style>
<body>
<script type="application/json" id="data">${data}</script>
<script type="module">${asset(`${script}.js`)}</script>
`;
}
