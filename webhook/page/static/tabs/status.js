// What each door and background job says of itself, and what the doctor's checks find.

import { get, post, request } from "../api.js";
import { fill, h, syncList, withCode } from "../dom.js";
import { refresh, watch } from "../live.js";
import { describeDoor } from "../parts/doors.js";
import { icon } from "../parts/icons.js";
import { button, heading } from "../parts/layout.js";

const LEVELS = { failure: ["is-error", "Down"], warning: ["is-question", "Take a look"], ok: ["is-saved", "Working"] };
const WORST_FIRST = Object.keys(LEVELS);
const UNREACHABLE =
  "In My Notes isn’t answering, so nothing is heard or filed. Check that its machine is on and that you are on its " +
  "network. There, `inmynotes doctor` says what is wrong.";

// Each part once, at its worst level, with everything that is said of it.
function partsOf({ health, checkup }) {
  const own = health.map(({ name, ok, detail }) => ({ part: name, level: ok ? "ok" : "failure", text: detail }));
  const isNews = ({ text, remedy }) => !own.some((part) => part.text === `${text} ${remedy}`);
  const findings = [...own, ...checkup.findings.filter(isNews)];
  const rank = ({ level }) => WORST_FIRST.indexOf(level);
  const parts = [...new Set(findings.map(({ part }) => part))].map((name) => {
    const said = findings.filter(({ part }) => part === name).sort((a, b) => rank(a) - rank(b));
    return { name, level: said[0].level, said: said.filter(({ text }) => text) };
  });
  return parts.sort((a, b) => rank(a) - rank(b));
}

function drawPart({ name, level, said }) {
  const door = describeDoor(name);
  const [style, label] = LEVELS[level];
  const line = ({ text, remedy }) => h("p", {}, withCode(text), remedy && [" ", h("span.remedy", {}, withCode(remedy))]);
  return h(
    "li.part",
    {},
    h("span.avatar", {}, icon(door.icon)),
    h("div", {}, h("div.meta", {}, h("strong", {}, door.label), h(`span.pill.${style}`, {}, label)), said.map(line)),
  );
}

const countAt = (now, wanted) => partsOf(now).filter(({ level }) => level === wanted).length;
const badge = (now) => countAt(now, "failure");

function summary(now, isChecking) {
  const [down, doubtful] = [badge(now), countAt(now, "warning")];
  if (down) return `${down === 1 ? "One part needs" : `${down} parts need`} attention.`;
  if (isChecking || !now.checkup.at) return "Checking each part…";
  if (doubtful) return `Nothing is down, but ${doubtful === 1 ? "one part is" : `${doubtful} parts are`} worth a look.`;
  return "Everything is working.";
}

async function downloadTaskerTask() {
  const { name, content } = await get("tasker");
  h("a", { download: name, href: URL.createObjectURL(new Blob([content], { type: "text/xml" })) }).click();
}

function build(panel) {
  const top = heading("Status", " ");
  const list = h("ul.card.parts");
  const when = h("p.hint");
  let [latest, isAsking] = [null, false];

  function draw(now) {
    latest = now;
    const isChecking = isAsking || now.checkup.isRunning;
    const time = new Date(now.checkup.at).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });
    tasker.hidden = !now.hasTaskerTask;
    fill(top.lastChild, summary(now, isChecking));
    fill(when, withCode(isChecking || !now.checkup.at ? "Checking…" : `Checked ${time}, as \`inmynotes doctor\` does.`));
    syncList(list, partsOf(now), drawPart);
  }

  async function check() {
    isAsking = true;
    if (latest) draw(latest);
    await post("checkup").catch(() => {});
    isAsking = false;
    await refresh();
  }

  const signOut = button("choice", "Sign out", () => request("DELETE", "session").then(() => location.reload()));
  const tasker = button("choice", "Download the Tasker task", downloadTaskerTask, { hidden: true });
  const actions = h("span.actions", {}, button("choice", "Check again", check), tasker, signOut);
  const unreachable = h("p.card.unreachable", {}, withCode(UNREACHABLE));
  fill(panel, h("div.column", {}, top, unreachable, list, h("div.after", {}, when, actions)));
  watch(draw);
  document.addEventListener("visibilitychange", () => document.hidden || panel.hidden || check());
  return check;
}

export default { id: "status", label: "Status", icon: "pulse", build, badge };
