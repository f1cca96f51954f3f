// Everyone in the vault, one person's profile, and who is overdue.

import { get } from "../api.js";
import { fill, h, syncList } from "../dom.js";
import { keepFresh, pages } from "../live.js";
import { every, relativeDay } from "../parts/days.js";
import { icon } from "../parts/icons.js";
import { avatar, empty, heading, noteLabel, searchBox } from "../parts/layout.js";
import { personLink } from "../parts/markdown.js";
import { backToPeople, profile } from "../parts/profile.js";

const OVERDUE = "overdue";
const NOBODY_LATE = "Nobody is overdue. Say “keep me in touch with Jess every month”, and “saw Jess” when you have.";

function overdueView() {
  const [list, remark] = [h("div.rows"), h("p.hint")];
  const row = ({ person, last_contact, keep_in_touch_days, today }) => {
    const last = last_contact ? `Last contact ${relativeDay(last_contact, today)}` : "No contact noted";
    return h(
      "a.row",
      { href: personLink(person.file) },
      avatar(person.name),
      h("span.note-label", {}, person.name, h("small", {}, last)),
      keep_in_touch_days && h("span.pill.is-question", {}, every(keep_in_touch_days)),
    );
  };
  const draw = ({ people, unread, today }) => {
    syncList(list, people.map((one) => ({ ...one, today })), row);
    fill(remark, unread ? `There may be more: ${unread} notes are still being read.` : !people.length && NOBODY_LATE);
    if (unread) setTimeout(() => element.hidden || late.load(), 2500);
  };
  const late = pages(50, "Show more", "overdue", () => ({}), draw);
  const top = h("header", {}, h("h2", {}, "Overdue"));
  const element = h("div.column.overdue", { hidden: true }, backToPeople(), top, list, late.more, remark);
  return { element, load: late.load };
}

function build(panel) {
  const [list, detail, problem] = [h("div.rows"), h("div"), h("p.problem", { role: "alert" })];
  const nobody = h("p.hint", { hidden: true });
  const choose = empty("people", "Everyone you’ve mentioned", "Choose someone to see what your notes say about them.");
  const overdue = overdueView();
  const toOverdue = h("a.row", { href: `#people/${OVERDUE}` }, icon("clock"), "Who is overdue");
  let chosen = "";
  let latest = 0;

  const row = (person) => h("a.row", { href: personLink(person.file) }, avatar(person.title), noteLabel(person));

  function drawList({ notes }) {
    syncList(list, notes, row);
    for (const link of [toOverdue, ...list.children]) link.ariaCurrent = String(link.hash === location.hash);
    fill(nobody, search.value ? "Nobody by that name." : "Mention someone, and they get a note.");
    nobody.hidden = notes.length > 0;
  }

  // The note is shown even if what is true now can't be worked out.
  async function loadProfile() {
    const request = ++latest;
    const file = chosen !== OVERDUE && encodeURIComponent(chosen);
    const [note, known] = await Promise.allSettled([file && get(`note?file=${file}`), file && get(`person?file=${file}`)]);
    if (request !== latest || note.reason?.status === 0) return false;
    fill(problem, (note.reason ?? known.reason)?.message);
    syncList(detail, note.value ? [{ note: note.value, known: known.value }] : [], profile);
    overdue.element.hidden = chosen !== OVERDUE;
    choose.hidden = Boolean(note.value) || chosen === OVERDUE;
    panel.classList.toggle("reading", choose.hidden);
    return chosen !== OVERDUE || overdue.load();
  }

  const people = pages(200, "Show more", "notes", () => ({ people: 1, q: search.value }), drawList);
  const search = searchBox("Find someone", people.restart);
  const load = async () => (await Promise.all([people.load(), loadProfile()])).every(Boolean);
  const roster = h("div.scrolls", {}, toOverdue, nobody, list, people.more);
  const shown = h("div.profile", {}, choose, detail, overdue.element);
  fill(panel, h("div.roster", {}, heading("People"), search, problem, roster), shown);
  keepFresh(panel, load);
  return async (file) => {
    const isAnother = file !== chosen;
    chosen = file;
    await load();
    if (isAnother) shown.scrollTop = 0;
  };
}

export default { id: "people", label: "People", icon: "people", build };
