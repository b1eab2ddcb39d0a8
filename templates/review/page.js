// Ties the page together: drawing on sight, viewed marks, links and keys.

/** @type {Entry[]} */
const entries = [];
/** @type {Entry | undefined} */
let current;
/** Where the last link led, or NaN while one is being followed. */
let jumpedTo = 0;
const VIEWED_KEY = `viewed ${document.body.dataset.report}`;
const viewed = new Set(saved.get(VIEWED_KEY)?.split("\n"));

/** @param {Entry} entry */
function rowsOf(entry) {
  const packed = entry.section.querySelector(".packed");
  return (entry.rows ??= packed ? unpack(packed).then(readRows) : Promise.resolve([]));
}

/** @param {Entry} entry */
function drawFile(entry) {
  return (entry.drawn ??= rowsOf(entry).then((rows) => {
    const runs = entry.isAllFolded ? [{ isFolded: false, rows }] : findRuns(rows);
    entry.body.replaceChildren(drawRuns(runs));
  }));
}

/** Gives a file its controls, once it is near. One with nothing left to read stays packed. @param {Entry} entry */
function prepare(entry) {
  const { section, body } = entry;
  if (!section.querySelector("label")) {
    const box = Object.assign(make("input", ""), { type: "checkbox", checked: viewed.has(entry.path) });
    box.addEventListener("change", () => markViewed(entry, box.checked));
    section.querySelector("header")?.append(make("label", "", box, " Viewed"));
    if (section.querySelector(".packed")) section.append(body);
  }
  if (!entry.isAllFolded) return drawFile(entry);
  if (!body.hasChildNodes()) {
    const button = body.appendChild(make("button", "more", foldLabel(Number(section.dataset.folded))));
    button.addEventListener("click", () => drawFile(entry));
  }
  return entry.drawn;
}

/** @param {Entry} entry @param {boolean} isViewed */
function markViewed(entry, isViewed) {
  viewed[isViewed ? "add" : "delete"](entry.path);
  saved.set(VIEWED_KEY, [...viewed].join("\n"));
  for (const element of [entry.section, entry.link]) element.classList.toggle("viewed", isViewed);
  const box = entry.section.querySelector("input");
  if (box) box.checked = isViewed;
  if (entry.section.getBoundingClientRect().top < 0) entry.section.scrollIntoView();
  showProgress(entries);
}

/** @param {Entry} entry */
function makeCurrent(entry) {
  current?.link.removeAttribute("aria-current");
  current = entry;
  entry.link.ariaCurrent = "true";
  for (let folder = entry.link.parentElement; folder instanceof HTMLDetailsElement; folder = folder.parentElement) {
    folder.open = true;
  }
  // Only the tree scrolls: scrollIntoView would move the page as well.
  const [link, tree] = [entry.link, byId("tree")].map((element) => element.getBoundingClientRect());
  if (link.top < tree.top || link.bottom > tree.bottom) byId("tree").scrollTop += link.top - tree.top - tree.height / 2;
}

/** Goes to `#file-3`, or to a line of it: `#file-3-L10` in the old text, `#file-3-R12` in the new. @param {string} hash */
async function followLink(hash) {
  const [, id, column, number] = /^#(file-\d+)(?:-([LR])(\d+))?$/.exec(hash) ?? [];
  const index = entries.findIndex((entry) => entry.section.id === id);
  if (index < 0) return document.getElementById(hash.slice(1))?.scrollIntoView();
  const entry = entries[index];
  entry.section.hidden = false;
  jumpedTo = NaN;
  // Its neighbours are drawn first, so that they don't move it afterwards.
  await Promise.all(entries.slice(Math.max(0, index - 3), index + 3).map(prepare));
  document.querySelector(".target")?.classList.remove("target");
  const rows = column ? await rowsOf(entry) : [];
  let line;
  if (rows.length) {
    await drawFile(entry);
    entry.section.classList.remove("viewed");
    line = revealLine(entry.body, rows, column === "L" ? "old" : "new", Number(number));
    // A line that is in no hunk leads to the nearest, which is not marked.
    if (line?.querySelector(`[data-anchor=${column}${number}]`)) line.classList.add("target");
  }
  const target = line ?? entry.section;
  // Sizes are only estimates until what is near has been laid out.
  for (let pass = 0; pass < 3; pass++) {
    target.scrollIntoView();
    await new Promise(requestAnimationFrame);
  }
  makeCurrent(entry);
  jumpedTo = scrollY;
}

