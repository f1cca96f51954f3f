// A short message about what a button did. It has a place of its own, so that it covers nothing.

import { fill, h, withCode } from "../dom.js";
import { button, settle } from "./layout.js";

const SHOWN_MS = 7000;

export const toasts = h("div.toasts", { role: "status" });
let timer;

function hide() {
  settle();
  fill(toasts);
}

function hideSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => (toasts.matches(":hover, :focus-within") ? hideSoon() : hide()), SHOWN_MS);
}

export function toast(text, action) {
  const offer = action && button("offer", action.label, () => (hide(), action.run()));
  fill(toasts, h("div.toast", {}, h("span", {}, withCode(text)), offer));
  hideSoon();
}
