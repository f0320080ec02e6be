import { createHash } from "node:crypto";
import { inlinePage, webAsset } from "../inline-page.ts";

const hashOf = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The page, which holds no text of the game's, and a policy that allows only its script and style. */
export function scoreboardPage(): { html: string; sources: string } {
  const style = webAsset("scoreboard.css");
  const script = webAsset("scoreboard.js");
  const icon = `data:image/svg+xml,${encodeURIComponent(webAsset("icon.svg"))}`;
  return {
    html: inlinePage({
      head: `<title>Redoubt</title>\n<link rel="icon" href="${icon}">`,
      body: "<noscript>This page needs JavaScript. The same data is at /api/scores.</noscript>",
      ...{ style, script },
    }),
    sources: `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; connect-src 'self'; form-action 'none'`,
  };
}
