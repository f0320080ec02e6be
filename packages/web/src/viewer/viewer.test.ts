import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { workspace } from "@redoubt/cli/testing/redoubt";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { browsing } from "../testing/browser.ts";
import { expectSoundPage, MARKUP } from "../testing/sound-page.ts";

describeWith("chromium")("a file that a command writes", () => {
  const tab = browsing();
  const { see, click, clock, address } = tab;
  const place = workspace();
  const card = (title) =>
    tab.page.locator(".card", { has: tab.page.getByRole("heading", { name: title }) });
  async function openFile(line, ...more) {
    const { stdout } = await place.redoubt(`${line} --force --out page.html --json`, ...more);
    await tab.page.goto(pathToFileURL(join(place.folder, "page.html")).href);
    return JSON.parse(stdout);
  }
  const isOnScreen = (locator) =>
    tab.page.waitForFunction((element) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      return element
        .closest(".card")
        .contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    }, locator);

  test("opens an enterprise replay at --tick and --as, and says where and why points were lost", async () => {
    const { page } = tab;
    const bundle = moduleBundle(acting(""), { name: MARKUP });
    const { recording } = await openFile("replay --episodes 1 --tick 40 --as BLUE_AGENT_1", bundle);
    await see(MARKUP);
    expect(await clock()).toMatch(/^Tick 40 /);
    await see("Every alert that it saw");
    expect(await page.locator("main").textContent()).not.toMatch(
      /penalty|failed work|red_agent|Worst|phish/i,
    );
    await page.getByLabel("Show").selectOption("The truth");

    const paid = recording.frames.flatMap(({ penalties }, tick) =>
      penalties.map((each) => ({ ...each, tick })),
    );
    const worstBy = (key) =>
      [...Map.groupBy(paid, (each) => each[key])]
        .map(([value, all]) => [value, all.reduce((sum, { points }) => sum + points, 0)])
        .sort((a, b) => a[1] - b[1])[0];
    await click("button", "Worst tick");
    expect(await clock()).toMatch(`Tick ${worstBy("tick")[0]} `);
    await see(/failed work on .*: red_agent_\d degraded it at tick \d+/);
    const phishedAt = recording.frames.findIndex(({ hosts }) =>
      hosts.some(({ isPhished }) => isPhished),
    );
    await page.getByRole("slider").fill(`${phishedAt}`);
    await card("In this tick").getByText("its user falls for phishing").first().waitFor();
    await expectSoundPage(page);

    const curve = page.locator(".cursor");
    const { width } = await curve.boundingBox();
    await curve.click({ position: { x: (width * 100) / 497, y: 20 } });
    expect(await clock()).toMatch(/^Tick 100 /);
    expect(
      await page.locator('.curve [aria-label="x-axis tick label"] text').allTextContents(),
    ).toEqual(["0", "100", "200", "300", "400"]);

    await click("button", "Play");
    await card("Costliest hosts").getByRole("button").first().click();
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await isOnScreen(await page.locator(".network .followed").elementHandle());
    const [host, points] = worstBy("host");
    expect(await card("Costliest hosts").locator(".number").first().textContent()).toBe(
      `${points}`,
    );
    await card(/^The story of/)
      .getByText(/held as user/)
      .first()
      .waitFor();

    const shown = await clock();
    await address(new RegExp(`#tick=${shown.split(" ")[1]}&host=${recording.hosts[host].name}$`));
    await page.reload();
    expect([await clock(), await page.getByLabel("Show").inputValue()]).toEqual([shown, ""]);
  });

  test("grows an attack graph as it is discovered, and keeps its detections in sight", async () => {
    const look = { type: "local", outcome: { nodes: [MARKUP] } };
    const enter = { type: "remote", outcome: { lateral: true, detectionPoint: MARKUP } };
    const nodes = {
      home: { start: true, vulnerabilities: { look } },
      [MARKUP]: { vulnerabilities: { enter } },
    };
    writeFileSync(join(place.folder, "two.json"), JSON.stringify({ arena: "attack-graph", nodes }));
    await openFile("replay random-attacker --scenario two.json --episodes 2");
    const graph = tab.page.getByRole("img", { name: /^home: owned/ });
    await graph.waitFor();
    const counts = () =>
      Promise.all(
        [".node", ".node.owned", ".edge.remote", ".detections"].map((part) =>
          graph.locator(part).count(),
        ),
      );
    expect(await counts()).toEqual([1, 1, 0, 0]);
    await click("button", "Next detection");
    await see("The attacker has reached its goal");
    expect(await counts()).toEqual([2, 2, 1, 1]);
    await expectSoundPage(tab.page);
    await tab.page.getByLabel("Show").selectOption("What attacker saw");
    expect(await counts()).toEqual([2, 2, 1, 0]);
  });

  test("fits a large graph to its box, and zooms", async () => {
    const { page } = tab;
    await openFile(
      "replay deep-q --scenario chain-100 --defender scan-and-reimage --episodes 1 --max-steps 200",
    );
    const viewport = page.locator(".viewport");
    await isOnScreen(await viewport.locator(".node").first().elementHandle());
    await page.getByRole("slider").fill("200");
    const overflows = () =>
      viewport.evaluate(
        (box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth,
      );
    expect(await viewport.locator(".node").count()).toBeGreaterThan(25);
    expect(await viewport.locator(".detections").count()).toBeGreaterThan(0);
    expect(await overflows()).toBe(false);
    await click("button", "Full size");
    await address(/zoom=100/);
    expect(await overflows()).toBe(true);
    await click("button", /^Fit$/);
    expect(await overflows()).toBe(false);
  });

  test("shows a graph's defender only what it saw", async () => {
    await openFile("replay triage --episodes 1 --as defender");
    await click("button", "Next sighting");
    expect(await clock()).toMatch(/^Step [1-9]/);
    expect(await tab.page.locator(".graph").count()).toBe(0);
  });

  test("steps through a fuzzer's finds, as text and as bytes", async () => {
    const { recording } = await openFile("replay mutator --episodes 1 --tick 10000");
    await click("button", "Step back");
    const { run, input } = recording.finds.at(-2);
    expect(await clock()).toMatch(`Run ${run} of 10000`);
    const [text, dump] = await card(/^This input/)
      .locator("pre")
      .allTextContents();
    const read = JSON.parse(
      text.replace(/\\(x|\\)/g, (_, kind) => (kind === "x" ? "\\u00" : "\\\\")),
    );
    expect(Buffer.from(read, "latin1").toString("hex")).toBe(input);
    expect(dump).toMatch(`0000  ${input.slice(0, 2)} ${input.slice(2, 4)}`);
    await see(/^\d+ of \d+ functions and \d+ of \d+ blocks reached$/);
    await expectSoundPage(tab.page);
  });

  test("says what a honeytoken study played, above its charts and tables", async () => {
    await openFile(
      "honeytokens --scenario web+HT1 --defender random-events --attackers 1 --episodes 300",
    );
    await see(
      "web against random-events, seed 0. Each combination meets 1 new tabular-q attacker. Each of those learns for 300 episodes",
    );
    await tab.page
      .getByRole("img", { name: /^Trained attackers.* none: .*; HT1: [^;]+$/ })
      .locator("rect")
      .nth(1)
      .waitFor({ state: "attached" });
    await see("HT1_v2tov1");
    await expectSoundPage(tab.page);
  });
});
