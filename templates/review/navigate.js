// Takes the reader to a file or line, and answers clicks.

/** Counts navigations, so that one which had to wait gives way to a later one. */
let navigations = 0;

/** @param {HTMLElement} element */
function focusOn(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/**
 * Goes to a file at once, and to its line when that is unpacked. A filter that hides it is cleared.
 * @param {Entry} file @param {Mark} [mark]
 */
async function goTo(file, mark, { push = false, takesFocus = true } = {}) {
  const navigation = ++navigations;
  prepare(file);
  const unhide = file.section.hidden ? { filter: "", status: "" } : {};
  const reopened = mark ? new Set(state.reopened).add(file) : state.reopened;
  updateWithAddress({ ...unhide, current: file, mark, reopened }, { push });
  if (takesFocus) focusOn(headerOf(file));
  hold({ file, find: () => file.section, top: 0 });
  if (!mark) return;
  await load(file);
  const line = nearestLine(rowsOf(file), mark.side, mark.number);
  if (navigation !== navigations || !line) return;
  renderMark();
  // A line that is in no hunk leads to the nearest, which is not marked.
  const spot = spotOfLine({ ...mark, number: line[mark.side] }, innerHeight * 0.3);
  const element = /** @type {HTMLElement} */ (spot.find());
  if (takesFocus) focusOn(element);
  // In a long line, the match can be screens below the start.
  const match = element.querySelector(".match");
  hold(match ? { ...spot, find: () => (match.isConnected ? match : spot.find()) } : spot);
}

/** Goes to a part of the page that is not a file. @param {string} id @param {SummaryPlace} [place] Where the reader last was. */
function goToPart(id, place) {
  navigations++;
  const part = document.getElementById(id);
  if (!part || place) update({ current: undefined, mark: undefined });
  hold(part ? { find: () => part, top: 0 } : undefined);
  // After Back, the focus would stay in the diff.
  if (part || enclosing(document.activeElement, "#diff")) focusOn(part ?? main);
  if (place) returnToSummary(place);
}

/** @param {string} fragment */
async function followAddress(fragment) {
  const { id, file, mark, narrowing } = readFragment(fragment);
  update(narrowing);
  if (!file) return goToPart(id, rememberedSummary());
  const spot = rememberedSpot(file);
  const arrival = goTo(file, mark);
  if (!spot) return;
  const navigation = navigations;
  await Promise.all([arrival, load(file)]);
  if (navigation === navigations && !file.section.matches(".closed")) hold(spot);
}

/** Follows a link under the present search, and the present filter unless it has its own. @param {HTMLAnchorElement} link */
function followLink(link) {
  const { id, file, mark } = readFragment(link.hash.slice(1));
  const { filter } = link.dataset;
  rememberPlace(link);
  if (filter) update({ filter, status: "", current: undefined });
  if (file) {
    goTo(file, mark, { push: true });
  } else {
    address.write(fragmentOf(id), { push: true });
    goToPart(id);
  }
}

/** @param {Entry} file @param {boolean} isViewed */
function markViewed(file, isViewed) {
  const top = Math.max(0, topOf(file.section));
  const hadFocus = file.body.contains(document.activeElement);
  navigations++;
  setViewed(file, isViewed);
  updateWithAddress({ current: file });
  if (hadFocus) focusOn(headerOf(file));
  hold({ file, find: () => file.section, top });
}

/** Opens folded lines downwards from where their button was. @param {Entry} file @param {Element} button */
async function showFolded(file, button) {
  const top = topOf(button);
  const folded = file.blocks.find(({ element }) => element.contains(button));
  if (!folded) await load(file);
  const { element } = folded ? unfold(file, folded) : file.blocks[0];
  updateWithAddress({ current: file });
  focusOn(element);
  hold({ file, find: () => element, top });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { target } = event;
  const link = enclosing(target, "a[href^='#']");
  const file = entryAround(target);
  if (link instanceof HTMLAnchorElement) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    followLink(link);
  } else if (file && target instanceof HTMLInputElement) {
    markViewed(file, target.checked);
  } else if (file && target instanceof HTMLElement && target.matches(".more")) {
    showFolded(file, target);
  } else if (file && target instanceof HTMLElement && target.dataset.anchor) {
    heldSpot = undefined;
    updateWithAddress({ current: file, mark: readFragment(`${file.section.id}-${target.dataset.anchor}`).mark });
  }
}

function startNavigation() {
  // Without a script, only files can be linked to.
  for (const link of document.querySelectorAll("a[data-line]")) {
    link.setAttribute("href", `${link.getAttribute("href")}${link.getAttribute("data-line")}`);
  }
  for (const link of document.querySelectorAll("a[data-filter]")) {
    link.setAttribute("href", `#diff&${new URLSearchParams({ filter: link.getAttribute("data-filter") ?? "" })}`);
  }
  for (const layout of ["unified", "split"]) {
    byId(layout).addEventListener("click", () => keepingPlace(() => setLayout(layout === "split")));
  }
  addEventListener("click", onClick);
  address.onChange(followAddress);
  followAddress(address.read());
}
