// Draws the state. Each part is redrawn only when what it shows has changed.

/** Whether the tree keeps the current file in sight, as it does until the reader handles it. */
let treeFollows = false;
/** The tree's folders get their true heights only on the screen, which is after a first jump. */
const treeSizes = new ResizeObserver(() =>
  requestAnimationFrame(() => treeFollows && state.current && !state.current.section.hidden && showInTree(state.current)),
);

/** @param {State} before */
function render(before) {
  const changed = (/** @type {(keyof State)[]} */ ...keys) => keys.some((key) => state[key] !== before[key]);
  if (changed("filter", "status")) renderFilter();
  if (changed("viewed", "reopened")) renderViewed();
  if (changed("filter", "status", "viewed")) sizeGroups();
  if (changed("filter", "status", "viewed")) renderProgress();
  if (changed("isSplit")) renderLayout();
  if (changed("mark", "isSplit", "search")) renderMark();
  if (changed("current", "filter", "status")) renderCurrent(before.current);
}

function renderFilter() {
  if (field("name-filter").value !== state.filter) field("name-filter").value = state.filter;
  field("status-filter").value = state.status;
  const isShown = fileFilter();
  for (const entry of entries) entry.section.toggleAttribute("hidden", !isShown(entry));
  const shown = shownEntries();
  byId("no-files").hidden = shown.length > 0 || entries.length === 0;
  drawTree(shown);
  treeSizes.disconnect();
}

function renderViewed() {
  for (const entry of entries) {
    const { section, link, path } = entry;
    const isViewed = state.viewed.has(path);
    section.classList.toggle("closed", isViewed && !state.reopened.has(entry));
    if (isViewed === section.classList.contains("viewed")) continue;
    for (const element of [section, link]) element.classList.toggle("viewed", isViewed);
    const box = section.querySelector("input");
    if (box) box.checked = isViewed;
  }
}

function renderProgress() {
  const shown = shownEntries();
  const viewed = shown.filter(({ path }) => state.viewed.has(path));
  byId("progress").textContent = `${shown.length} of ${entries.length} files shown, ${viewed.length} viewed`;
}

function renderLayout() {
  byId("split").ariaPressed = String(state.isSplit);
  byId("unified").ariaPressed = String(!state.isSplit);
  for (const { blocks } of entries) blocks.forEach(resetBlock);
}

function renderMark() {
  const previous = byId("sections").querySelector(".target");
  previous?.classList.remove("target");
  for (const match of previous?.querySelectorAll(".match") ?? []) match.replaceWith(...match.childNodes);
  const element = state.mark && revealLine(state.mark);
  const line = element && lineDrawnAs.get(element);
  if (!line) return;
  element.classList.add("target");
  if (state.search && state.mark) drawText(element, line, Object.assign(searchPattern(), { lastIndex: Math.max(0, offsetOf(state.mark)) }));
}

/** @param {Entry | undefined} previous */
function renderCurrent(previous) {
  previous?.link.removeAttribute("aria-current");
  previous?.section.classList.remove("current");
  if (!state.current || state.current.section.hidden) return;
  state.current.link.ariaCurrent = "true";
  state.current.section.classList.add("current");
  showInTree(state.current);
  treeFollows = true;
  for (const element of [byId("tree"), ...byId("tree").querySelectorAll(":scope > details")]) treeSizes.observe(element);
}

function startView() {
  renderFilter();
  stateListeners.push(render);
  for (const type of ["pointerdown", "wheel", "focusin"]) byId("tree").addEventListener(type, () => (treeFollows = false), { passive: true });
}
