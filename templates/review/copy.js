// Puts the true source of one side on the clipboard, whatever is folded, clipped or spelled out.

/**
 * @typedef {object} Piece The part of a line that a range covers.
 * @property {Entry} file
 * @property {Line} [line] A file that is still packed is one piece, without a line.
 * @property {number} from
 * @property {number} to
 * @property {boolean} isUnseen Whether none of it shows as selected.
 */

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

/** The lines of a block that a range touches. @param {Entry} file @param {Block} block @param {Range} range @param {Side} side @returns {Piece[]} */
function piecesOfBlock(file, { element, rows, isFolded }, range, side) {
  if (!range.intersectsNode(element)) return [];
  if (isFolded || !element.hasChildNodes()) {
    const isUnseen = isFolded || element.contains(range.endContainer);
    return rows.flatMap((row) => (row[side]?.[side] ? [{ file, line: row[side], from: 0, to: Infinity, isUnseen }] : []));
  }
  return [...element.querySelectorAll(".line")].flatMap((drawn) => {
    const line = lineDrawnAs.get(drawn);
    const isOtherColumn = state.isSplit && sideAt(drawn) !== side;
    if (!line?.[side] || isOtherColumn || !range.intersectsNode(drawn)) return [];
    const from = drawn.contains(range.startContainer) ? offsetInLine(drawn, range.startContainer, range.startOffset) : 0;
    const to = drawn.contains(range.endContainer) ? offsetInLine(drawn, range.endContainer, range.endOffset) : Infinity;
    // An empty line is drawn as its line end.
    return [{ file, line, from, to: to && !line.text ? Infinity : to, isUnseen: to === 0 }];
  });
}

/** @param {Entry} file @param {Range} range @param {Side} side @returns {Piece[]} */
function piecesOfFile(file, range, side) {
  const { section, blocks } = file;
  if (section.matches(".closed") || !range.intersectsNode(section)) return [];
  if (blocks.length) return blocks.flatMap((block) => piecesOfBlock(file, block, range, side));
  const isUnseen = file.isAllFolded || section.contains(range.endContainer);
  return section.querySelector(".packed") ? [{ file, from: 0, to: Infinity, isUnseen }] : [];
}

/**
 * From the first line that shows as selected to the last. A browser's range reaches further: to the
 * start of the next text that can be selected, past any folded lines, buttons and headers.
 * @param {Range} range @param {Side} side
 */
function selectedPieces(range, side) {
  const pieces = shownEntries().flatMap((file) => piecesOfFile(file, range, side));
  let [start, end] = [0, pieces.length];
  while (start < end && pieces[start].isUnseen) start++;
  while (start < end && pieces[end - 1].isUnseen) end--;
  return pieces.slice(start, end);
}

/** @param {Piece[]} pieces @param {Side} side */
function sourceOfPieces(pieces, side) {
  const namesFiles = pieces[0].file !== pieces[pieces.length - 1].file;
  let [source, previous] = ["", 0];
  for (const [at, { file, line, from, to }] of pieces.entries()) {
    if (namesFiles && file !== pieces[at - 1]?.file) [source, previous] = [`${source}${at ? "\n" : ""}[${file.path}]\n`, 0];
    if (!line) {
      source += "[… lines not opened …]\n";
      continue;
    }
    const skipped = previous ? line[side] - previous - 1 : 0;
    if (skipped) source += `[… ${counted(skipped, "line")} not in the diff …]\n`;
    source += sourceText(line.text, from, to);
    if (to === Infinity && !(line.flags & NO_NEWLINE)) source += "\n";
    previous = line[side];
  }
  return source;
}

/** What is selected above the diff, as the browser would copy it. @param {Selection} selection @param {Range} range */
function summaryText(selection, range) {
  if (range.comparePoint(byId("diff"), 0) !== 0) return "";
  selection.setBaseAndExtent(range.startContainer, range.startOffset, byId("diff"), 0);
  const text = selection.toString().trim();
  selection.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  return text && `${text}\n\n`;
}

/** The side that can be selected. The other is kept out, so that a selection shows what will be copied. */
function selectedSide() {
  return /** @type {Side} */ (byId("sections").dataset.selecting ??= sideAt(getSelection()?.anchorNode ?? null));
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || enclosing(event.target, "input[type=search]")) return;
  // Firefox splits a selection around what can't be selected.
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(last.endContainer, last.endOffset);
  const side = selectedSide();
  const pieces = selectedPieces(range, side);
  if (!pieces.length) return;
  event.clipboardData?.setData("text/plain", summaryText(selection, range) + sourceOfPieces(pieces, side));
  event.preventDefault();
}

function startCopy() {
  addEventListener("pointerdown", ({ target, shiftKey, button }) => {
    if (!shiftKey && button === 0) byId("sections").dataset.selecting = sideAt(target);
  });
  // Select-all needs no pointer.
  document.addEventListener("selectionchange", () => getSelection()?.isCollapsed || selectedSide());
  addEventListener("copy", onCopy);
}
