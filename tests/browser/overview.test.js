// Drives the pages that tests/suite/series.rs wrote to $PAGES. The fifth pair of the history is
// 1.5 → 1.6, which has breaking changes.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, testInBoth, until, violations } = require("./harness.js");

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

/** Waits until the review in the frame holds an element. */
const untilInReview = (page, selector) =>
  until(page, (selector) => Boolean(document.querySelector("iframe:not([inert])")?.contentDocument.querySelector(selector)), selector);
const untilFragment = (page, pattern) => until(page, (pattern) => new RegExp(pattern).test(location.hash), pattern.source);
const untilClosed = (page) => until(page, () => !document.querySelector("iframe"));
const back = (page) => page.evaluate(() => history.back());

async function openReview(t, options) {
  const page = await open(t, "history", options);
  await page.click("table >> text=1.5 → 1.6");
  await untilInReview(page, "#tree a");
  return [page, page.frameLocator("iframe")];
}

testInBoth("leaving a review returns to the same scroll and link", async (t) => {
  const page = await open(t, "history", { viewport: { width: 1000, height: 400 } });
  const link = page.locator("table >> text=1.17 → 1.18");
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  assert.ok(place > 300);
  for (const leave of [() => back(page), () => page.click("#review > a")]) {
    await link.click();
    await untilInReview(page, "#tree a");
    await leave();
    await untilClosed(page);
    const found = await page.evaluate(() => [scrollY, document.activeElement.textContent, document.title]);
    assert.deepEqual(found, [place, "1.17 → 1.18", "Releases of demo"]);
  }
});

