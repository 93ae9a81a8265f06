// What the tests of the report and of the server share.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1200, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
export const SCREENS = { desktop: DESKTOP, phone: PHONE, dark: { ...DESKTOP, colorScheme: "dark" } };

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["gpu", "quic", "background-networking", "component-update", "sync"].map((it) => `--disable-${it}`),
});
after(() => browser.close());

export async function photograph(page, name, { fullPage } = { fullPage: true }) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage });
  }
}

// Holds the page to axe's rules for WCAG 2.2 at level AA, and to its best practices.
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
  const { violations } = await page.evaluate((runOnly) => axe.run({ runOnly, preload: false }), tags);
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
    [],
  );
}
