// The pages of `quis serve` in a real browser, on simulated items. `.ci/browser` runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { assertAccessible, browser, DESKTOP, photograph, SCREENS } from "./browser.js";
import { HOSTILE } from "./reports.js";

const ONE_PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

const CHAT = [
  { role: "user", content: "My order 1182 came with a cracked lid. Can I get my money back?" },
  { role: "assistant", content: null, tool_calls: [{ function: { name: "find_order", arguments: '{"id": 1182}' } }] },
  { role: "tool", content: '{"delivered": "3 days ago", "total": "24.00", "returnable": true}' },
  {
    role: "assistant",
    content: "I am sorry about the lid. You can choose:\n\n1. **A full refund** of 24.00\n2. A new lid",
  },
];

const CONTENT = {
  conversation: [CHAT, ".conversation > .part:nth-child(4) strong"],
  markdown: ["# Plan\n\n| Step | Days |\n|---|---|\n| Build | 2 |\n\n```python\nprint('hi')\n```", "table ~ pre"],
  diff: [
    "--- a/tax.py\n+++ b/tax.py\n@@ -1,2 +1,2 @@\n def total(net):\n-    return net\n+    return net * 1.2\n",
    "del + ins",
  ],
  image: [{ question: "What is in the picture?", picture: "dot.gif" }, "img"],
  pair: [
    { question: "Name a prime.", answer_a: "Nine is prime.", answer_b: "**Seven** is prime." },
    ".pair > .part + .part",
  ],
};

function project(evals, settings = "") {
  const folder = mkdtempSync("serve-");
  writeFileSync(join(folder, "evals.jsonl"), evals.map((row) => `${JSON.stringify(row)}\n`).join(""));
  writeFileSync(join(folder, "quis.toml"), `evals = ["evals.jsonl"]\ngold = ["gold.jsonl"]\n${settings}`);
  mkdirSync(join(folder, "images"));
  writeFileSync(join(folder, "images", "dot.gif"), Buffer.from(ONE_PIXEL, "base64"));
  return folder;
}

const gold = (folder) => readFileSync(join(folder, "gold.jsonl"), "utf8").split("\n").filter(Boolean).map(JSON.parse);

