// The conversation, with what the other doors heard beside it on a wide screen.

import { newKey } from "../api.js";
import { fill, h, syncList } from "../dom.js";
import { keepFresh, loader, pages, send } from "../live.js";
import { entryCard, outcome } from "../parts/entry.js";
import { icon } from "../parts/icons.js";
import { button, empty } from "../parts/layout.js";
import { toast } from "../parts/toast.js";

const EXAMPLES = ["Whose birthday is next?", "What’s on my shopping list?", "What did I tell you today?"];
const ELSEWHERE_SHOWN = 8;

const exchange = (entry) =>
  h(
    `li.exchange${entry.undone ? ".reversed" : ""}`,
    {},
    entry.said && h("p.bubble", {}, entry.said),
    h(
      `div.answer.is-${entry.status}`,
      {},
      entry.status ? outcome(entry, { typed: false }) : h("p.thinking", { "aria-label": "Working" }),
    ),
  );

function composer(say) {
  const resize = () => {
    input.style.height = "auto";
    input.style.height = `${input.scrollHeight}px`;
  };
  let unsent = null; // sent again under the same key, in case it did arrive
  const onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    const message = { text, key: unsent?.text === text ? unsent.key : newKey() };
    input.value = "";
    resize();
    unsent = (await say(message)) ? null : message;
    if (unsent) input.value = `${text}\n${input.value}`.trim();
    resize();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  const input = h("textarea", {
    rows: 1,
    placeholder: "Tell your notes, or ask them",
    "aria-label": "Message",
    enterkeyhint: "send",
    oninput: resize,
    onkeydown,
  });
  const form = h(
    "form.composer",
    { onsubmit },
    input,
    h("button.primary.square", { "aria-label": "Send" }, icon("up")),
  );
  return form;
}

function build(panel) {
  const thread = h("ol.thread", { "aria-live": "polite" });
  const welcome = empty(
    "chat",
    "What’s on your mind?",
    "Say it as you would to a friend: “Noor loves pistachios.” It goes into the right note, under the right heading.",
  );
  const history = pages(40, "Show older", "history", () => ({ of: "chat" }), (answer) => draw(answer.entries.reverse()));
  const scroller = h("div.scroller", {}, h("div.column", {}, welcome, history.more, thread));
  const elsewhere = h("ol.cards");
  const quiet = h("p.hint", { hidden: true }, "What the microphone, Telegram and your phone hear will appear here.");
  const pending = new Map();
  let mine = [];

  function draw(entries = mine) {
    mine = entries;
    const waiting = [...pending].filter(([key]) => !mine.some((entry) => entry.key === key));
    syncList(thread, [...mine, ...waiting.map(([key, said]) => ({ key, said }))], exchange);
    welcome.hidden = thread.children.length > 0;
  }

  const loadElsewhere = loader(
    () => `history?of=elsewhere&limit=${ELSEWHERE_SHOWN}`,
    ({ entries }) => {
      syncList(elsewhere, entries, entryCard);
      quiet.hidden = entries.length > 0;
    },
  );

  async function say(message) {
    pending.set(message.key, message.text);
    draw();
    scroller.scrollTop = 0; // the scroller runs bottom up, so this is the newest
    try {
      const reply = await send(message);
      if (!mine.some((entry) => entry.key === message.key)) await history.load();
      return reply;
    } catch (error) {
      toast(`${error.message} Your message is still in the box.`);
    } finally {
      pending.delete(message.key);
      draw();
    }
  }

  welcome.append(
    h(
      "div.choices",
      {},
      EXAMPLES.map((text) => button("choice", text, () => say({ text, key: newKey() }))),
    ),
  );
  const form = composer(say);
  fill(
    panel,
    h("div.conversation", {}, h("h1.unseen", {}, "Chat"), scroller, h("div.column", {}, form)),
    h("aside", {}, h("h2.eyebrow", {}, "Heard elsewhere"), quiet, elsewhere),
  );
  keepFresh(panel, history.load);
  keepFresh(panel.lastChild, loadElsewhere);
  return () => {
    history.load();
    if (matchMedia("(hover: hover)").matches) form.firstChild.focus();
  };
}

export default { id: "chat", label: "Chat", icon: "chat", build };
