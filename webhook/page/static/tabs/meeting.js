// Starts, follows and ends a meeting.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { button, empty, heading } from "../parts/layout.js";
import { meetingView, poll, telling } from "../parts/meeting.js";

const ABOUT = "Transcribes the room and suggests things to do. Nothing is done until you accept it.";
const NO_MICROPHONE = "The service is running without one. For a recording, run “inmynotes meeting FILE”.";

const watchers = [];
let refresh;

const change = (path, body) => post(`meeting/${path}`, body).finally(refresh);

// Shown above every tab while a meeting is on.
export function meetingBar() {
  const bar = h("a.meeting-bar", { href: "#meeting", role: "status", hidden: true });
  watchers.push(({ meeting }) => {
    bar.hidden = !meeting;
    bar.textContent = meeting?.isListening ? `Listening: ${meeting.title}` : "Writing the meeting’s note…";
  });
  refresh = poll(async () => {
    const state = await get("meeting");
    watchers.forEach((watcher) => watcher(state));
  });
  return bar;
}

function nameForm(label, action, submit) {
  const name = h("input", { "aria-label": label, placeholder: label, maxlength: 80 });
  const onsubmit = (event) => {
    event.preventDefault();
    telling(() => submit(name.value));
  };
  return h("form.named", { onsubmit }, name, h("button.choice", {}, action));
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
  const end = button("primary", "End the meeting", () => telling(() => change("stop")));
  const during = h("div.during", { hidden: true });
  let view;
  fill(panel, h("div.column", {}, heading("Meeting", ABOUT), start, unable, during));
  watchers.push(({ meeting, canListen }) => {
    start.hidden = Boolean(meeting) || !canListen;
    unable.hidden = Boolean(meeting) || canListen;
    if (meeting && during.hidden) {
      view = meetingView((decision) => change("cards", decision));
      link.hidden = true;
      // The way to stop comes first, where new cards can't move it or push it off a phone's screen.
      fill(during, end, view.element, invite, link);
    }
    during.hidden = !meeting;
    if (meeting) view.show(meeting);
  });
  refresh();
}

export default { id: "meeting", label: "Meeting", icon: "microphone", build };
