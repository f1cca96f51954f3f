// Open questions, and facts that have no place yet.

import { fill, h, syncList, withCode } from "../dom.js";
import { act, keepFresh, pages, watch } from "../live.js";
import { answers, origin } from "../parts/entry.js";
import { icon } from "../parts/icons.js";
import { button, empty, heading } from "../parts/layout.js";
import { drawTree } from "../parts/markdown.js";
import { moveBullet } from "../parts/move.js";

const question = (entry) =>
  h(
    "li.card.entry",
    {},
    h("div.meta", {}, origin(entry)),
    entry.said && h("p.said", {}, entry.said),
    h("p.reply", {}, withCode(entry.question.text)),
    answers(entry, { typed: true }),
  );

const under = ({ location }) => location.length > 0 && h("p.eyebrow", {}, location.join(" › "));

const prose = (item) =>
  h(
    "li.card.entry",
    {},
    under(item),
    h("div.markdown", {}, drawTree(item.prose)),
    h("div.after", {}, h("span.actions", {}, h("a.quiet", { href: item.url }, icon("outside"), "Edit in Obsidian"))),
  );

function unfiled(item) {
  if (item.prose) return prose(item);
  const from = { file: item.file, location: item.location, item: item.text };
  const fileIn = (note) =>
    button("choice", `File in ${note.title}`, () =>
      act({ plans: [{ type: "move", ...from, to: { file: note.file } }] }),
    );
  const child = ({ tree, depth, done }) =>
    h(`p.child.depth-${Math.min(depth, 3)}${done ? ".ticked" : ""}`, {}, drawTree(tree));
  return h(
    "li.card.entry",
    {},
    under(item),
    h("div.markdown", {}, h("p.said", {}, drawTree(item.tree)), item.children.map(child)),
    h(
      "div.after",
      {},
      item.mentions.map(fileIn),
      h(
        "span.actions",
        {},
        button("quiet", [icon("move"), "Choose a place"], () => moveBullet([item], false)),
        button("quiet", [icon("close"), "Discard"], () => act({ plans: [{ type: "remove", ...from }] })),
      ),
    ),
  );
}

function build(panel) {
  const [questions, items] = [h("ol.cards"), h("ol.cards")];
  const group = (title, list) => h("div.group", {}, h("h2.eyebrow", {}, title), list);
  const clear = empty(
    "check",
    "All filed",
    "Anything without a clear place waits here, so nothing is lost or guessed.",
  );
  const draw = (answer) => syncList(items, answer.items, unfiled);
  const waiting = pages(50, "Show older", "inbox", () => ({}), draw);
  fill(
    panel,
    h(
      "div.column",
      {},
      heading("Inbox", "What needs a word from you."),
      clear,
      group("Questions", questions),
      group("Without a place", items),
      waiting.more,
    ),
  );
  let asked;
  watch((now) => {
    syncList(questions, now.questions, question);
    clear.hidden = badge(now) > 0 || now.health.some(({ name }) => name === "vault");
    if (asked > now.questions.length) waiting.load(); // one that expires leaves its fact behind
    asked = now.questions.length;
  });
  keepFresh(panel, waiting.load);
  return waiting.load;
}

const badge = (now) => now.questions.length + now.unfiled;

export default { id: "inbox", label: "Inbox", icon: "inbox", build, badge };
