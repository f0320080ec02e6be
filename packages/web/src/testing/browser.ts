import { readFileSync } from "node:fs";
import { CHROMIUM } from "@redoubt/runner/testing/bundles";
import { chromium } from "playwright-core";

/** One Chromium for a suite, and for each test a fresh profile, whose pages must not throw or reach another host. */
export function browsing() {
  let browser, context, troubles;
  const tab = {
    page: null,
    /** Another page of the same profile. */
    async open(url) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },
    see: (text, page = tab.page) => page.getByText(text).first().waitFor(),
    click: (role, name) => tab.page.getByRole(role, { name }).first().click(),
    clock: (page = tab.page) => page.locator(".clock").textContent(),
    stat: (name) =>
      tab.page
        .locator(".stats div", { has: tab.page.getByText(name, { exact: true }) })
        .locator("dd")
        .textContent(),
    /** The address, once it matches. */
    async address(pattern) {
      await tab.page.waitForFunction(
        (source) => new RegExp(source).test(location.href),
        pattern.source,
      );
      return tab.page.evaluate("location.href");
    },
    async download(button) {
      const [file] = await Promise.all([
        tab.page.waitForEvent("download"),
        tab.click("button", button),
      ]);
      return readFileSync(await file.path());
    },
  };
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());
  beforeEach(async () => {
    context = await browser.newContext({ viewport: { width: 1280, height: 720 }, locale: "en-GB" });
    troubles = [];
    context.on("weberror", (error) => troubles.push(error.error().message));
    context.on("request", (request) => {
      if (!/^(file:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()))
        troubles.push(request.url());
    });
    tab.page = await context.newPage();
  });
  afterEach(async () => {
    await context.close();
    expect(troubles).toEqual([]);
  });
  return tab;
}
