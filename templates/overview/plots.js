// One release is chosen in all plots at once. Marks can lie closer than a finger is wide, so a
// plot answers with the nearest, and the link beneath it names the choice and steps from it.

/** @param {Element} figure @param {number} index */
function showChosenMark(figure, index) {
  const mark = /** @type {NodeListOf<SVGElement>} */ (figure.querySelectorAll(".mark"))[index];
  figure.querySelector(".chosen")?.classList.remove("chosen");
  mark.classList.add("chosen");
  Object.assign(figure.querySelector("a") ?? {}, { href: `#review-${mark.dataset.number}`, textContent: mark.dataset.label });
}

/** Height only decides between releases of about the same day. @param {Element} plot @param {MouseEvent} event */
function nearestMark(plot, { clientX, clientY }) {
  const distances = [...plot.querySelectorAll("circle")].map((circle) => {
    const { x, y, width, height } = circle.getBoundingClientRect();
    return Math.abs(x + width / 2 - clientX) + Math.abs(y + height / 2 - clientY) / 20;
  });
  return distances.indexOf(Math.min(...distances));
}

function startPlots() {
  const figures = document.querySelectorAll("figure");
  const last = figures[0]?.querySelectorAll(".mark").length - 1;
  let chosen = last;
  const choose = (/** @type {number} */ index) => {
    chosen = Math.max(0, Math.min(index, last));
    for (const figure of figures) showChosenMark(figure, chosen);
  };
  for (const figure of figures) {
    const plot = /** @type {SVGElement} */ (figure.querySelector("svg"));
    const link = /** @type {HTMLElement} */ (figure.querySelector("a"));
    plot.addEventListener("pointermove", (event) => event.pointerType === "mouse" && choose(nearestMark(plot, event)));
    // A mouse has chosen by the time it clicks. A finger chooses with one tap and opens with the next.
    plot.addEventListener("click", (event) => {
      const index = nearestMark(plot, event);
      if (index !== chosen) return choose(index);
      link.focus({ preventScroll: true });
      link.click();
    });
    for (const button of figure.querySelectorAll("button")) {
      button.addEventListener("click", () => choose(chosen + Number(button.value)));
    }
    link.addEventListener("keydown", (event) => {
      const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: last }[event.key];
      if (index === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(index);
    });
  }
  choose(last);
}
