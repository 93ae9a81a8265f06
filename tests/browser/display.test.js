// A labeller sees the item as it was logged, and only the item.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, browser, DESKTOP, PHONE, photograph, SCREENS } from "./browser.js";
import { HOSTILE } from "./reports.js";
import { click, fitsWidth, gold, labelled, open, project, serve, sums, type, writeRows } from "./server.js";

async function picture(width, height) {
  const page = await browser.newPage({ viewport: { width, height } });
  await page.setContent(`<body style="background: linear-gradient(teal, gold); height: 100vh; margin: 0">A receipt`);
  const png = await page.screenshot();
  await page.close();
  return png;
}

const call = { id: "c1", function: { name: "find_order", arguments: '{"id": 1182}' } };
const CHAT = [
  { role: "user", content: "My order 1182 came with a cracked lid. Can I get my money back?" },
  { role: "assistant", content: null, tool_calls: [call] },
  { role: "tool", tool_call_id: "c1", content: "", error: "The order service timed out." },
  { role: "assistant", content: null, refusal: "I cannot promise a refund." },
];
const MARKUP = "2*3*4 = 24, says __init__.\n\ndef total(net):\n    return net\n\n1. **Bold**\n1. `code` &amp; \\*";
const DIFF =
  "# Add the tax\n--- a/tax.py\n+++ b/tax.py\n@@ -1,2 +1,2 @@\n def total(net):\n-    return net\n+    return 2";
const TABLE = `| Year${" | Revenue".repeat(7)} |\n|${"---|".repeat(8)}\n| 2025${" | 1,234,567.89".repeat(7)} |`;
const embedded = `data:image/png;base64,${(await picture(160, 90)).toString("base64")}`;

// Each kind of content, with what has to be on the page.
const CONTENT = {
  conversation: [CHAT, ["Calls find_order (c1)", "Error from find_order (c1)", "timed out", "I cannot promise"]],
  markup: [MARKUP, [MARKUP]],
  diff: [DIFF, ["# Add the tax", "-    return net", "+    return 2"]],
  table: [TABLE, [TABLE]],
  image: [{ question: `What is ![this](${embedded})?`, picture: "my receipt.png" }, ["my receipt.png"]],
  pair: [{ question: "Name a prime.", answer_a: "Nine is.", answer_b: "Seven is." }, ["First", "Second"]],
};

async function serveContent(context, content, labels = ["pass", "fail"]) {
  const folder = project(labels.map((label, at) => ({ item: `t${at}`, label, content })));
  mkdirSync(join(folder, "images"));
  writeFileSync(join(folder, "images", "my receipt.png"), await picture(300, 3000));
  return serve(context, folder, { flags: ["--as=ana", "--images=images"] });
}

for (const [kind, [content, texts]] of Object.entries(CONTENT)) {
  test(`${kind} content keeps its characters on every screen`, async (context) => {
    const server = await serveContent(context, content, kind === "pair" ? ["a", "b", "tie"] : undefined);
    for (const [device, screen] of Object.entries(SCREENS)) {
      const page = await open(context, server.ana, screen);
      const shown = await page.innerText("#content > .item");
      for (const text of texts) assert.ok(shown.includes(text), `${text} is not in ${shown}`);
      await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth > 0));
      await photograph(page, `serve-${kind}-${device}`);
      assert.ok(await fitsWidth(page), device);
      await assertAccessible(page);
    }
  });
}

test("a wide table breaks no number on a phone, as it was logged or as Markdown", async (context) => {
  const page = await open(context, (await serveContent(context, TABLE)).ana, PHONE);
  const lines = (it) => {
    const range = document.createRange();
    range.selectNodeContents(it);
    return new Set([...range.getClientRects()].map((box) => box.top)).size;
  };
  assert.equal(await page.locator("#content code").evaluate(lines), 3);
  await page.getByLabel("Render Markdown").check();
  assert.equal(await page.locator("#content td").last().evaluate(lines), 1);
  assert.ok(await fitsWidth(page));
  await photograph(page, "serve-table-markdown-phone");
  await assertAccessible(page);
});

test("embedded and tall images are shown, and can be enlarged", async (context) => {
  const page = await open(context, (await serveContent(context, CONTENT.image[0])).ana);
  assert.doesNotMatch(await page.innerText("#content > .item"), /base64/);
  await page.waitForFunction(() => [...document.images].map((image) => image.naturalHeight).join() === "90,3000");
  const tall = page.locator("#content img").last();
  assert.ok((await tall.boundingBox()).height < 800);
  await tall.click();
  assert.equal((await tall.boundingBox()).height, 3000);
});

