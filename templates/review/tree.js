// The file tree. A folder's content is drawn when it is first opened.

/** With more files than this, the tree's deeper folders start closed. */
const OPEN_TREE = 300;
const DEEPEST_FOLDER = 20;

/** What opens each drawn folder, by its path. @type {Map<string, () => void>} */
const folderOpeners = new Map();

/** @param {Entry} entry */
function foldersOf(entry) {
  return entry.path.split("/").slice(0, -1).slice(0, DEEPEST_FOLDER);
}

/** @param {Entry[]} files @param {string[]} above @param {boolean} isOpen */
function drawFolderContent(files, above, isOpen) {
  /** @type {Map<string | Entry, Entry[]>} */
  const children = new Map();
  for (const entry of files) {
    const child = foldersOf(entry)[above.length] ?? entry;
    if (!children.get(child)?.push(entry)) children.set(child, [entry]);
  }
  const content = document.createDocumentFragment();
  for (const [child, inside] of children) {
    content.append(typeof child === "string" ? drawFolder(inside, [...above, child], isOpen) : child.link);
  }
  return content;
}

/** @param {Entry[]} files @param {string[]} parts @param {boolean} isOpen */
function drawFolder(files, parts, isOpen) {
  const folder = make("details", "", make("summary", "", parts[parts.length - 1]));
  const open = () => {
    if (folder.children.length === 1) folder.append(drawFolderContent(files, parts, isOpen));
    folder.open = true;
  };
  folderOpeners.set(parts.join("/"), open);
  folder.addEventListener("toggle", () => folder.open && open());
  if (isOpen || parts.length === 1) open();
  return folder;
}

/** @param {Entry[]} files */
function drawTree(files) {
  folderOpeners.clear();
  byId("tree").replaceChildren(drawFolderContent(files, [], files.length <= OPEN_TREE));
}

/** @param {Entry} entry */
function showInTree(entry) {
  const parts = foldersOf(entry);
  parts.forEach((_, depth) => folderOpeners.get(parts.slice(0, depth + 1).join("/"))?.());
  // Only the tree scrolls: scrollIntoView would move the page as well.
  const [link, tree] = [entry.link, byId("tree")].map((element) => element.getBoundingClientRect());
  if (link.top < tree.top || link.bottom > tree.bottom) byId("tree").scrollTop += link.top - tree.top - tree.height / 2;
}
