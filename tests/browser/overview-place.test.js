// The reader's place in a review that is inside an overview.
const { test } = require("node:test");
const { open, until } = require("./harness.js");

test("Back after a reload returns to the link that was followed", async (t) => {
  const page = await open(t, "history", { hash: "review-5", viewport: { width: 1000, height: 300 } });
  const review = page.frameLocator("iframe");
  await review.locator("#tree a").first().waitFor({ state: "attached" });
  const link = review.locator("text=see diff").first();
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => frames[0].scrollY);
  await link.click();
  await review.locator(".target").waitFor();
  await page.reload();
  await review.locator(".target").waitFor();
  await page.evaluate(() => history.back());
  await until(page, (place) => place > 0 && frames[0].scrollY === place && frames[0].document.activeElement.matches(".see a"), place);
});
