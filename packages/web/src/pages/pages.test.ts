// The tests share one server, and each builds on what the earlier ones stored.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { contest, zipOf } from "@redoubt/cli/testing/serving";
import { acting, describeWith, FIREFOX, moduleBundle } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import puppeteer from "puppeteer-core";
import { browsing } from "../testing/browser.ts";
import { expectAccessible, expectSoundPage, MARKUP } from "../testing/sound-page.ts";

const cup = contest(
  { scenarios: ["cage4"], episodes: 20, wrappers: ["padding"] },
  {
    "race.json": {
      description: MARKUP,
      scenarios: ["chain-4"],
      episodes: 30,
      seed: "it's 1",
      limits: { memoryMb: 777 },
      deadline: "2099-03-01T17:00Z",
    },
  },
);
let server, token;

beforeAll(async () => {
  [token, server] = [
    await cup.tokenFor(`<b>${MARKUP}`),
    await cup.serve("", "--competition cup.json,race.json"),
  ];
});

function visiting() {
  const tab = browsing();
  const go = (path) => tab.page.goto(server.url + path);
  return Object.assign(tab, {
    go,
    goAsOrganiser: (path) => go(`${path}#token=${server.organiserToken}`),
    expectSound: () => expectSoundPage(tab.page),
    row: (name) => tab.page.getByRole("row", { name }),
    async signIn(typed) {
      await tab.page.getByLabel("Team token").fill(typed);
      await tab.page.keyboard.press("Enter");
    },
    async upload(file) {
      const path = join(cup.folder, "sent.zip");
      writeFileSync(path, file);
      await tab.page.getByLabel("Bundle, as a zip").setInputFiles(path);
      await tab.click("button", /^Upload$/);
    },
  });
}

