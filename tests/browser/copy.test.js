// Copies from the page that tests/suite/browser.rs wrote, beside the sources that it was made from.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const { open, testInBoth } = require("./harness.js");
const { untilInView } = require("./review-helpers.js");

const source = (name) => readFileSync(`${process.env.PAGES}/${name}`, "utf8");

/** Selects from the start of one element of a file to the end of another, and copies. */
async function copy(page, path, first, last) {
  const file = page.locator(`[data-path='${path}']`);
  await file.locator(first).first().waitFor({ state: "attached" });
  await file.evaluate((file, [first, last]) => {
    const end = [...file.querySelectorAll(last)].at(-1);
    file.scrollIntoView();
    getSelection().setBaseAndExtent(file.querySelector(first), 0, end, end.childNodes.length);
  }, [first, last]);
  await page.evaluate(() => addEventListener("copy", (event) => (window.copied = event.clipboardData.getData("text/plain")), { once: true }));
  await page.keyboard.press("Control+c");
  return page.evaluate(() => window.copied);
}

for (const layout of ["unified", "split"]) {
  testInBoth(`a copy is the source of one side: ${layout}`, async (t) => {
    const page = await open(t, "sources");
    await page.click(`#${layout}`);
    assert.equal(await copy(page, "odd.txt", ".lines", ".lines"), source("new.txt"));
    assert.equal(await copy(page, "odd.txt", ".removed", ".lines"), source("old.txt"));
    assert.equal(await copy(page, "odd.txt", ".added", ".added"), source("new.txt").slice(0, -1));
  });
}

test("a copy holds folded lines, and marks lines that the diff lacks", async (t) => {
  const page = await open(t, "sources");
  await page.waitForSelector("[data-path='folds.py'] .more", { state: "attached" });
  assert.equal(await copy(page, "folds.py", ".lines", ".lines"), source("folds.py"));
  assert.equal(await copy(page, "gap.txt", ".lines", ".lines"), "c\n1\n2\n3\n[… 14 lines not in the diff …]\n18\n19\n20\nd\n");
});

test("a match inside a clipped line is shown", async (t) => {
  const page = await open(t, "sources");
  await page.fill("#search", "needle");
  await page.keyboard.press("Enter");
  await untilInView(page, ".match");
});
