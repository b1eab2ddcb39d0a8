// Which files the filter lets through.

/** @param {string} text */
function literalPattern(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/**
 * A word with `*` or `?` must match the end of a path, from the start of a folder's or file's name.
 * With a `/` in front it must match the whole path. Any other word can be anywhere in it.
 * @param {string} word @returns {(names: string) => boolean}
 */
function wordTest(word) {
  if (!/[*?]/.test(word)) return (names) => names.includes(word);
  const glob = word.replace(/^\//, "").replaceAll("**/", "*");
  const [first, ...others] = glob.split("*").map((piece) => piece.split("?").map(literalPattern).join("."));
  // A lookahead is never tried again, so many stars can't make a long name slow.
  const rest = others.map((piece, at) => (at < others.length - 1 ? `(?=(.*?${piece}))\\${at + 1}` : `.*${piece}`));
  const pattern = new RegExp(`${word[0] === "/" ? "^" : "(?:^|/)"}${first}${rest.join("")}$`, "m");
  return (names) => pattern.test(names);
}

/** A file's names must match every word, and none that is typed with a `-` in front. @returns {(entry: Entry) => boolean} */
function fileFilter() {
  const words = state.filter.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  const tests = words.map((word) => ({ isWanted: word[0] !== "-", matches: wordTest(word.replace(/^-/, "")) }));
  const { status } = state;
  return (entry) =>
    (status === "unfolded" ? !entry.isAllFolded : !status || entry.status === status) &&
    tests.every(({ isWanted, matches }) => matches(entry.names) === isWanted);
}

function shownEntries() {
  return entries.filter(fileFilter());
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {Partial<State>} change */
function narrow(change) {
  keepingPlace(() => updateWithAddress(change));
}

function startFilter() {
  byId("name-filter").addEventListener("input", () => narrow({ filter: field("name-filter").value }));
  byId("status-filter").addEventListener("input", () => narrow({ status: field("status-filter").value }));
  byId("clear-filter").addEventListener("click", () => {
    narrow({ filter: "", status: "" });
    byId("name-filter").focus({ preventScroll: true });
  });
}
