// The file tree. A folder's content is drawn when it is first opened. Under each file stand its
// changed definitions: from the start in an ordinary report, and otherwise once the reader has been there.

/** With more files than this, the tree's deeper folders start closed. */
const OPEN_TREE = 300;
const DEEPEST_FOLDER = 20;
/** Definitions under a file at first, and added by each click. */
const [FIRST_DEFINITIONS, MORE_DEFINITIONS] = [8, 100];

/** What opens each drawn folder, by its path. @type {Map<string, () => void>} */
const folderOpeners = new Map();

/** @param {Entry} entry */
function foldersOf(entry) {
  return entry.path.split("/").slice(0, -1).slice(0, DEEPEST_FOLDER);
}

/** @param {string[]} words Each like `changed:file-3-R12:Class.method`. @param {number} count @returns {HTMLElement[]} */
function drawDefinitions(words, count) {
  const links = words.slice(0, count).map((word) => {
    const [change, fragment, name] = word.split(":");
    // Where there is no room for both, the class gives way to its method.
    const dot = name.lastIndexOf(".") + 1;
    const link = make("a", change, make("span", "note", name.slice(0, dot)), make("span", "", name.slice(dot)));
    return Object.assign(link, { href: `#${fragment}`, title: name });
  });
  if (words.length <= count) return links;
  const button = make("button", "", counted(words.length - count, "more definition"));
  button.addEventListener("click", () => {
    const more = drawDefinitions(words.slice(count), MORE_DEFINITIONS);
    button.replaceWith(...more);
    more[0].focus({ preventScroll: true });
  });
  return [...links, button];
}

/** @param {Entry} entry */
function showDefinitions(entry) {
  const words = entry.section.dataset.definitions;
  if (!words) return;
  entry.definitions ??= make("div", "definitions", ...drawDefinitions(words.split(" "), FIRST_DEFINITIONS));
  if (entry.link.nextSibling !== entry.definitions) entry.link.after(entry.definitions);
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
    if (typeof child === "string") {
      content.append(drawFolder(inside, [...above, child], isOpen));
      continue;
    }
    content.append(child.link);
    if (IS_ORDINARY || child.definitions) showDefinitions(child);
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
  showDefinitions(entry);
  // Only the tree scrolls: scrollIntoView would move the page as well.
  const [link, tree] = [entry.link, byId("tree")].map((element) => element.getBoundingClientRect());
  if (link.top < tree.top || link.bottom > tree.bottom) byId("tree").scrollTop += link.top - tree.top - tree.height / 2;
}
