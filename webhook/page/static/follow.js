// The page of a guest, who follows one meeting by a link. Its secret is after the #, so no server log holds it.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { heading } from "./parts/layout.js";
import { meetingView, poll } from "./parts/meeting.js";
import { toasts } from "./parts/toast.js";

const secret = { Authorization: `Bearer ${location.hash.slice(1)}` };
const top = heading("Meeting", " ");
const suggest = (decision) => request("POST", "follow/cards", decision, secret).finally(refresh);
const view = meetingView(suggest, "Suggest");

const refresh = poll(async () => {
  try {
    const { meeting } = await request("GET", "follow", undefined, secret);
    fill(top.firstChild, meeting.title);
    fill(top.lastChild, "The room is being transcribed. What you suggest goes to the host, who decides.");
    view.show(meeting);
  } catch (error) {
    fill(top.lastChild, error.message);
    view.element.hidden = error.status === 401;
  }
});

addEventListener("hashchange", () => location.reload());

fill(
  document.body,
  h("div.stage", {}, h("main", {}, h("section.panel", {}, h("div.column", {}, top, view.element))), toasts),
);
