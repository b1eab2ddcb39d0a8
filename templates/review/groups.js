// Files stand in groups, so that the browser can skip a whole group that is far from the screen.
// With thousands of files, even skipping each of them takes it too long.

const GROUP_FILES = 32;
/** A file without its lines, and the gap below it. */
const CLOSED_HEIGHT = 48;

/** @type {{element: HTMLElement, files: Entry[]}[]} */
const groups = [];

function startGroups() {
  // Emptied in one step, the list also loses its white space, which is slow to lay out among hidden files.
  byId("sections").replaceChildren(byId("no-files"));
  for (let start = 0; start < entries.length; start += GROUP_FILES) {
    const files = entries.slice(start, start + GROUP_FILES);
    groups.push({ element: make("div", "group", ...files.map(({ section }) => section)), files });
  }
  byId("sections").append(...groups.map(({ element }) => element));
}

/** Hides the groups that show nothing, and estimates the height of the others. */
function sizeGroups() {
  for (const { element, files } of groups) {
    const shown = files.filter(({ section }) => !section.hidden);
    const height = shown.reduce((sum, { section, height }) => sum + CLOSED_HEIGHT + (section.matches(".closed") ? 0 : height), 0);
    element.toggleAttribute("hidden", !shown.length);
    element.style.containIntrinsicHeight = `auto ${height}px`;
  }
}

/** The first file that reaches below a line of the screen. @param {number} y */
function firstFileBelow(y) {
  const reaches = (/** @type {Element} */ element) => element.getBoundingClientRect().bottom > y;
  for (const { element, files } of groups) {
    const file = reaches(element) && files.find(({ section }) => reaches(section));
    if (file) return file;
  }
  return undefined;
}
