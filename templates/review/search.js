// Searches the summary and the changed lines of every file, drawn or not, and steps through the matches.
// Matches are numbered down the page, from 0.

/** Milliseconds of searching after which the page gets a turn. */
const SEARCH_SLICE = 8;

/** How many matches each item of the summary and each file has, if any, once the search has ended.
 * @type {{items: Map<HTMLElement, number>, files: Map<Entry, number>} | undefined} */
let found;
/** The summary's items, each with its text once it has been searched. @type {{item: HTMLElement, text?: string}[] | undefined} */
let summaryItems;
/** The match in the summary that the reader was last led to. @type {{number: number, marks: HTMLElement[]} | undefined} */
let summaryMatch;
let searches = 0;
/** The search, and after it the steps that were asked for meanwhile. */
let searchQueue = Promise.resolve();

async function runSearch() {
  const search = ++searches;
  if (field("search").value !== state.search) field("search").value = state.search;
  found = undefined;
  unmarkSummary();
  renderResults();
  if (!state.search) return;
  const [pattern, items, files] = [searchPattern(), new Map(), new Map()];
  let sliceEnd = 0;
  const nextSlice = async () => {
    await new Promise((resume) => setTimeout(resume));
    sliceEnd = performance.now() + SEARCH_SLICE;
  };
  await nextSlice();
  summaryItems ??= Array.from(main.querySelectorAll(".verdict > h2, .rows dd:not(.lines-left), .folders a, .card li, .quote"), (item) => ({ item: /** @type {HTMLElement} */ (item) }));
  for (const searched of summaryItems) {
    if (performance.now() > sliceEnd) await nextSlice();
    if (search !== searches) return;
    const count = (searched.text ??= textOf(searched.item)).match(pattern)?.length;
    if (count) items.set(searched.item, count);
  }
  for (const entry of entries) {
    if (performance.now() > sliceEnd) await nextSlice();
    entry.text ??= shownText(await packedText(entry));
    if (search !== searches) return;
    const count = countInChangedLines(entry.text);
    if (count) files.set(entry, count);
  }
  found = { items, files };
  renderResults();
}

/** @param {[unknown, number][]} counts */
function total(counts) {
  return counts.reduce((sum, [, count]) => sum + count, 0);
}

/** What holds matches, each with how many. Files that the filter hides are left out. */
function holders() {
  return { items: [...(found?.items ?? [])], files: [...(found?.files ?? [])].filter(([file]) => !file.section.hidden) };
}

/** @param {number} [number] The match that the reader is at. */
function renderResults(number) {
  const { items, files } = holders();
  const all = total(items) + total(files);
  const hidden = total([...(found?.files ?? [])]) - total(files);
  const matches = (/** @type {number} */ count) => `${count.toLocaleString("en")} ${count === 1 ? "match" : "matches"}`;
  const places = [items.length && "the summary", files.length && counted(files.length, "file")].filter(Boolean);
  let text = all ? `${matches(all)} in ${places.join(" and ")}` : "Nothing matches in the summary or the changed lines";
  if (number !== undefined) text = `${(number + 1).toLocaleString("en")} of ${text}`;
  if (hidden) text += `; the filter hides ${matches(hidden)}`;
  byId("found").textContent = found ? text : "Searching…";
  renderFinder();
}

/** How many of the summary's matching items end above a line of the screen. @param {[HTMLElement, number][]} items @param {number} y */
function itemsAbove(items, y) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const [item] = items[middle];
    // An item of a closed list, or of one that scrolls, is where that list is.
    const box = item.closest("#files, .part:not([open])") ?? item.closest(".rest:not([open])") ?? item;
    if (box.getBoundingClientRect().bottom <= y) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first match that the reader hasn't passed, and whether they are at it. */
function nextMatch() {
  const { items, files } = holders();
  if (summaryMatch && isOnScreen(summaryMatch.marks[0])) return { number: summaryMatch.number, isAt: true };
  const file = state.current;
  if (!file) return { number: total(items.slice(0, itemsAbove(items, 0))), isAt: false };
  const earlier = new Set(entries.slice(0, entries.indexOf(file)));
  const above = total(items) + total(files.filter(([other]) => earlier.has(other)));
  const { mark } = file.section.hidden ? {} : lineInSight(file);
  if (!mark) return { number: above, isAt: false };
  const lines = linesOf(file);
  const at = lines.findIndex((line) => line[mark.side] === mark.number);
  const offset = offsetOf(mark);
  const inLine = matchesInLines(file, lines.slice(at, at + 1));
  const passed = matchesInLines(file, lines.slice(0, at)).length + inLine.filter((match) => match.offset < offset).length;
  return { number: above + passed, isAt: inLine.some((match) => match.offset === offset) };
}

/** Where in its line a mark is, or -1 if no search led to it. @param {Mark | LineMatch} mark */
function offsetOf(mark) {
  return "offset" in mark ? mark.offset : -1;
}

/** Goes to the next or previous match, round the ends. @param {1 | -1} step */
async function goToMatch(step) {
  const search = searches;
  const { items, files } = holders();
  const all = total(items) + total(files);
  if (!all) return;
  const next = nextMatch();
  const number = (next.number + (step < 0 || next.isAt ? step : 0) + all) % all;
  const counts = [...items, ...files];
  let [at, rest] = [0, number];
  while (rest >= counts[at][1]) rest -= counts[at++][1];
  const [holder] = counts[at];
  unmarkSummary();
  if (holder instanceof HTMLElement) {
    summaryMatch = { number, marks: markInSummary(holder, rest) };
  } else {
    prepare(holder);
    await load(holder);
    if (search !== searches) return;
    await goTo(holder, matchesInLines(holder, linesOf(holder))[rest], { takesFocus: false });
  }
  renderResults(number);
}

/** Goes to one of an item's matches, and gives the elements that mark it. @param {HTMLElement} item @param {number} which */
function markInSummary(item, which) {
  const marks = rangesIn(item)[which].map(({ startContainer, startOffset, endOffset }) => {
    const [range, mark] = [new Range(), make("span", "match")];
    range.setStart(startContainer, startOffset);
    range.setEnd(startContainer, endOffset);
    range.surroundContents(mark);
    uncover(mark);
    return mark;
  });
  navigations++;
  updateWithAddress({ current: undefined, mark: undefined });
  // A list or a quote can scroll by itself.
  marks[0].scrollIntoView({ block: "center" });
  hold({ find: () => (marks[0].isConnected ? marks[0] : undefined), top: innerHeight * 0.3 });
  return marks;
}

function unmarkSummary() {
  for (const mark of summaryMatch?.marks ?? []) mark.replaceWith(...mark.childNodes);
  summaryMatch = undefined;
}

/** @param {1 | -1} step */
function stepThroughMatches(step) {
  const search = searches;
  searchQueue = searchQueue.then(() => (search === searches ? goToMatch(step) : undefined)).catch(reportError);
}

/** Whether the browser's own find would miss anything that the page's search reads. */
function hasUndrawnText() {
  return !IS_ORDINARY || main.querySelector(".names:not([open]), .file[hidden], .closed, .lines:empty, .more, .line button") !== null;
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
