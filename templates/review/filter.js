// Which files the filter lets through.

/** A file's names must hold every word, and none that is typed with a `-` in front. @returns {(entry: Entry) => boolean} */
function fileFilter() {
  const words = state.filter.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  const { status } = state;
  return (entry) =>
    (status === "unfolded" ? !entry.isAllFolded : !status || entry.status === status) &&
    words.every((word) => (word[0] === "-" ? !entry.names.includes(word.slice(1)) : entry.names.includes(word)));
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
