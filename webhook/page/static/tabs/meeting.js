// Starts, follows and ends a meeting.

import { get, post } from "../api.js";
import { fill, h, syncList } from "../dom.js";
import { button, empty, heading } from "../parts/layout.js";
import { cardDrawer, meetingView, poll, telling } from "../parts/meeting.js";

const ABOUT = "Transcribes the room and suggests things to do. Nothing is done until you accept it.";
const NO_MICROPHONE = "The service is running without one. For a recording, run “inmynotes meeting FILE”.";

const watchers = [];
let refresh;

const change = (path, body) => post(`meeting/${path}`, body).finally(refresh);

function stateOf({ isListening, hasBegun, trouble, title }) {
  if (!isListening) return "Writing the meeting’s note…";
  if (trouble) return `Not hearing: ${title}. ${trouble.replaceAll("`", "")}`;
  return hasBegun ? `Listening: ${title}` : "Opening the microphone…";
}

// Shown above every tab while a meeting is on.
export function meetingBar() {
  const bar = h("a.meeting-bar", { href: "#meeting", role: "status", hidden: true });
  watchers.push(({ meeting }) => {
    bar.hidden = !meeting;
    const state = meeting ? stateOf(meeting) : "";
    if (bar.textContent !== state) bar.textContent = state;
  });
  refresh = poll(async () => {
    const state = await get("meeting");
    watchers.forEach((watcher) => watcher(state));
  });
  return bar;
}

function nameForm(label, action, submit) {
  const name = h("input", { "aria-label": label, placeholder: label, maxlength: 80 });
  const send = button("choice", action, () => telling(() => submit(name.value)));
  const onsubmit = (event) => {
    event.preventDefault();
    send.click();
  };
  return h("form.named", { onsubmit }, name, send);
}

function drawGuest({ id, name, hasOpened, isFollowing }) {
  const state = isFollowing ? "Following" : hasOpened ? "Away" : "Hasn’t opened the link";
  const withdraw = () => telling(() => change("withdraw", { guest: id }));
  return h(
    "li.row",
    {},
    h("span.name", {}, name),
    h(isFollowing ? "span.pill.is-saved" : "span.pill", {}, state),
    button("quiet", "Withdraw", withdraw, { "aria-label": `Withdraw the link of ${name}` }),
  );
}

function drawEnded({ id, title, text, sources: [note], cards }) {
  const drawCard = cardDrawer((decision) => change("cards", { ...decision, meeting: id }));
  return h(
    "li.ended",
    {},
    h("h2", {}, `${title} has ended`),
    note ? h("a", { href: note.url }, note.file) : h("p.hint", {}, text),
    h("ul.cards", { "aria-label": `Open cards of ${title}` }, cards.map(drawCard)),
  );
}

function build(panel) {
  const start = nameForm("Title", "Start listening", (name) => change("start", { name }));
  const unable = empty("microphone", "No microphone", NO_MICROPHONE);
  const link = h("input", { "aria-label": "Their link", readonly: true, hidden: true, onfocus: () => link.select() });
  const invite = nameForm("Follower’s name", "Make a link", async (name) => {
    link.value = location.origin + (await change("followers", { name })).link;
    link.hidden = false;
    return {};
  });
  const guests = h("ul.rows.guests", { "aria-label": "Guests" });
  const end = button("primary", "End the meeting", () => telling(() => change("stop")));
  const during = h("div.during", { hidden: true });
  const past = h("ul.past");
  let view, shown;
  fill(panel, h("div.column", {}, heading("Meeting", ABOUT), start, during, past, unable));
  watchers.push(({ meeting, canListen, ended }) => {
    start.hidden = Boolean(meeting) || !canListen;
    unable.hidden = Boolean(meeting) || canListen;
    if (meeting && meeting.id !== shown) {
      view = meetingView((decision) => change("cards", { ...decision, meeting: meeting.id }));
      link.hidden = true;
      // The way to stop comes first, where new cards can't move it or push it off a phone's screen.
      fill(during, end, view.element, h("h2.eyebrow", {}, "Guests"), guests, invite, link);
    }
    shown = meeting?.id;
    during.hidden = !meeting;
    if (meeting) view.show(meeting);
    syncList(guests, meeting?.guests ?? [], drawGuest);
    syncList(past, meeting ? [] : ended, drawEnded);
  });
  refresh();
}

export default { id: "meeting", label: "Meeting", icon: "microphone", build };
