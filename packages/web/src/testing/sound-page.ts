import { readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";

export const MARKUP = `</script><img src=x onerror="document.title='ran'">`;
const AXE = readFileSync(installedPath("node_modules/axe-core/axe.min.js"), "utf8");

export async function expectAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate("axe.run()");
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** No accessibility fault, no element made from users' text, and on a phone no sideways scrolling. */
export async function expectSoundPage(page) {
  await expectAccessible(page);
  expect(await page.locator('img[src="x"], b').count()).toBe(0);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= 360);
  await page.setViewportSize({ width: 1280, height: 720 });
}
