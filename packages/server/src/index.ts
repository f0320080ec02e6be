export type * from "./api.ts";
export { chooseOnServer, upload } from "./client.ts";
export { pageWithData } from "./inline-page.ts";
export { startScoreboard } from "./scoreboard/server.ts";
export { startServer } from "./server.ts";
export { DEFAULT_SERVING } from "./settings.ts";
export { standalonePage } from "./standalone-page.ts";
