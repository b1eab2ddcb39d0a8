// The search and the filter.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, testInBoth, until } = require("./harness.js");
const { fragment, press, untilInView, untilText, visiblePaths } = require("./review-helpers.js");

testInBoth("Ctrl+F leads to a search that steps through the summary and every changed line", async (t) => {
  const page = await open(t, "django");
  await press(page, "Control+f");
  await page.keyboard.type("is_dst");
  await until(page, () => document.querySelector("#found").textContent.endsWith("in the summary and 4 files"));
  const found = await page.textContent("#found");
  const places = new Set();
  for (let match = 1; match <= parseInt(found); match++) {
    await press(page, "Enter");
    await untilText(page, "#found", `${match} of ${found}`);
    await untilInView(page, ".match");
    assert.equal((await page.locator(".match").allTextContents()).join(""), "is_dst");
    if (await page.locator(".target:is(.added, .removed) .match").count()) places.add(await fragment(page));
  }
  assert.equal(places.size, 17);
  await press(page, "Enter", "Shift+Enter", "Shift+Enter");
  await untilText(page, "#found", `${parseInt(found) - 1} of ${found}`);
});

test("the search reads folded lines across their colours, and says what the filter hides", async (t) => {
  const page = await open(t, "example");
  await page.fill("#search", "AMPLITUDE: measures.");
  await page.click("#next-match");
  await untilInView(page, ".target.folded .match");
  assert.equal((await page.locator(".match").allTextContents()).join(""), "amplitude: measures.");
  await page.fill("#search", "");
  assert.equal(await page.locator(".match").count(), 0);
  await page.fill("#search", "AMPLITUDE: measures.");
  await page.fill("#name-filter", "RECORD");
  await untilText(page, "#found", "Nothing matches in the summary or the changed lines; the filter hides 1 match");
  await page.fill("#search", "+0d");
  await untilText(page, "#found", "Nothing matches in the summary or the changed lines");
});

test("the filter knows old names, excludes, and says when nothing is left", async (t) => {
  const page = await open(t, "example");
  const all = await visiblePaths(page);
  await page.fill("#name-filter", "1.0.0 metadata");
  assert.deepEqual(await visiblePaths(page), ["tidewatch-1.1.0.dist-info/METADATA"]);
  await page.fill("#name-filter", "-dist-info -predict");
  assert.deepEqual(await visiblePaths(page), all.filter((path) => !/dist-info|predict/.test(path)));
  await page.fill("#name-filter", "zzz");
  await page.click("#no-files >> text=Show all files");
  assert.deepEqual(await visiblePaths(page), all);
});

testInBoth("the filter survives a reload, and gives way to a link into a hidden file", async (t) => {
  const page = await open(t, "example");
  await page.fill("#name-filter", "-predict &");
  await page.reload();
  await until(page, () => document.querySelector("#name-filter").value === "-predict &");
  await page.click("li:has-text('in_feet') a");
  await untilInView(page, ".target");
  assert.equal(await page.inputValue("#name-filter"), "");
  assert.equal(await page.locator("#tree a:not(.definitions a)").count(), 11);
  assert.equal(await page.textContent("#progress"), "11 of 11 files shown, 0 viewed");
});
