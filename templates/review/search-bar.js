// The search bar, which follows the reader, and the marks on every match that is on the screen.

/** The room that the bar and its results need, in pixels. */
const FINDER_HEIGHT = 90;

let isFinderDue = false;

/** Away from its place, search-bar.css floats the bar while it is in use. */
function placeFinder() {
  const finder = byId("finder");
  const top = topOf(finder);
  const isAway = top < 0 || top > innerHeight - FINDER_HEIGHT;
  if (isAway === finder.classList.contains("away")) return;
  // It leaves a gap of its own size, so that nothing below it moves.
  finder.style.height = isAway ? `${finder.offsetHeight}px` : "";
  finder.classList.toggle("away", isAway);
}

/** Highlights leave the elements alone, and so a selection too. A browser without them marks only the current match. */
function highlightMatches() {
  if (!("highlights" in CSS)) return;
  const highlight = new Highlight();
  if (found) {
    const { items } = holders();
    // One more, since the last may end below the screen. All of `#files` counts as one place.
    const near = items.slice(itemsAbove(items, 0), itemsAbove(items, innerHeight) + 1).map(([item]) => item);
    const listed = isFileListInSight() ? items.map(([item]) => item).filter((item) => item.closest("#files") && isOnScreen(item)) : [];
    const shown = [...near.filter((item) => !item.closest("#files, details:not([open])")), ...listed];
    for (const range of [...shown, ...changedLinesOnScreen()].flatMap(rangesIn).flat()) {
      if (!enclosing(range.startContainer, ".match")) highlight.add(range);
    }
  }
  CSS.highlights.set("matches", highlight);
}

function isFileListInSight() {
  const list = document.querySelector("#files[open]");
  return list !== null && isOnScreen(list);
}

function renderFinder() {
  byId("results").hidden = !state.search;
  for (const element of [main, byId("finder")]) element.classList.toggle("searching", Boolean(state.search));
  redrawFinderSoon();
}

function redrawFinderSoon() {
  if (isFinderDue) return;
  isFinderDue = true;
  requestAnimationFrame(() => {
    isFinderDue = false;
    placeFinder();
    highlightMatches();
  });
}

/** The page stays where it is. */
function openSearch() {
  placeFinder();
  field("search").focus({ preventScroll: true });
  field("search").select();
}

function startFinder() {
  byId("open-search").addEventListener("click", openSearch);
  byId("close-search").addEventListener("click", () => {
    leaveField(byId("close-search"));
    narrow({ search: "" });
  });
  for (const type of ["scroll", "resize", "toggle"]) addEventListener(type, redrawFinderSoon, { capture: true });
  new MutationObserver(() => found && redrawFinderSoon()).observe(main, { subtree: true, childList: true, attributeFilter: ["open"] });
  new ResizeObserver(redrawFinderSoon).observe(main);
}