describeWith("chromium")("in Chromium,", () => {
  const tab = visiting();
  const {
    see,
    click,
    clock,
    stat,
    address,
    download,
    go,
    goAsOrganiser,
    expectSound,
    row,
    signIn,
    upload,
  } = tab;

  describe("a competition explains itself:", () => {
    test("a team signs in, mends a refused zip, tells its versions apart and picks a finalist", async () => {
      const { page } = tab;
      const watcher = await tab.open(server.url);
      await see("redoubt evaluate sentinel", watcher);
      await page.bringToFront();
      await go("/");
      await click("link", "upload a bundle");
      await signIn("rdbt_wrong");
      await see("The token is unknown or revoked.");
      await signIn(` ${token} `);

      await upload("no zip");
      await see("not a readable zip");
      const input = page.getByLabel("Bundle, as a zip");
      expect(await input.inputValue()).toBe("");
      await input.setInputFiles(join(cup.folder, "sent.zip"));
      writeFileSync(join(cup.folder, "sent.zip"), "packed again, after it was chosen");
      await click("button", /^Upload$/);
      await see(/sent.zip has changed since you chose it/i);

      const code = acting(`if (tick === 0) console.log(${JSON.stringify(`${MARKUP}\u001b[31m`)})`);
      await upload(await zipOf(code, { name: MARKUP, technique: MARKUP }));
      await see("Rank 1,");
      await upload(await zipOf(acting(""), { name: MARKUP }));
      await row(/v2 Finalist/).waitFor();
      await click("button", "Make finalist");
      await row(/v1 Finalist/).waitFor();
      await expectSound();
      await watcher
        .getByRole("row", { name: /^1 .*onerror.* v1 Finalist Yours .* \d+ \w+ 20\d\d, \d\d:\d\d/ })
        .waitFor();

      await row(/v1/).getByRole("link", { name: "cup (open)" }).click();
      await see(`${MARKUP}\\u001b[31m`);
      await expectSound();
      expect((await download("Download bundle")).toString("latin1")).toMatch(/^PK.*agent\.ts/s);

      await click("button", "Sign out");
      await watcher.getByRole("button", { name: "Sign out" }).waitFor({ state: "detached" });
    });

    test.each([
      ["race", /init my-agent --arena attack-graph/, "practice-race"],
      // Its starter needs a wrapper that it forbids.
      ["cup", /^cp -r/, "practice-cup"],
    ])(
      "the steps on the rules of %s make a bundle that it takes, and scores alike",
      async (id, start, board) => {
        await go(`/rules/${id}`);
        await see("How to enter");
        const [, ...steps] = await tab.page.locator(".command").allTextContents();
        expect(steps[0]).toMatch(start);
        const script = steps
          .join("\n")
          .replaceAll("npx redoubt", `node ${installedPath("dist/cli.js")}`)
          .replace("node_modules/redoubt", installedPath("."))
          .replace(/evaluate .*/, "$& --json > score.json");
        execFileSync("sh", ["-ec", `mkdir ${id}; cd ${id}\n${script}`], { cwd: cup.folder });
        const made = (name) => readFileSync(join(cup.folder, id, name));
        const { body } = await server.upload(await cup.tokenFor(`for ${id}`), made("my-agent.zip"));
        const entries = await server.settled(board);
        expect(entries.find(({ bundle }) => bundle === body.bundle).mean).toBe(
          JSON.parse(made("score.json")).results[0].mean,
        );
      },
    );

    test("its rules are on a page, with the release that scores it", async () => {
      await go("/rules");
      await address(/rules\/cup$/);
      expect(await tab.page.locator(".tags").textContent()).toBe("padding");
      await row("cage4 against finite-state Comes with Redoubt 100%").waitFor();
      await tab.page.getByLabel("Competition").selectOption("race");
      await see(MARKUP);
      await see(/Uploads are open until .*March 2099/);
      await row("Memory for each process 777 MB").waitFor();
      expect([await stat("Arena"), await stat("You play")]).toEqual(["attack-graph", "attacker"]);
      await expectSound();

      const [, url] = (await tab.page.locator(".command").first().textContent()).match(
        /curl -fO (\S+)/,
      );
      const input = Buffer.from(await (await fetch(url)).arrayBuffer());
      expect(execFileSync("tar", ["tz"], { input, encoding: "utf8" }).split("\n")).toEqual(
        expect.arrayContaining([
          "package/dist/cli.js",
          "package/scenarios/cage4.json",
          "package/docs/agents.md",
        ]),
      );
      expect(existsSync(installedPath("dist/cli.js"))).toBe(true);
    });

    test("the organiser sees every upload, and why an agent of their own failed", async () => {
      await cup.redoubt(
        "evaluate --episodes 1",
        moduleBundle(acting('throw new Error("my own slip")'), { name: "slip" }),
      );
      await goAsOrganiser("/upload");
      await row(/^my-agent Finalist for race .* Rank 1/).waitFor();
      expect([await stat("Teams"), await stat("Uploads")]).toEqual(["3", "4"]);
      await expectSound();
      await click("link", "Leaderboard");
      await tab.page
        .getByLabel("Ranking")
        .selectOption("cage4 against finite-state, 1 episode, seed 0");
      await click("link", "slip");
      await see("my own slip");
      expect((await server.api("/teams", token)).code).toBe(403);
    });

    test("a revoked token signs out and leaves the public pages, and no address shows JSON", async () => {
      await go("/upload");
      await signIn(await cup.tokenFor("leavers"));
      await see("Upload as leavers");
      await cup.redoubt("token revoke leavers");
      await click("link", "Leaderboard");
      await see("Your token is no longer in force");
      await row(/^1 /).first().waitFor();
      await go("/leaderboard");
      await address(/boards\/practice-cup$/);
      expect((await go("/no/such")).status()).toBe(404);
      await see("No such page");
      await go(`/upload#token=${token}`);
      await see("Sign in as your team");
      expect(tab.page.url()).toBe(`${server.url}/upload`);
    });
  });

  describe("a view is its address:", () => {
    test("the metric goes along to an entry and a comparison, whose pair stays", async () => {
      await cup.redoubt("submit deep-q random-attacker --competition race.json");
      await server.settled("practice-race");
      await go("/boards/practice-race");
      await row(/^1 my-agent/).waitFor();
      await tab.page.getByLabel("Rank by").selectOption("Steps to goal");
      await row(/^1 deep-q/)
        .getByRole("link")
        .click();
      expect(await stat("Rank by steps to goal")).toBe("1");
      await expectSound();
      const link = await tab.page
        .getByRole("link", { name: "Compare with another" })
        .getAttribute("href");
      expect(link).toMatch(/\?a=\w{64}&b=\w{64}&by=stepsToGoal$/);
      await go(link.replace(/&b=\w+/, ""));
      await see(/deep-q \(A\) is better: its steps to goal is [\d.]+ lower/);
      expect(tab.page.url()).toBe(server.url + link);
      await expectSound();
    });

    test("a replay's tick and viewpoint are in its link, and in the file that it downloads", async () => {
      const { page } = tab;
      await cup.redoubt("submit sleep --competition cup.json");
      await server.settled();
      await go("/");
      await click("link", "sleep");
      await see("Only its own team and the organiser can read the log");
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
      await page.getByLabel("Show").selectOption("What blue_agent_0 saw");
      await see("Out of its sight");
      expect(await held.count()).toBe(0);

      const file = join(cup.folder, "saved.html");
      writeFileSync(file, await download("Download"));
      for (const url of [await address(/tick=495&as=blue_agent_0$/), pathToFileURL(file).href]) {
        const copy = await tab.open(url);
        expect(await clock(copy)).toMatch(/^Tick 495 /);
        expect(await copy.getByLabel("Show").inputValue()).toBe("blue_agent_0");
        await copy.close();
      }
      await click("button", "Play");
      await address(/tick=497/);
    });
  });

  describe("no claim goes beyond the data:", () => {
    test("one episode has no interval and no winner, and an unreached goal is said to be", async () => {
      await cup.redoubt("evaluate deep-q random-attacker --episodes 1 --max-steps 50");
      await cup.redoubt("evaluate deep-q --episodes 1 --max-steps 60");
      await goAsOrganiser("/");
      await tab.page
        .getByLabel("Ranking")
        .selectOption("chain-10, 1 episode, seed 0 (maxSteps 50)");
      await row(/^2 ≈1 random-attacker .* never reached [\d.]+ unknown$/).waitFor();
      expect(await tab.page.locator("svg.interval").count()).toBe(0);
      await click("link", "Compare two");
      await see("They cannot be told apart.From 1 episode there is no interval");
    });

    test("training runs show their metric, best value and settings, keep their colours, and are seen to be killed", async () => {
      const { page } = tab;
      await goAsOrganiser("/training");
      await see("No training runs yet");
      const common =
        "--episodes-per-update 4 --evaluation-episodes 2 --evaluate-every 1 --workers 1";
      const { best } = await cup.json(
        `train ${common} --scenario short.json --steps 400 --backend wasm --out blue --name`,
        MARKUP,
      );
      await page
        .getByRole("checkbox", { name: `Best score: ${best.evaluation.toFixed(1)}` })
        .waitFor();
      const { child } = cup.start(
        `train ${common} --algorithm tabular-q --scenario chain-4 --minutes 2 --out red`,
      );
      const chart = page.getByRole("img", {
        name: /^Evaluation.*Steps to goal .*lower is better. The last values are red: [\d.]+$/,
      });
      await chart.waitFor().finally(() => child.kill("SIGKILL"));
      await once(child, "close");
      await page.getByRole("checkbox", { name: /^red killed Best steps to goal/ }).waitFor();
      await row("--algorithm tabular-q ppo").waitFor();
      await expectSound();

      const colour = () => chart.locator('[aria-label="line"]').getAttribute("stroke");
      const before = await colour();
      await page.getByRole("checkbox", { name: /onerror/ }).uncheck();
      await page.reload();
      expect([before, await colour()]).toEqual(["var(--series-1)", "var(--series-1)"]);
      expect(await page.getByRole("img", { name: /^Score in training/ }).count()).toBe(1);
    });
  });

  test("a board can be taken away: as the command's CSV and Markdown, or as a copy", async () => {
    await go("/boards/practice-race?by=stepsToGoal");
    await row(/^3 /).waitFor();
    for (const format of ["CSV", "Markdown"]) {
      const { stdout } = await cup.redoubt(
        `leaderboard --competition race.json --by stepsToGoal --format ${format.toLowerCase()}`,
      );
      expect(`${await download(`Download ${format}`)}`).toBe(stdout);
    }
    const copied = await tab.page.locator(".standings").evaluate((table) => {
      getSelection().selectAllChildren(table);
      return getSelection().toString();
    });
    const [header, first, ...rest] = copied
      .trim()
      .split("\n")
      .map((line) => line.trim().split("\t"));
    expect(header).toEqual([
      "Rank",
      "Submission",
      "Team",
      "Bundle",
      "Date",
      "Mean score",
      "Steps to goal",
      "95% interval",
    ]);
    expect([first[0], first[2], first[6], first[7]]).toEqual([
      "1",
      "Redoubt",
      "10.0",
      "10.0 to 10.0",
    ]);
    expect(rest.map(({ length }) => length)).toEqual([8, 8]);
    await expectSound();
  });
});

// Playwright needs a build of its own, or commands that an ESR lacks. Puppeteer drives a stock Firefox.
describeWith("firefox")("in Firefox,", () => {
  let browser, page;
  const errors = [];
  beforeAll(async () => {
    browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: FIREFOX,
      defaultViewport: { width: 1280, height: 720 },
    });
    [page] = await browser.pages();
    page.on("pageerror", (error) => errors.push(error.message));
  });
  afterEach(() => expect(errors).toEqual([]));
  afterAll(() => browser.close());

  const see = (text) =>
    page.waitForFunction(`document.body.innerText.includes(${JSON.stringify(text)})`);
  const click = (tag, text) =>
    page.locator(`::-p-xpath(//${tag}[starts-with(., "${text}")])`).click();
  const clock = () =>
    page
      .locator(".clock")
      .map((element) => element.textContent)
      .wait();

  test("a team reads the rules, uploads, finds its rank, and links to a moment of its replay", async () => {
    await page.goto(`${server.url}/rules/cup`);
    await click("a", "upload the zip");
    await page.locator("[name=token]").fill(await cup.tokenFor("Foxes"));
    await click("button", "Sign in");
    const zip = join(cup.folder, "fox.zip");
    writeFileSync(zip, await zipOf(acting(""), { name: "fox" }));
    await (await page.waitForSelector("[name=zip]")).uploadFile(zip);
    await click("button", "Upload");
    await see("cup (open) Rank");
    await click("a", "Leaderboard");
    await see("fox Finalist Yours\tFoxes");
    await expectAccessible(page);
    await click("a", "fox");
    await click("a", "Episode");
    await click("button", "Worst tick");
    await page.waitForFunction("/tick=[1-9]/.test(location.search)");
    const shown = await clock();
    await page.reload();
    expect(await clock()).toBe(shown);
    await expectAccessible(page);
  });

  test("the organiser's link opens the training page, and the replay of a file works", async () => {
    await page.goto(`${server.url}/training#token=${server.organiserToken}`);
    await see("Organiser");
    await cup.redoubt("replay deep-q --episodes 1 --tick 9 --out graph.html");
    await page.goto(pathToFileURL(join(cup.folder, "graph.html")).href);
    await click("button", "Step forward");
    await page.waitForSelector(".viewport .node.owned");
    expect([await clock(), await page.evaluate("location.hash")]).toEqual([
      expect.stringMatching(/^Step 10 /),
      "#tick=10",
    ]);
  });
});
