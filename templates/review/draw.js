// Turns rows into elements. A wheel's text only ever becomes a text node.

const COLORS = ["", "keyword", "string", "comment", "constant", "definition"];
const FIRST_STYLE = 0x10;
/** Rows drawn at a time, so that a huge file never stalls the page. */
const ROWS_AT_ONCE = 1000;
/** Characters kept at each end of a stretch of a minified line, and added by each click. */
const [CLIP_END, CLIP_STEP] = [300, 20000];

/**
 * What each button stands for.
 * @type {WeakMap<Element, Run[]>}
 */
const undrawn = new WeakMap();
const drawAhead = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && drawInPlaceOf(entry.target)),
  { rootMargin: "800px" },
);

function isSplit() {
  return byId("split").ariaPressed === "true";
}

/** @param {string} text @param {number} head @returns {(Node | string)[]} */
function clipped(text, head = CLIP_END) {
  if (text.length <= head + 4 * CLIP_END) return [text];
  const rest = text.slice(head, -CLIP_END);
  const button = make("button", "", `${rest.length.toLocaleString("en")} more characters`);
  button.addEventListener("click", () => button.replaceWith(...clipped(rest, CLIP_STEP)));
  return [text.slice(0, head), button, text.slice(-CLIP_END)];
}

/** @param {Line | undefined} line @param {("old" | "new")[]} sides The numbers to show. */
function drawLine(line, sides) {
  if (!line) return make("div", "blank");
  const element = make("div", `line ${line.kind}`);
  element.classList.toggle("folded", Boolean(line.flags & FOLDED));
  if (line.flags & FOLDED) element.title = "Folded: the rewrites explain this line";
  element.classList.toggle("unended", Boolean(line.flags & NO_NEWLINE));
  for (const side of sides) {
    const number = element.appendChild(make("span", "number"));
    if (!line[side]) continue;
    number.dataset.number = String(line[side]);
    number.dataset.anchor = `${side === "old" ? "L" : "R"}${line[side]}`;
  }
  // eslint-disable-next-line no-control-regex
  for (const piece of `\x10${line.text}`.split(/(?=[\x10-\x1f])/)) {
    const style = piece.charCodeAt(0) - FIRST_STYLE;
    const content = clipped(piece.slice(1));
    element.append(...(style ? [make(style & 1 ? "mark" : "span", COLORS[style >> 1], ...content)] : content));
  }
  if (!line.text) element.append("\n");
  return element;
}

/** @param {Row[]} rows @param {Node} into */
function drawRows(rows, into) {
  // In one column, a change's added lines wait until its removed ones are drawn.
  const added = document.createDocumentFragment();
  for (const row of rows) {
    const standsAlone = row.old === row.new || hasFolded(row);
    if (standsAlone) into.appendChild(added);
    if (row.range) {
      into.appendChild(make("div", "range", row.range));
    } else if (isSplit()) {
      into.appendChild(make("div", "row", drawLine(row.old, ["old"]), drawLine(row.new, ["new"])));
    } else {
      if (row.old) into.appendChild(drawLine(row.old, ["old", "new"]));
      if (row.new && row.new !== row.old) (standsAlone ? into : added).appendChild(drawLine(row.new, ["old", "new"]));
    }
  }
  into.appendChild(added);
}

/** @param {number} lines */
function foldLabel(lines) {
  return `Show ${lines.toLocaleString("en")} folded ${lines === 1 ? "line" : "lines"}`;
}

/** @param {string} label @param {Run[]} runs */
function buttonFor(label, runs) {
  const button = make("button", "more", label);
  undrawn.set(button, runs);
  button.addEventListener("click", () => drawInPlaceOf(button));
  return button;
}

/** @param {Run[]} runs */
function drawRuns(runs) {
  const drawn = document.createDocumentFragment();
  let room = "ordinary" in document.body.dataset ? Infinity : ROWS_AT_ONCE;
  for (const [at, { isFolded, rows }] of runs.entries()) {
    if (isFolded) {
      drawn.append(buttonFor(foldLabel(rows.flatMap(changedLines).length), [{ isFolded: false, rows }]));
      continue;
    }
    drawRows(rows.slice(0, room), drawn);
    if (rows.length > room) {
      const rest = [{ isFolded, rows: rows.slice(room) }, ...runs.slice(at + 1)];
      drawAhead.observe(drawn.appendChild(buttonFor("Show the rest of this file", rest)));
      break;
    }
    room -= rows.length;
  }
  return drawn;
}

/** @param {Element} button */
function drawInPlaceOf(button) {
  drawAhead.unobserve(button);
  button.replaceWith(drawRuns(undrawn.get(button) ?? []));
}

/**
 * The element of the nearest line to this one, drawn if need be.
 * @param {HTMLElement} body @param {Row[]} rows @param {"old" | "new"} side @param {number} number
 */
function revealLine(body, rows, side, number) {
  const distance = (/** @type {Row} */ row) => Math.abs((row[side]?.[side] ?? Infinity) - number);
  const nearest = rows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
  const holdsIt = (/** @type {Element} */ button) => undrawn.get(button)?.some((run) => run.rows.includes(nearest));
  for (let button; (button = [...body.querySelectorAll(".more")].find(holdsIt)); ) drawInPlaceOf(button);
  return body.querySelector(`[data-anchor="${side === "old" ? "L" : "R"}${nearest[side]?.[side]}"]`)?.parentElement;
}
