// What changes by itself, kept fresh while the page can be seen.

import { get, newKey, post } from "./api.js";
import { h } from "./dom.js";
import { button } from "./parts/layout.js";
import { toast } from "./parts/toast.js";

const REFRESH_MS = 2500;

const watchers = [];
let now = null;
let latestRequest = 0;

export function watch(watcher) {
  watchers.push(watcher);
  if (now) watcher(now);
}

export async function refresh() {
  const request = ++latestRequest;
  const fresh = await get("now").catch(() => null);
  if (request !== latestRequest) return;
  document.body.classList.toggle("offline", !fresh);
  if (!fresh) return;
  now = fresh;
  await Promise.all(watchers.map((watcher) => watcher(now)));
}

export function start() {
  const tick = async () => {
    try {
      if (!document.hidden) await refresh();
    } finally {
      setTimeout(tick, REFRESH_MS);
    }
  };
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  tick();
}

// Gives a function that fetches address() and draws the answer, or else the error. An older answer is dropped.
export function loader(address, draw, fail = () => {}) {
  let latest = 0;
  return async () => {
    const request = ++latest;
    const [answer, error] = await get(address()).then(
      (answer) => [answer],
      (error) => [null, error],
    );
    if (request === latest) answer ? draw(answer) : fail(error);
    return Boolean(answer);
  };
}

// Loads again whenever the journal or the vault has changed, for as long as `element` is on the screen.
export function keepFresh(element, load) {
  let version;
  watch(async (now) => {
    if (version !== now.version && element.getClientRects().length && (await load())) version = now.version;
  });
}

// A list that starts with `step` rows, and grows by as many with each press of `more`.
export function pages(step, label, path, parameters, draw) {
  let limit = step;
  const address = () => `${path}?${new URLSearchParams({ ...parameters(), limit })}`;
  const load = loader(address, (answer) => ((more.hidden = !answer.more), draw(answer)));
  const grow = () => ((limit += step), load());
  const more = h("div.more", { hidden: true }, button("choice", label, grow));
  return { more, load, restart: () => ((limit = step), load()) };
}

export async function send(command) {
  const reply = await post("commands", { key: newKey(), ...command });
  await refresh();
  return reply;
}

// For a button: shows what came of the request, and gives its reply.
export async function telling(request) {
  try {
    const reply = await request;
    await refresh();
    const undoable = ["saved", "removed"].includes(reply.status);
    if (reply.text) toast(reply.text, undoable && { label: "Undo", run: () => undo(reply.id) });
    return reply;
  } catch (error) {
    toast(error.message);
  }
}

export const act = (command) => telling(post("commands", { key: newKey(), ...command }));

export const undo = (id) => act({ plans: [{ type: "undo", command: id }] });
