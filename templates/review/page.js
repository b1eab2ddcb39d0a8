// Starts the page, once its first screen has been painted.

async function startDiff() {
  for (const section of byId("sections").querySelectorAll("section")) addEntry(section);
  startGroups();
  startView();
  startState();
  startFolds();
  startFilter();
  startSearch();
  startFinder();
  startScroll();
  startCopy();
  startKeys();
  startNavigation();
  if (IS_ORDINARY) for (const entry of entries) await prepare(entry);
}

startTheme();
addEventListener("beforeprint", () => {
  const closed = [...main.querySelectorAll(":is(.part, .rest):not([open])")];
  const setOpen = (/** @type {boolean} */ isOpen) => closed.forEach((details) => details.toggleAttribute("open", isOpen));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
addEventListener("load", () => {
  requestAnimationFrame(() =>
    setTimeout(() => {
      startSummary();
      document.body.dataset.ready = "";
      startRemembering();
      const place = rememberedSummary();
      if (document.getElementById("diff")) startDiff();
      else if (place) returnToSummary(place);
    }),
  );
});
