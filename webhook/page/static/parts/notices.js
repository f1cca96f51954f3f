// Reminders, alerts, confirmations and late replies. Each is delivered once, by one door, so a page left open in a
// corner must not take them from Telegram or the speaker.

import { post } from "../api.js";
import { h } from "../dom.js";
import { watch } from "../live.js";
import { choices } from "./entry.js";
import { icon } from "./icons.js";
import { button } from "./layout.js";

const ATTENTION_MS = 45_000;
const MOST_SHOWN = 3;
const TITLES = { reply: "Reply", reminder: "Reminder", alert: "Needs attention", confirmation: "Please confirm" };

let lastTouched = -Infinity;
for (const type of ["pointerdown", "pointermove", "keydown", "wheel", "touchmove"]) {
  addEventListener(type, () => (lastTouched = performance.now()), { passive: true, capture: true });
}

const isWatched = () => !document.hidden && document.hasFocus() && performance.now() - lastTouched < ATTENTION_MS;

function draw(notice) {
  const offered = choices(notice.reply?.id, notice.reply?.choices ?? []);
  const card = h(
    `div.notice.is-${notice.kind}`,
    { "data-question": Boolean(offered) && notice.reply.id },
    icon("bell"),
    h("div", {}, h("strong", {}, TITLES[notice.kind]), h("p.reply", {}, notice.text), offered),
    button("quiet.square", icon("close"), () => card.remove(), { "aria-label": "Dismiss" }),
  );
  if (offered) offered.addEventListener("click", (event) => event.target.closest("button") && card.remove());
  return card;
}

export function notices() {
  const list = h("div.notices", { role: "log", "aria-label": "Notices" });
  watch((now) => {
    // A question may be answered in the inbox or through another door, or expire.
    for (const card of list.querySelectorAll("[data-question]")) {
      if (!now.questions.some(({ id }) => id === card.dataset.question)) card.remove();
    }
  });
  watch(async () => {
    try {
      if (!isWatched() || list.children.length >= MOST_SHOWN) return;
      const { notice } = await post("notices/claim");
      if (!notice) return;
      list.append(draw(notice));
      await post("notices/seen", { key: notice.key });
    } catch {
      // The claim lapses, and the notice is offered again.
    }
  });
  return list;
}
