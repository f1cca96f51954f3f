// Pieces that every tab uses.

import { h } from "../dom.js";
import { icon } from "./icons.js";

export const heading = (title, about) => h("header.heading", {}, h("h1", {}, title), about && h("p", {}, about));

export const empty = (name, title, about) =>
  h("div.empty", { hidden: true }, icon(name), h("h2", {}, title), h("p", {}, about));

const SETTLING_MS = 450; // longer than a double tap
let settling;

// While things move under a finger, nothing takes a tap: the second of two would hit whatever slid into that place.
export function settle() {
  clearTimeout(settling);
  document.body.classList.add("settling");
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLING_MS);
}

export const isSettling = () => document.body.classList.contains("settling");

// A button that ignores further presses until its work is done. It isn't disabled, since that would drop the focus.
export function button(classes, content, work, attributes = {}) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    settle();
    try {
      await work();
    } finally {
      element.ariaBusy = null;
      settle();
    }
  };
  const element = h(`button.${classes}`, { type: "button", onclick, ...attributes }, content);
  return element;
}

const TYPING_MS = 150;

export function searchBox(label, search) {
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MS);
  };
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

// A note's title, over its folder where that is wanted or is all that tells it from another.
export function noteLabel({ title, file, hasTwin }, withFolder) {
  const folder = file.split("/").slice(0, -1).join(" › ");
  return h("span.note-label", {}, title, (withFolder || hasTwin) && folder && h("small", {}, folder));
}

export function avatar(name) {
  const initials = name
    .split(/\s+/)
    .slice(0, 2)
    .map((word) => [...word][0] ?? "");
  const tint = [...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % 5;
  return h(`span.avatar.tint-${tint}`, { "aria-hidden": "true" }, initials.join("").toUpperCase());
}
