import { workspace } from "@redoubt/cli/testing/redoubt";
import { kill, scoring } from "@redoubt/cli/testing/serving";
import { targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { CHROMIUM, describeWith } from "@redoubt/runner/testing/bundles";
import { servedGame } from "@redoubt/server/testing/scoreboard";
import { chromium } from "playwright-core";
import { expectSoundPage, MARKUP } from "../testing/sound-page.ts";

/** In the page: the words that lie on more than one line. */
function brokenWords() {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const broken = [];
  while (texts.nextNode())
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/\w+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  return broken;
}

/** In the page: the boxes that are too narrow for what they hold. */
const overflowing = () =>
  [...document.querySelectorAll("html, .card, .tile, .target > div")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.textContent.slice(0, 40));

const claiming = await webMock(({ url }, response) =>
  response.writeHead(url === "/" ? 500 : 200).end(`<owner>${url.slice(1)}</owner>`),
);
const heldBy = (team) => ({ service: "http", port: claiming, path: `/${team}`, value: 5 });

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

  async function watch(targets, settings) {
    const served = await servedGame(targets, settings);
    const page = await browser.newPage();
    await page.goto(served.url);
    const see = (text) => page.getByText(text).first().waitFor();
    const close = () => page.close().then(served.close);
    return { served, page, see, [Symbol.asyncDispose]: close };
  }

  test("shows missed rounds, and follows what the organiser does", async () => {
    await using board = await watch([targetOf("box", { web: heldBy("red") })], { end: undefined });
    const { served, page, see } = board;
    const { organiser } = served;
    const seeRow = (name) => page.getByRole("row", { name }).waitFor();
    await served.playUntil(1);
    await served.sleepUntil(3);
    await see("Rounds 1 to 2 were missed");
    await seeRow("1 red missed 5");
    await page.locator(".chart").getByText("missed").waitFor();

    organiser.pause(MARKUP);
    await see("The game is paused");
    await see(`The game was paused: ${MARKUP}`);
    organiser.adjust("blue", -7, "scanned the scorer");
    await seeRow("2 blue missed -7");
    await see("blue lost 7 points: scanned the scorer");
    organiser.rename("red", "Foxes");
    await see("Up · Foxes");
    organiser.rule("void", 0);
    await see("Targets in round 0, which is void");
    await seeRow("1 Foxes missed 0");
    await organiser.reload(served.db);
    await see("The game was reloaded");
    await expectSoundPage(page);
    organiser.resume();
    await see("Round 3 is open");
  });

  test.each([
    [4, 4],
    [12, 6],
    [3, 8],
  ])("breaks no word, with %i targets of %i services", async (targetCount, serviceCount) => {
    const teams = ["Cryptonauts", "Unauthenticated", "WolverhamptonCyber"];
    const ids = "web webmail fileserver directory database helpdesk monitoring nameserver";
    const services = (place) =>
      Object.fromEntries(
        ids
          .split(" ", serviceCount)
          .map((id, column) => [
            id,
            heldBy(place === 1 && column === 2 ? "" : teams[(place + column) % 3]),
          ]),
      );
    const targets = Array.from({ length: targetCount }, (_, place) =>
      targetOf(`DomainController${place}`, services(place)),
    );
    await using board = await watch(targets, { teams, concurrency: 100 });
    const { served, page, see } = board;
    served.organiser.adjust(teams[0], 12_345, "a report");
    await served.playUntil(1);
    await see("Blocked by fileserver");
    for (const [width, height] of [
      [1024, 768],
      [1280, 720],
      [1920, 1080],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(
        "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))",
      );
      expect([width, await page.evaluate(brokenWords), await page.evaluate(overflowing)]).toEqual([
        width,
        [],
        [],
      ]);
    }
    expect(await page.evaluate("document.documentElement.scrollHeight")).toBe(1080);
  });

  test("draws a team in the colour of its name, and gives that to no other", async () => {
    const hues = { yellow: 52, "Team Pink": 330, blue_2: 222, GreenHats: 162 };
    await using board = await watch([targetOf("box", { web: heldBy("yellow") })], {
      teams: [...Object.keys(hues), "Alfred"],
    });
    const hueOf = (team) =>
      board.page
        .getByRole("row", { name: team })
        .locator("path")
        .evaluate((line) => {
          line.style.color = `color(from ${getComputedStyle(line).stroke} srgb r g b)`;
          const [r, g, b] = getComputedStyle(line)
            .color.match(/[\d.]+/g)
            .map(Number);
          return ((Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI + 360) % 360;
        });
    for (const colorScheme of ["light", "dark"]) {
      await board.page.emulateMedia({ colorScheme });
      for (const [team, hue] of Object.entries(hues)) {
        expect(Math.abs((await hueOf(team)) - hue)).toBeLessThan(10);
        expect(Math.abs((await hueOf("Alfred")) - hue)).toBeGreaterThan(15);
      }
    }
  });

  test("of the demo finds it again after a restart", async () => {
    const start = () => scoring(workspace(), "score --demo --json");
    const first = await start();
    const page = await browser.newPage();
    await page.goto(first.url);
    await page.getByText("Gatehouse").waitFor();
    await kill(first, "SIGINT");
    const notice = page.getByText("The scorer cannot be reached");
    await notice.waitFor();
    const second = await start();
    expect(second.url).toBe(first.url);
    await notice.waitFor({ state: "detached" });
    await kill(second, "SIGINT");
  });
});
