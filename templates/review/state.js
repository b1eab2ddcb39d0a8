// The one state that the page is drawn from, and how the address and storage keep it.

/**
 * @typedef {{file: Entry, side: Side, number: number}} Mark A line of a file.
 *
 * @typedef {object} State
 * @property {Entry | undefined} current The file that the reader is at.
 * @property {Mark | undefined} mark
 * @property {string} filter
 * @property {string} status
 * @property {string} search
 * @property {string} fold The kinds that fold, such as `layout,moved` or `none`. It is empty for those that did at first.
 * @property {boolean} isSplit
 * @property {Set<string>} viewed Paths.
 * @property {Set<Entry>} reopened Files that a link has opened, viewed or not.
 */

/** Only `update` replaces it. @type {Readonly<State>} */
let state = {
  current: undefined,
  mark: undefined,
  filter: "",
  status: "",
  search: "",
  fold: "",
  isSplit: false,
  viewed: new Set(),
  reopened: new Set(),
};
/** @type {((before: State) => void)[]} */
const stateListeners = [];

const PARAMETERS = /** @type {const} */ (["filter", "status", "search", "fold"]);

/** @param {Partial<State>} change */
function update(change) {
  const before = state;
  state = { ...state, ...change };
  for (const listener of stateListeners) listener(before);
}

/** Reads `file-3`, `file-3-L10` or `file-3-R12`, then any `&filter=…&status=…&search=…&fold=…`. @param {string} fragment */
function readFragment(fragment) {
  const [id, ...rest] = fragment.split("&");
  const parameters = new URLSearchParams(rest.join("&"));
  const [, fileId, column, number] = /^(file-\d+)(?:-([LR])(\d+))?$/.exec(id) ?? [];
  const file = entryById.get(fileId);
  /** @type {Mark | undefined} */
  const mark = file && column ? { file, side: column === "L" ? "old" : "new", number: Number(number) } : undefined;
  const [filter, status, search, fold] = PARAMETERS.map((name) => parameters.get(name) ?? "");
  const isKnown = [...byId("status-filter").querySelectorAll("option")].some(({ value }) => value === status);
  return { id, file, mark, narrowing: { filter, status: isKnown ? status : "", search, fold } };
}

/** The fragment for the state, or for another place under the same filter. */
function fragmentOf(place = placeInState()) {
  const parameters = new URLSearchParams(PARAMETERS.filter((name) => state[name]).map((name) => [name, state[name]]));
  return parameters.size ? `${place}&${String(parameters).replaceAll("%2C", ",")}` : place;
}

function placeInState() {
  const { current, mark } = state;
  if (!current || current.section.hidden) return "";
  return mark?.file === current && !current.section.matches(".closed") ? `${current.section.id}-${anchorOf(mark.side, mark.number)}` : current.section.id;
}

/** A change that the address keeps. @param {Partial<State>} change */
function updateWithAddress(change, { push = false } = {}) {
  update(change);
  address.write(fragmentOf(), { push });
}

/** A mark is stored under its file's digest, so it lasts for as long as that file's two sides do. */
function storedMarks() {
  const isViewed = (/** @type {Entry} */ { digest, path }) => {
    const mark = stored.get(`viewed ${digest}`);
    // Without storage, the marks are those of this visit.
    return mark === null ? state.viewed.has(path) : mark === "1";
  };
  return new Set(entries.filter(isViewed).map(({ path }) => path));
}

/** @param {Entry} entry @param {boolean} isViewed */
function setViewed(entry, isViewed) {
  const viewed = new Set(state.viewed);
  viewed[isViewed ? "add" : "delete"](entry.path);
  for (const { digest } of entries.filter(({ path }) => path === entry.path)) stored.set(`viewed ${digest}`, isViewed ? "1" : "0");
  update({ viewed, reopened: new Set([...state.reopened].filter((other) => other !== entry)) });
}

/** @param {boolean} isSplit */
function setLayout(isSplit) {
  stored.set("layout", isSplit ? "split" : "unified");
  update({ isSplit });
}

function startState() {
  update({ viewed: storedMarks(), isSplit: stored.get("layout") === "split" });
  stored.onChange((key) => key.startsWith("viewed ") && update({ viewed: storedMarks() }));
}
