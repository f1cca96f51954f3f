// Reminders, alerts, confirmations and late replies. Each stays until it is dismissed, done or snoozed.

import { post } from "../api.js";
import { h, syncList, withCode } from "../dom.js";
import { telling, watch } from "../live.js";
import { choices } from "./entry.js";
import { icon } from "./icons.js";
import { button } from "./layout.js";

const TITLES = { reply: "Reply", reminder: "Reminder", alert: "Needs attention", confirmation: "Please confirm" };
const FOR_A_TASK = { done: "Done", hour: "In an hour", tomorrow: "Tomorrow" };

function draw({ key, kind, text, about, isTask, offered }) {
  const settle = (how) => () => telling(post("notices", { key, how }));
  const forTask = Object.entries(FOR_A_TASK).map(([how, label]) => button("choice", label, settle(how)));
  return h(
    `div.notice.is-${kind}`,
    {},
    icon("bell"),
    h(
      "div",
      {},
      h("strong", {}, TITLES[kind]),
      h("p.reply", {}, withCode(text)),
      isTask ? h("div.choices", {}, forTask) : choices(about, offered),
    ),
    button("quiet.square", icon("close"), settle("dismiss"), { "aria-label": "Dismiss" }),
  );
}

export function notices() {
  const list = h("div.notices", { role: "log", "aria-label": "Notices" });
  watch((now) => {
    // A question may be answered in the inbox or through another door, or expire.
    const offered = ({ about }) => now.questions.find(({ id }) => id === about)?.question.choices ?? [];
    const all = now.notices.map((notice) => ({ ...notice, offered: offered(notice) }));
    syncList(
      list,
      all.filter(({ kind, offered }) => kind !== "confirmation" || offered.length),
      draw,
    );
  });
  return list;
}
