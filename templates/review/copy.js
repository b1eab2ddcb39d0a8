// Puts the true source of one side on the clipboard, whatever is folded, clipped or spelled out.

/** The side of a selection that starts here: its column, or the old one on a removed line. @param {Node | EventTarget | null} start @returns {Side} */
function sideAt(start) {
  return enclosing(start, ".row > :first-child, .line.removed") ? "old" : "new";
}

/** How many characters of a line come before a point in it. @param {Element} element @param {Node} node @param {number} offset */
function offsetInLine(element, node, offset) {
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(node, offset);
  const before = range.cloneContents();
  let clippedCharacters = 0;
  for (const button of before.querySelectorAll("button")) {
    clippedCharacters += Number(button.dataset.characters);
    button.remove();
  }
  return (before.textContent ?? "").length + clippedCharacters;
}

/** The lines of a block that a range touches, each with the part that it covers. @param {Block} block @param {Range} range @param {Side} side */
function selectedLines(block, range, side) {
  const { element, rows } = block;
  if (!range.intersectsNode(element)) return [];
  if (block.isFolded || !element.hasChildNodes()) {
    // A selection of whole lines ends at the very start of what follows them.
    if (element.contains(range.endContainer) && range.endOffset === 0) return [];
    return rows.flatMap((row) => (row[side] ? [{ line: row[side], from: 0, to: Infinity }] : []));
  }
  return [...element.querySelectorAll(".line")].flatMap((drawn) => {
    const line = lineDrawnAs.get(drawn);
    const isOtherColumn = state.isSplit && sideAt(drawn) !== side;
    if (!line?.[side] || isOtherColumn || !range.intersectsNode(drawn)) return [];
    const from = drawn.contains(range.startContainer) ? offsetInLine(drawn, range.startContainer, range.startOffset) : 0;
    const to = drawn.contains(range.endContainer) ? offsetInLine(drawn, range.endContainer, range.endOffset) : Infinity;
    return [{ line, from, to }];
  });
}

/** @param {Entry} file @param {Range} range @param {Side} side */
function selectedSource(file, range, side) {
  if (!file.blocks.length && file.section.querySelector(".packed")) return "[… lines not opened …]\n";
  let [source, previous] = ["", 0];
  for (const { line, from, to } of file.blocks.flatMap((block) => selectedLines(block, range, side))) {
    const skipped = previous && to ? line[side] - previous - 1 : 0;
    if (skipped) source += `[… ${counted(skipped, "line")} not in the diff …]\n`;
    source += sourceText(line.text, from, to);
    if (to === Infinity && !(line.flags & NO_NEWLINE)) source += "\n";
    previous = line[side];
  }
  return source;
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || enclosing(event.target, "input")) return;
  // Firefox splits a selection around what can't be selected.
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(last.endContainer, last.endOffset);
  if (![range.startContainer, range.endContainer].some((end) => enclosing(end, ".lines"))) return;
  const side = sideAt(selection.anchorNode);
  const files = shownEntries().filter(({ section, body }) => !section.matches(".closed") && range.intersectsNode(body));
  const sources = files.map((file) => (files.length > 1 ? `[${file.path}]\n` : "") + selectedSource(file, range, side));
  event.clipboardData?.setData("text/plain", sources.join("\n"));
  event.preventDefault();
}

function startCopy() {
  // The other side is kept out of the selection, so that it shows what will be copied.
  byId("sections").addEventListener("pointerdown", ({ target, shiftKey, button }) => {
    const file = entryAround(target);
    if (file && !shiftKey && button === 0) file.section.dataset.selecting = sideAt(target);
  });
  addEventListener("copy", onCopy);
}
