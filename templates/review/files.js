// The changed files. Each is unpacked when it comes near, and drawn a block of rows at a time.

/**
 * @typedef {object} Entry
 * @property {HTMLElement} section
 * @property {string} path
 * @property {string} names Its old and new path, in lower case.
 * @property {string} status
 * @property {string} digest It changes with the file's content.
 * @property {number[][]} foldCounts Each value of its changed lines' flags, with how many have it.
 * @property {boolean} isAllFolded
 * @property {number} height An estimate for its lines, in pixels.
 * @property {HTMLAnchorElement} link Its place in the tree.
 * @property {HTMLElement} [definitions] What stands under that link, once it is drawn.
 * @property {HTMLElement} body
 * @property {Row[]} hunks Its rows before any gap was expanded. Empty until it is loaded.
 * @property {string[]} otherLines The packed lines outside its hunks, if the page has them.
 * @property {Block[]} blocks Empty until it is loaded.
 * @property {Promise<void>} [loaded]
 * @property {string} [text] Its hunks without styles, once they have been searched.
 *
 * @typedef {Run & {element: HTMLElement}} Block
 */

/** A block ends at the first unchanged line after this many rows, and at twice as many anyway. */
const BLOCK_ROWS = 150;
const LINE_HEIGHT = 20;
/** An ordinary report is drawn whole, so that the browser can search and print it. */
const IS_ORDINARY = "ordinary" in document.body.dataset;

/** @type {Entry[]} */
const entries = [];
/** @type {Map<string, Entry>} */
const entryById = new Map();
/** @type {WeakMap<Element, () => void>} */
const whenNear = new WeakMap();
const nearness = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      nearness.unobserve(target);
      whenNear.get(target)?.();
    }
  },
  { rootMargin: "800px" },
);

/** @param {Element} element @param {() => void} action */
function onceNear(element, action) {
  whenNear.set(element, action);
  nearness.observe(element);
}

/** @param {number} left How many lines a file has left to read. */
function estimatedHeight(left) {
  return LINE_HEIGHT * (left ? Math.min(2 * left + 7, 1000) : 2);
}

/** @param {HTMLElement} section */
function addEntry(section) {
  const { path = "", oldPath = "", status = "", digest = "", folds = "", left, folded } = section.dataset;
  const isAllFolded = left === "0" && folded !== "0";
  const link = make("a", `${status} ${isAllFolded ? "all-folded" : ""}`, path.slice(path.lastIndexOf("/") + 1));
  Object.assign(link, { href: `#${section.id}`, title: oldPath ? `${oldPath} → ${path}` : path });
  const height = estimatedHeight(Number(left));
  if (left !== "0") section.style.setProperty("--height", `${height}px`);
  const names = `${path}\n${oldPath}`.toLowerCase();
  const foldCounts = folds.split(" ").filter(Boolean).map((word) => word.split(":").map(Number));
  const body = make("div", "lines");
  /** @type {Entry} */
  const entry = { section, path, names, status, digest, foldCounts, isAllFolded, height, link, body, hunks: [], otherLines: [], blocks: [] };
  entries.push(entry);
  entryById.set(section.id, entry);
  onceNear(section, () => prepare(entry));
}

/** @param {Node | EventTarget | null} node @param {string} selector */
function enclosing(node, selector) {
  return (node instanceof Text ? node.parentElement : node instanceof Element ? node : null)?.closest(selector) ?? undefined;
}

/** @param {Node | EventTarget | null} node */
function entryAround(node) {
  return entryById.get(enclosing(node, ".file")?.id ?? "");
}

/** @param {Entry} entry */
function headerOf(entry) {
  return /** @type {HTMLElement} */ (entry.section.firstElementChild);
}

/** @param {Entry} entry */
async function packedText(entry) {
  const packed = entry.section.querySelector(".packed");
  return packed ? unpack(packed) : "";
}

/** Gives a file its controls and lines. One with nothing left to read stays packed, unless it has moves to name. @param {Entry} entry */
async function prepare(entry) {
  const { section, body } = entry;
  if (!section.querySelector("label")) {
    const box = Object.assign(make("input", ""), { type: "checkbox", checked: state.viewed.has(entry.path) });
    const toTree = Object.assign(make("a", "to-tree", "Files"), { href: "#diff" });
    const whole = section.querySelector(".other-lines") ? [wholeFileButton(entry)] : [];
    headerOf(entry).append(make("span", "controls", ...whole, make("label", "", box, " Viewed"), toTree));
    if (section.querySelector(".packed")) section.append(body);
  }
  if (!entry.isAllFolded) return load(entry);
  if (!body.hasChildNodes()) body.append(foldButton(Number(section.dataset.folded)));
  if (hasLinesOf(entry, "moved")) await load(entry, { staysFolded: true });
}

