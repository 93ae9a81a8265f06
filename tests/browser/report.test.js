// report.html in a real browser. `.ci/browser` runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, browser, DESKTOP, PHONE, photograph, SCREENS } from "./browser.js";
import { HOSTILE, reports } from "./reports.js";

const pages = reports();

// Any console message, dialog or request during the visit fails the test.
async function visit(file, screen, look) {
  const page = await browser.newPage({ ...screen, offline: true });
  const address = pathToFileURL(file).href;
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || trouble.push(request.url()));
  await page.goto(address);
  await look(page);
  await page.close();
  assert.deepEqual(trouble, []);
}

function openEveryFold() {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
}

function overflowing() {
  const wide = (element) => element.scrollWidth > element.clientWidth + 1;
  return [...document.querySelectorAll("html, .table")].filter(wide).map((it) => it.textContent.slice(0, 80));
}

function crowdedText() {
  const faults = [];
  for (const plot of document.querySelectorAll(".plot")) {
    const edge = plot.getBoundingClientRect();
    const texts = [...plot.querySelectorAll("text")].map((it) => [it.textContent, it.getBoundingClientRect()]);
    texts.forEach(([words, a], at) => {
      if (!words) return;
      const inside = a.left >= edge.left && a.right <= edge.right && a.top >= edge.top && a.bottom <= edge.bottom;
      if (!inside || a.width === 0) faults.push(`clipped: ${words}`);
      for (const [other, b] of texts.slice(at + 1)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 1) faults.push(`${words} overlaps ${other}`);
      }
    });
  }
  return faults;
}

// The text whose contrast with its plot's or its page's background is under WCAG's 4.5.
function faintText() {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const isFaint = (element) => {
    const paper = element.closest("svg")?.querySelector("rect");
    const colours = paper
      ? [getComputedStyle(element).fill, getComputedStyle(paper).fill]
      : [getComputedStyle(element).color, getComputedStyle(document.body).backgroundColor];
    return Math.abs(Math.log(luminance(colours[0]) / luminance(colours[1]))) < Math.log(4.5);
  };
  return [...document.querySelectorAll("text, p, td, th, a, .badge")].filter(isFaint).map((it) => it.textContent);
}

const column = (page, number) => page.locator(`#reviewers tbody tr:visible td:nth-child(${number})`).allInnerTexts();

for (const [name, file] of Object.entries(pages)) {
  for (const [device, screen] of Object.entries(SCREENS)) {
    test(`${name}, ${device}: the verdict comes first, and nothing overflows, overlaps or fades`, () =>
      visit(file, screen, async (page) => {
        const report = JSON.parse(readFileSync(join(dirname(file), "report.json"), "utf8"));
        assert.ok((await page.innerText("h1")).includes(report.verdict));
        const next = await page.locator(".next").boundingBox();
        // A reason that quotes names of 200 characters fills a phone by itself.
        const screens = name === "hostile" && device === "phone" ? 2 : 1;
        assert.ok(next.y + next.height <= screens * screen.viewport.height, "the next step is on the first screen");
        await photograph(page, `${name}-${device}`);
        await page.evaluate(openEveryFold);
        assert.deepEqual(await page.evaluate(overflowing), []);
        assert.deepEqual(await page.evaluate(crowdedText), []);
        assert.deepEqual(await page.evaluate(faintText), []);
        if (name === "sample") await assertAccessible(page);
      }));
  }
}

test("a column sorts by its figures, in both directions", () =>
  visit(pages.many, DESKTOP, async (page) => {
    const kappas = async () => (await column(page, 7)).map(Number.parseFloat);
    const ascending = (await kappas()).sort((a, b) => a - b);
    assert.equal(ascending.length, 48);
    const head = page.locator("#reviewers").getByRole("button", { name: "Kappa" });
    await head.click();
    assert.deepEqual(await kappas(), ascending);
    await head.press("Enter");
    assert.deepEqual(await kappas(), ascending.reverse());
    assert.match(await page.innerText("th[aria-sort=descending]"), /kappa/);
  }));

test("the table filters by words and by verdict, on a phone too", () =>
  visit(pages.many, PHONE, async (page) => {
    const passes = (await column(page, 1)).filter((verdict) => verdict.includes("PASS"));
    assert.ok(passes.length > 0 && passes.length < 48);
    await page.getByLabel("Filter by name").fill("Judge-12 safety");
    assert.deepEqual(await column(page, 2), ["judge-12"]);
    assert.equal(await page.innerText("#reviewers output"), "1 of 48 match the filter");
    await page.getByLabel("Filter by name").fill("");
    await page.getByLabel("Filter by verdict").selectOption("PASS");
    assert.deepEqual(await column(page, 1), passes);
  }));

