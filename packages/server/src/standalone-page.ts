import { inlinePage, webAsset } from "./inline-page.ts";

/** One of the web package's scripts and its data, as a file to open in a browser. */
export function standalonePage(
  script: "replay-file" | "honeytokens-file",
  contents: object,
): string {
  // With no "<" in it, no name can end the element.
  const data = JSON.stringify(contents).replaceAll("<", "\\u003c");
  return inlinePage({
    head: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Redoubt</title>`,
    style: webAsset("style.css"),
    body: `<script type="application/json" id="data">${data}</script>`,
    script: webAsset(`${script}.js`),
  });
}
