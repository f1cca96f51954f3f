// One command and what came of it: where it went, its choices, and Undo and Move.

import { post } from "../api.js";
import { h, withCode } from "../dom.js";
import { act, telling, undo } from "../live.js";
import { describeDoor } from "./doors.js";
import { icon } from "./icons.js";
import { button } from "./layout.js";
import { moveBullet } from "./move.js";

const LABELS = {
  saved: "Saved",
  duplicate: "Already there",
  removed: "Removed",
  undone: "Undone",
  inbox: "In the inbox",
  question: "Asked",
  answered: "Answered",
  unknown: "Not in your notes",
  ignored: "Ignored",
  done: "Done",
  queued: "Waiting",
  error: "Failed",
};

export function choices(id, labels) {
  const pick = (label) => button("choice", label, () => act({ answers: id, text: label }));
  return labels.length > 0 && h("div.choices", {}, labels.map(pick));
}

function typedAnswer(id) {
  const input = h("input", { "aria-label": "Your answer", placeholder: "Or type an answer", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send.click();
  };
  const send = button("choice", "Answer", () => input.reportValidity() && act({ answers: id, text: input.value }));
  return h("form.free-answer", { onsubmit }, input, send);
}

// Every way out of an open question: one of its choices, other words, or none of them.
export function answers({ id, question }, { typed }) {
  if (question.isConfirmation) return choices(id, question.choices);
  const close = (label, discard) => button("quiet", label, () => telling(post("questions/close", { id, discard })));
  const none = question.choices.length === 2 ? "Neither" : question.choices.length ? "None of these" : "Leave it";
  const exits = h("div.choices.exits", {}, close(none, false), question.holdsFact && close("Discard", true));
  return [choices(id, question.choices), typed && typedAnswer(id), exits];
}

function webLink(source) {
  const href = /^https?:/.test(source.url) && source.url;
  return h("a.place", { href, target: "_blank", rel: "noreferrer" }, icon("globe"), h("span", {}, source.text));
}

// One link for each note, which names the heading too if there is only one.
function noteLinks(sources) {
  return [...new Set(sources.map(({ url }) => url))].map((url) => {
    const cited = sources.filter((source) => source.url === url);
    if (!cited[0].file) return webLink(cited[0]);
    const paths = new Set(cited.map(({ title, location }) => [...new Set([title, ...location.slice(-2)])].join(" › ")));
    const label = paths.size === 1 ? [...paths] : cited[0].title;
    const title = cited.map(({ text }) => text).join("\n");
    return h("a.place", { href: url, title }, icon("note"), h("span", {}, label));
  });
}

// In the chat, the message box is where an answer is typed.
export function outcome(entry, { typed } = { typed: true }) {
  const move = () => moveBullet(entry.bullets, entry.status !== "inbox" || entry.hasMoved);
  const keep = () => act({ plans: [{ type: "inbox", item: entry.said }] });
  const actions = [
    entry.undoable && !entry.question && button("quiet", [icon("undo"), "Undo"], () => undo(entry.id), { title: "Undo" }),
    entry.bullets.length > 0 && button("quiet", [icon("move"), "Move"], move, { title: "Move" }),
    entry.keepable && button("quiet", [icon("inbox"), "Keep anyway"], keep),
  ];
  const links = noteLinks(entry.sources);
  return [
    h("p.reply", {}, withCode(entry.text)),
    entry.hasClip && h("video.clip", { src: `/clips/${entry.id}`, controls: true, playsinline: true, preload: "metadata" }),
    entry.missing?.map((line) => h("p.problem", {}, `Missing from your notes: ${line}`)),
    entry.question && answers(entry, { typed }),
    h("div.after", {}, entry.hasMoved && h("span.hint", {}, "Now in"), links, h("span.actions", {}, actions)),
  ];
}

export function origin(entry) {
  const door = describeDoor(entry.door);
  const at = new Date(entry.at);
  const day = at.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  const when = at.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
  const who = ["owner", "room"].includes(entry.who) ? door.label : `${entry.who} · ${door.label}`;
  return h("span.origin", {}, icon(door.icon), `${who} · `, h("time", { datetime: entry.at }, when));
}

export function entryCard(entry) {
  const status = entry.undone ? "undone" : entry.status;
  return h(
    `li.card.entry${entry.undone ? ".reversed" : ""}`,
    {},
    h("div.meta", {}, origin(entry), h(`span.pill.is-${status}`, {}, LABELS[status])),
    entry.said && h("p.said", {}, entry.said),
    outcome(entry),
  );
}
