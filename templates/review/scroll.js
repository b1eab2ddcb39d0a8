// Keeps the reader's place on the screen while what is around it is drawn, closed or hidden.

/** @typedef {{file?: Entry, find: () => Element | undefined, top: number}} Spot Something, and how far down the screen. */

/** Milliseconds without scrolling after which the reader has stopped. */
const SCROLL_PAUSE = 200;

/** Where the page has put the reader, until they scroll. @type {Spot | undefined} */
let heldSpot;
/** How things stood when the spot was last put in place, which the page's end may have prevented. */
let settled = { top: 0, height: 0, scrollY: 0 };

/** @param {Element} element */
function topOf(element) {
  return element.getBoundingClientRect().top;
}

/** @param {Element} element */
function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** While the filter hides the spot, the top of the diff stands in for it. */
function heldElement() {
  return heldSpot?.file?.section.hidden ? byId("diff") : heldSpot?.find();
}

function settle() {
  const element = heldElement();
  if (!heldSpot || !element) return;
  const drift = topOf(element) - (element === byId("diff") ? 0 : heldSpot.top);
  if (Math.abs(drift) >= 1) scrollBy(0, drift);
  settled = { top: topOf(element), height: document.body.offsetHeight, scrollY };
}

/** @param {Spot | undefined} spot */
function hold(spot) {
  heldSpot = spot;
  settle();
}

/** @param {Mark} mark @param {number} top @returns {Spot} */
function spotOfLine(mark, top) {
  /** @type {HTMLElement | undefined} */
  let element;
  // A change of layout replaces the element.
  return { file: mark.file, top, find: () => (element?.isConnected ? element : (element = revealLine(mark))) };
}

/** The marked line if it is in sight, or else the first line that is. @param {Entry} file */
function lineInSight(file) {
  const marked = file.body.querySelector(".target");
  if (marked && isOnScreen(marked)) return { mark: state.mark, top: topOf(marked) };
  const below = headerOf(file).getBoundingClientRect().bottom;
  const near = file.blocks.filter(({ element }) => isOnScreen(element));
  const element = near.flatMap((block) => [...block.element.querySelectorAll(".line")]).find((line) => topOf(line) >= below - 1);
  const line = element && lineDrawnAs.get(element);
  return line && isOnScreen(element) ? { mark: markOf(file, line), top: topOf(element) } : {};
}

/**
 * The address names only a file or a marked line, which can be many screens from the line being read.
 * @param {Element} [followed] A link that the reader is leaving by.
 */
function rememberPlace(followed) {
  if (!state.current) return address.remember({ summary: placeInSummary(followed) });
  const { mark, top } = lineInSight(state.current);
  address.remember(mark && { id: mark.file.section.id, side: mark.side, number: mark.number, top });
}

/** @param {Entry} file @returns {Spot | undefined} */
function rememberedSpot(file) {
  const place = /** @type {{id: string, side: Side, number: number, top: number} | undefined} */ (address.recall());
  return place?.id === file.section.id ? spotOfLine({ file, side: place.side, number: place.number }, place.top) : undefined;
}

function rememberedSummary() {
  return /** @type {{summary?: SummaryPlace} | undefined} */ (address.recall())?.summary;
}

function startRemembering() {
  let pause = 0;
  const rememberSoon = () => {
    clearTimeout(pause);
    pause = setTimeout(() => rememberPlace(), SCROLL_PAUSE);
  };
  addEventListener("scroll", rememberSoon);
  addEventListener("toggle", rememberSoon, { capture: true });
  // A new address, as after a key in the search, has nothing remembered.
  stateListeners.push(rememberSoon);
}

/** On a narrow screen the tree stands above the files, so a reader who sees it is at no file. */
function isAtStackedTree() {
  const top = topOf(byId("sections"));
  return top > LINE_HEIGHT && top > topOf(byId("diff"));
}

/** @param {() => void} change Something that moves or redraws the files. */
function keepingPlace(change) {
  const file = state.current;
  if (isAtStackedTree()) {
    heldSpot = undefined;
  } else if (file && !heldSpot?.file) {
    const { mark, top } = lineInSight(file);
    heldSpot = mark ? spotOfLine(mark, top) : { file, find: () => file.section, top: topOf(file.section) };
  }
  change();
  settle();
}

/** The file at the top of the screen, or that of a marked line in sight. There is none while the summary or a phone's tree is there. */
function fileAtTop() {
  const { current } = state;
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  // The last files can't reach the top.
  if (isAtEnd && current && isOnScreen(current.section)) return current;
  const marked = current?.body.querySelector(".target");
  if (marked && isOnScreen(marked)) return current;
  const file = firstFileBelow(LINE_HEIGHT);
  return file && topOf(file.section) < innerHeight / 3 ? file : undefined;
}

/** Browsers also scroll when the layout shifts, but by no more than it does. @param {Element} held */
function hasReaderScrolled(held) {
  const shift = Math.abs(document.body.offsetHeight - settled.height);
  return scrollY !== settled.scrollY && Math.abs(topOf(held) - settled.top) > shift + 2;
}

function onScrollOrResize() {
  const held = heldElement();
  if (held && !hasReaderScrolled(held)) return settle();
  heldSpot = undefined;
  const current = fileAtTop();
  if (current !== state.current) updateWithAddress({ current });
}

function startScroll() {
  new ResizeObserver(onScrollOrResize).observe(document.body);
  addEventListener("scroll", onScrollOrResize);
  for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (heldSpot = undefined), { passive: true });
}
