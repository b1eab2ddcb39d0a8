// Reads a file's packed hunks, which src/render/html/packed.rs describes, into rows.

/**
 * @typedef {object} Line
 * @property {"context" | "removed" | "added"} kind
 * @property {number} old Its number, or 0 on the side that lacks it.
 * @property {number} new
 * @property {number} flags
 * @property {string} text
 *
 * @typedef {{range?: string, old?: Line, new?: Line}} Row A hunk's header, or up to two lines.
 * @typedef {"old" | "new"} Side
 * @typedef {{isFolded: boolean, rows: Row[]}} Run
 */

const [FOLDED, PAIRED, NO_NEWLINE] = [1, 2, 4];
/** Rows kept in sight on each side of a change that is left to read. */
const CONTEXT = 3;

/** @param {string} packed */
function readRows(packed) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {{removed: Line[], added: Line[]}} */
  let change = { removed: [], added: [] };
  const endChange = () => {
    pairUp(change.removed, change.added, rows);
    change = { removed: [], added: [] };
  };
  let [oldNumber, newNumber] = [0, 0];
  for (const source of packed.split("\n").slice(0, -1)) {
    const range = /^@@ -(\d+)\S* \+(\d+)/.exec(source);
    const kind = source[0] === "-" ? "removed" : source[0] === "+" ? "added" : "context";
    if (kind === "context") endChange();
    if (range) {
      [oldNumber, newNumber] = [Number(range[1]), Number(range[2])];
      rows.push({ range: source });
      continue;
    }
    /** @type {Line} */
    const line = {
      kind,
      old: kind === "added" ? 0 : oldNumber++,
      new: kind === "removed" ? 0 : newNumber++,
      flags: Number(source[1]),
      text: source.slice(2),
    };
    if (kind === "context") rows.push({ old: line, new: line });
    else change[kind].push(line);
  }
  endChange();
  return rows;
}

/** Puts each line beside the one that it became. @param {Line[]} removed @param {Line[]} added @param {Row[]} rows */
function pairUp(removed, added, rows) {
  let [oldAt, newAt] = [0, 0];
  while (oldAt < removed.length || newAt < added.length) {
    const [before, after] = [removed[oldAt], added[newAt]];
    const [isOldLoose, isNewLoose] = [before, after].map((line) => line && !(line.flags & PAIRED));
    const isPair = !isOldLoose && !isNewLoose;
    rows.push({
      old: isPair || isOldLoose ? removed[oldAt++] : undefined,
      new: isPair || isNewLoose ? added[newAt++] : undefined,
    });
  }
}

/** @param {Row} row */
function changedLines(row) {
  return [row.old, row.new].flatMap((line) => (line && line.kind !== "context" ? [line] : []));
}

/** @param {Row} row */
function hasFolded(row) {
  return changedLines(row).some((line) => line.flags & FOLDED);
}

/** Splits rows into those worth reading and those that hold only folded lines. @param {Row[]} rows */
function findRuns(rows) {
  const isShown = rows.map(() => false);
  rows.forEach((row, at) => {
    if (changedLines(row).every((line) => line.flags & FOLDED)) return;
    isShown.fill(true, Math.max(0, at - CONTEXT), at + CONTEXT + 1);
  });
  // A header goes with the line under it.
  rows.forEach((row, at) => row.range && (isShown[at] = isShown[at + 1] && isShown[at + CONTEXT]));

  /** @type {Run[]} */
  const runs = [];
  rows.forEach((row, at) => {
    if (at === 0 || isShown[at] !== isShown[at - 1]) runs.push({ isFolded: !isShown[at], rows: [] });
    runs[runs.length - 1].rows.push(row);
  });
  return runs.map((run) => ({ ...run, isFolded: run.isFolded && run.rows.some(hasFolded) }));
}

/** The lines of some rows in one column, where a change's added lines follow its removed ones. @param {Row[]} rows */
function inOneColumn(rows) {
  /** @type {(Line | string)[]} A hunk's header is a string. */
  const column = [];
  /** @type {Line[]} */
  const added = [];
  for (const row of rows) {
    const standsAlone = row.old === row.new || hasFolded(row);
    if (standsAlone) column.push(...added.splice(0));
    if (row.range) column.push(row.range);
    if (row.old) column.push(row.old);
    if (row.new && row.new !== row.old) (standsAlone ? column : added).push(row.new);
  }
  return column.concat(added);
}

/** The line of one side that is nearest to a number. @param {Row[]} rows @param {Side} side @param {number} number */
function nearestLine(rows, side, number) {
  const distance = (/** @type {Row} */ row) => Math.abs((row[side]?.[side] ?? Infinity) - number);
  return rows.reduce((best, row) => (distance(row) < distance(best) ? row : best), {})[side];
}

/* eslint-disable no-control-regex */

/** Packed text as the reader sees it. @param {string} text */
function shownText(text) {
  return text.replace(/[\x01\x10-\x1f]/g, "");
}

/** Packed text as stretches of one style. @param {string} text */
function styledPieces(text) {
  const pieces = `\x10${text}`.split(/(?=[\x10-\x1f])/);
  return pieces.map((piece) => ({ style: piece.charCodeAt(0) - 0x10, text: shownText(piece) }));
}

/** The wheel's own characters between two offsets of the shown text. @param {string} text */
function sourceText(text, from = 0, to = Infinity) {
  let [source, at] = ["", 0];
  // Every second part is the spelling of one character.
  const parts = text.replace(/[\x10-\x1f]/g, "").split(/\x01(\^.|<U\+\w+>)/);
  for (const [index, part] of parts.entries()) {
    const kept = part.slice(Math.max(0, from - at), Math.max(0, to - at));
    at += part.length;
    if (index % 2 === 0) source += kept;
    else if (kept) source += String.fromCodePoint(part[0] === "^" ? part.charCodeAt(1) ^ 0x40 : parseInt(part.slice(3), 16));
  }
  return source;
}
