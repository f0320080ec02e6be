import { readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";

export const webAsset = (name: string) => readFileSync(installedPath(`dist/web/${name}`), "utf8");

/** A page that needs no other file. Every part is trusted markup. */
export function inlinePage(parts: Record<"head" | "style" | "body" | "script", string>): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${parts.head}
<style>${parts.style}</style>
<body>
${parts.body}
<script type="module">${parts.script}</script>
`;
}

/** A file that shows its own data, and can reach nothing else. Browsers make it too. */
export function pageWithData(assets: Record<"style" | "script", string>, contents: object): string {
  // With no "<" in it, no name can end the element.
  const data = JSON.stringify(contents).replaceAll("<", "\\u003c");
  return inlinePage({
    head: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Redoubt</title>`,
    ...assets,
    body: `<script type="application/json" id="data">${data}</script>`,
  });
}
