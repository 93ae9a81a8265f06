// The label that is saved is the one that the person meant.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, photograph } from "./browser.js";
import {
  click,
  gold,
  labelled,
  labelSums,
  loaded,
  open,
  project,
  ratings,
  read,
  serve,
  shownItem,
  sums,
  type,
} from "./server.js";

const rated = (count, rating) => sums(count).map(({ item, content }) => ({ item, content, ...rating }));

for (const [range, typed, meant] of [
  ["[1, 10]", ["10", "8.5", "7", "8,5"], [10, 8.5, 7, 8.5]],
  ["[0, 1]", ["0.7", ".25", "1"], [0.7, 0.25, 1]],
]) {
  test(`a score in ${range} is saved as it was typed, and for one item`, async (context) => {
    const folder = project(rated(9, { score: 1 }), `[dimensions.overall]\nrange = ${range}`);
    const page = await open(context, (await serve(context, folder)).ana);
    for (const [at, keys] of typed.entries()) {
      const item = await shownItem(page);
      await type(page, `${keys}\n`);
      await page.getByText(`Saved ${meant[at]} for ${item}.`).waitFor();
    }
    await type(page, "11\n");
    assert.deepEqual(ratings(folder), meant);
  });
}

test("a key or a click that comes twice labels one item", async (context) => {
  const folder = project(sums(9));
  const page = await open(context, (await serve(context, folder)).ana);
  await type(page, "11\ns");
  await labelled(page, 1);
  await read();
  await page.getByRole("button", { name: "fail" }).dblclick({ delay: 100 });
  await labelled(page, 2);
  await read();
  assert.deepEqual(ratings(folder), ["pass", "fail"]);
  assert.match(await page.innerText("#status"), /Saved fail for t/);
});

test("the keyboard alone answers every question, and Enter answers no further one", async (context) => {
  const settings = `[dimensions.helpful]\nrange = [1, 10]\ncriteria = "Does the reply solve the customer's problem?"
    [dimensions.policy]\ncriteria = "Does it keep to the refund policy?"\n[dimensions.tone]\nrange = [0, 100]`;
  const dimensions = { helpful: { score: 3 }, policy: { label: "pass" }, tone: { score: 70 } };
  const evals = Object.entries(dimensions).flatMap(([dimension, rating]) => rated(2, { dimension, ...rating }));
  const folder = project(evals, settings);
  const page = await open(context, (await serve(context, folder)).ana);
  const item = await shownItem(page);
  await type(page, "nup");
  await page.keyboard.press("Escape");
  await type(page, "7\n\n");
  assert.deepEqual(await page.locator("[aria-pressed=true]").allInnerTexts(), ["7"]);
  await type(page, "2\n85");
  await photograph(page, "serve-dimensions");
  await assertAccessible(page);
  await type(page, "\n");
  await page.getByText(`Saved helpful 7, policy fail, tone 85 for ${item}.`).waitFor();

  await type(page, "u");
  await page.getByText("You have labelled this item").waitFor();
  await type(page, "9\n");
  await click(page, "Save");
  await page.getByText("Saved helpful 9, policy fail, tone 85").waitFor();
  assert.deepEqual(
    gold(folder).map((row) => `${row.score ?? row.label} ${row.note}`),
    ["7 up", "fail up", "85 up", "9 up"],
  );
});

test("any label can be changed from the person's list, after a restart too, and the others stand", async (context) => {
  const folder = project(sums(9));
  const server = await serve(context, folder);
  const page = await open(context, server.ana);
  const first = await shownItem(page);
  await page.fill("#note", "hard to say");
  await page.keyboard.press("Escape");
  await labelSums(page, 0, 5);
  const before = gold(folder);
  await server.kill();
  await serve(context, folder, { port: server.port });

  await type(page, "l");
  await page.locator("#lines li:nth-child(5)").waitFor();
  await photograph(page, "serve-list");
  await assertAccessible(page);
  await click(page, `${first}: ${before[0].label}`);
  await page.locator("[aria-pressed=true]").getByText(before[0].label).waitFor();
  await photograph(page, "serve-change");
  const other = before[0].label === "pass" ? "fail" : "pass";
  await click(page, other);
  await page.getByText(`Saved ${other} for ${first}.`).waitFor();
  await labelled(page, 5);
  const added = gold(folder).slice(5);
  assert.deepEqual(
    added.map((row) => [row.item, row.label, row.note]),
    [[first, other, "hard to say"]],
  );
});

test("a skipped item can be taken up again, with its note", async (context) => {
  const folder = project(sums(1));
  const page = await open(context, (await serve(context, folder)).ana);
  await page.fill("#note", "ask ben");
  await click(page, "Skip");
  await page.getByText("Nothing is left for you").waitFor();
  await photograph(page, "serve-done");
  await click(page, "Your labels");
  await click(page, "t0: skipped");
  await page.getByText("Item t0").waitFor();
  await labelSums(page, 0, 1);
  assert.equal(gold(folder)[0].note, "ask ben");
});

test("a note and the answer in progress outlast a reload, a restart and a lost reply", async (context) => {
  const content = { answer_a: "Nine is prime.", answer_b: "Seven is prime." };
  const folder = project(["a", "b", "tie"].map((label, at) => ({ item: `t${at}`, label, content })));
  let server = await serve(context, folder);
  const page = await open(context, server.ana);
  const shown = await page.innerText("#content");
  await page.fill("#note", "nine is not");
  for (let restarts = 0; restarts < 4; restarts++) {
    await server.kill();
    server = await serve(context, folder, { port: server.port });
    await page.reload();
    await loaded(page);
    assert.deepEqual([await page.innerText("#content"), await page.inputValue("#note")], [shown, "nine is not"]);
  }

  await server.kill();
  await click(page, shown.indexOf("Seven") < shown.indexOf("Nine") ? "First" : "Second");
  await page.getByRole("alert").getByText("Not saved").waitFor();
  await photograph(page, "serve-not-saved");
  await page.fill("#note", "nine is 3 * 3");
  await serve(context, folder, { port: server.port });
  await page.route("**/act", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await click(page, "Try again");
  await click(page, "Try again");
  await labelled(page, 1);
  assert.deepEqual(ratings(folder), ["b"]);
  assert.match(gold(folder)[0].note, /^nine is 3 \* 3/);
  assert.equal(await page.inputValue("#note"), "");
});
