// The dialog that moves a bullet: choose or start a note, then one of its headings.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { act, pages, send } from "../live.js";
import { icon } from "./icons.js";
import { avatar, button, isSettling, noteLabel, searchBox } from "./layout.js";
import { toast } from "./toast.js";

const LISTED_AT_ONCE = 50;

// Back closes it, as it does any sheet on a phone. Closing it by other means takes that step back too.
function openDialog(...content) {
  const leaving = new AbortController();
  const onclose = () => {
    leaving.abort();
    dialog.remove();
    if (history.state?.dialog) history.back();
  };
  const onclick = (event) => event.target === dialog && !isSettling() && dialog.close();
  const dialog = h("dialog", { "aria-label": "Choose a place", onclose, onclick }, content);
  history.pushState({ dialog: true }, "");
  addEventListener("popstate", () => dialog.close(), { signal: leaving.signal });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// `bullets` are sources. With `inTheirNote` the dialog starts at that note's headings, and otherwise at the notes.
export async function moveBullet(bullets, inTheirNote) {
  const bullet = () => bullets[which?.selectedIndex ?? 0];
  const begin = () => attempt(inTheirNote ? listHeadings(bullet().file) : listNotes());
  const options = bullets.map(({ text, title }) =>
    h("option", {}, bullets.some((other) => other.title !== title) ? `${text} (${title})` : text),
  );
  const which = bullets.length > 1 ? h("select", { "aria-label": "Which one", onchange: begin }, options) : null;
  const body = h("div.dialog-body");
  const close = button("quiet.square", icon("close"), () => dialog.close(), { "aria-label": "Close" });
  const dialog = openDialog(
    h("header", {}, h("div", {}, h("h2", {}, "Where should this go?"), which ?? h("p", {}, bullets[0].text)), close),
    body,
  );
  const attempt = (step) => step.catch((error) => (dialog.close(), toast(error.message)));

  async function move(to) {
    const { file, location, text } = bullet();
    dialog.close();
    await act({ plans: [{ type: "move", file, location, item: text, to }] });
  }

  async function listHeadings(file) {
    const note = await get(`note?file=${encodeURIComponent(file)}`);
    const headings = note.sections.map((section) => section.location).filter((location) => location.length);
    const row = (location) =>
      button(
        `row.depth-${Math.min(location.length, 4)}`,
        location.at(-1) ?? "No particular heading",
        () => move({ file, location }),
        { "aria-label": location.join(" › ") || null },
      );
    const other = button("quiet", "Another note…", () => attempt(listNotes()));
    const list = h("div.rows", {}, [...headings, []].map(row));
    fill(body, h("div.chosen", {}, avatar(note.title), noteLabel(note, true), other), list);
    if (document.activeElement !== which) list.firstChild.focus();
  }

  async function start(place) {
    const reply = await send({ plans: [{ type: "create", ...place }] });
    if (!reply.sources.length) throw new Error(reply.text);
    await listHeadings(reply.sources[0].file);
  }

  async function listNotes() {
    const list = h("div.rows");
    const row = (note) =>
      button("row.found", [note.isPerson ? avatar(note.title) : icon("note"), noteLabel(note, true)], () =>
        attempt(listHeadings(note.file)),
      );
    const starter = (label, place) => button("row", [icon("plus"), label], () => attempt(start(place)));
    const draw = ({ notes, canStart }) => {
      const name = search.value.trim();
      const person = /\p{Lu}/u.test(name) ? name : name.replace(/(?<=^|[ -])\p{Ll}/gu, (first) => first.toUpperCase());
      const starters = [
        !name.includes("/") && starter(`Start a person called ${person}`, { person }),
        starter(`Start a note called ${name}`, { file: name }),
      ];
      const none = h("p.hint", {}, name ? "No note has that name." : "There are no notes yet. Type a name to start one.");
      fill(list, notes.length ? notes.map(row) : none, found.more, canStart && starters);
    };
    const found = pages(LISTED_AT_ONCE, "Show more", "notes", () => ({ q: search.value }), draw);
    const search = searchBox("Find or start a note", found.restart);
    search.addEventListener("keydown", async ({ key }) => {
      if (key === "Enter" && (await found.load())) list.querySelector(".found")?.click();
    });
    fill(body, search, list);
    search.focus();
    if (!(await found.load())) throw new Error("Can’t list your notes just now.");
  }

  await begin();
}
