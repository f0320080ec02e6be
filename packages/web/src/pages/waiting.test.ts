import { join } from "node:path";
import { contest } from "@redoubt/cli/testing/serving";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { Store } from "@redoubt/store";
import { browsing } from "../testing/browser.ts";

describeWith("chromium")("while entries are not yet played,", () => {
  const tab = browsing();
  const cup = contest({ episodes: 6 });

  test("a final is provisional, and each entry says what it waits for", async () => {
    const snake = moduleBundle("", {
      name: "snake",
      entry: undefined,
      command: ["python3", "agent.ts"],
    });
    await cup.redoubt(
      "submit --competition cup.json",
      moduleBundle(acting(""), { name: "quick" }),
      snake,
    );
    {
      using store = new Store(join(cup.folder, "redoubt.db"));
      const finalists = store.bundles.list().map(({ hash }) => hash);
      store.competitions.close("cup", finalists);
      store.competitions.setFinal("cup", { seed: "last", finalists });
    }
    // It has no Python to play the one with.
    const server = await cup.serve("--python nowhere");
    await tab.page.goto(server.url);
    await tab.page.getByRole("row", { name: /^1 quick/ }).waitFor();
    await tab.see("Provisional: the final is still being played");
    await tab.see("for the organiser: the server cannot play it yet");
    await tab.click("link", "quick");
    await tab.see("Provisional");
    const { body } = await server.api("/boards/final-cup?format=markdown");
    expect(`${body}`).toContain("Provisional");
    expect(`${body}`).not.toContain("nowhere");
  });
});
