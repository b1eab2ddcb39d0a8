// The keyboard.

/** @param {1 | -1} step */
function stepThroughFiles(step) {
  const shown = shownEntries();
  const at = state.current ? shown.indexOf(state.current) : -1;
  const next = shown[at + step];
  if (next) goTo(next);
}

/** The current file, unless the reader can't see it. */
function fileInSight() {
  return state.current && isOnScreen(state.current.section) ? state.current : undefined;
}

/** @param {Mark} mark */
function isMarked({ file, side, number }) {
  return state.mark?.file === file && state.mark.side === side && state.mark.number === number;
}

/** Moves the mark by a line, or puts it on the first line in sight. @param {1 | -1} step */
function stepThroughLines(step) {
  const file = fileInSight();
  const from = file && lineInSight(file).mark;
  if (!from) return;
  const lines = file.blocks.flatMap(({ rows, isFolded }) => (isFolded ? [] : inOneColumn(rows))).filter((line) => typeof line !== "string");
  const next = lines[lines.findIndex((line) => line[from.side] === from.number) + (isMarked(from) ? step : 0)];
  if (!next) return;
  const mark = markOf(file, next);
  updateWithAddress({ mark });
  const element = /** @type {HTMLElement} */ (revealLine(mark));
  focusOn(element);
  hold(spotOfLine(mark, Math.min(Math.max(topOf(element), headerOf(file).offsetHeight), innerHeight * 0.8)));
}

function toggleViewed() {
  const file = fileInSight();
  if (file) markViewed(file, !state.viewed.has(file.path));
}

function enterFilter() {
  const box = field("name-filter");
  box.focus({ preventScroll: isOnScreen(box) });
  box.select();
}

/** @param {HTMLElement} element */
function leaveField(element) {
  element.blur();
  const file = fileInSight();
  const marked = file?.body.querySelector(".target");
  if (file) focusOn(marked instanceof HTMLElement ? marked : headerOf(file));
  else if (summaryMatch) focusOn(/** @type {HTMLElement} */ (summaryMatch.marks[0].closest(".card :is(h2, dd, th, li, pre)")));
}

/** The browser counts what lies under a file's header or the floating search bar as in sight. */
function uncoverFocus() {
  const focused = document.activeElement;
  if (!focused || focused.closest("nav, .file > header") || !main.contains(focused)) return;
  const [{ top, bottom }, file] = [focused.getBoundingClientRect(), entryAround(focused)];
  const above = file ? headerOf(file).getBoundingClientRect().bottom : 0;
  const bar = document.querySelector("#finder.away.searching > div");
  if (top < above) scrollBy(0, top - above - LINE_HEIGHT);
  else if (bar && bottom > topOf(bar)) scrollBy(0, Math.min(bottom - topOf(bar) + LINE_HEIGHT, top - above));
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  j: () => stepThroughFiles(1),
  n: () => stepThroughFiles(1),
  k: () => stepThroughFiles(-1),
  p: () => stepThroughFiles(-1),
  J: () => stepThroughLines(1),
  K: () => stepThroughLines(-1),
  v: toggleViewed,
  s: openSearch,
  "/": enterFilter,
};
const SCROLLING_KEYS = [" ", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", "Tab"];

/** @param {KeyboardEvent} event @param {HTMLElement} element */
function actionInField({ key, shiftKey }, element) {
  if (key === "Escape") return () => leaveField(element);
  if (key !== "Enter" || element.id === "status-filter") return undefined;
  if (element.id === "search") return () => stepThroughMatches(shiftKey ? -1 : 1);
  return () => {
    const first = shownEntries()[0];
    if (first && !fileInSight()) goTo(first);
    else leaveField(element);
  };
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  if (event.altKey || event.isComposing) return undefined;
  if (event.ctrlKey || event.metaKey) {
    // Pressed again in the box, it reaches the browser's find.
    const leadsToSearch = event.key === "f" && event.target !== byId("search") && hasUndrawnText();
    return leadsToSearch ? KEYS.s : undefined;
  }
  const typedIn = enclosing(event.target, "input[type=search], select");
  if (typedIn instanceof HTMLElement) return actionInField(event, typedIn);
  return KEYS[event.key];
}

function startKeys() {
  addEventListener("keydown", (event) => {
    if (SCROLLING_KEYS.includes(event.key) && !enclosing(event.target, "nav")) heldSpot = undefined;
    if (event.key === "Tab") setTimeout(uncoverFocus);
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
