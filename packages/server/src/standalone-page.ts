import { pageWithData, webAsset } from "./inline-page.ts";

/** One of the web package's scripts and its data, as a file to open in a browser. */
export function standalonePage(
  script: "replay-file" | "honeytokens-file",
  contents: object,
): string {
  return pageWithData({ style: webAsset("style.css"), script: webAsset(`${script}.js`) }, contents);
}
