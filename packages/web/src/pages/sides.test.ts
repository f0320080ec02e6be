import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { contest } from "@redoubt/cli/testing/serving";
import { describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { browsing } from "../testing/browser.ts";
import { expectSoundPage, MARKUP } from "../testing/sound-page.ts";

describeWith("chromium")("a competition for both sides", () => {
  const tab = browsing();

  test("has a cross table, says who has failed, and replays red's view", async () => {
    const { page, see } = tab;
    const cup = contest({ side: "both", episodes: 6 });
    const broken = moduleBundle("export default () => ({ act() { throw 1; } });", {
      name: MARKUP,
      side: "red",
    });
    await cup.redoubt("submit --competition cup.json round-robin-v1 saboteur", broken);
    const { url, settled } = await cup.serve();
    await settled("practice-cup@red");
    await settled("practice-cup@blue");

    await page.goto(`${url}/boards/practice-cup@blue`);
    await see("count in nobody's mean");
    const headings = await page.getByLabel("The cross table").locator("thead th").allTextContents();
    expect(headings).toEqual(["Submission", "Worst opponent", "finite-state", "saboteur"]);
    await expectSoundPage(page);

    await cup.redoubt(
      "replay saboteur --blue round-robin-v1 --as red_agent_0 --tick 29 --out red.html",
    );
    await page.goto(pathToFileURL(join(cup.folder, "red.html")).href);
    await see("Every action that it took");
    const text = await page.locator("main").textContent();
    expect(text).toMatch(/red_agent_0: .* succeeded/);
    expect(text).not.toMatch(/red_agent_[1-5]: |Analyse|: \w+ alert/);
    await expectSoundPage(page);
  });
});
