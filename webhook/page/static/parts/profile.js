// One person's note.

import { h } from "../dom.js";
import { icon } from "./icons.js";
import { avatar } from "./layout.js";
import { drawTree } from "./markdown.js";

function spellDate(value) {
  const day = new Date(/^\d{4}-\d\d-\d\d$/.test(value) ? value : NaN);
  const isReal = day.toJSON()?.startsWith(value);
  return isReal ? day.toLocaleDateString([], { dateStyle: "long", timeZone: "UTC" }) : value;
}

const property = ({ name, value }) =>
  h("div", {}, h("dt.eyebrow", {}, name), h("dd.markdown", {}, drawTree(value.map(spellDate))));

function section({ location, tree }, title) {
  const path = location.filter((name) => name !== title).slice(-2);
  return h("section.card", {}, h("h3.eyebrow", {}, path.join(" › ") || "Notes"), h("div.markdown", {}, drawTree(tree)));
}

export function profile(note) {
  const sections = note.sections.filter(({ tree }) => tree.length).map((one) => section(one, note.title));
  return h(
    "article.column",
    {},
    h("a.quiet.back", { href: "#people" }, icon("back"), "People"),
    h(
      "header",
      {},
      avatar(note.title),
      h("h2", {}, note.title),
      h("a.choice", { href: note.url }, "Open in Obsidian", icon("outside")),
    ),
    note.properties.length > 0 && h("dl", {}, note.properties.map(property)),
    h("div.sections", {}, sections),
    !sections.length && h("p.hint", {}, "Nothing is noted yet."),
  );
}
