// Drives the pages that tests/suite/browser.rs wrote to $PAGES.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, until } = require("./harness.js");

const part = (page, title) => page.locator(".part", { has: page.locator(`h2:text-is("${title}")`) });

/** Follows a link, and waits until the marked line is on screen and holds the text. */
async function leadsTo(page, link, text) {
  await link.evaluate(function open(element) {
    element.toggleAttribute("open", element.matches("details, .names"));
    if (element.parentElement) open(element.parentElement);
  });
  await link.click();
  await until(
    page,
    (text) => {
      const line = document.querySelector(".target");
      const top = line?.getBoundingClientRect().top;
      return top >= 0 && top < innerHeight && line.textContent.includes(text);
    },
    text,
  );
}

test("requirements and metadata lead to their lines", async (t) => {
  await t.test("a requirement", async (t) => {
    const page = await open(t, "django");
    const link = part(page, "Requirements").locator("li", { hasText: "asgiref" }).locator("a");
    await leadsTo(page, link, "Requires-Dist: asgiref");
  });
  await t.test("a field", async (t) => {
    const page = await open(t, "requests");
    const item = part(page, "Requirements").locator("li", { hasText: "Needs Python 3.8 or later (was 3.7 or later)" });
    await leadsTo(page, item.locator("text=see diff"), "Requires-Python: >=3.8");
  });
});

for (const [name, start] of Object.entries({ django: /^Removed CryptPasswordHasher, /, hostile: /^Removed demo\./ })) {
  test(`each name of a group leads to its own line in ${name}`, async (t) => {
    const page = await open(t, name);
    const group = part(page, "Breaking").locator("li", { hasText: start });
    const names = group.filter({ has: page.locator("a code") }).first().locator("a:has(code)");
    const links = await names.all();
    assert.ok(links.length > 1);
    for (const link of links.slice(0, 2)) await leadsTo(page, link, (await link.textContent()).split(".").at(-1));
    assert.equal(await page.locator("img").count(), 0);
  });
}

for (const name of ["example", "requests", "django"]) {
  test(`the verdict and the sections count alike in ${name}, and no backtick shows`, async (t) => {
    const page = await open(t, name);
    const line = await page.textContent('.rows dt:text-is("API") + dd');
    const [prominent, lesser = ""] = line.split(/less prominent/i);
    const titles = { breaking: "Breaking", to: "Use with care", deprecated: "Deprecated", added: "Added", undecided: "Undecided", in: "Annotations" };
    for (const [counts, suffix] of [[prominent, ""], [lesser, ", less prominent"]]) {
      for (const [, count, word] of counts.matchAll(/(\d+) (\w+)/g)) {
        const title = titles[word] + (word === "in" ? "" : suffix);
        assert.equal(parseInt(await page.textContent(`.part h2:text-is("${title}") + .count`)), Number(count));
      }
    }
    const rewrites = await page.locator(".rewrite").allTextContents();
    assert.ok(rewrites.length > 0);
    assert.deepEqual(rewrites.filter((text) => text.includes("`")), []);
  });
}
