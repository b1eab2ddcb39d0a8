// The summary, and finding one's way. Drives the pages that tests/suite/summary_links.rs wrote to $PAGES.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, testInBoth, until, violations } = require("./harness.js");
const { fragment, frames, press, topOf, untilInView, untilText, visiblePaths } = require("./review-helpers.js");

const PHONE = { viewport: { width: 380, height: 700 } };
const DEFINITIONS = ".part:has(h2:text-is('Definitions'))";
const scrollOf = (page) => page.evaluate(() => scrollY);
const untilScroll = (page, y) => until(page, (y) => Math.abs(scrollY - y) < 2, y);

async function wheel(page, pixels) {
  const before = await scrollOf(page);
  await page.mouse.move(370, 300);
  await page.mouse.wheel(0, pixels);
  await untilScroll(page, before + pixels);
  await frames(page);
}

test("the verdict has a row for each subject, and the places are ranked by code and lead there", async (t) => {
  const page = await open(t, "long");
  assert.deepEqual(await page.locator(".rows dt").allTextContents(), ["API", "Code", "Requirements", "Findings", "Lines"]);
  assert.equal(await page.textContent(".rows dt:text-is('Requirements') + dd"), "Unchanged.");
  const places = ["many/", "work.py", "__init__.py", "a b/", "folds.py", "notes.txt", "prose.py"];
  assert.deepEqual(await page.locator(".folders a").allTextContents(), places);
  assert.deepEqual(await violations(page), []);
  await page.click(".folders >> text=a b/");
  await untilInView(page, "[data-path='demo/a b/c.py']");
  assert.deepEqual(await visiblePaths(page), ["demo/a b/c.py"]);
  await page.evaluate(() => history.back());
  await until(page, () => document.querySelector("#name-filter").value === "" && scrollY === 0);
  await page.click(".folders >> text=work.py");
  await untilInView(page, ".current[data-path='demo/work.py']");
});

testInBoth("a changed function leads to its diff, and Back and a reload return to it in its opened list", async (t) => {
  const page = await open(t, "long");
  assert.equal(await page.locator(`${DEFINITIONS} li:visible`).count(), 8);
  assert.doesNotMatch(await page.textContent(DEFINITIONS), /--sections|see\sdiff/);
  await page.click(`${DEFINITIONS} .rest > summary`);
  const link = page.locator(`${DEFINITIONS} a`, { hasText: "work.f55" });
  await link.scrollIntoViewIfNeeded();
  const place = await scrollOf(page);
  await until(page, (place) => history.state?.remembered.summary.scroll === place, place);
  await page.reload();
  await untilScroll(page, place);
  await link.click();
  await until(page, () => document.querySelector(".target:focus")?.textContent.includes("55"));
  await page.reload();
  await untilInView(page, ".target");
  await page.evaluate(() => history.back());
  await untilScroll(page, place);
  await until(page, () => document.activeElement.textContent === "demo.work.f55");
});

test("a long row of names opens on request, and all of the summary prints", async (t) => {
  const page = await open(t, "long");
  const names = page.locator("li:has(.names)").first();
  const shown = () => names.locator("code:visible").count();
  const all = await names.locator("code").count();
  assert.ok((await shown()) < 12 && all >= 30);
  await page.emulateMedia({ media: "print" });
  assert.equal(await shown(), all);
  assert.ok(await page.isVisible(`${DEFINITIONS} >> text=work.f55`));
  await page.emulateMedia({ media: "screen" });
  await names.locator("button").click();
  assert.equal(await shown(), all);
});

test("without JavaScript a long list opens, and a place leads to its first file", async (t) => {
  const page = await open(t, "long", { javaScriptEnabled: false });
  await page.click(`${DEFINITIONS} .rest > summary`);
  assert.ok(await page.isVisible(`${DEFINITIONS} >> text=work.f55`));
  await page.click(".folders >> text=a b/");
  assert.equal(await page.getAttribute(":target", "data-path"), "demo/a b/c.py");
});

