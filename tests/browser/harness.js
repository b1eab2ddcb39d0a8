// Opens pages from disk. A plain `test` runs in Chromium. Write `testInBoth` in its place to run it
// in Debian's Firefox too, which Playwright drives over WebDriver BiDi.
// `BROWSERS=chromium` or `BROWSERS=firefox` narrows those tests to one.
// Firefox ignores `colorScheme`: the Playwright releases that pass it on need a command it lacks.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const axe = require("axe-core");
const { chromium, firefox } = require("playwright-core");

const pathOf = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
const LAUNCH = {
  chromium: () => chromium.launch({ executablePath: pathOf("chromium") }),
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") }),
};
const launched = {};
after(() => Promise.all(Object.values(launched).map(async (browser) => (await browser).close())));

const browserOfTest = new WeakMap();

/** The body gets the test and the browser's name. */
function testInBoth(title, body) {
  for (const browser of process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCH)) {
    test(`${title} (${browser})`, (t) => {
      browserOfTest.set(t, browser);
      return body(t, browser);
    });
  }
}

/** Opens a page, and fails the test on any console error or request. */
async function open(t, name, { hash = "", ...options } = {}) {
  const browser = browserOfTest.get(t) ?? "chromium";
  launched[browser] ??= LAUNCH[browser]();
  const context = await (await launched[browser]).newContext({ offline: true, ...options });
  const page = await context.newPage();
  const url = pathToFileURL(`${process.env.PAGES}/${name}.html`).href;
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}#${hash}`);
  if (options.javaScriptEnabled !== false && (await page.locator("#diff").count())) {
    await page.waitForSelector("#tree a", { state: "attached" });
  }
  return page;
}

/** Playwright's own waitForFunction needs eval, which the page's policy forbids. */
async function until(page, condition, argument) {
  for (let attempt = 0; attempt < 600; attempt++) {
    if (await page.evaluate(condition, argument)) return;
    await page.waitForTimeout(100);
  }
  assert.fail(`never true: ${condition} ${argument}`);
}

async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

module.exports = { open, testInBoth, until, violations };