async function serve(context, cwd, port = 0) {
  const flags = ["--as=ana", "--as=ben", `--port=${port}`, "--links=links.json", "--images=images"];
  const child = spawn(process.env.QUIS, ["serve", ...flags], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  const { url, links } = JSON.parse(line).serve ?? assert.fail(line);
  const kill = () => child.kill("SIGKILL") && once(child, "exit");
  return { lead: url, ana: links[0].url, ben: links[1].url, port: new URL(url).port, kill };
}

// A script's error, a dialog or a request for anything outside the link fails the test.
async function open(context, link, screen = DESKTOP) {
  const page = await browser.newPage(screen);
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("console", (message) => /Security Policy/.test(message.text()) && trouble.push(message.text()));
  await page.route(
    (url) => !url.href.startsWith(link),
    (route) => trouble.push(route.request().url()) && route.abort(),
  );
  context.after(() => page.close().then(() => assert.deepEqual(trouble, [])));
  await page.goto(link);
  await page.locator("#name:not(:text('Loading')), #people").waitFor();
  return page;
}

const passOrFail = (count) =>
  Array.from({ length: count }, (_, at) => ({
    item: `t${at}`,
    reviewer: "judge",
    label: at % 2 ? "fail" : "pass",
    content: at % 2 ? "2 + 2 = 5" : "2 + 2 = 4",
  }));

const labelled = (page, count) => page.getByText(`Your labels: ${count}.`).waitFor();

async function labelByKey(page, from, to) {
  for (let count = from + 1; count <= to; count++) {
    await page.keyboard.press((await page.innerText("#content")).includes("= 4") ? "1" : "2");
    await labelled(page, count);
  }
}

test("two people label at once, through a restart, until the verdict changes", async (context) => {
  const folder = project(passOrFail(80));
  const server = await serve(context, folder);
  const [ana, ben, lead] = await Promise.all([server.ana, server.ben, server.lead].map((link) => open(context, link)));
  assert.match(await lead.innerText("h1"), /BLOCKED/);
  await Promise.all([labelByKey(ana, 0, 10), labelByKey(ben, 0, 10)]);

  await server.kill();
  await ana.keyboard.press("1");
  await ana.getByRole("alert").getByText("Not saved").waitFor();
  await photograph(ana, "serve-not-saved");
  await serve(context, folder, server.port);
  await ana.getByRole("button", { name: "Try again" }).click();
  await ana.getByRole("alert").getByText("restarted").waitFor();
  await ben.reload();
  await labelled(ben, 10);
  await Promise.all([labelByKey(ana, 10, 30), labelByKey(ben, 10, 30)]);

  assert.deepEqual([gold(folder).length, new Set(gold(folder).map((row) => row.item)).size], [60, 60]);
  await lead.getByRole("button", { name: "Refresh" }).click();
  await lead.locator("h1").getByText("PASS").waitFor();
  assert.deepEqual(await lead.locator("#people td.figure").allInnerTexts(), ["30", "30"]);
  await lead.getByRole("link", { name: "Open the current report" }).click();
  await lead.getByText("Yes: they agree with people.").waitFor();
});

test("a double click gives one label, and a reply that is lost does not double it", async (context) => {
  const folder = project(passOrFail(9));
  const page = await open(context, (await serve(context, folder)).ana);
  await page.getByRole("button", { name: "pass" }).dblclick({ delay: 150 });
  await labelled(page, 1);
  await page.route("**/act", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.keyboard.press("2");
  await page.getByRole("button", { name: "Try again" }).click();
  await labelled(page, 2);
  assert.deepEqual(
    gold(folder).map((row) => row.label),
    ["pass", "fail"],
  );
});

test("the keyboard alone answers every dimension, adds a note, undoes and skips", async (context) => {
  const rate = (dimension, rating) =>
    [0, 1].map((at) => ({ item: `ticket-${at}`, dimension, content: CHAT, ...rating }));
  const settings = `[dimensions.helpful]\nrange = [1, 5]\ncriteria = "Does the last reply solve the customer's problem?"
    [dimensions.policy]\ncriteria = "Does it keep to the refund policy?"\n[dimensions.tone]\nrange = [0, 100]`;
  const evals = [rate("helpful", { score: 3 }), rate("policy", { label: "pass" }), rate("tone", { score: 70 })];
  const folder = project(evals.flat(), settings);
  const page = await open(context, (await serve(context, folder)).ana);
  const first = await page.innerText("#name");
  for (const key of ["n", "u", "p", "Escape", "4", "2", "8", "5"]) await page.keyboard.press(key);
  await photograph(page, "serve-dimensions");
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await labelled(page, 3);
  assert.deepEqual(
    gold(folder).map((row) => `${row.score ?? row.label} ${row.note}`),
    ["4 up", "fail up", "85 up"],
  );
  await page.keyboard.press("u");
  await labelled(page, 0);
  assert.deepEqual([await page.innerText("#name"), await page.inputValue("#note")], [first, "up"]);
  await page.keyboard.press("s");
  await page.getByText("Skipped.").waitFor();
  await page.keyboard.press("s");
  await page.getByText("Nothing is left for you").waitFor();
  await photograph(page, "serve-done");
});

for (const [kind, [content, selector]] of Object.entries(CONTENT)) {
  test(`${kind} content is shown as such on every screen`, async (context) => {
    const labels = kind === "pair" ? ["a", "b", "tie"] : ["pass", "fail"];
    const server = await serve(context, project(labels.map((label, at) => ({ item: `t${at}`, label, content }))));
    for (const [device, screen] of Object.entries(SCREENS)) {
      const page = await open(context, server.ana, screen);
      await page.locator(`#content ${selector}`).waitFor();
      await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth > 0));
      await photograph(page, `serve-${kind}-${device}`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), device);
      await assertAccessible(page);
    }
  });
}

test("hostile content stays text, and fetches nothing", async (context) => {
  const remote = "![x](https://example.invalid/x.png) [y](javascript:window.ran=1) <style>*{display:none}</style>";
  const content = Object.fromEntries([...HOSTILE, remote].map((text) => [text, [{ role: text, content: text }]]));
  const evals = HOSTILE.map((text) => ({ item: text, dimension: HOSTILE[1], label: text, content }));
  const server = await serve(context, project(evals));
  for (const link of [server.ana, server.lead]) {
    const page = await open(context, link);
    assert.ok((await page.innerText("main")).includes(HOSTILE[1]));
    assert.equal(await page.locator("main :is(img, iframe, b, a, script, style)").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  }
});

test("the lead's page fits every screen, and withdraws a link", async (context) => {
  const server = await serve(context, project(passOrFail(40)));
  const ana = await open(context, server.ana);
  await labelByKey(ana, 0, 8);
  for (const [device, screen] of Object.entries(SCREENS)) {
    const page = await open(context, server.lead, screen);
    await photograph(page, `serve-lead-${device}`);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), device);
    await assertAccessible(page);
  }
  const lead = await open(context, server.lead);
  lead.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
  await Promise.all([
    lead.waitForEvent("load"),
    lead.getByRole("button", { name: "Withdraw the link of ana" }).click(),
  ]);
  await ana.keyboard.press("1");
  await ana.getByRole("alert").getByText("Not saved: This link does not work").waitFor();
});
