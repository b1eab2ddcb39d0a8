// One release is chosen in all plots at once. Marks can lie closer than a finger is wide, so a
// plot answers with the nearest, and the link beneath it names the choice and steps from it.
// A mouse only points: the choice must not change on its way to that link.

const figures = [...document.querySelectorAll("figure")];
const marksOf = (/** @type {Element} */ figure) => /** @type {SVGElement[]} */ ([...figure.querySelectorAll(".mark")]);
/** The number of each release that has a mark, in order. */
const plotted = figures.slice(0, 1).flatMap(marksOf).map((mark) => mark.dataset.number ?? "");
let chosenMark = plotted.length - 1;

/** @param {Element} figure @param {string} className @param {number} index */
function flagMark(figure, className, index) {
  figure.querySelector(`.${className}`)?.classList.remove(className);
  const mark = marksOf(figure)[index];
  mark?.classList.add(className);
  return mark;
}

/** @param {number} index */
function chooseMark(index) {
  chosenMark = Math.max(0, Math.min(index, plotted.length - 1));
  for (const figure of figures) {
    const { dataset, classList } = flagMark(figure, "chosen", chosenMark);
    const href = `#${classList.contains("failed") ? "release" : "review"}-${dataset.number}`;
    Object.assign(figure.querySelector("a") ?? {}, { href, textContent: dataset.label });
  }
}

/** @param {number} index -1 for none. */
function pointAtMark(index) {
  for (const figure of figures) {
    const label = flagMark(figure, "pointed", index)?.dataset.label ?? "";
    Object.assign(figure.querySelector(".pointed-label") ?? {}, { textContent: label });
  }
}

/** Height only decides between releases of about the same day. @param {Element} plot @param {MouseEvent} event */
function nearestMark(plot, { clientX, clientY }) {
  const distances = [...plot.querySelectorAll(".value")].map((circle) => {
    const { x, y, width, height } = circle.getBoundingClientRect();
    return Math.abs(x + width / 2 - clientX) + Math.abs(y + height / 2 - clientY) / 20;
  });
  return distances.indexOf(Math.min(...distances));
}

/** Takes the choice from the address: `release-5`, or the review that is open. */
function chooseNamedMark() {
  const [, number] = /^(?:release|review)-(\d+)/.exec(address.read()) ?? [];
  if (plotted.includes(number)) chooseMark(plotted.indexOf(number));
  else if (address.read() === "all" && plotted.length) address.write(`release-${plotted[chosenMark]}`);
}

function startPlots() {
  const choose = (/** @type {number} */ index) => {
    chooseMark(index);
    address.write(`release-${plotted[chosenMark]}`);
  };
  for (const figure of figures) {
    const plot = /** @type {SVGElement} */ (figure.querySelector("svg"));
    const link = /** @type {HTMLElement} */ (figure.querySelector("a"));
    let isMouse = false;
    plot.addEventListener("pointerdown", (event) => (isMouse = event.pointerType === "mouse"));
    plot.addEventListener("pointermove", (event) => event.pointerType === "mouse" && pointAtMark(nearestMark(plot, event)));
    plot.addEventListener("pointerleave", () => pointAtMark(-1));
    // A finger can't point, so it chooses with one tap and opens with the next.
    plot.addEventListener("click", (event) => {
      const index = nearestMark(plot, event);
      const opens = isMouse || index === chosenMark;
      choose(index);
      if (!opens) return;
      link.focus({ preventScroll: true });
      link.click();
    });
    // The address may name that row already, and the browser would then stay where it is.
    link.addEventListener("click", () => document.getElementById(link.getAttribute("href")?.slice(1) ?? "")?.scrollIntoView());
    for (const button of figure.querySelectorAll("button")) {
      button.addEventListener("click", () => choose(chosenMark + Number(button.value)));
    }
    link.addEventListener("keydown", (event) => {
      const index = { ArrowLeft: chosenMark - 1, ArrowRight: chosenMark + 1, Home: 0, End: plotted.length }[event.key];
      if (index === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(index);
    });
  }
  chooseMark(chosenMark);
  chooseNamedMark();
  address.onChange(chooseNamedMark);
}
