// Drives the page that tests/suite/series.rs wrote to $PAGES.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, violations } = require("./harness.js");

test("a history has three plots, and leads to each review and back", async (t) => {
  const page = await open(t, "history");
  assert.equal(await page.locator("figure circle").count(), 3 * 19);
  assert.deepEqual(await violations(page), []);
  await page.click("table >> text=1.5 → 1.6");
  const review = page.frameLocator("iframe");
  await review.locator("h2:has-text('Breaking changes in a minor release.')").waitFor();
  await review.locator("text=see diff").first().click();
  await review.locator(".line.target").waitFor();
  await page.click("#review > a");
  await page.waitForSelector("table");
});
