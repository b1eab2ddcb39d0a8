// Turns rows into elements. A wheel's text only ever becomes a text node.

const COLORS = ["", "keyword", "string", "comment", "constant", "definition"];
/** Characters kept at each end of a stretch of a minified line, and added by each click. */
const [CLIP_END, CLIP_STEP] = [300, 20000];

/** Moves that are named under one button for folded lines. */
const FOLDED_MOVES = 5;

/** @type {WeakMap<Element, Line>} */
const lineDrawnAs = new WeakMap();

/** @param {string} text @param {number} head @returns {(Node | string)[]} */
function clipped(text, head = CLIP_END) {
  if (text.length <= head + 4 * CLIP_END) return [text];
  const rest = text.slice(head, -CLIP_END);
  const button = make("button", "", `${rest.length.toLocaleString("en")} more characters`);
  button.dataset.characters = String(rest.length);
  button.addEventListener("click", () => button.replaceWith(...clipped(rest, CLIP_STEP)));
  return [text.slice(0, head), button, text.slice(-CLIP_END)];
}

/** Draws a line's text after its numbers. @param {Element} element @param {Line} line @param {RegExp} [sought] */
function drawText(element, line, sought) {
  element.replaceChildren(...element.querySelectorAll(".number"));
  const match = sought?.exec(shownText(line.text));
  let [from, to] = match ? [match.index, match.index + match[0].length] : [0, 0];
  for (const { style, text } of styledPieces(line.text)) {
    const found = text.slice(Math.max(0, from), Math.max(0, to));
    const content = found
      ? [...clipped(text.slice(0, Math.max(0, from))), make("span", "match", found), ...clipped(text.slice(to))]
      : clipped(text);
    element.append(...(style ? [make(style & 1 ? "mark" : "span", COLORS[style >> 1], ...content)] : content));
    [from, to] = [from - text.length, to - text.length];
  }
  if (!line.text) element.append("\n");
}

/** @param {Side} side @param {number} number */
function anchorOf(side, number) {
  return `${side === "old" ? "L" : "R"}${number}`;
}

/** @param {Line | undefined} line @param {Side[]} sides The numbers to show. */
function drawLine(line, sides) {
  if (!line) return make("div", "blank");
  const element = make("div", `line ${line.kind}`);
  lineDrawnAs.set(element, line);
  element.classList.toggle("folded", isFoldedLine(line));
  if (isFoldedLine(line)) element.title = `Folded: ${foldReason(line)}`;
  element.classList.toggle("unended", Boolean(line.flags & NO_NEWLINE));
  for (const side of sides) {
    const number = element.appendChild(make("span", "number"));
    if (!line[side]) continue;
    number.dataset.number = String(line[side]);
    number.dataset.anchor = anchorOf(side, line[side]);
  }
  drawText(element, line);
  return element;
}

/** The moves of these lines that are not `named` yet, which they then are. @param {Line[]} lines @param {Set<string>} named */
function newMoves(lines, named) {
  return lines.flatMap(({ move, text }) => (move && !named.has(move) && shownText(text).trim() && named.add(move) ? [move] : []));
}

/** @param {string} move */
function drawMove(move) {
  const at = move.indexOf(" ");
  const words = move.slice(at + 1);
  return make("div", "move", at ? Object.assign(make("a", "", words), { href: `#${move.slice(0, at)}` }) : words);
}

/** @param {Row[]} rows @param {boolean} isSplit */
function drawRows(rows, isSplit) {
  const named = new Set();
  const moves = (/** @type {Line[]} */ lines) => newMoves(lines, named).map(drawMove);
  /** @type {HTMLElement[]} */
  const elements = [];
  /** @type {Row[]} */
  const waiting = [];
  const drawWaiting = () => {
    const hunk = waiting.splice(0);
    if (isSplit) {
      for (const row of hunk) elements.push(...moves(changedLines(row)), make("div", "row", drawLine(row.old, ["old"]), drawLine(row.new, ["new"])));
    } else {
      for (const line of inOneColumn(hunk)) if (typeof line !== "string") elements.push(...moves([line]), drawLine(line, ["old", "new"]));
    }
  };
  for (const row of rows) {
    if (row.range === undefined) {
      waiting.push(row);
    } else {
      drawWaiting();
      elements.push(drawGap(row));
    }
  }
  drawWaiting();
  return elements;
}

/** The button for folded rows, and the moves that the rows below don't name. @param {Row[]} rows @param {Row[]} below */
function drawFolded(rows, below) {
  const lines = rows.flatMap(changedLines);
  const moves = newMoves(lines, new Set(newMoves(below.flatMap(changedLines), new Set())));
  const others = moves.length > FOLDED_MOVES ? [make("div", "move", `and ${counted(moves.length - FOLDED_MOVES, "more move")}`)] : [];
  return [foldButton(lines.length), ...moves.slice(0, FOLDED_MOVES).map(drawMove), ...others];
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} lines */
function foldButton(lines) {
  return make("button", "more", `Show ${counted(lines, "folded line")}`);
}
