// How long a key in the filter or the search blocks a page, beside a smaller one. docs/performance.md says how to run it.
const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const ROUNDS = 3;
const TYPED = { "name-filter": "utils", search: "timeout" };

/** Records the longest wait of a timer, which takes in script, style, layout and paint. */
function watchBlocking() {
  let last = performance.now();
  window.longest = 0;
  setInterval(() => {
    window.longest = Math.max(window.longest, performance.now() - last);
    last = performance.now();
  });
}

/** Types a word and deletes it, and gives the longest block after each key. */
async function blocksOfKeys(page, id) {
  const blocks = [];
  await page.focus(`#${id}`);
  await page.waitForTimeout(1000);
  for (const key of [...TYPED[id], ...Array(TYPED[id].length).fill("Backspace")]) {
    await page.evaluate(() => (window.longest = 0));
    await page.keyboard.press(key);
    do await page.waitForTimeout(300);
    while (await page.evaluate(() => document.querySelector("#results:not([hidden]) #found")?.textContent === "Searching…"));
    blocks.push(await page.evaluate(() => window.longest));
  }
  return blocks;
}

async function main(files) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  for (const id of Object.keys(TYPED)) {
    const worstKeys = files.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, file] of files.entries()) {
        const page = await browser.newPage();
        await page.goto(`${pathToFileURL(file).href}#diff`);
        await page.waitForSelector("#tree a", { state: "attached" });
        await page.evaluate(watchBlocking);
        worstKeys[index].push(Math.max(...(await blocksOfKeys(page, id))));
        await page.close();
      }
    }
    const [large, small] = worstKeys.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
    console.log(`${id}: ${large.toFixed(0)} ms against ${small.toFixed(0)} ms: ${(large / small).toFixed(1)} times`);
  }
  await browser.close();
}

main(process.argv.slice(2, 4));
