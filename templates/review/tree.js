// The file tree and its filters.

/**
 * @typedef {object} Entry
 * @property {HTMLElement} section
 * @property {string} path
 * @property {boolean} isAllFolded
 * @property {HTMLAnchorElement} link Its place in the tree.
 * @property {HTMLElement} body
 * @property {Promise<Row[]>} [rows]
 * @property {Promise<void>} [drawn]
 */

/** With more files than this, the tree's deeper folders start closed. */
const OPEN_TREE = 300;

/** @param {Entry[]} entries */
function drawTree(entries) {
  const root = document.createDocumentFragment();
  /** @type {Map<string, ParentNode>} */
  const folders = new Map([["", root]]);
  /** @param {string[]} parts @returns {ParentNode} */
  const folderAt = (parts) => {
    const known = folders.get(parts.join("/"));
    if (known) return known;
    const folder = make("details", "", make("summary", "", parts[parts.length - 1]));
    folder.open = entries.length <= OPEN_TREE || parts.length === 1;
    folders.set(parts.join("/"), folder);
    return folderAt(parts.slice(0, -1)).appendChild(folder);
  };
  for (const { path, link } of entries) folderAt(path.split("/").slice(0, -1).slice(0, 20)).append(link);
  byId("tree").replaceChildren(root);
}

/** Hides the files that the filters rule out. @param {Entry[]} entries */
function applyFilters(entries) {
  const name = /** @type {HTMLInputElement} */ (byId("name-filter")).value.trim().toLowerCase();
  const status = /** @type {HTMLSelectElement} */ (byId("status-filter")).value;
  for (const { section, path, isAllFolded } of entries) {
    const hasStatus = status === "unfolded" ? !isAllFolded : !status || section.dataset.status === status;
    section.hidden = !hasStatus || !path.toLowerCase().includes(name);
  }
  drawTree(entries.filter((entry) => !entry.section.hidden));
  showProgress(entries);
}

/** @param {Entry[]} entries */
function showProgress(entries) {
  const shown = entries.filter((entry) => !entry.section.hidden);
  const viewed = shown.filter((entry) => entry.section.classList.contains("viewed"));
  byId("progress").textContent = `${shown.length} of ${entries.length} files shown, ${viewed.length} viewed`;
}
