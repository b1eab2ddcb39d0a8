// Shows the review that the address names, or else the overview. `#review-3/REST` is the third
// pair's review at its own address REST.
//
// The frame is filled through `srcdoc`, so that it shares this page's origin even on disk: it can
// then use storage, and `address` in it can reach this page's history.

const OVERVIEW_TITLE = document.title;
/** @type {{ number: string, frame: HTMLIFrameElement } | undefined} */
let shownReview;
/** Where focus returns to when a review closes. @type {HTMLElement | null} */
let reviewOpener = null;

/** Does for the frame what a browser does for a page whose fragment changed. @param {HTMLIFrameElement} frame */
function passAddressOn({ contentWindow: view, dataset: { prefix = "" } }) {
  const scroll = history.state?.frameScroll;
  if (scroll === undefined) view?.document.getElementById(address.read().slice(prefix.length))?.scrollIntoView();
  else view?.scrollTo(0, scroll);
  view?.dispatchEvent(new Event("hashchange"));
}

/** A link's fragment in the frame would resolve against this page, without the prefix. @param {HTMLIFrameElement} frame @param {MouseEvent} event */
function redirectLink(frame, event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.defaultPrevented || link.pathname !== location.pathname) return;
  const own = link.getAttribute("href") ?? "";
  const whole = `${frame.dataset.prefix}${link.hash.slice(1)}`;
  if (event.type === "click" && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    history.replaceState(whole === address.read() ? null : { frameScroll: frame.contentWindow?.scrollY }, "");
    address.write(whole, { push: true });
    passAddressOn(frame);
  } else {
    // Just long enough for the browser to copy the link or open a tab.
    link.setAttribute("href", `#${whole}`);
    setTimeout(() => link.setAttribute("href", own));
  }
}

/** @param {HTMLIFrameElement} frame */
function connectFrame(frame) {
  const view = /** @type {Window} */ (frame.contentWindow);
  const redirect = (/** @type {MouseEvent} */ event) => redirectLink(frame, event);
  for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) {
    // Added as the event sets out, so that it comes after all of the review's own listeners.
    view.addEventListener(type, () => view.addEventListener(type, redirect, { once: true }), { capture: true });
  }
  document.title = view.document.title;
  frame.inert = false;
  view.focus();
}

/** @param {string} number @param {Element} packed */
async function openReview(number, packed) {
  const frame = Object.assign(make("iframe", ""), { title: "Review", inert: true });
  frame.dataset.prefix = `review-${number}/`;
  shownReview = { number, frame };
  frame.srcdoc = await unpack(packed);
  if (shownReview?.frame !== frame) return;
  frame.addEventListener("load", () => connectFrame(frame));
  byId("review").append(frame);
}

function showNamedReview() {
  const [, number] = /^review-(\d+)(?:\/|$)/.exec(address.read()) ?? [];
  const previous = shownReview;
  if (previous && previous.number === number) return passAddressOn(previous.frame);
  previous?.frame.remove();
  shownReview = undefined;

  // The overview stays laid out beneath a review, and so keeps its scroll.
  const packed = document.getElementById(`packed-${number}`);
  if (packed && !previous) reviewOpener = document.querySelector("#overview a:focus");
  byId("overview").inert = Boolean(packed);
  byId("review").hidden = !packed;
  document.title = OVERVIEW_TITLE;
  if (packed) {
    openReview(number, packed);
  } else if (previous) {
    const link = `a[href="#review-${previous.number}"]`;
    if (!reviewOpener?.matches(link)) reviewOpener = document.querySelector(`:is(table, .quiet) ${link}`);
    reviewOpener?.focus();
  }
}

/** A frame prints only what fits on one sheet, so the review is copied into this page meanwhile. */
function copyReviewForPrint() {
  const view = shownReview?.frame.contentWindow;
  if (!view || document.getElementById("printed")) return;
  view.dispatchEvent(new Event("beforeprint"));
  const parts = [...view.document.querySelectorAll("head > style, body > :not(script)")];
  const copy = Object.assign(make("div", "", ...parts.map((part) => document.importNode(part, true))), { id: "printed" });
  Object.assign(document.body.dataset, view.document.body.dataset);
  document.body.append(copy);
}

startTheme();
startPlots();
addEventListener("beforeprint", copyReviewForPrint);
addEventListener("afterprint", () => document.getElementById("printed")?.remove());
// A click on the bar above a review would otherwise take the keys from it.
byId("review").addEventListener("mousedown", (event) => event.preventDefault());
address.onChange(showNamedReview);
showNamedReview();
