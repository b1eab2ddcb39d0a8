// Starts the page, once its first screen has been painted.

async function startDiff() {
  for (const section of byId("sections").querySelectorAll("section")) addEntry(section);
  startGroups();
  startView();
  startState();
  startFolds();
  startFilter();
  startSearch();
  startScroll();
  startCopy();
  startKeys();
  startNavigation();
  if (IS_ORDINARY) for (const entry of entries) await prepare(entry);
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