/** Inside an overview's frame the page has no address of its own. @param {string} hash */
function remember(hash) {
  if (self === top) history.replaceState(null, "", hash);
}

/** @param {MouseEvent} event */
function followInFrame(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link) return;
  event.preventDefault();
  followLink(link.hash);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input[type=search], select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = entries.filter((entry) => !entry.section.hidden);
  const step = { j: 1, n: 1, k: -1, p: -1 }[event.key];
  const next = step && shown[(current ? shown.indexOf(current) : -1) + step];
  if (next) {
    makeCurrent(next);
    remember(`#${next.section.id}`);
    followLink(`#${next.section.id}`);
  } else if (event.key === "v" && current) {
    markViewed(current, !viewed.has(current.path));
  } else if (event.key === "/") {
    event.preventDefault();
    byId("name-filter").focus();
  }
}

/** @param {boolean} split */
function setLayout(split) {
  byId("split").ariaPressed = String(split);
  byId("unified").ariaPressed = String(!split);
  for (const entry of entries.filter((entry) => entry.drawn)) {
    entry.drawn = undefined;
    drawFile(entry);
  }
}

/** @param {HTMLElement} section @returns {Entry} */
function entryOf(section) {
  const { path = "", status = "", left, folded } = section.dataset;
  const isAllFolded = left === "0" && folded !== "0";
  const link = make("a", `${status} ${isAllFolded ? "all-folded" : ""}`, path.slice(path.lastIndexOf("/") + 1));
  Object.assign(link, { href: `#${section.id}`, title: path });
  for (const element of [section, link]) element.classList.toggle("viewed", viewed.has(path));
  if (left !== "0") section.style.setProperty("--height", `${20 * Math.min(2 * Number(left) + 7, ROWS_AT_ONCE)}px`);
  return { section, path, isAllFolded, link, body: make("div", "lines") };
}

function watchScrolling() {
  const entryAt = new Map(entries.map((entry) => [/** @type {Element} */ (entry.section), entry]));
  const near = new IntersectionObserver(
    (changes) => {
      for (const { isIntersecting, target } of changes) {
        const entry = entryAt.get(target);
        if (isIntersecting && entry) prepare(entry);
      }
    },
    { rootMargin: "800px" },
  );
  entries.forEach((entry) => near.observe(entry.section));
  // Only the reader's own scrolling moves the current file: a jump may not reach the top.
  const follow = () => {
    const section = document.elementFromPoint(innerWidth * 0.7, 20)?.closest(".file");
    const entry = section && entryAt.get(section);
    if (entry && Math.abs(scrollY - jumpedTo) > 100) makeCurrent(entry);
  };
  addEventListener("scrollend", follow);
}

function watchLines() {
  const sections = byId("sections");
  sections.addEventListener("pointerdown", ({ target }) => {
    const half = target instanceof Element ? target.closest(".row > *") : null;
    sections.dataset.selecting = half?.previousSibling ? "new" : "old";
  });
  sections.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.anchor) {
      remember(`#${target.closest(".file")?.id}-${target.dataset.anchor}`);
      document.querySelector(".target")?.classList.remove("target");
      target.parentElement?.classList.add("target");
    }
  });
}

async function startDiff() {
  for (const section of byId("sections").children) entries.push(entryOf(/** @type {HTMLElement} */ (section)));
  setLayout(saved.get("layout") === "split");
  for (const layout of ["unified", "split"]) {
    byId(layout).addEventListener("click", () => {
      saved.set("layout", layout);
      setLayout(layout === "split");
    });
  }
  for (const id of ["name-filter", "status-filter"]) {
    byId(id).addEventListener("input", () => {
      applyFilters(entries);
      if (byId("diff").getBoundingClientRect().top < 0) byId("diff").scrollIntoView();
    });
  }
  // Without a script, only files can be linked to.
  for (const link of document.querySelectorAll("a[data-line]")) {
    if (link instanceof HTMLAnchorElement) link.hash += link.dataset.line;
  }
  applyFilters(entries);
  watchScrolling();
  watchLines();
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => followLink(location.hash));
  if (self !== top) addEventListener("click", followInFrame);
  await followLink(location.hash);
  // An ordinary report is drawn whole, so that the browser can search and print it.
  if ("ordinary" in document.body.dataset) for (const entry of entries) await prepare(entry);
}

startTheme();
addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
});
addEventListener("load", () => {
  requestAnimationFrame(() =>
    setTimeout(() => {
      document.body.dataset.ready = "";
      if (document.getElementById("diff")) startDiff();
    }),
  );
});
