// Everyone in the vault, and one person's note.

import { fill, h, syncList } from "../dom.js";
import { keepFresh, loader, pages } from "../live.js";
import { avatar, empty, heading, noteLabel, searchBox } from "../parts/layout.js";
import { personLink } from "../parts/markdown.js";
import { profile } from "../parts/profile.js";

function build(panel) {
  const [list, detail, problem] = [h("div.rows"), h("div"), h("p.problem", { role: "alert" })];
  const nobody = h("p.hint", { hidden: true });
  const choose = empty("people", "Everyone you’ve mentioned", "Choose someone to see what your notes say about them.");
  let chosen = "";

  const row = (person) => h("a.row", { href: personLink(person.file) }, avatar(person.title), noteLabel(person));

  function drawList({ notes }) {
    syncList(list, notes, row);
    for (const link of list.children) link.ariaCurrent = String(link.hash === location.hash);
    fill(nobody, search.value ? "Nobody by that name." : "Mention someone, and they get a note.");
    nobody.hidden = notes.length > 0;
  }

  function drawProfile(note, error) {
    fill(problem, error?.message);
    syncList(detail, note ? [note] : [], profile);
    panel.classList.toggle("reading", Boolean(note));
    choose.hidden = Boolean(note);
  }

  const people = pages(200, "Show more", "notes", () => ({ people: 1, q: search.value }), drawList);
  const search = searchBox("Find someone", people.restart);
  const loadProfile = loader(
    () => `note?file=${encodeURIComponent(chosen)}`,
    (note) => chosen && drawProfile(note),
    (error) => error.status === 404 && chosen && drawProfile(null, error),
  );
  const load = async () => (await Promise.all([people.load(), chosen ? loadProfile() : drawProfile()]))[0];

  fill(
    panel,
    h("div.roster", {}, heading("People"), search, problem, nobody, h("div.scrolls", {}, list, people.more)),
    h("div.profile", {}, choose, detail),
  );
  keepFresh(panel, load);
  return (file) => ((chosen = file), load());
}

export default { id: "people", label: "People", icon: "people", build };
