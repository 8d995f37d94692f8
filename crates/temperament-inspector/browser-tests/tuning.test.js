// Tuning `trees/stealth` while its files are edited: no number is lost, and none lands in another place.

import assert from "node:assert/strict";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { copyOf, launch, openPage, press, showTab, visit } from "./harness.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const LOOT = '(input: "target.loot", curve: Linear(from: "1 - greed", to: 1)),';
const LOOT_TO = "attack: consider › 3 › curve › Linear › to";
const browser = await launch();
after(() => browser.close());

/** @param {TestContext} context */
async function open(context) {
  const project = await copyOf(context, "trees/stealth");
  const page = await visit(browser, context, project, "search");
  await showTab(page, "Tune");
  const read = (/** @type {string} */ name) => readFile(join(project, name), "utf8");
  /** @param {string} name @param {string} from @param {string} to */
  const edit = async (name, from, to) => {
    const text = await read(name);
    assert.ok(text.includes(from), from);
    await writeFile(join(project, name), text.replace(from, to));
    return read(name);
  };
  return { project, page, read, edit };
}

/** @param {Page} page @param {string} name */
const box = (page, name) => page.getByLabel(`${name}, exactly`, { exact: true });
/** @param {Page} page @param {string} text */
const status = (page, text) => page.locator(".toolbar").getByText(text, { exact: true }).waitFor();
/** @param {Page} page @param {string} name */
const search = (page, name) => page.getByLabel("Find a number").fill(name.split(":")[0]);

/** @param {Page} page @param {string} name @param {string} text */
async function enter(page, name, text) {
  await search(page, name);
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
}

/** @param {Page} page */
async function saveAll(page) {
  await press(page, "Save");
  await status(page, "All saved");
}

test("a slider stays with its consideration when another is inserted above it", async (context) => {
  const { page, read, edit } = await open(context);
  await enter(page, LOOT_TO, "0,7");
  await status(page, "1 unsaved");
  const edited = await edit("tactics.ron", LOOT, `(input: "fear", curve: Linear(from: 0.2, to: 1)),\n${LOOT}`);
  await page.locator(".edited", { has: box(page, LOOT_TO.replace("3", "4")) }).waitFor();
  await saveAll(page);
  assert.equal(await read("tactics.ron"), edited.replace(LOOT, LOOT.replace("to: 1", "to: 0.7")));
});

test("a value in doubt is kept aside until the designer says where it goes", async (context) => {
  const { page, read, edit } = await open(context);
  await enter(page, LOOT_TO, "0.7");
  await status(page, "1 unsaved");
  const edited = await edit("tactics.ron", LOOT, LOOT + LOOT);
  await page.locator(".aside", { hasText: `Your 0.7 for ${LOOT_TO} is kept aside` }).waitFor();
  await status(page, "1 unsaved");
  await page.getByRole("button", { name: /Use it for attack: consider › 4/ }).click();
  await page.locator(".aside").waitFor({ state: "detached" });
  await saveAll(page);
  assert.equal(await read("tactics.ron"), edited.replace(LOOT + LOOT, LOOT + LOOT.replace("to: 1", "to: 0.7")));
});

test("what is being typed outlives a change to the files, and a reload keeps unsaved values", async (context) => {
  const { page, read, edit } = await open(context);
  await search(page, LOOT_TO);
  await box(page, LOOT_TO).fill("0.6");
  const edited = await edit("tactics.ron", LOOT, `(input: "feer"),\n${LOOT}`);
  await page.locator("#faults details.error").waitFor();
  await edit("tactics.ron", "feer", "fear");
  await page.locator("#faults details.error").waitFor({ state: "detached" });
  assert.equal(await box(page, LOOT_TO).inputValue(), "0.6");
  await box(page, LOOT_TO).press("Enter");
  await status(page, "1 unsaved");
  await page.waitForURL(/view=Tune/);
  page.on("dialog", (dialog) => dialog.accept());
  await page.route("**/api/state", (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.reload();
  assert.equal(await box(page, LOOT_TO.replace("3", "4")).inputValue(), "0.6");
  await saveAll(page);
  assert.equal(
    await read("tactics.ron"),
    edited.replace("feer", "fear").replace(LOOT, LOOT.replace("to: 1", "to: 0.6")),
  );
});

test("two tabs save their own values", async (context) => {
  const { page, read } = await open(context);
  const [other, tactics, guards] = [
    await openPage(browser, context, page.url()),
    await read("tactics.ron"),
    await read("guards.ron"),
  ];
  await showTab(other, "Tune");
  await enter(other, "idler: traits › greed", "0.75");
  await enter(page, LOOT_TO, "0.7");
  await saveAll(page);
  assert.equal(await read("guards.ron"), guards);
  await search(other, LOOT_TO);
  await other
    .locator(".slider", { has: box(other, LOOT_TO) })
    .getByTitle("tactics.ron")
    .waitFor();
  await other.waitForFunction(
    (name) => [...document.querySelectorAll("input")].some((one) => one.ariaLabel === name && one.value === "0.7"),
    LOOT_TO,
  );
  await saveAll(other);
  assert.equal(await read("tactics.ron"), tactics.replace(LOOT, LOOT.replace("to: 1", "to: 0.7")));
  assert.equal(await read("guards.ron"), guards.replace('"greed": 0.9', '"greed": 0.75'));
});

test("a refused value is told at its slider, the good ones are saved, and an old refusal goes", async (context) => {
  const { project, page, read } = await open(context);
  const guards = await read("guards.ron");
  await enter(page, "idler: traits › curiosity", "1,000");
  await page.locator(".problem", { hasText: "can be read in two ways" }).waitFor();
  await status(page, "Typing…");
  await box(page, "idler: traits › curiosity").press("Escape");
  await status(page, "All saved");
  await enter(page, "idler: traits › curiosity", "3");
  await page.locator(".problem", { hasText: "outside the range" }).waitFor();
  assert.equal(await page.locator("#faults details.error").count(), 0);
  await enter(page, "idler: traits › greed", "0.75");
  await status(page, "2 unsaved");

  await chmod(join(project, "guards.ron"), 0o444);
  await press(page, "Save");
  await page.getByRole("alert").getByText("Nothing was saved").waitFor();
  await chmod(join(project, "guards.ron"), 0o644);
  await page.waitForResponse(/api\/state/);
  await page.waitForResponse(/api\/state/);
  await press(page, "Save");
  await status(page, "1 unsaved");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(await read("guards.ron"), guards.replace('"greed": 0.9', '"greed": 0.75'));
});

test("a child's slider follows its parent's, and can be pinned", async (context) => {
  const { page, read } = await open(context);
  await enter(page, "guard: traits › bravery", "0.35");
  await status(page, "1 unsaved");
  await search(page, "idler");
  assert.equal(await box(page, "idler: traits › bravery").inputValue(), "0.35");
  await press(page, "Pin idler: traits › bravery");
  await enter(page, "guard: traits › bravery", "0.8");
  await saveAll(page);
  assert.match(await read("guards.ron"), /"idler": .*"greed": 0.9, "bravery": 0.35\}/);
});

test("a typo that is left in one box holds up no other slider", async (context) => {
  const { page, read } = await open(context);
  await search(page, "idler");
  await box(page, "idler: traits › curiosity").fill("1x");
  for (const value of ["0.71", "0.81"]) {
    await box(page, "idler: traits › greed").fill(value);
    await saveAll(page);
    assert.ok((await read("guards.ron")).includes(value));
  }
});
