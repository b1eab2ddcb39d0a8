// What every page uses. A page's scripts are joined into one, so they share a scope.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The fragment of the page's address, without its `#` and not decoded. A review inside an overview
 * has the part of the overview's fragment that follows the prefix which its frame names.
 */
const address = (() => {
  const prefix = frameElement?.getAttribute("data-prefix") ?? "";
  const { history, location } = prefix ? parent : window;
  const read = () => location.hash.slice(1 + prefix.length);
  return {
    read,
    /** Calls no listener. With `push`, Back returns to the present fragment. @param {string} fragment */
    write(fragment, { push = false } = {}) {
      const url = new URL(`#${prefix}${fragment}`, location.href);
      if (url.hash.slice(1 + prefix.length) === read()) return;
      try {
        if (push) {
          // A browser restores the scroll of a page, but not of its frame.
          if (prefix) history.replaceState({ ...history.state, frameScroll: scrollY }, "");
          history.pushState(null, "", url);
        } else history.replaceState(null, "", url);
      } catch {
        // Browsers refuse very frequent writes, and the next one catches up.
      }
    },
    /** What `remember` left with this entry of the history. @returns {unknown} */
    recall: () => history.state?.remembered,
    /** Keeps what a link shouldn't hold, for Back and a reload, until the fragment changes. @param {unknown} remembered */
    remember(remembered) {
      try {
        history.replaceState({ ...history.state, remembered }, "");
      } catch {
        // The fragment alone still leads near the place.
      }
    },
    /** Back, Forward, an edit by hand, or a link left to the browser. @param {(fragment: string) => void} listener */
    onChange(listener) {
      addEventListener("hashchange", () => listener(read()));
    },
  };
})();

/** Text that lasts between visits. Storage can be forbidden, and the page then works without it. */
const stored = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`whldiff ${key}`);
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {string} value */
  set(key, value) {
    try {
      localStorage.setItem(`whldiff ${key}`, value);
    } catch {
      // The choice lasts until the page is closed.
    }
  },
  /** Another tab, or the frame's other side, has set a key. @param {(key: string) => void} listener */
  onChange(listener) {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith("whldiff ")) listener(key.slice("whldiff ".length));
    });
  },
};

/** The text of an element that holds deflated base64. @param {Element} holder */
function unpack(holder) {
  const encoded = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(encoded.length).map((_, at) => encoded.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return new Response(stream).text();
}

function startTheme() {
  const root = document.documentElement;
  const show = () => (root.dataset.theme = stored.get("theme") ?? "");
  show();
  stored.onChange((key) => key === "theme" && show());
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    stored.set("theme", root.dataset.theme);
  });
}
