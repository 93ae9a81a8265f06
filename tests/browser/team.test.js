// A team and its lead, while the files change under the server.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, DESKTOP, photograph, SCREENS } from "./browser.js";
import {
  click,
  fitsWidth,
  gold,
  labelled,
  labelSums,
  open,
  project,
  serve,
  shownItem,
  sums,
  type,
  writeRows,
} from "./server.js";

const quis = (cwd, ...command) => JSON.parse(spawnSync(process.env.QUIS, command, { cwd, encoding: "utf8" }).stdout);

const andReload = (page, action) => Promise.all([page.waitForEvent("load"), action]);
const refresh = (lead) => andReload(lead, lead.getByRole("button", { name: "Refresh" }).click());

async function assertSameAsRun(lead, folder, ...flags) {
  await refresh(lead);
  quis(folder, "run", "--out=out", ...flags);
  const report = JSON.parse(readFileSync(join(folder, "out", "report.json"), "utf8"));
  const header = await lead.innerText("header");
  const expected = [report.verdict, report.reason, report.next_step.replaceAll("`", "")];
  for (const text of expected) assert.ok(header.includes(text), `${text} is not in ${header}`);
  assert.deepEqual(
    await lead.locator("#verdicts [data-head='Labelled items']").allInnerTexts(),
    report.trust.map((cell) => String(cell.n)),
  );
  return report.verdict;
}

test("a team goes from bare items to a verdict while the log is replaced under it", async (context) => {
  const folder = mkdtempSync("serve-");
  const bare = (rows) => rows.map(({ item, content }) => ({ item, content }));
  writeRows(folder, "traces.jsonl", bare(sums(20)));
  const server = await serve(context, folder, { flags: ["--items=traces.jsonl", "--as=ana", "--as=ben"] });
  const [ana, ben, lead] = await Promise.all([server.ana, server.ben, server.lead].map((link) => open(context, link)));
  const bothLabel = (from, to) => Promise.all([labelSums(ana, from, to), labelSums(ben, from, to)]);
  await bothLabel(0, 5);
  await refresh(lead);
  await photograph(lead, "serve-lead-bare");
  assert.match(await lead.innerText("h1"), /BLOCKED/);

  renameSync(join(folder, "traces.jsonl"), join(folder, "traces.jsonl.1"));
  writeRows(folder, "traces.jsonl", bare(sums(80)).reverse());
  await bothLabel(5, 15);

  writeRows(
    folder,
    "judge.jsonl",
    sums(80).map(({ item, reviewer, label }) => ({ item, reviewer, label, rubric_version: "v1" })),
  );
  writeFileSync(join(folder, "quis.toml"), 'evals = ["judge.jsonl"]\ngold = ["gold.jsonl"]');
  await bothLabel(15, 20);
  await assertSameAsRun(lead, folder, "--items=traces.jsonl");
  await bothLabel(20, 30);

  assert.deepEqual([gold(folder).length, new Set(gold(folder).map((row) => row.item)).size], [60, 60]);
  assert.equal(await assertSameAsRun(lead, folder, "--items=traces.jsonl"), "PASS");
  assert.deepEqual(await lead.locator("#people td.figure").allInnerTexts(), ["30", "30"]);
  await lead.getByRole("link", { name: "Open the current report" }).click();
  await lead.locator("h1").getByText("PASS").waitFor();
});

test("new items reach a person who had nothing left", async (context) => {
  const folder = project(sums(1));
  const page = await open(context, (await serve(context, folder)).ana);
  await labelSums(page, 0, 1);
  appendFileSync(join(folder, "evals.jsonl"), `${JSON.stringify(sums(1, 1)[0])}\n`);
  await page.getByText("Item t1").waitFor();
});

test("a checkout that puts another gold file in place is followed", async (context) => {
  const folder = project(sums(3));
  const page = await open(context, (await serve(context, folder)).ana);
  await labelSums(page, 0, 2);
  const [kept, dropped] = gold(folder);
  writeRows(folder, "checked-out", [kept]);
  renameSync(join(folder, "checked-out"), join(folder, "gold.jsonl"));
  await type(page, "1");
  await page.getByText(`Item ${dropped.item}`).waitFor();
  assert.equal(gold(folder).length, 2);
});

test("a head-to-head and a recheck are served blind, and their labels say how they were picked", async (context) => {
  const under = (rubric_version, rows) => rows.map((row) => ({ ...row, rubric_version }));
  const lenient = sums(4).map((row) => ({ ...row, label: "pass" }));
  const folder = project([...under("v1", lenient), ...under("v2", sums(4))]);
  for (const [flags, from, to] of [
    [["--between", "judge@v1", "judge@v2"], 0, 2],
    [[], 2, 3],
    [["--recheck"], 0, 1],
  ]) {
    const server = await serve(context, folder, { flags: ["--as=ana", ...flags] });
    const page = await open(context, server.ana);
    assert.doesNotMatch(await page.innerText("body"), /judge|v1|v2/);
    assert.equal(await page.locator("[aria-pressed=true]").count(), 0);
    await labelSums(page, from, to);
    await server.kill();
  }
  const between = "between:judge@v1,judge@v2";
  assert.deepEqual(
    gold(folder).map((row) => row.sampling),
    [between, between, "random", "recheck"],
  );
});