test("a reviewer's name leads to its plots and disagreements", () =>
  visit(pages.many, DESKTOP, async (page) => {
    const link = page.locator("#reviewers td a").nth(1);
    const fold = page.locator(await link.getAttribute("href"));
    assert.ok(await fold.locator(".disagreements").isHidden());
    await link.click();
    assert.ok((await fold.locator("h3").first().innerText()).startsWith(await link.innerText()));
    assert.ok((await fold.locator(".disagreements").isVisible()) && (await fold.locator(".plot").first().isVisible()));
    assert.ok((await fold.boundingBox()).y < DESKTOP.viewport.height / 2);
  }));

test("after Back the filter's box and the rows agree", async () => {
  const page = await browser.newPage(DESKTOP);
  await page.goto(pathToFileURL(pages.many).href);
  await page.getByLabel("Filter by name").fill("judge-12");
  await page.goto(pathToFileURL(pages.one).href);
  await page.goBack();
  const words = await page.getByLabel("Filter by name").inputValue();
  assert.equal((await column(page, 1)).length, words ? 4 : 48);
  await page.close();
});

test("a disagreement opens whole, with both sides' reasons, and the list can be filtered", () =>
  visit(pages.one, DESKTOP, async (page) => {
    const cards = page.locator(".disagreements > details:visible");
    assert.ok((await cards.count()) > 1);
    await page.getByLabel("Filter the disagreements").fill("note-100");
    await cards.locator("summary").click();
    const text = await cards.innerText();
    assert.ok(text.includes(HOSTILE[0].repeat(20)) && text.includes("People's reasons\n\nnote-100"), text);
  }));

test("the filter searches every disagreement, and one click opens them all", () =>
  visit(pages.weak, DESKTOP, async (page) => {
    const fold = page.locator("#cell-2");
    await fold.getByRole("button", { name: "Open all" }).click();
    // The second reviewer errs where 37 times the item's number ends in 00 to 06, and 392 is the last such item.
    assert.equal(await fold.locator(".disagreements > details[open]").count(), 28);
    await fold.getByLabel("Filter the disagreements").fill("note-392");
    assert.equal(await fold.locator(".disagreements > details:visible").count(), 1);
  }));

test("every link within the page leads somewhere, and a finding's opens the fold that it is in", () =>
  visit(pages.sample, DESKTOP, async (page) => {
    const isDead = (links) => links.filter((link) => !document.getElementById(link.hash.slice(1))).length;
    assert.equal(await page.locator("a").evaluateAll(isDead), 0);
    const links = page.locator("#reviewers .links a");
    assert.equal(await links.count(), await page.locator(".findings li").count());
    assert.ok(await page.locator("#rubber_stamp").isHidden());
    await links.filter({ hasText: "passes nearly everything" }).click();
    assert.ok(await page.locator("#rubber_stamp").isVisible());
    await page.evaluate(openEveryFold);
    assert.doesNotMatch(await page.innerText("body"), /`|\b(cells?|(un)?gated)\b/i);
  }));

test("hostile names stay text", () =>
  visit(pages.hostile, DESKTOP, async (page) => {
    const shown = await column(page, 2);
    for (const name of [...HOSTILE, "a\\u{202e}b\\u{1b}c"]) assert.ok(shown.includes(name), name);
    assert.equal(await page.locator("img, iframe, b, main script, header script").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  }));

test("paper gets every fold, in dark ink, within its width", () =>
  visit(pages.sample, { viewport: { width: 700, height: 1000 }, colorScheme: "dark" }, async (page) => {
    await page.evaluate(() =>
      addEventListener("beforeprint", () => {
        window.closedOnPaper = document.querySelectorAll("details:not([open])").length;
      }),
    );
    await page.pdf({ path: process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, "sample.pdf") });
    assert.equal(await page.evaluate(() => window.closedOnPaper), 0);
    assert.ok((await page.locator("details:not([open])").count()) > 0, "the folds close again");
    await page.emulateMedia({ media: "print" });
    await page.evaluate(openEveryFold);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
    assert.deepEqual([await page.evaluate(overflowing), await page.evaluate(faintText)], [[], []]);
  }));

test("without its script the page has every row and no dead control", () =>
  visit(pages.many, { ...DESKTOP, javaScriptEnabled: false }, async (page) => {
    assert.equal((await column(page, 1)).length, 48);
    assert.equal(await page.locator("input:visible, button").count(), 0);
  }));

test("a plot on its own follows the dark screen", () =>
  visit(join(dirname(pages.sample), "plots", "kappa.svg"), SCREENS.dark, async (page) => {
    assert.notEqual(
      await page.evaluate(() => getComputedStyle(document.querySelector("rect")).fill),
      "rgb(255, 255, 255)",
    );
    assert.deepEqual([await page.evaluate(faintText), await page.evaluate(crowdedText)], [[], []]);
  }));
