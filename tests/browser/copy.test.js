// Copies from the page that tests/suite/browser.rs wrote, beside the sources that it was made from.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const { open, testInBoth } = require("./harness.js");
const { frames, untilInView } = require("./review-helpers.js");

const source = (name) => readFileSync(`${process.env.PAGES}/${name}`, "utf8");

const inFile = (page, path, selector) => page.locator(`[data-path='${path}']`).locator(selector);

/** The whole page is on the screen, so that a drag needn't scroll. */
async function openSources(t, layout) {
  const page = await open(t, "sources", { viewport: { width: 1280, height: 3000 } });
  await page.click(`#${layout}`);
  await inFile(page, "odd.txt", ".line").first().waitFor();
  await frames(page);
  return page;
}

/** Where an element's text starts, or a point past its end. */
function pointIn(locator, isEnd) {
  return locator.evaluate((element, isEnd) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return isEnd ? [right - 4, bottom - 8] : [left + parseFloat(getComputedStyle(element).paddingLeft) + 1, top + 8];
  }, isEnd);
}

async function copied(page) {
  await page.evaluate(() => addEventListener("copy", (event) => (window.copied = event.clipboardData.getData("text/plain")), { once: true }));
  await page.keyboard.press("Control+c");
  return page.evaluate(() => window.copied);
}

/** Drags from the start of one element to the end of another, or the other way, and copies. */
async function drag(page, first, last, { isBackwards = false } = {}) {
  // A drag that starts on a selection would move it.
  await page.evaluate(() => getSelection().removeAllRanges());
  const points = [await pointIn(first, false), await pointIn(last, true)];
  if (isBackwards) points.reverse();
  await page.mouse.move(...points[0]);
  await page.mouse.down();
  // Over a button, Firefox keeps the selection that it had on the way there.
  if (isBackwards) await page.mouse.move(...(await pointIn(last, false)));
  await page.mouse.move(...points[1], { steps: 3 });
  await page.mouse.up();
  return copied(page);
}

async function tripleClick(page, line) {
  await page.mouse.click(...(await pointIn(line, false)), { clickCount: 3 });
  return copied(page);
}

for (const layout of ["unified", "split"]) {
  const NEW = layout === "split" ? ".row > .line:last-child" : ".line:not(.removed)";

  testInBoth(`a drag copies the source of one side, with the lines in between: ${layout}`, async (t) => {
    const page = await openSources(t, layout);
    const whole = (path, side) => drag(page, inFile(page, path, side).first(), inFile(page, path, side).last());
    assert.equal(await whole("odd.txt", ".added"), source("new.txt").slice(0, -1));
    assert.equal(await whole("odd.txt", ".removed"), source("old.txt").slice(0, -1));
    assert.equal(await whole("folds.py", ".added"), source("folds.py").slice(0, -1));
    assert.equal(await whole("gap.txt", ".added"), "c\n1\n2\n3\n[… 14 lines not in the diff …]\n18\n19\n20\nd");
    await inFile(page, "gap.txt", "text=14 unchanged lines").click();
    const middle = Array.from({ length: 20 }, (_, at) => at + 1).join("\n");
    assert.equal(await whole("gap.txt", ".added"), `c\n${middle}\nd`);
    assert.equal(await whole("gap.txt", ".removed"), `a\n${middle}\nb`);
  });

  testInBoth(`a copy ends where the selection shows to end: ${layout}`, async (t, browser) => {
    const page = await openSources(t, layout);
    const [aboveFold, belowFold] = [inFile(page, "folds.py", `.block:first-child ${NEW}`).last(), inFile(page, "folds.py", `.block:has(.more) + .block ${NEW}`).first()];
    const fold = inFile(page, "folds.py", ".more");
    const last = inFile(page, "folds.py", ".added").last();
    // Driven by Playwright, Firefox counts each click as a first one.
    if (browser === "chromium") {
      assert.equal(await tripleClick(page, aboveFold), 'a2 = "2"\n');
      assert.equal(await tripleClick(page, inFile(page, "gap.txt", `${NEW}:text-is("3")`)), "3\n");
      assert.equal(await tripleClick(page, last), "last = [2]\n");
    }
    assert.equal((await drag(page, aboveFold, fold)).trim(), 'a2 = "2"');
    assert.equal((await drag(page, fold, belowFold, { isBackwards: true })).trim(), 'a17 = "17"');
    assert.equal(await drag(page, last, inFile(page, "gap.txt", "h2")), "last = [2]\n");
    assert.equal(await drag(page, last, inFile(page, "gap.txt", ".added").first()), "[folds.py]\nlast = [2]\n\n[gap.txt]\nc");
  });

  testInBoth(`select-all copies the summary and one side: ${layout}`, async (t) => {
    const page = await openSources(t, layout);
    await page.keyboard.press("Control+a");
    const all = await copied(page);
    assert.match(all, /^demo /);
    assert.ok(all.includes(`[folds.py]\n${source("folds.py")}\n[gap.txt]\nc\n1\n`), all);
    assert.doesNotMatch(all, /first = 1|oldold/);
    await inFile(page, "gap.txt", ".removed").first().click();
    await page.keyboard.press("Control+a");
    assert.match(await copied(page), /\[folds.py\]\nfirst = 1\na0 = '0'\n/);
  });
}

test("a match inside a clipped line is shown", async (t) => {
  const page = await open(t, "sources");
  await page.fill("#search", "needle");
  await page.keyboard.press("Enter");
  await untilInView(page, ".match");
});
