import { targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { CHROMIUM, describeWith } from "@redoubt/runner/testing/bundles";
import { servedGame } from "@redoubt/server/testing/scoreboard";
import { chromium } from "playwright-core";
import { expectSoundPage, MARKUP } from "../testing/sound-page.ts";

describeWith("chromium")("the scoreboard", () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  test("follows a game in words, as one file under a strict policy", async () => {
    let isBroken = false;
    const port = await webMock(({ url }, response) =>
      response
        .writeHead(isBroken && url === "/" ? 500 : 200)
        .end(`<owner>${url === "/" ? "red" : MARKUP}</owner>`),
    );
    const services = {
      http: { port, value: 5 },
      [MARKUP]: { service: "http", port, path: "/b", value: 2, optional: true },
    };
    const served = await servedGame([targetOf(`${MARKUP}\u202e`, services)], {
      teams: [MARKUP, "red"],
    });
    const page = await browser.newPage();
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on(
      "request",
      (request) =>
        request
          .url()
          .replace(served.url, "")
          .match(/^\/($|api\/)/) ?? troubles.push(request.url()),
    );
    const see = (text) => page.getByText(text).first().waitFor();

    try {
      const policy = (await page.goto(served.url)).headers()["content-security-policy"];
      expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-/);
      expect(policy).not.toMatch(/unsafe/);
      await see("Starts at");
      await see("Not checked");
      await see(`${MARKUP}\\u202e`);

      await served.playUntil(1);
      await page.getByRole("row", { name: "1 red +5 5" }).waitFor();
      await see("Up · red");
      await see(`Up · ${MARKUP}`);
      await page.locator('.chart [aria-label="line"]').nth(1).waitFor({ state: "attached" });
      await expectSoundPage(page);

      isBroken = true;
      await served.playUntil(3);
      await see("Blocked by http");
      await see("Down · protocol");
      await see("The game has ended");
      await page.emulateMedia({ colorScheme: "dark" });
      await expectSoundPage(page);
      expect(troubles).toEqual([]);
    } finally {
      await served.close();
    }
    await see("The scorer cannot be reached");
  });
});
