// The summary: its long sentences, and the reader's place in it.

/**
 * @typedef {object} SummaryPlace
 * @property {number} scroll
 * @property {boolean[]} opened One for each of `openables()`.
 * @property {number} link Which of `summaryLinks()` was followed, or -1.
 */

/** Names that a long row of them opens with. */
const FIRST_NAMES = 8;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** What shows more once it has the attribute `open`. */
function openables() {
  return [...main.querySelectorAll(".part, .rest, .names")];
}

function summaryLinks() {
  return /** @type {HTMLElement[]} */ ([...main.querySelectorAll(".card a")]);
}

/** Puts the end of each long row of names behind a button. The words around it stay. @param {Element} item */
function shortenNames(item) {
  /** @type {ChildNode[][]} Each row has a comma and a name, a comma and a name, and so on. */
  const rows = [[]];
  for (const { previousSibling: comma } of item.children) {
    if (comma instanceof Text && comma.data === ", ") rows[rows.length - 1].push(comma, /** @type {Element} */ (comma.nextSibling));
    else rows.push([]);
  }
  for (const row of rows.filter(({ length }) => length > 3 * FIRST_NAMES)) {
    const rest = row.slice(2 * (FIRST_NAMES - 1));
    const button = make("button", "scripted", `… ${rest.length / 2} more`);
    const names = make("span", "names", button);
    rest[0].before(names);
    const opened = names.appendChild(make("span", "", ...rest));
    button.addEventListener("click", () => {
      names.toggleAttribute("open", true);
      focusOn(opened);
      rememberPlace();
    });
  }
}

/** Opens whatever hides a part of the summary. @param {Element} element */
function uncover(element) {
  for (let around; (around = element.closest(":is(details, .names):not([open])")); ) around.toggleAttribute("open", true);
}

/** @param {Element} [followed] A link that the reader is leaving by. @returns {SummaryPlace} */
function placeInSummary(followed) {
  const link = followed instanceof HTMLElement ? summaryLinks().indexOf(followed) : -1;
  return { scroll: scrollY, opened: openables().map((element) => element.hasAttribute("open")), link };
}

/** @param {SummaryPlace} place */
function returnToSummary({ scroll, opened, link }) {
  openables().forEach((element, at) => element.toggleAttribute("open", opened[at]));
  hold({ find: () => document.documentElement, top: -scroll });
  if (link >= 0) summaryLinks()[link]?.focus({ preventScroll: true });
}

function startSummary() {
  for (const item of main.querySelectorAll(".part > ul > li")) shortenNames(item);
}
