// Gaps, folds, definitions, moves and viewed marks, on pages of two folders.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const { open, testInBoth, until, violations } = require("./harness.js");
const { fragment, frames, topOf, untilInView, visiblePaths } = require("./review-helpers.js");

const file = (name) => `[data-path='demo/${name}']`;
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const shownNumbers = (page) => page.$$eval(`${file("long.py")} [data-anchor^=R]`, (all) => all.map((it) => Number(it.dataset.number)));
const toggle = (page, words) => page.click(`#folds label:text-is("${words}")`);

async function openAt(t, name, path, options) {
  const page = await open(t, name, options);
  await page.click(`#tree a[title='demo/${path}']`);
  await page.waitForSelector(`${file(path)} .block`);
  return page;
}

async function untilMarked(page, path, kind, text) {
  await until(page, ([selector, text]) => document.querySelector(selector)?.textContent === text, [`${file(path)} .target.${kind}`, text]);
  await untilInView(page, ".target");
}

for (const layout of ["unified", "split"]) {
  testInBoth(`lines expand above, between and below hunks: ${layout}`, async (t) => {
    const page = await openAt(t, "kinds", "long.py");
    await page.click(`#${layout}`);
    const buttons = (words) => page.locator(`${file("long.py")} .range button`, { hasText: words });
    await buttons("20 above").first().click();
    await buttons("20 below").first().click();
    assert.deepEqual(await shownNumbers(page), [...numbers(37, 83), ...numbers(117, 123)]);
    assert.match(await page.evaluate(() => document.activeElement.textContent), /20 below/);
    await buttons("All 47").click();
    await buttons("All 33").click();
    assert.deepEqual(await shownNumbers(page), numbers(37, 170));
    assert.equal(await page.locator(`${file("long.py")} .line:has([data-anchor=L170]) .constant`).textContent(), "170");
  });
}

for (const name of ["kinds", "no-context"]) {
  test(`"Whole file" shows the file, and goes back to its hunks: ${name}`, async (t) => {
    const page = await openAt(t, name, "long.py");
    const hunks = await shownNumbers(page);
    await page.click(`${file("long.py")} >> text=Whole file`);
    await page.waitForSelector(`${file("long.py")} [data-anchor=R170]`);
    for (const [side, other] of [["new", "removed"], ["old", "added"]]) {
      const lines = await page.locator(`${file("long.py")} .line:not(.${other})`).allTextContents();
      assert.equal(`${lines.join("\n")}\n`, readFileSync(`${process.env.PAGES}/${side}/demo/long.py`, "utf8"));
    }
    await page.click(`${file("long.py")} >> text=Whole file`);
    await frames(page);
    assert.deepEqual(await shownNumbers(page), hunks);
  });
}

test("a link to an expanded line survives a reload", async (t) => {
  const page = await openAt(t, "kinds", "long.py");
  await page.click(`${file("long.py")} >> text=All 56`);
  await page.click(`${file("long.py")} [data-anchor=R9]`);
  await page.reload();
  await untilMarked(page, "long.py", "context", "v9 = 9");
});

testInBoth("each switch folds its kind, and the counts, the filter and the address follow", async (t) => {
  const page = await open(t, "kinds");
  await page.selectOption("#status-filter", "unfolded");
  const isLeft = async (name) => (await visiblePaths(page)).includes(`demo/${name}`);
  for (const [kind, name] of [["rewrites", "words.txt"], ["layout", "layout.py"], ["docs", "docs.py"], ["annotations", "typed.py"]]) {
    const wasLeft = await isLeft(name);
    await toggle(page, kind);
    assert.equal(await isLeft(name), !wasLeft, kind);
    await page.waitForSelector(`${file(name)} ${wasLeft ? ".more" : ".line:not(.folded, .context)"}`, { state: "attached" });
    for (const facts of [`${file(name)} header`, `#files li:has-text("${name}")`]) assert.equal(/folded/.test(await page.textContent(facts)), wasLeft);
  }
  assert.match(await page.textContent(`${file("b.py")} header`), /\d+ left to read/);
  const left = parseInt(await page.textContent("#left-to-read"));
  await toggle(page, "moved");
  assert.equal(parseInt(await page.textContent("#left-to-read")), left + 44);
  assert.equal(await page.locator(`${file("a.py")} .more`).count(), 0);
  assert.match(await fragment(page), /&fold=docs,annotations$/);
  await page.reload();
  await page.waitForSelector("#folds");
  assert.deepEqual(await page.locator("#folds label:has(:checked)").allTextContents(), ["docs", "annotations"]);
  assert.equal(await isLeft("docs.py"), false);
});

