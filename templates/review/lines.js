// Reads a file's packed hunks, which src/render/html/packed.rs describes, into rows.

/**
 * @typedef {object} Line
 * @property {"context" | "removed" | "added"} kind
 * @property {number} old Its number, or 0 on the side that lacks it.
 * @property {number} new
 * @property {number} flags
 * @property {string} text
 * @property {string} [move] Where its definition moved to or from: a fragment, a space, and words.
 *
 * @typedef {object} Row Up to two lines, or what stands between two hunks.
 * @property {Line} [old]
 * @property {Line} [new]
 * @property {string} [range] The header of the hunk below. It can be empty.
 * @property {Gap} [gap] The lines that it stands in for.
 * @property {boolean} [isExpanded] Whether it came out of a gap.
 *
 * @typedef {"old" | "new"} Side
 * @typedef {{isFolded: boolean, rows: Row[]}} Run
 */

const [REWRITTEN, PAIRED, NO_NEWLINE, CLASS_SHIFT] = [1, 2, 4, 3];
/** Rows kept in sight on each side of a change that is left to read. */
const CONTEXT = 3;

/** @param {string} source @param {Line["kind"]} kind @param {number} oldNumber @param {number} newNumber @returns {Line} */
function readLine(source, kind, oldNumber, newNumber) {
  return { kind, old: oldNumber, new: newNumber, flags: source.charCodeAt(1) - "0".charCodeAt(0), text: source.slice(2) };
}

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
  let [oldNumber, newNumber, outside, move] = [1, 1, 0, ""];
  for (const source of packed.split("\n").slice(0, -1)) {
    if (source[0] === ">") {
      move = source.slice(2);
      continue;
    }
    const range = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S*( @@)?/.exec(source);
    const kind = source[0] === "-" ? "removed" : source[0] === "+" ? "added" : "context";
    if (kind === "context") endChange();
    if (range) {
      // A side without lines names the line before.
      const [oldStart, newStart] = [1, 3].map((group) => Number(range[group]) + (range[group + 1] ? 1 : 0));
      const [count, isLast] = [newStart - newNumber, !range[5]];
      // Where changes are ignored, the old side can have more or fewer lines.
      const old = oldStart - oldNumber === count ? oldNumber : 0;
      const gap = count > 0 ? { old, new: newNumber, count, index: outside, isLast } : undefined;
      if (gap || !isLast) rows.push({ range: isLast ? "" : source, gap });
      [oldNumber, newNumber, outside] = [oldStart, newStart, outside + (gap?.count ?? 0)];
      continue;
    }
    const line = readLine(source, kind, kind === "added" ? 0 : oldNumber++, kind === "removed" ? 0 : newNumber++);
    if (kind === "context") rows.push({ old: line, new: line });
    else change[kind].push(Object.assign(line, { move }));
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
  return changedLines(row).some(isFoldedLine);
}

/** Splits rows into those worth reading and those that hold only folded lines. @param {Row[]} rows */
function findRuns(rows) {
  const isShown = rows.map(() => false);
  rows.forEach((row, at) => {
    if (changedLines(row).every(isFoldedLine)) return;
    isShown.fill(true, Math.max(0, at - CONTEXT), at + CONTEXT + 1);
  });
  rows.forEach((row, at) => (isShown[at] ||= Boolean(row.isExpanded)));
  // A header goes with the line under it.
  rows.forEach((row, at) => row.range && (isShown[at] = Boolean(isShown[at + 1] && (isShown[at + CONTEXT] ?? true))));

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
