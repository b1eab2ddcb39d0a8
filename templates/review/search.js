// Searches the changed lines of every file, drawn or not, and steps through the matches.

/** Milliseconds of searching after which the page gets a turn. */
const SEARCH_SLICE = 8;

/** The number of matching lines in each file that has any, once the search has ended. @type {Map<Entry, number> | undefined} */
let matchCounts;
let searches = 0;
/** The search, and after it the steps that were asked for meanwhile. */
let searchQueue = Promise.resolve();

function searchPattern(flags = "") {
  return new RegExp(state.search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `i${flags}`);
}

/** @param {string} text A file's hunks, each line after its sign and flags. @param {RegExp} pattern */
function countMatchingLines(text, pattern) {
  let count = 0;
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text)); ) {
    const start = text.lastIndexOf("\n", match.index) + 1;
    if (match.index < start + 2) {
      pattern.lastIndex = start + 2;
      continue;
    }
    if (text[start] === "+" || text[start] === "-") count++;
    pattern.lastIndex = text.indexOf("\n", match.index) + 1 || text.length;
  }
  return count;
}

async function runSearch() {
  const search = ++searches;
  if (field("search").value !== state.search) field("search").value = state.search;
  matchCounts = undefined;
  renderResults();
  if (!state.search) return;
  const [pattern, counts] = [searchPattern("g"), new Map()];
  let sliceEnd = 0;
  for (const entry of entries) {
    if (performance.now() > sliceEnd) {
      await new Promise((resume) => setTimeout(resume));
      sliceEnd = performance.now() + SEARCH_SLICE;
    }
    entry.text ??= shownText(await packedText(entry));
    if (search !== searches) return;
    const count = countMatchingLines(entry.text, pattern);
    if (count) counts.set(entry, count);
  }
  matchCounts = counts;
  renderResults();
}

/** @param {Entry[]} files */
function matchesIn(files) {
  return files.reduce((sum, file) => sum + (matchCounts?.get(file) ?? 0), 0);
}

function matchingFiles() {
  return shownEntries().filter((entry) => matchCounts?.has(entry));
}

/** @param {Entry} file */
function matchingMarks(file) {
  const pattern = searchPattern();
  const lines = file.blocks.flatMap(({ rows, isFolded }) => (isFolded ? rows.flatMap(changedLines) : inOneColumn(rows)));
  return lines.flatMap((line) =>
    typeof line !== "string" && line.kind !== "context" && pattern.test(shownText(line.text)) ? [markOf(file, line)] : [],
  );
}

/** @param {Mark} mark */
function isMarked({ file, side, number }) {
  return state.mark?.file === file && state.mark.side === side && state.mark.number === number;
}

/** @param {number} [position] Which match the reader is at, from 1. */
function renderResults(position) {
  byId("results").hidden = !state.search;
  const files = matchingFiles();
  const lines = matchesIn(files);
  const hidden = matchesIn(entries) - lines;
  let text = lines ? `${counted(lines, "line")} in ${counted(files.length, "file")}` : "No changed line matches";
  if (position) text = `${position.toLocaleString("en")} of ${text}`;
  if (hidden) text += `; the filter hides ${counted(hidden, "line")}`;
  byId("found").textContent = matchCounts ? text : "Searching…";
}

/** Goes to the next or previous match, round the ends. @param {1 | -1} step */
async function goToMatch(step) {
  const [search, files] = [searches, matchingFiles()];
  if (!files.length) return;
  const { current } = state;
  const from = current ? entries.indexOf(current) : step * -Infinity;
  const inOrder = step > 0 ? files : [...files].reverse();
  const onward = inOrder.filter((file) => (entries.indexOf(file) - from) * step >= 0);
  // The current file comes round again when it is the only one.
  for (const [turn, file] of [...onward, ...inOrder].entries()) {
    prepare(file);
    await load(file);
    if (search !== searches) return;
    const marks = matchingMarks(file);
    const marked = turn === 0 && file === current ? marks.findIndex(isMarked) : -1;
    const at = marked >= 0 ? marked + step : step > 0 ? 0 : marks.length - 1;
    if (!marks[at]) continue;
    await goTo(file, marks[at], { takesFocus: false });
    return renderResults(matchesIn(files.slice(0, files.indexOf(file))) + at + 1);
  }
}

/** @param {1 | -1} step */
function stepThroughMatches(step) {
  const search = searches;
  searchQueue = searchQueue.then(() => (search === searches ? goToMatch(step) : undefined));
}

/** Whether the browser's own find would miss changed lines. */
function hasUndrawnLines() {
  return !IS_ORDINARY || byId("sections").querySelector(".file[hidden], .closed, .lines:empty, .more, .line button") !== null;
}

function startSearch() {
  stateListeners.push((before) => {
    if (state.search !== before.search) searchQueue = runSearch();
    else if (state.filter !== before.filter || state.status !== before.status) renderResults();
  });
  byId("search").addEventListener("input", () => updateWithAddress({ search: field("search").value }));
  byId("next-match").addEventListener("click", () => stepThroughMatches(1));
  byId("previous-match").addEventListener("click", () => stepThroughMatches(-1));
}
