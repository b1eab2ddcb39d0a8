// How long a page takes to load, beside a one-line page. docs/performance.md says how to run it.
const { execFileSync } = require("node:child_process");
const { mkdtempSync, statSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const ROUNDS = 11;

async function main(report) {
  const blank = `${mkdtempSync(`${tmpdir()}/whldiff-`)}/blank.html`;
  writeFileSync(blank, "<!DOCTYPE html><title>x</title><p>One line.");
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const samples = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, file] of [report, blank].entries()) {
      const page = await browser.newPage();
      const start = performance.now();
      await page.goto(pathToFileURL(file).href);
      samples[index].push(performance.now() - start);
      await page.close();
    }
  }
  await browser.close();
  const [ours, least] = samples.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  const megabytes = (statSync(report).size / 1e6).toFixed(1);
  console.log(`${megabytes} MB, ${ours.toFixed(0)} ms against ${least.toFixed(0)} ms: ${(ours / least).toFixed(1)} times`);
}

main(process.argv[2]);
