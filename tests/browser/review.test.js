// Drives the pages that tests/suite/browser.rs wrote to $PAGES.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, until, violations } = require("./harness.js");

const visiblePaths = (page) => page.$$eval(".file:not([hidden])", (files) => files.map((file) => file.dataset.path));
const isInView = (selector) => {
  const box = document.querySelector(selector)?.getBoundingClientRect();
  return box && box.top >= -1 && box.top < innerHeight;
};

test("the tree filters by name and status", async (t) => {
  const page = await open(t, "example");
  await page.fill("#name-filter", "PRED");
  assert.deepEqual(await visiblePaths(page), ["tidewatch/predict.py"]);
  assert.deepEqual(await page.locator("#tree a:not(.definitions a)").allTextContents(), ["predict.py"]);
  await page.fill("#name-filter", "");
  await page.selectOption("#status-filter", "removed");
  assert.deepEqual(await visiblePaths(page), ["tidewatch-1.0.0.dist-info/RECORD"]);
});

test("both views show numbers, changed words and syntax colours", async (t) => {
  const page = await open(t, "example", { hash: "file-2" });
  assert.equal(await page.textContent("#file-2 .added mark"), " m");
  assert.equal(await page.textContent("#file-2 .keyword"), "def");
  assert.equal(await page.locator("#file-2 .context").first().locator("[data-number='7']").count(), 2);
  await page.click("#split");
  await page.waitForSelector("#file-2 .row > .removed + .added");
});

test("folded lines open in place", async (t) => {
  const page = await open(t, "example", { hash: "file-7" });
  assert.equal(await page.locator("#file-7 .line").count(), 0);
  await page.click("#file-7 >> text=Show 14 folded lines");
  await page.waitForSelector("#file-7 .line");
  assert.equal(await page.locator("#file-7 .line.folded").count(), 14);
});

test("links lead to their line, even a folded one", async (t) => {
  const page = await open(t, "example", { hash: "file-7-R10" });
  await until(page, isInView, ".target");
  assert.equal(await page.textContent(".target"), "    amplitude: measures.Meters");
  await page.click("li:has-text('in_feet') a");
  await page.waitForSelector(".target:has-text('def height_at')");
  await until(page, isInView, ".target");
  await page.click("#file-5 [data-anchor=L8]");
  assert.match(page.url(), /#file-5-L8$/);
});

test("keys move between files, and viewed marks survive a reload", async (t) => {
  const page = await open(t, "example");
  for (const [key, file] of [["j", 1], ["j", 2], ["j", 3], ["k", 2]]) {
    await page.keyboard.press(key);
    await until(page, isInView, `#file-${file}`);
    assert.match(page.url(), new RegExp(`#file-${file}$`));
  }
  await page.keyboard.press("v");
  await page.reload();
  await page.waitForSelector("#file-2.viewed input:checked");
});

for (const javaScriptEnabled of [true, false]) {
  test(`markup stays text, with JavaScript ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const page = await open(t, "hostile", { javaScriptEnabled });
    await page.locator(javaScriptEnabled ? ".line" : "pre ins", { hasText: "</noscript></script><img src=x>" }).first().waitFor({ state: "attached" });
    for (const place of ["#files li", ".part li:has-text('License')", ".part li:has-text('Removed')"]) {
      assert.ok(await page.locator(place, { hasText: "<img src=x>" }).count(), place);
    }
    assert.equal(await page.locator("img").count(), 0);
  });
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 380]]) {
  test(`axe finds nothing serious, and nothing overflows: ${colorScheme} at ${width}`, async (t) => {
    const page = await open(t, "example", { colorScheme, viewport: { width, height: 6000 } });
    await page.waitForSelector("#file-8 .line");
    assert.deepEqual(await violations(page), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

for (const name of ["scaleway", "swagger", "pulumi-aws"]) {
  test(`${name} opens and scrolls`, async (t) => {
    const page = await open(t, name);
    await page.selectOption("#status-filter", "unfolded");
    for (const share of [0.3, 0.6, 0.9]) {
      await page.evaluate((share) => scrollTo(0, share * document.body.scrollHeight), share);
      await until(page, () => [300, 340].some((y) => document.elementFromPoint(900, y)?.closest(".card, .lines > *, .file > :not(.lines)")));
    }
  });
}
