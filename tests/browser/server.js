// Starts `quis serve` on simulated items, and uses its pages as a person would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { browser, DESKTOP } from "./browser.js";

// The page takes no answer for 500 ms after an item appears.
const TIME_TO_READ_MS = 550;
const BETWEEN_KEYS_MS = 120;

export const writeRows = (folder, name, rows) =>
  writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));

export function project(evals, settings = "") {
  const folder = mkdtempSync("serve-");
  writeRows(folder, "evals.jsonl", evals);
  writeFileSync(join(folder, "quis.toml"), `evals = ["evals.jsonl"]\ngold = ["gold.jsonl"]\n${settings}`);
  return folder;
}

export const gold = (folder) =>
  readFileSync(join(folder, "gold.jsonl"), "utf8").split("\n").filter(Boolean).map(JSON.parse);

export const ratings = (folder) => gold(folder).map((row) => row.score ?? row.label);

// Sums, of which every other one is wrong, with a reviewer's right verdict on each.
export const sums = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => ({
    item: `t${from + at}`,
    reviewer: "judge",
    label: at % 2 ? "fail" : "pass",
    content: at % 2 ? "2 + 2 = 5" : "2 + 2 = 4",
  }));

export async function serve(context, cwd, { port = 0, flags = ["--as=ana", "--as=ben"] } = {}) {
  const stdio = ["ignore", "pipe", "ignore"];
  const child = spawn(process.env.QUIS, ["serve", `--port=${port}`, ...flags], { cwd, stdio });
  context.after(() => child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  const { url, links } = JSON.parse(line).serve ?? assert.fail(line);
  const kill = () => child.kill("SIGKILL") && once(child, "exit");
  const people = Object.fromEntries(links.map((link) => [link.name, link.url]));
  return { ...people, lead: url, port: new URL(url).port, kill };
}

// A script's error, a dialog or a request for anything outside the link fails the test.
export async function open(context, link, screen = DESKTOP) {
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
  await loaded(page);
  return page;
}

export const loaded = (page) => page.locator("#name:not(:text('Loading')), #people").waitFor();

export const read = () => sleep(TIME_TO_READ_MS);

// Reads the item, and then types at a person's speed. A line break is Enter.
export async function type(page, keys) {
  await read();
  await page.keyboard.type(keys, { delay: BETWEEN_KEYS_MS });
}

export async function click(page, name) {
  await read();
  await page.getByRole("button", { name }).click();
}

export const labelled = (page, count) => page.getByText(`Your labels: ${count}.`).waitFor();

export const shownItem = async (page) => (await page.innerText("#name")).replace("Item ", "");

// Gives the right answer to sums, until the person has `to` labels.
export async function labelSums(page, from, to) {
  for (let count = from + 1; count <= to; count++) {
    await read();
    await page.keyboard.press((await page.innerText("#content")).includes("= 4") ? "1" : "2");
    await labelled(page, count);
  }
}

export const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