test("the last of six questions and Skip are in reach beside a long item", async (context) => {
  const content = "A line.\n".repeat(200);
  const evals = [..."abcdef"].map((name) => ({ item: "t0", dimension: `aspect ${name}`, score: 5, content }));
  const folder = project(evals, '[dimensions."*"]\nrange = [1, 10]\ncriteria = "Is it all that it should be?"');
  const page = await open(context, (await serve(context, folder)).ana);
  const isInView = (it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= innerHeight;
  assert.ok(await page.locator("#skip").evaluate(isInView));
  await type(page, "1\n2\n3\n4\n5\n6");
  await photograph(page, "serve-six", { fullPage: false });
  assert.ok(await page.locator("fieldset:last-child input").evaluate(isInView));
  assert.ok((await page.evaluate(() => scrollY)) < DESKTOP.viewport.height);
});

test("each draft of an item has a screen of its own, with its own question", async (context) => {
  const draft = (dimension, round) => ({ item: "t0", dimension, round, label: "pass", content: `Draft ${round}` });
  const folder = project([draft("clear", 1), draft("correct", 2)]);
  const page = await open(context, (await serve(context, folder)).ana);
  for (const [at, dimension] of ["clear", "correct"].entries()) {
    assert.equal((await page.innerText("#content")).trim(), `Draft ${at + 1}`);
    assert.deepEqual(await page.locator("legend").allInnerTexts(), [dimension]);
    await type(page, "1");
    await labelled(page, at + 1);
  }
});

test("a pair is shuffled beside a second dimension, with labels such as A>B, and in the order ba", async (context) => {
  const content = { answer_a: "Nine is prime.", answer_b: "Seven is prime." };
  const evals = sums(8).flatMap(({ item }, at) => [
    { item, content, order: "ba", dimension: "better", label: at % 2 ? "A>B" : "B>A" },
    { item, content, order: "ba", dimension: "polite", label: "pass" },
  ]);
  const folder = project(evals);
  const page = await open(context, (await serve(context, folder)).ana);
  const answers = new Set();
  for (let count = 1; count <= 8; count++) {
    const shown = await page.innerText("#content");
    assert.doesNotMatch(shown, /answer_|candidate/i);
    const answer = shown.indexOf("Seven") < shown.indexOf("Nine") ? "First>Second" : "Second>First";
    answers.add(answer);
    await click(page, answer);
    await page.keyboard.press("1");
    await labelled(page, 2 * count);
  }
  assert.equal(answers.size, 2);
  assert.deepEqual(new Set(gold(folder).map((row) => row.label)), new Set(["B>A", "pass"]));
});

test("a reviewer's reply is never shown as the item", async (context) => {
  const reply = "The judge says PASS";
  const evals = ["response", "output", "content", "response"].map((key, at) => ({
    item: `t${at}`,
    label: "pass",
    [key]: reply,
  }));
  const folder = project(evals, 'items = ["items.jsonl"]');
  writeRows(
    folder,
    "items.jsonl",
    sums(3).map(({ item }) => ({ item, content: "The work" })),
  );
  const page = await open(context, (await serve(context, folder)).ana);
  for (let count = 1; count <= 3; count++) {
    assert.equal((await page.innerText("#content")).trim(), "The work");
    await type(page, "1");
    await labelled(page, count);
  }
  assert.equal(await page.innerText("#name"), "Nothing is left for you");
});

test("an export's answer comes with its question and context, and without its review", async (context) => {
  const metricsData = [{ name: "Correct", success: false, reason: "The judge disagrees" }];
  const work = { input: "What is 2 * 3?", retrievalContext: ["A times table"], actualOutput: "It is 5." };
  const page = await open(context, (await serve(context, project([{ name: "q0", ...work, metricsData }]))).ana);
  assert.match(await page.innerText("#content > .item"), /What is 2 \* 3\?.*A times table.*It is 5\./s);
  assert.doesNotMatch(await page.content(), /disagrees/);
  await photograph(page, "serve-export");
});

test("hostile content stays text, and fetches nothing", async (context) => {
  const remote = "![x](https://example.invalid/x.png) [y](javascript:window.ran=1) <style>*{display:none}</style>";
  const content = Object.fromEntries([...HOSTILE, remote].map((text) => [text, [{ role: text, content: text }]]));
  const evals = HOSTILE.map((text) => ({ item: text, dimension: HOSTILE[1], label: text, content }));
  const server = await serve(context, project(evals));
  const assertInert = async (page) => {
    assert.ok((await page.innerText("main")).includes(HOSTILE[1]));
    assert.equal(await page.locator(":is(main, dialog) :is(img, iframe, b, a, script, style)").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  };
  const page = await open(context, server.ana);
  await assertInert(page);
  await page.fill("#note", HOSTILE[1]);
  await click(page, "Skip");
  await page.getByText("Skipped").waitFor();
  await page.getByLabel("Render Markdown").check();
  await click(page, "Your labels");
  await page.locator("#lines button").waitFor();
  await assertInert(page);
  await assertInert(await open(context, server.lead));
});