testInBoth("Ctrl+F keeps the place, and the search opens what hides a match in the summary", async (t) => {
  const page = await open(t, "long");
  await wheel(page, 100);
  await press(page, "Control+f");
  await page.keyboard.type("demo.work.f55");
  await untilText(page, "#found", "1 match in the summary");
  await untilInView(page, "#search");
  assert.equal(await scrollOf(page), 100);
  await press(page, "Enter");
  await untilInView(page, ".rest[open] .match");
});

test("the search starts where the reader is, reaches each match of a line, and marks the others", async (t) => {
  const page = await open(t, "long");
  await page.click("#tree a[title='demo/work.py']");
  await page.waitForSelector("[data-path='demo/work.py'] .line");
  await frames(page);
  await wheel(page, 2000);
  await press(page, "s");
  await page.keyboard.type("twice");
  await untilText(page, "#found", "120 matches in 1 file");
  await until(page, () => CSS.highlights.get("matches").size > 4);
  const inSight = await page.$$eval("[data-path='demo/work.py'] .added", (lines) => lines.findIndex((line) => line.getBoundingClientRect().top > 32));
  const marks = [];
  for (const match of [1, 2]) {
    await press(page, "Enter");
    await untilText(page, "#found", `${2 * inSight + match} of 120 matches in 1 file`);
    marks.push([await fragment(page), (await page.locator(".match").boundingBox()).x]);
  }
  assert.ok(inSight > 10 && marks[0][0] === marks[1][0] && marks[0][1] < marks[1][1], String(marks));
});

test("on a phone, the search bar keeps the place, clears the last line and closes", async (t) => {
  const page = await open(t, "long", { hash: "file-20", ...PHONE });
  await untilInView(page, "#file-20 .line");
  await press(page, "Control+f");
  await page.keyboard.type("twice");
  await untilText(page, "#found", "120 matches in 1 file");
  await frames(page);
  assert.ok(Math.abs(await topOf(page, "#file-20")) < 3);
  await until(page, () => {
    scrollTo(0, document.body.scrollHeight);
    const [sections, bar] = ["#sections", "#finder > div"].map((it) => document.querySelector(it).getBoundingClientRect());
    return sections.bottom <= bar.top;
  });
  await page.click("#close-search");
  await until(page, () => document.querySelector("#search").getBoundingClientRect().bottom < 0 && !location.hash.includes("search"));
});

test("the tree shows the current file after a first jump", async (t) => {
  const page = await open(t, "long");
  await page.click(".folders >> text=work.py");
  await frames(page);
  await frames(page);
  const [link, tree] = await Promise.all(["#tree [aria-current]", "#tree"].map((it) => page.locator(it).first().boundingBox()));
  assert.ok(link.y >= tree.y - 1 && link.y + link.height <= tree.y + tree.height + 1);
});

test("Tab never leaves the focus under a file's header", async (t) => {
  const page = await open(t, "long");
  const file = "[data-path='demo/folds.py']";
  await page.click("#tree a[title='demo/folds.py']");
  const buttons = page.locator(`${file} .lines button`);
  await buttons.nth(1).focus();
  await frames(page);
  await wheel(page, Math.round((await buttons.first().boundingBox()).y) - 2);
  await press(page, "Shift+Tab");
  await until(page, (file) => document.querySelector(`${file} .lines :focus`)?.getBoundingClientRect().top >= document.querySelector(`${file} > header`).getBoundingClientRect().bottom, file);
});

test("the filter takes globs", async (t) => {
  const page = await open(t, "long");
  const all = await visiblePaths(page);
  const cases = { "*.py": /\.py$/, "**/*.TXT": /\.txt$/, "-*.py": /(?<!\.py)$/, "m1?/*": /\/m1\d\//, "/many/*": /^$/, "w*r*.py": /work/ };
  for (const [glob, expected] of Object.entries(cases)) {
    await page.fill("#name-filter", glob);
    assert.deepEqual(await visiblePaths(page), all.filter((path) => expected.test(path)), glob);
  }
});

for (const width of [740, 900]) {
  test(`a phone on its side has a tall tree, at ${width} pixels`, async (t) => {
    const page = await open(t, "long", { viewport: { width, height: 360 } });
    await page.click("text=Go to the diff");
    await frames(page);
    const { y, height } = await page.locator("#tree").boundingBox();
    assert.ok(height > 220 && y + height <= 361, `${y} ${height}`);
  });
}
