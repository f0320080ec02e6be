import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { contest, zipOf } from "@redoubt/cli/testing/serving";
import { acting, CHROMIUM, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { chromium } from "playwright-core";
import { expectSoundPage, MARKUP } from "./testing/sound-page.ts";

describeWith("chromium")("the pages", () => {
  const cup = contest({ scenarios: ["cage4"], episodes: 20 });
  let browser, server, token, page, troubles;

  beforeAll(async () => {
    token = await cup.tokenFor(`<b>${MARKUP}`);
    server = await cup.serve();
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  beforeEach(async () => {
    page = await browser.newPage();
    troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(server.url) || /^(file|blob):/.test(request.url());
      if (!isOwn) troubles.push(request.url());
    });
  });
  afterEach(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });

  const see = (text) => page.getByText(text).first().waitFor();
  const click = (role, name) => page.getByRole(role, { name }).first().click();
  const clock = () => page.locator(".clock").textContent();

  const expectSound = () => expectSoundPage(page);

  test("a team signs in and uploads, its rank appears, and it opens and scrubs a replay", async () => {
    const watcher = await browser.newPage();
    await watcher.goto(server.url);
    await watcher.getByText("No entries yet").waitFor();

    await page.goto(server.url);
    await click("link", "Upload a bundle");
    await page.getByLabel("Team token").fill("rdbt_wrong");
    await page.keyboard.press("Enter");
    await see("The token is unknown or revoked.");
    await page.getByLabel("Team token").fill(` ${token} `);
    await page.keyboard.press("Enter");
    const send = async (buffer) => {
      await page
        .getByLabel("Bundle, as a zip")
        .setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer });
      await click("button", "Upload");
    };
    await send(Buffer.from("no zip"));
    await see("not a readable zip");
    const code = acting(`if (tick === 0) console.log(${JSON.stringify(`${MARKUP}\u001b[31m`)})`);
    await send(await zipOf(code, { name: MARKUP, technique: MARKUP }));
    await see("Rank 1,");
    await expectSound();
    await watcher.getByRole("row", { name: /^1 .*onerror/ }).waitFor();
    await watcher.close();

    const finalist = page
      .getByRole("row")
      .filter({ has: page.getByText("Finalist", { exact: true }) });
    await send(await zipOf(acting(""), { name: "later" }));
    await finalist.getByText("later").waitFor();
    await click("button", "Make finalist");
    await finalist.getByText(MARKUP).waitFor();

    await finalist.getByRole("link", { name: "practice: cup" }).click();
    await see(`${MARKUP}\\u001b[31m`);
    await expectSound();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      click("button", "Download"),
    ]);
    expect(readFileSync(await download.path(), "latin1")).toMatch(/^PK.*agent\.ts/s);

    await click("link", /^Episode/);
    const slider = page.getByRole("slider", { name: "Tick" });
    const held = page.locator(".network").getByRole("img", { name: /held as/ });
    await slider.waitFor();
    expect(await held.count()).toBe(1);
    await slider.fill("497");
    const [, score] = (await page.locator("h1").textContent()).split("score ");
    expect(await clock()).toBe(`Tick 497 · phase 2 · score ${score}`);
    expect(await held.count()).toBeGreaterThan(10);
    await slider.press("ArrowLeft");
    await click("button", "Step back");
    expect(await clock()).toMatch(/^Tick 495 /);
    await expectSound();

    await page.getByLabel("Show").selectOption("What blue_agent_0 saw");
    await see("Out of its sight");
    expect(await held.count()).toBe(0);
    await click("button", "Play");
    await see("Tick 497 ·");
  });

  test("a stranger sees ties and a comparison, but no log", async () => {
    await cup.redoubt("submit sleep round-robin-v1");
    await server.settled();
    await page.goto(server.url);
    await see("cannot be told apart from place N");
    expect(await page.locator("svg.interval").count()).toBeGreaterThan(1);
    await expectSound();
    await click("link", "Compare two");
    await see("round-robin-v1 (A) is better");
    await expectSound();
    await page.goBack();
    await click("link", "sleep");
    await see("Only its own team and the organiser can read the log");
  });

  test("a team's token in a link signs nobody in", async () => {
    await page.goto(`${server.url}/upload#token=${token}`);
    await see("Sign in as your team");
    expect(page.url()).toBe(`${server.url}/upload`);
  });

  test("the organiser sees training runs arrive, and overlays them", async () => {
    await page.goto(`${server.url}/training#token=${server.organiserToken}`);
    await see("No training runs yet");
    const flags =
      "--scenario short.json --steps 400 --episodes-per-update 4 --evaluation-episodes 2 --backend wasm";
    await Promise.all(
      ["one", MARKUP].map((name, out) => cup.redoubt(`train ${flags} --out ${out} --name`, name)),
    );
    const lines = page
      .getByRole("img", { name: /^Score in training/ })
      .locator('[aria-label="line"]');
    await lines.nth(1).waitFor({ state: "attached" });
    await expectSound();
    await page.getByRole("checkbox", { name: /^one/ }).uncheck();
    await lines.nth(1).waitFor({ state: "detached" });
    await lines.waitFor({ state: "attached" });
  });

  const openFile = async (line) => {
    await cup.redoubt(`${line} --force --out page.html`);
    await page.goto(pathToFileURL(join(cup.folder, "page.html")).href);
  };

  test("an attack graph's replay grows as the attacker discovers it", async () => {
    const look = { type: "local", outcome: { nodes: [MARKUP] } };
    const enter = { type: "remote", outcome: { lateral: true, detectionPoint: MARKUP } };
    const nodes = {
      home: { start: true, vulnerabilities: { look } },
      [MARKUP]: { vulnerabilities: { enter } },
    };
    writeFileSync(join(cup.folder, "two.json"), JSON.stringify({ arena: "attack-graph", nodes }));
    await openFile("replay random-attacker --scenario two.json --episodes 2");
    const graph = page.getByRole("img", { name: /^home: owned/ });
    expect(await graph.locator(".node").count()).toBe(1);
    await click("button", "Next detection");
    await see("The attacker has reached its goal");
    expect([
      await graph.locator(".node.owned").count(),
      await graph.locator(".edge.remote").count(),
    ]).toEqual([2, 1]);
    await expectSound();
  });

  test("a coverage replay steps through its finds", async () => {
    await openFile("replay mutator --episodes 1");
    await click("button", "Step forward");
    expect(await clock()).toMatch(/^Run \d+ of 10000 · transitions \d+$/);
    await see(/^\d+ of \d+ functions and \d+ of \d+ blocks reached$/);
    await expectSound();
  });

  test("the honeytoken report has its charts and tables", async () => {
    await openFile("honeytokens --honeytokens HT1 --attackers 1 --episodes 300");
    await page
      .getByRole("img", { name: /^Trained attackers.*HT1: \d/ })
      .locator("rect")
      .nth(1)
      .waitFor();
    await see("HT1_v2tov1");
    await expectSound();
  });

  test("a replay file works by itself", async () => {
    await cup.redoubt(
      "replay --episodes 2 --out replay.html",
      moduleBundle(acting(""), { name: MARKUP }),
    );
    await page.goto(pathToFileURL(join(cup.folder, "replay.html")).href);
    await see(MARKUP);
    await click("button", "Next penalty");
    expect(await clock()).toMatch(/score -\d/);
    await see(/^-\d+ for /);
    await expectSound();
  });
});