test("a draw that is opened meanwhile is served", async (context) => {
  const folder = project(sums(600), 'state = "state"\n[trust]\nrule = "exact"');
  const server = await serve(context, folder);
  const page = await open(context, server.ana);
  assert.equal(quis(folder, "draw", "open").verdict, "PASS");
  // The lead's page reads the files at once, so the answer in progress meets the draw.
  await open(context, server.lead);
  await labelSums(page, 0, 1);
  await page.getByText("give your best guess").waitFor();
  await labelSums(page, 1, 2);
  assert.equal(gold(folder)[1].sampling, "weighted");
  assert.equal("ticket" in gold(folder)[0], gold(folder)[0].sampling === "weighted");
});

test("labelling stops while a file is unusable, the lead is told why, and it goes on by itself", async (context) => {
  const folder = project(sums(9));
  const server = await serve(context, folder);
  const [ana, lead] = await Promise.all([server.ana, server.lead].map((link) => open(context, link)));
  const breakages = {
    "evals.jsonl": (file) => rmSync(file),
    "gold.jsonl": (file) => writeFileSync(file, JSON.stringify(gold(folder), null, 2)),
  };
  for (const [count, [name, damage]] of Object.entries(breakages).entries()) {
    const file = join(folder, name);
    const whole = readFileSync(file);
    damage(file);
    await type(ana, "1");
    await ana.getByRole("alert").getByText("Not saved: Labelling has stopped").waitFor();
    await refresh(lead);
    assert.ok((await lead.innerText("#stop")).includes(name));
    assert.doesNotMatch(await lead.locator("#people td.figure").first().innerText(), /\d/);
    await photograph(lead, "serve-lead-stopped");
    writeFileSync(file, whole);
    await click(ana, "Try again");
    await labelled(ana, count + 1);
  }
  assert.equal(gold(folder).length, 2);
});

test("the lead's page fits every screen, and shows the skips and ties that wait", async (context) => {
  const folder = project(sums(40));
  const server = await serve(context, folder, { flags: ["--as=ana", "--as=ben", "--overlap-share=1"] });
  const ana = await open(context, server.ana);
  const tied = await shownItem(ana);
  await type(ana, "1");
  await labelled(ana, 1);
  const skipped = await shownItem(ana);
  await ana.fill("#note", "Which base is this in?");
  await click(ana, "Skip");
  const ben = await open(context, server.ben);
  await type(ben, "2");
  await labelled(ben, 1);
  for (const [device, screen] of Object.entries(SCREENS)) {
    const page = await open(context, server.lead, screen);
    assert.match(await page.locator("#waiting tr", { hasText: "differ" }).innerText(), RegExp(`${tied}.*add a`, "s"));
    assert.match(await page.locator("#waiting tr", { hasText: "Which base" }).innerText(), RegExp(skipped));
    assert.ok(Date.now() - Date.parse(await page.getAttribute("time", "datetime")) < 120_000);
    await photograph(page, `serve-lead-${device}`);
    assert.ok(await fitsWidth(page), device);
    await assertAccessible(page);
  }
});

test("the lead adds a person, copies their link, and only a withdrawal ends it", async (context) => {
  const folder = project(sums(9));
  const server = await serve(context, folder);
  const lead = await open(context, server.lead, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
  await lead.getByLabel("The new person's name").fill("judge");
  await click(lead, "Add a person");
  await lead.getByRole("alert").getByText("a reviewer's name").waitFor();
  await lead.getByLabel("The new person's name").fill("cy");
  await andReload(lead, click(lead, "Add a person"));
  await click(lead, "Copy the link of cy");
  await lead.getByText("Copied").waitFor();
  const cy = await open(context, await lead.evaluate(() => navigator.clipboard.readText()));

  assert.match(quis(folder, "serve", "--port=0", "--as=ana").error.message, /another quis serve/);
  await server.kill();
  const second = await serve(context, folder, { port: server.port, flags: ["--as=ana"] });
  await labelSums(cy, 0, 1);
  lead.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
  await andReload(lead, click(lead, "Withdraw the link of cy"));
  await second.kill();
  await serve(context, folder, { port: server.port, flags: ["--as=cy"] });
  await type(cy, "1");
  await cy.getByRole("alert").getByText("Not saved: This link does not work").waitFor();
});

test("a link works under an address with a path, whether or not a proxy takes that off", async (context) => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const flags = ["--as=ana", `--url=http://localhost:${port}/team/labels`];
  const server = await serve(context, project(sums(9)), { port, flags });
  await labelSums(await open(context, server.ana), 0, 1);
  await labelSums(await open(context, server.ana.replace("/team/labels", "")), 1, 2);
});
