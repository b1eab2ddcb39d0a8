// Finds the search's text: in packed hunks, in a file's lines, and in what is drawn.

/** @typedef {Mark & {offset: number}} LineMatch The offset is into the line's shown text. */

/** It is global, so each use starts at its `lastIndex`. */
function searchPattern() {
  return new RegExp(literalPattern(state.search), "gi");
}

/** @param {string} text @param {RegExp} pattern */
function offsetsIn(text, pattern) {
  return Array.from(text.matchAll(pattern), ({ index }) => index);
}

/** @param {string} text A file's hunks, each line after its sign and flags. */
function countInChangedLines(text) {
  const pattern = searchPattern();
  let [count, start, end] = [0, 0, 0];
  // `test` allocates nothing, and one letter can match millions of times.
  while (pattern.test(text)) {
    const at = pattern.lastIndex - state.search.length;
    if (at >= end) [start, end] = [text.lastIndexOf("\n", at) + 1, text.indexOf("\n", at + 1) + 1 || text.length];
    if (text[start] !== "+" && text[start] !== "-") pattern.lastIndex = end;
    else if (at < start + 2) pattern.lastIndex = start + 2;
    else count++;
  }
  return count;
}

/** A loaded file's lines from top to bottom, folded or not. @param {Entry} file */
function linesOf(file) {
  return file.blocks.flatMap(({ rows }) => inOneColumn(rows)).filter((line) => typeof line !== "string");
}

/** @param {Entry} file @param {Line[]} lines @returns {LineMatch[]} */
function matchesInLines(file, lines) {
  const pattern = searchPattern();
  const changed = lines.filter(({ kind }) => kind !== "context");
  return changed.flatMap((line) => offsetsIn(shownText(line.text), pattern).map((offset) => ({ ...markOf(file, line), offset })));
}

/** What an element says, without its controls. @param {Node} parent @param {Text[]} nodes */
function textNodesOf(parent, nodes = []) {
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text) nodes.push(node);
    else if (node instanceof Element && !node.matches("button, .see")) textNodesOf(node, nodes);
  }
  return nodes;
}

/** @param {Element} element */
function textOf(element) {
  return textNodesOf(element).map(({ data }) => data).join("");
}

/** Each match in an element, as a range for each text node that it touches. @param {Element} element */
function rangesIn(element) {
  const nodes = textNodesOf(element);
  let [at, start] = [0, 0];
  return offsetsIn(textOf(element), searchPattern()).map((from) => {
    const to = from + state.search.length;
    /** @type {StaticRange[]} */
    const ranges = [];
    for (; ; start += nodes[at++].length) {
      const node = nodes[at];
      const [startOffset, endOffset] = [Math.max(0, from - start), Math.min(node.length, to - start)];
      if (startOffset < endOffset) ranges.push(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }));
      if (to <= start + node.length) return ranges;
    }
  });
}

/** The drawn changed lines that are on the screen. */
function changedLinesOnScreen() {
  const first = firstFileBelow(0);
  const lines = [];
  for (const { section, blocks } of first ? entries.slice(entries.indexOf(first)) : []) {
    if (section.hidden) continue;
    if (topOf(section) > innerHeight) break;
    for (const { element } of blocks) if (isOnScreen(element)) lines.push(...element.querySelectorAll(".line:is(.added, .removed)"));
  }
  return lines.filter(isOnScreen);
}
