// The reader's place, marks and focus.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, testInBoth, until } = require("./harness.js");
const { fragment, frames, press, topOf, untilInView, untilText } = require("./review-helpers.js");

const isFocused = (selector) => document.activeElement.matches(selector);

testInBoth("j then v marks every file, quickly or slowly", async (t) => {
  const page = await open(t, "requests");
  const files = await page.locator(".file").count();
  for (let file = 0; file < files; file++) {
    await press(page, "j", "v");
    if (file >= files / 2) await frames(page);
  }
  assert.equal(await page.textContent("#progress"), `${files} of ${files} files shown, ${files} viewed`);
});

test("no press of j is dropped, and scrolling moves the current file", async (t) => {
  const page = await open(t, "django");
  const ids = await page.$$eval(".file", (files) => files.map((file) => file.id));
  await press(page, ..."j".repeat(12), "k");
  await frames(page);
  assert.equal(await fragment(page), ids[10]);
  await untilInView(page, `#${ids[10]}`);
  await page.$eval(`#${ids[4]}`, (file) => file.scrollIntoView());
  await until(page, (id) => document.querySelector(".current").id === id, ids[4]);
});

test("v marks nothing that is off screen or filtered out", async (t) => {
  const page = await open(t, "requests", { hash: "file-5" });
  await untilInView(page, "#file-5");
  await page.fill("#name-filter", "utils.py -_internal");
  await press(page, "Escape", "v");
  await page.fill("#name-filter", "");
  await untilInView(page, "#file-5");
  await press(page, "Escape");
  await frames(page);
  await page.evaluate(() => scrollTo(0, 0));
  await frames(page);
  await press(page, "v");
  assert.equal(await page.locator(".file.viewed").count(), 0);
});

testInBoth("two tabs add to each other's marks", async (t) => {
  const first = await open(t, "example");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await second.waitForSelector("#tree a");
  await press(second, "j", "v");
  await first.bringToFront();
  await untilText(first, "#progress", "11 of 11 files shown, 1 viewed");
  await press(first, "j", "j", "v");
  await untilText(second, "#progress", "11 of 11 files shown, 2 viewed");
});

test("stored marks are read, and a link opens a viewed file without unmarking it", async (t) => {
  const page = await open(t, "example");
  await page.evaluate(() => localStorage.setItem(`whldiff viewed ${document.querySelector("[data-path='tidewatch/predict.py']").dataset.digest}`, "1"));
  await page.reload();
  await page.waitForSelector(".closed[data-path='tidewatch/predict.py']");
  await page.click("li:has-text('in_feet') a");
  await untilInView(page, ".viewed .target");
  assert.equal(await page.textContent("#progress"), "11 of 11 files shown, 1 viewed");
});

testInBoth("a link works twice, takes the focus along, and Back returns", async (t) => {
  const page = await open(t, "example");
  for (let time = 0; time < 2; time++) {
    await page.click("li:has-text('in_feet') a");
    await untilInView(page, ".target");
    await until(page, isFocused, ".target");
    await frames(page);
  }
  await page.evaluate(() => history.back());
  await until(page, () => location.hash === "" && scrollY < innerHeight);
});

test("Back and a reload return to the line being read", async (t) => {
  const page = await open(t, "requests");
  const line = "[data-path='requests/adapters.py'] [data-anchor=R400]";
  await page.click("#tree a[title='requests/adapters.py']");
  await page.waitForSelector(line);
  await frames(page);
  await page.$eval(line, (line) => scrollBy(0, line.getBoundingClientRect().top - 200));
  await until(page, () => history.state?.remembered?.number > 300);
  const isBack = (line) => Math.abs(document.querySelector(line)?.getBoundingClientRect().top - 200) < 3;
  await page.click("#tree a[title='requests/utils.py']");
  await frames(page);
  await page.evaluate(() => history.back());
  await until(page, isBack, line);
  await page.reload();
  await until(page, isBack, line);
});

testInBoth("layout and filter keep the place and the marked line", async (t) => {
  const page = await open(t, "requests");
  const id = await page.getAttribute("[data-path='requests/adapters.py']", "id");
  await page.evaluate((id) => (location.hash = `${id}-R400`), id);
  await untilInView(page, ".target [data-anchor=R400]");
  await frames(page);
  // After a scroll, the page has to find the place by itself.
  await page.evaluate(() => scrollBy(0, 60));
  await frames(page);
  const top = await topOf(page, ".target");
  const changes = [
    // In Firefox, Playwright's own click would scroll first.
    () => page.dispatchEvent("#split", "click"),
    () => page.fill("#name-filter", "adapt"),
    () => page.fill("#name-filter", "zzz").then(() => page.fill("#name-filter", "")),
    () => page.dispatchEvent("#unified", "click"),
  ];
  for (const change of changes) {
    await change();
    await until(page, (top) => Math.abs(document.querySelector(".target").getBoundingClientRect().top - top) < 3, top);
  }
  assert.equal(await fragment(page), `${id}-R400`);
});

test("folded lines open downwards from their button", async (t) => {
  const page = await open(t, "requests");
  const button = page.locator(".block:not(:last-child) > .more").first();
  await button.evaluate((button) => scrollBy(0, button.getBoundingClientRect().top - 100));
  await frames(page);
  const top = await button.evaluate((button) => (button.focus({ preventScroll: true }), button.getBoundingClientRect().top));
  await press(page, "Enter");
  await frames(page);
  assert.ok(await page.locator(".block:focus .folded").count());
  assert.ok(Math.abs((await topOf(page, ".block:focus")) - top) < 3);
});

testInBoth("the keyboard alone reaches a file's controls, links a line and leaves the filter", async (t) => {
  const page = await open(t, "example");
  await press(page, "j", "j", "Tab");
  assert.ok(await page.evaluate(isFocused, "#file-2 a"));
  await untilInView(page, "#file-2 .line");
  await press(page, "J", "J", "J", "K");
  assert.equal(await fragment(page), "file-2-R8");
  for (const key of ["Enter", "Escape"]) {
    await press(page, "/");
    assert.ok(await page.evaluate(isFocused, "#name-filter"));
    await press(page, key);
    assert.ok(await page.evaluate(isFocused, "#file-2 .target"), key);
  }
});

test("a link far into a file draws only what is near", async (t) => {
  const page = await open(t, "swagger");
  const largest = (files) => files.sort((a, b) => b.dataset.left - a.dataset.left)[0].id;
  const id = await page.$$eval(".file", largest);
  await page.evaluate((id) => (location.hash = `${id}-L25000`), id);
  await until(page, isFocused, `#${id} .line:has([data-anchor=L25000])`);
  await untilInView(page, ".line:focus");
  assert.ok((await page.locator(`#${id} .line`).count()) < 3000);
});

test("on a phone, each file leads back to the tree and its legend", async (t) => {
  const page = await open(t, "requests", { hash: "file-9", viewport: { width: 380, height: 700 } });
  await page.click("#file-9 .to-tree");
  await untilInView(page, "#tree [aria-current]");
  await untilInView(page, "#legend");
});

test("on a phone, the filter stays where it is while it is typed in", async (t) => {
  const page = await open(t, "requests", { hash: "file-9", viewport: { width: 380, height: 700 } });
  await page.click("#file-9 .to-tree");
  await frames(page);
  const top = await topOf(page, "#name-filter");
  await page.fill("#name-filter", await page.getAttribute("#file-9", "data-path"));
  await frames(page);
  assert.ok(Math.abs((await topOf(page, "#name-filter")) - top) < 3);
});