test("--code-only only sets how the switches start", async (t) => {
  const [plain, codeOnly] = [await open(t, "kinds"), await open(t, "code-only")];
  const counts = (page) => page.$$eval(".file", (files) => files.map(({ dataset }) => [dataset.left, dataset.folded]));
  const [plainCounts, codeCounts] = [await counts(plain), await counts(codeOnly)];
  assert.notDeepEqual(plainCounts, codeCounts);
  for (const page of [plain, codeOnly]) await toggle(page, "Code only");
  assert.deepEqual([await counts(plain), await counts(codeOnly)], [codeCounts, plainCounts]);
});

test("a switch keeps the reader's place", async (t) => {
  const page = await openAt(t, "kinds", "long.py");
  await frames(page);
  const top = await topOf(page, file("long.py"));
  await toggle(page, "moved");
  await frames(page);
  assert.ok(Math.abs((await topOf(page, file("long.py"))) - top) < 2);
});

test("definitions in the tree lead to their changes", async (t) => {
  const page = await open(t, "kinds");
  const under = (name) => page.locator(`#tree a[title='demo/${name}'] + .definitions`);
  await under("b.py").locator("text=moved").click();
  await untilMarked(page, "b.py", "added", "    return 1");
  assert.equal(await under("typed.py").count(), 0);
  await under("many.py").locator("text=4 more definitions").click();
  await under("many.py").locator("text=f11").click();
  await untilMarked(page, "many.py", "added", "    return 31");
});

testInBoth("moved code links to its other end, and back", async (t) => {
  const page = await openAt(t, "kinds", "a.py");
  for (const [from, words, to, kind, text] of [
    ["a.py", "def moved moved to demo/b.py:17", "b.py", "added", "def moved(x):"],
    ["b.py", "def moved moved from demo/a.py:49", "a.py", "removed", "def moved(x):"],
    ["a.py", "def late moved to line 33", "a.py", "added", "def late(x):"],
    ["a.py", "def late moved from line 1", "a.py", "removed", "def late(x):"],
  ]) {
    await page.locator(`${file(from)} a:text-is("${words}")`).first().click();
    await untilMarked(page, to, kind, text);
  }
});

test("axe finds nothing serious among the switches, gaps and moves", async (t) => {
  const page = await openAt(t, "kinds", "a.py", { viewport: { width: 380, height: 4000 } });
  assert.deepEqual(await violations(page), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("an edit drops the viewed mark of its own file, and of no other", async (t) => {
  const page = await open(t, "kinds");
  for (const name of ["blob.bin", "long.py", "typed.py"]) await page.click(`${file(name)} label`);
  // The edits keep the sizes of these files.
  const edited = await page.context().newPage();
  await edited.goto(page.url().replace(/kinds\.html.*/, "edited.html"));
  await edited.waitForSelector(".file.viewed");
  assert.deepEqual(await edited.$$eval(".file.viewed", (files) => files.map((it) => it.dataset.path)), ["demo/long.py"]);
});

test("the verdict's count and the search follow a switch", async (t) => {
  const page = await open(t, "kinds", { hash: "diff&search=left to read" });
  const before = await page.textContent(".lines-left");
  await page.uncheck("#folds >> text=rewrites");
  assert.notEqual(await page.textContent(".lines-left"), before);
  await page.focus("#search");
  for (let step = 0; step < 6; step++) await page.keyboard.press("Enter");
  assert.match(await page.textContent("#found"), /^(\d+ of \d+|Nothing|\d+ match)/);
});
