// One person: what is true now, what has happened, and then their note as it is written.

import { h } from "../dom.js";
import { every, relativeDay, spellDay } from "./days.js";
import { icon } from "./icons.js";
import { avatar } from "./layout.js";
import { drawTree, personLink } from "./markdown.js";

export const backToPeople = () => h("a.quiet.back", { href: "#people" }, icon("back"), "People");

const term = (name, ...value) => h("div", {}, h("dt.eyebrow", {}, name), h("dd.markdown", {}, value));
const card = (title, ...body) => h("section.card", {}, h("h4.eyebrow", {}, title), h("div.markdown", {}, body));
const part = (title, ...body) => h("section.chapter", { "aria-label": title }, h("h3", {}, title), body);

function atAGlance({ last_contact: last, keep_in_touch_days, next_birthday, age, has_died, owed, today }) {
  const birthday = next_birthday && spellDay(next_birthday, { day: "numeric", month: "long" });
  const terms = [
    last && term("Last contact", h("time", { datetime: last.day, title: last.text }, relativeDay(last.day, today))),
    keep_in_touch_days && term("Keep in touch", every(keep_in_touch_days)),
    birthday && term("Next birthday", `${birthday}, ${relativeDay(next_birthday, today)}`),
    age !== null && term(has_died ? "Died aged" : "Age", String(age)),
    owed.length > 0 &&
      term(
        "Owed",
        owed.map((sentence) => h("p", {}, sentence)),
      ),
  ].filter(Boolean);
  return terms.length > 0 && h("dl", {}, terms);
}

function relationship({ role, name, file, ended }) {
  const words = [name && h("strong", {}, name), h("span", {}, ended ? `former ${role}` : role)];
  return file ? h("a.choice.tie", { href: personLink(file) }, words) : h("span.choice.tie.plain", {}, words);
}

function event({ text, day, until, ended }) {
  const short = (day) => spellDay(day, { dateStyle: "medium" });
  const when = [day && short(day), until && `${day ? "to" : "Until"} ${short(until)}`].filter(Boolean).join(" ");
  return h("li", {}, h("time", { datetime: day ?? until }, when || "Earlier"), h(ended ? "s" : "span", {}, text));
}

function overview(known) {
  const group = ([heading, entries]) => card(heading, h("ul", {}, entries.map(({ text }) => h("li", {}, text))));
  return [
    atAGlance(known),
    known.relationships.length > 0 &&
      h("div.choices.ties", { role: "group", "aria-label": "Relationships" }, known.relationships.map(relationship)),
    known.now.length > 0 && part("True now", h("div.sections", {}, known.now.map(group))),
    known.timeline.length > 0 && part("Timeline", h("ol.card.timeline", {}, known.timeline.map(event))),
  ];
}

function asWritten(note) {
  const property = ({ name, value }) => term(name, drawTree(value.map((node) => spellDay(node))));
  const title = ({ location }) => location.filter((name) => name !== note.title).slice(-2).join(" › ") || "Notes";
  const sections = note.sections.filter(({ tree }) => tree.length).map((one) => card(title(one), drawTree(one.tree)));
  if (!sections.length && !note.properties.length) return h("p.hint", {}, "Nothing is noted yet.");
  const properties = note.properties.length > 0 && h("dl", {}, note.properties.map(property));
  return part("The note", properties, h("div.sections", {}, sections));
}

export const profile = ({ note, known }) =>
  h(
    "article.column",
    {},
    backToPeople(),
    h(
      "header",
      {},
      avatar(note.title),
      h("h2", {}, note.title),
      h("a.choice", { href: note.url }, "Open in Obsidian", icon("outside")),
    ),
    known && overview(known),
    asWritten(note),
  );
