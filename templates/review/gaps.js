// Expands the lines above, between and below a file's hunks.

/**
 * @typedef {object} Gap Unchanged lines that are not shown.
 * @property {number} old The number of the first, or 0 if its old number isn't known.
 * @property {number} new
 * @property {number} count
 * @property {number} index Where the first is in its file's `otherLines`.
 * @property {boolean} isLast Whether it reaches the end of the file.
 */

/** Lines added by each click. */
const EXPANSION = 20;

/** @type {WeakMap<Gap, HTMLElement>} */
const elementOfGap = new WeakMap();

/** A hunk's header, with the buttons for the gap above it. @param {Row} row */
function drawGap(row) {
  const { gap, range = "" } = row;
  if (!gap) return make("div", "range", range);
  const button = (/** @type {string} */ way, /** @type {string} */ words, /** @type {number} */ from, /** @type {number} */ to) => {
    const element = make("button", way, words);
    element.addEventListener("click", () => onExpand(element, row, from, to));
    return element;
  };
  const { count } = gap;
  const buttons = [button("all", `↕ ${count > EXPANSION ? "All " : ""}${counted(count, "unchanged line")}`, 0, count)];
  if (count > EXPANSION && !gap.isLast) buttons.unshift(button("above", `↑ ${EXPANSION} above`, count - EXPANSION, count));
  if (count > EXPANSION && gap.new > 1) buttons.unshift(button("below", `↓ ${EXPANSION} below`, 0, EXPANSION));
  const element = make("div", "range", make("span", "", ...buttons), range);
  elementOfGap.set(gap, element);
  return element;
}

/** The rows that stand for a row once these lines of its gap are shown. @param {Entry} file @param {Row} row @returns {Row[]} */
function expandedRows(file, row, from = 0, to = row.gap?.count ?? 0) {
  const { gap } = row;
  if (!gap) return [row];
  const part = (/** @type {number} */ start, /** @type {number} */ end) => ({
    old: gap.old && gap.old + start,
    new: gap.new + start,
    count: end - start,
    index: gap.index + start,
    isLast: gap.isLast && end === gap.count,
  });
  const shown = part(from, to);
  const lines = file.otherLines.slice(shown.index, shown.index + shown.count).map((source, at) => {
    const line = readLine(source, "context", shown.old && shown.old + at, shown.new + at);
    return { old: line, new: line, isExpanded: true };
  });
  // The header stays only while its hunk starts right under it.
  const above = from > 0 ? [{ range: "", gap: part(0, from), isExpanded: true }] : [];
  const below = to < gap.count ? [{ ...row, gap: part(to, gap.count) }] : [];
  return [...above, ...lines, ...below];
}

/** Gives the first block that takes the place of the row's. @param {Entry} file @param {Row} row @param {Row[]} rows */
function replaceRow(file, row, rows) {
  const block = /** @type {Block} */ (file.blocks.find((block) => block.rows.includes(row)));
  return unfold(file, block, block.rows.flatMap((other) => (other === row ? rows : [other])));
}

/** Shows a line of a gap with those around it, and says whether any gap has it. @param {Mark} mark */
function expandAround({ file, side, number }) {
  for (const row of rowsOf(file)) {
    const at = row.gap?.[side] ? number - row.gap[side] : -1;
    if (!row.gap || at < 0 || at >= row.gap.count || row.gap.index + at >= file.otherLines.length) continue;
    replaceRow(file, row, expandedRows(file, row, Math.max(0, at - EXPANSION), Math.min(row.gap.count, at + EXPANSION + 1)));
    return true;
  }
  return false;
}

/** What is above the button stays in place. @param {HTMLElement} button @param {Row} row @param {number} from @param {number} to */
function onExpand(button, row, from, to) {
  const file = /** @type {Entry} */ (entryAround(button));
  const top = topOf(/** @type {Element} */ (button.closest(".block")));
  const rows = expandedRows(file, row, from, to);
  const { element } = replaceRow(file, row, rows);
  updateWithAddress({ current: file });
  if (state.mark?.file === file) renderMark();
  const gap = rows.find((other) => other.gap)?.gap;
  const buttons = gap && elementOfGap.get(gap);
  const next = buttons?.querySelector(`.${button.className}`) ?? buttons?.querySelector("button");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  else focusOn(element);
  hold({ file, find: () => element, top });
}

/** It shows every line, folded or not, and the next click goes back to the hunks. @param {Entry} file */
function wholeFileButton(file) {
  const button = Object.assign(make("button", "whole", "Whole file"), { ariaPressed: "false" });
  button.addEventListener("click", async () => {
    await load(file);
    const isWhole = button.ariaPressed === "false";
    button.ariaPressed = String(isWhole);
    // With the file's start in sight, that stays in place. Otherwise the line being read does.
    const spot = topOf(file.section) >= 0 ? { file, find: () => file.section, top: topOf(file.section) } : spotInSight(file);
    const rows = isWhole ? file.hunks.flatMap((row) => expandedRows(file, row)) : file.hunks;
    layOut(file, isWhole ? [{ isFolded: false, rows }] : findRuns(rows));
    updateWithAddress({ current: file, mark: isWhole ? state.mark : undefined });
    renderMark();
    hold(spot);
  });
  return button;
}

/** The line being read, or the nearest thing to it once it is folded or gone. It opens nothing. @param {Entry} file @returns {Spot} */
function spotInSight(file) {
  const { mark, top } = lineInSight(file);
  if (!mark) return { file, find: () => file.section, top: topOf(file.section) };
  /** @type {Element | undefined} */
  let element;
  const findAnew = () => {
    const nearest = { ...mark, number: nearestLine(rowsOf(file), mark.side, mark.number)?.[mark.side] ?? 0 };
    const block = blockWith(nearest);
    return !block ? file.section : block.isFolded ? block.element : revealLine(nearest);
  };
  return { file, top, find: () => (element?.isConnected ? element : (element = findAnew())) };
}
