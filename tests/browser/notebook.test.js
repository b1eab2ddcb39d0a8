// A report as the Python module hands it to a notebook.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open, until } = require("./harness");

test("the page works in its frame, and can't reach the notebook", async (t) => {
  const notebook = await open(t, "notebook");
  const [frame] = notebook.mainFrame().childFrames();
  await frame.locator("a[href='#diff']").first().click();
  await until(frame, () => document.querySelectorAll("#tree a").length > 0);
  await until(frame, () => document.querySelectorAll("[data-anchor]").length > 0);
  assert.match(await frame.title(), /tidewatch/);
  assert.equal(new URL(notebook.url()).hash, "");
  await assert.rejects(frame.evaluate(() => parent.document.title), /SecurityError/);
});
