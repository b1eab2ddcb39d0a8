// The switches that say which kinds of line fold, and the counts that follow them.

/** After the rewrites come the classes of src/render/html/folds.rs, in order. A set of kinds has a bit for each. */
const FOLD_KINDS = [
  { name: "rewrites", meaning: "an edit that recurs across the release, or noise" },
  { name: "layout", meaning: "only the layout changed" },
  { name: "moved", meaning: "the code only moved" },
  { name: "docs", meaning: "a comment or docstring" },
  { name: "annotations", meaning: "only annotations changed" },
];
const ALL_KINDS = (1 << FOLD_KINDS.length) - 1;

const FIRST_KINDS = kindsNamed(document.getElementById("first-folds")?.dataset.kinds ?? "");
/** The kinds that the files are drawn with. */
let foldedKinds = FIRST_KINDS;

/** @param {string} names Such as `layout,moved`. */
function kindsNamed(names) {
  return FOLD_KINDS.reduce((kinds, { name }, at) => (names.split(",").includes(name) ? kinds | (1 << at) : kinds), 0);
}

/** @param {number} kinds */
function kindsIn(kinds) {
  return FOLD_KINDS.filter((_, at) => kinds & (1 << at));
}

/** The kinds that fold a line with these flags. A comment can be a rewrite too. @param {number} flags */
function kindsOf(flags) {
  const lineClass = flags >> CLASS_SHIFT;
  return (flags & REWRITTEN) | (lineClass && 1 << lineClass);
}

/** @param {Line} line */
function isFoldedLine(line) {
  return Boolean(kindsOf(line.flags) & foldedKinds);
}

/** @param {Line} line */
function foldReason(line) {
  return kindsIn(kindsOf(line.flags) & foldedKinds)[0].meaning;
}

/** How many changed lines of some files these kinds fold, and how many they leave. @param {Entry[]} files @param {number} kinds */
function countFolds(files, kinds) {
  const counts = { folded: 0, left: 0 };
  for (const { foldCounts } of files) for (const [flags, lines] of foldCounts) counts[kindsOf(flags) & kinds ? "folded" : "left"] += lines;
  return counts;
}

/** @param {Entry} entry @param {string} name */
function hasLinesOf(entry, name) {
  return countFolds([entry], kindsNamed(name)).folded > 0;
}

/** Rewrites the note that ends a file's facts. @param {Element} facts @param {Entry} entry */
function noteFolds(facts, entry) {
  const { left, folded } = entry.section.dataset;
  const notes = [...facts.querySelectorAll(":scope > .note")];
  notes.find((note) => /^(folded|\d+ left to read)$/.test(note.textContent ?? ""))?.remove();
  if (folded === "0") return;
  const note = make("span", "note", entry.isAllFolded ? "folded" : `${left} left to read`);
  const next = facts.querySelector(".left-out, .controls");
  if (next) next.before(note);
  else facts.append(" ", note);
}

/** @param {Entry} entry */
function refold(entry) {
  const { section, link, body } = entry;
  const { left, folded } = countFolds([entry], foldedKinds);
  Object.assign(section.dataset, { left, folded });
  Object.assign(entry, { isAllFolded: left === 0 && folded > 0, height: estimatedHeight(left) });
  section.style.setProperty("--height", `${entry.height}px`);
  link.classList.toggle("all-folded", entry.isAllFolded);
  noteFolds(headerOf(entry), entry);
  if (entry.blocks.length) {
    const rows = rowsOf(entry);
    layOut(entry, section.querySelector(".whole[aria-pressed=true]") ? [{ isFolded: false, rows }] : findRuns(rows));
  } else if (body.isConnected) {
    body.replaceChildren();
    if (IS_ORDINARY) prepare(entry);
    else onceNear(section, () => prepare(entry));
  }
}

function renderFolds() {
  const before = foldedKinds;
  foldedKinds = state.fold ? kindsNamed(state.fold) : FIRST_KINDS;
  const changed = new Set(entries.filter((entry) => countFolds([entry], before ^ foldedKinds).folded));
  changed.forEach(refold);
  for (const link of document.querySelectorAll("#files li > a")) {
    const entry = entryById.get(link.getAttribute("href")?.slice(1) ?? "");
    if (entry && changed.has(entry)) noteFolds(/** @type {Element} */ (link.parentElement), entry);
  }
  renderSwitches();
  // "With something to read" now means other files, and the list of files has other words.
  if (state.status) for (const part of [renderFilter, renderProgress]) part();
  summaryItems = undefined;
  if (state.search) searchQueue = runSearch();
  sizeGroups();
  renderMark();
  renderCurrent(undefined);
}

function renderSwitches() {
  for (const box of byId("folds").querySelectorAll("input")) box.checked = (foldedKinds & Number(box.value)) === Number(box.value);
  const { left, folded } = countFolds(entries, foldedKinds);
  byId("left-to-read").textContent = `${counted(left, "line")} left to read`;
  byId("legend").hidden = folded === 0;
  const row = document.querySelector(".lines-left");
  if (row && folded + left > 0) row.textContent = `${folded} of ${counted(folded + left, "changed line").replace(/\D(?=\d)/g, "")} folded, ${left} left to read.`;
}

/** @param {number} kinds */
function switchFolds(kinds) {
  const spot = state.current && !isAtStackedTree() ? spotInSight(state.current) : undefined;
  const names = kindsIn(kinds).map(({ name }) => name);
  // A marked line would keep a new fold open.
  updateWithAddress({ fold: kinds === FIRST_KINDS ? "" : names.join(",") || "none", mark: kinds & ~foldedKinds ? undefined : state.mark });
  hold(spot);
}

/** @param {string} words @param {string} title @param {number} on The kinds that it switches on. @param {number} off */
function drawSwitch(words, title, on, off = on) {
  const box = Object.assign(make("input", ""), { type: "checkbox", value: String(on) });
  box.addEventListener("change", () => switchFolds(box.checked ? foldedKinds | on : foldedKinds & ~off));
  return Object.assign(make("label", "", box, words), { title });
}

function startFolds() {
  const switches = FOLD_KINDS.flatMap(({ name, meaning }, at) => {
    const { folded } = countFolds(entries, 1 << at);
    return folded ? [drawSwitch(name, `${counted(folded, "line")}: ${meaning}`, 1 << at)] : [];
  });
  const codeOnly = drawSwitch("Code only", "Fold all but the lines that change what runs", ALL_KINDS, kindsNamed("docs,annotations"));
  const left = Object.assign(make("p", "note"), { id: "left-to-read", role: "status" });
  const panel = make("div", "", codeOnly, left, make("div", "", make("span", "note", "Fold"), ...switches));
  byId("progress").before(Object.assign(panel, { id: "folds", role: "group", ariaLabel: "Folds", hidden: !switches.length }));
  renderSwitches();
  stateListeners.push((before) => state.fold !== before.fold && renderFolds());
}
