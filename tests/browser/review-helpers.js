// What the tests of the review page ask of it.
const { until } = require("./harness.js");

const visiblePaths = (page) => page.$$eval(".file:not([hidden])", (files) => files.map((file) => file.dataset.path));
const topOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().top);
const fragment = (page) => page.evaluate(() => location.hash.slice(1));

function untilInView(page, selector) {
  const isInView = (selector) => {
    const box = document.querySelector(selector)?.getBoundingClientRect();
    return box?.height > 0 && box.top >= -1 && box.top < innerHeight;
  };
  return until(page, isInView, selector);
}

function untilText(page, selector, text) {
  return until(page, ([selector, text]) => document.querySelector(selector)?.textContent === text, [selector, text]);
}

/** Lets the page lay out, and hear of any scrolling. */
async function frames(page) {
  for (let frame = 0; frame < 4; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

module.exports = { fragment, frames, press, topOf, untilInView, untilText, visiblePaths };
