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

/** Storage can be forbidden, and the page then works without it. */
const saved = {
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
  root.dataset.theme = saved.get("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    saved.set("theme", root.dataset.theme);
  });
}