testInBoth("Back and Forward walk through a review, and a reload keeps the line", async (t) => {
  const [page, review] = await openReview(t, { viewport: { width: 1000, height: 300 } });
  const link = review.locator("text=see diff").first();
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => frames[0].scrollY);
  assert.ok(place > 0);
  await link.click();
  await untilInReview(page, ".target");
  await untilFragment(page, /^#review-5\/file-\d+-L\d+/);
  await until(page, (place) => frames[0].scrollY > place, place);
  await back(page);
  await untilFragment(page, /^#review-5\/?$/);
  await until(page, (place) => frames[0].scrollY === place, place);
  await page.evaluate(() => history.forward());
  await untilInReview(page, ".target");
  await untilFragment(page, /^#review-5\/file-\d+-L\d+/);
  await page.reload();
  await untilInReview(page, ".target");
});

testInBoth("a review gets keys at once, and keeps its marks, layout and theme", async (t) => {
  const [page, review] = await openReview(t);
  await page.keyboard.press("j");
  await untilFragment(page, /^#review-5\/file-/);
  await page.keyboard.press("v");
  await untilInReview(page, ".file.viewed");
  await review.locator("#split").click();
  await review.locator("#theme").click();
  await until(page, () => document.documentElement.dataset.theme === "dark");

  await page.click("#review > a");
  await untilClosed(page);
  await page.reload();
  await page.click("table >> text=1.5 → 1.6");
  for (const kept of [".file.viewed", "#split[aria-pressed=true]", "html[data-theme=dark]"]) await untilInReview(page, kept);

  await page.click("#review > a");
  await page.click("table >> text=1.6 → 1.7");
  await untilInReview(page, "#tree a");
  assert.equal(await review.locator(".file.viewed").count(), 0);
});

test("a review's link opens at the same place in a new tab", async (t) => {
  const [page, review] = await openReview(t);
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    review.locator("text=see diff").first().click({ button: "middle" }),
  ]);
  await tab.waitForURL(/#review-5\/file-/);
  await untilInReview(tab, ".target");
});

test("an address that names no review shows the overview", async (t) => {
  const page = await open(t, "history", { hash: "review-99/file-1" });
  assert.ok(await page.isVisible("table"));
});

test("plots have labelled axes", async (t) => {
  const page = await open(t, "history");
  assert.equal(await page.locator("figure .value").count(), 3 * 19);
  const labels = (axis) => page.locator(`figure.danger ${axis} > *`).allTextContents();
  assert.deepEqual(await labels(".y-axis"), ["10", "5", "0"]);
  assert.deepEqual(await labels(".x-axis"), ["2020-03-05", "Upload date", "2023-10-19"]);
});

test("a plot is one Tab stop, and arrows step through it", async (t) => {
  const page = await open(t, "history");
  await page.focus("#theme");
  for (const key of ["Tab", "Tab", "Tab", "Home", ...Array(5).fill("ArrowRight"), "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await page.textContent(":focus"), "1.5 → 1.6: 10");
  await page.keyboard.press("Tab");
  assert.equal(await page.getAttribute(":focus", "aria-label"), "Updates");
});

test("a click well above a mark opens it, and so does a second tap", async (t) => {
  const page = await open(t, "history", PHONE);
  const above = async (number) => {
    const { x, y, width } = await page.locator(`.mark[data-number="${number}"] .value`).first().boundingBox();
    return [x + width / 2, y - 40];
  };
  await page.touchscreen.tap(...(await above(5)));
  await page.waitForSelector("figure a:has-text('1.5 → 1.6')");
  assert.doesNotMatch(page.url(), /#review/);
  for (const control of await page.locator(".choice > *").all()) {
    const { width, height } = await control.boundingBox();
    assert.ok(Math.min(width, height) >= 44);
  }
  await page.touchscreen.tap(...(await above(5)));
  await untilFragment(page, /^#review-5\b/);
  await back(page);
  await page.tap("figure [aria-label='Next release']");
  await page.waitForSelector("figure a:has-text('1.6 → 1.7')");
  await page.mouse.click(...(await above(7)));
  await untilFragment(page, /^#review-7\b/);
});

test("a mouse points without choosing, and a reload keeps the choice", async (t) => {
  const page = await open(t, "history");
  const link = page.locator("figure a").first();
  for (let step = 0; step < 3; step++) await page.click("figure [aria-label='Previous release']");
  const chosen = await link.textContent();
  await page.locator('.mark[data-number="5"] .value').first().hover({ force: true });
  assert.match(await page.textContent(".pointed-label"), /^1\.5 → 1\.6/);
  const { x, y } = await link.boundingBox();
  await page.mouse.move(x + 100, y + 10, { steps: 10 });
  assert.equal(await link.textContent(), chosen);
  await page.reload();
  assert.equal(await link.textContent(), chosen);
});

test("a plot has the table's counts, and marks what is broken or was not compared", async (t) => {
  const page = await open(t, "rough");
  const labels = await page.$$eval("figure.danger .mark", (marks) => marks.map((mark) => `${mark.dataset.label} ${mark.textContent}`));
  assert.deepEqual(labels, ["1 → 2: 1; a broken release !", "2 → 3: not compared ×", "3 → 4: not compared ×", "4 → 5: 0 "]);
  assert.match(await page.textContent("tbody tr"), /1 breaking change/);
  await page.locator(".mark.failed .value").first().click({ force: true });
  assert.match(await page.textContent(new URL(page.url()).hash), /failed/);
});

test("a lock's answer names the packages that it doubts", async (t) => {
  const page = await open(t, "used");
  assert.match(await page.textContent(".answer"), /demo is broken .*absent is not checked/s);
});

test("a review inside an overview prints whole", async (t) => {
  const page = await open(t, "rough", { hash: "review-4" });
  await untilInReview(page, ".line");
  const sheets = (await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length;
  assert.ok(sheets > 8, String(sheets));
  assert.equal(await page.locator("#printed").count(), 0);
});

for (const [name, colorScheme, options] of [["history", "light", {}], ["history", "dark", PHONE], ["lock", "dark", {}], ["lock", "light", PHONE]]) {
  test(`every note is on screen, and axe finds nothing serious: ${name}, ${colorScheme}`, async (t) => {
    const page = await open(t, name, { colorScheme, ...options });
    const edges = await page.$$eval("td:last-child:not(:empty)", (notes) => notes.map((note) => note.getBoundingClientRect().right));
    assert.ok(edges.length > 0 && edges.every((edge) => edge > 0 && edge <= page.viewportSize().width), String(edges));
    assert.deepEqual(await violations(page), []);
  });
}