/** @param {Entry} entry */
function load(entry, { staysFolded = false } = {}) {
  const others = entry.section.querySelector(".other-lines");
  return (entry.loaded ??= Promise.all([packedText(entry), others && unpack(others)]).then(([text, otherLines]) => {
    entry.otherLines = otherLines?.split("\n") ?? [];
    // Without the lines of its gaps, a file has nothing to expand.
    entry.hunks = readRows(text).flatMap((row) => (otherLines || !row.gap ? [row] : row.range ? [{ range: row.range }] : []));
    layOut(entry, entry.isAllFolded && !staysFolded ? [{ isFolded: false, rows: entry.hunks }] : findRuns(entry.hunks));
    if (state.mark?.file === entry) revealLine(state.mark);
  }));
}

/** Replaces all of a file's blocks. @param {Entry} entry @param {Run[]} runs */
function layOut(entry, runs) {
  entry.blocks = runs.flatMap((run, at) => blocksOf(run, runs[at + 1]));
  entry.body.replaceChildren(...entry.blocks.map((block) => block.element));
  if (entry.blocks.length) drawBlock(entry.blocks[0]);
}

/** @param {Run} run @param {Run} [next] @returns {Block[]} */
function blocksOf({ isFolded, rows }, next) {
  if (isFolded) return [{ isFolded, rows, element: make("div", "block", ...drawFolded(rows, next?.rows ?? [])) }];
  /** @type {Block[]} */
  const blocks = [];
  for (const row of rows) {
    const size = blocks.at(-1)?.rows.length ?? Infinity;
    if (size >= (row.old === row.new ? 1 : 2) * BLOCK_ROWS) blocks.push({ isFolded, rows: [], element: make("div", "block") });
    blocks[blocks.length - 1].rows.push(row);
  }
  blocks.forEach(resetBlock);
  return blocks;
}

/** Has a block drawn afresh, in the present layout. @param {Block} block */
function resetBlock(block) {
  if (block.isFolded) return;
  const lines = state.isSplit ? block.rows : inOneColumn(block.rows);
  block.element.style.setProperty("--height", `${LINE_HEIGHT * lines.length}px`);
  block.element.replaceChildren();
  if (IS_ORDINARY) drawBlock(block);
  else onceNear(block.element, () => drawBlock(block));
}

/** @param {Block} block */
function drawBlock({ element, rows }) {
  if (!element.hasChildNodes()) element.append(...drawRows(rows, state.isSplit));
}

/** Shows a block's rows, or others, and gives the first block that takes its place. @param {Entry} entry @param {Block} block */
function unfold(entry, block, rows = block.rows) {
  const blocks = blocksOf({ isFolded: false, rows });
  entry.blocks.splice(entry.blocks.indexOf(block), 1, ...blocks);
  block.element.replaceWith(...blocks.map(({ element }) => element));
  drawBlock(blocks[0]);
  return blocks[0];
}

/** @param {Entry} entry */
function rowsOf(entry) {
  return entry.blocks.flatMap((block) => block.rows);
}

/** @param {Mark} mark */
function blockWith({ file, side, number }) {
  return file.blocks.find(({ rows }) => rows.some((row) => row[side]?.[side] === number));
}

/** A line's element, expanded, unfolded and drawn if need be. @param {Mark} mark @returns {HTMLElement | undefined} */
function revealLine(mark) {
  const { file, side, number } = mark;
  const block = blockWith(mark);
  if (!block) return expandAround(mark) ? revealLine(mark) : undefined;
  if (block.isFolded) {
    unfold(file, block);
    return revealLine(mark);
  }
  drawBlock(block);
  return block.element.querySelector(`[data-anchor=${anchorOf(side, number)}]`)?.parentElement ?? undefined;
}

/** @param {Entry} file @param {Line} line @returns {Mark} */
function markOf(file, line) {
  const side = line.new ? "new" : "old";
  return { file, side, number: line[side] };
}
