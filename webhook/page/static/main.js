// Signs in, then draws the frame and shows the tab that the address names.

import { events } from "./api.js";
import { fill, h } from "./dom.js";
import * as live from "./live.js";
import { brand, icon } from "./parts/icons.js";
import { notices } from "./parts/notices.js";
import { hasTicket, signIn } from "./parts/sign-in.js";
import { toasts } from "./parts/toast.js";
import activity from "./tabs/activity.js";
import chat from "./tabs/chat.js";
import inbox from "./tabs/inbox.js";
import meeting, { meetingBar } from "./tabs/meeting.js";
import people from "./tabs/people.js";
import status from "./tabs/status.js";

// A tab is { id, label, icon, build(panel), badge?(now) }. build runs once, on the first visit. It may return a
// function, which is called on every visit with the rest of the address.
const TABS = [chat, activity, inbox, people, meeting, status];

const main = h("main", { tabindex: "-1" });
const links = new Map(TABS.map((tab) => [tab, navLink(tab)]));
const built = new Map();

function navLink(tab) {
  const badge = h("span.badge");
  if (tab.badge) live.watch((now) => (badge.textContent = tab.badge(now) || ""));
  return h("a", { href: `#${tab.id}` }, icon(tab.icon), h("span.label", {}, tab.label), badge);
}

function show() {
  const [id, rest = ""] = location.hash.slice(1).split("/");
  const tab = TABS.find((one) => one.id === id) ?? TABS[0];
  if (!built.has(tab)) {
    const panel = main.appendChild(h(`section.panel.${tab.id}`, { "aria-label": tab.label }));
    built.set(tab, { panel, visit: tab.build(panel) });
  }
  for (const [other, { panel }] of built) panel.hidden = other !== tab;
  for (const [other, link] of links) link.setAttribute("aria-current", other === tab ? "page" : "false");
  document.title = `${tab.label} · In My Notes`;
  built.get(tab).visit?.(decodeURIComponent(rest));
}

await signIn();
events.addEventListener("signed-out", () => location.reload());

const offlineBar = h("p.offline-bar", { role: "alert" }, "Can’t reach In My Notes. Trying again…");
const vault = h("p.vault-name");
live.watch((now) => fill(vault, icon("folder"), h("span", {}, now.vault)));
fill(
  document.body,
  h("button.skip", { onclick: () => main.focus() }, "Skip to content"),
  h("nav", { "aria-label": "Sections" }, brand(), [...links.values()], vault),
  h("div.stage", {}, offlineBar, meetingBar(), notices(), main, toasts),
);
addEventListener("hashchange", () => hasTicket() || show());
show();
live.start();
