// A meeting as the owner or a guest sees it: fresh cards that fade, the earlier ones folded away, and the latest words.

import { h, syncList } from "../dom.js";
import { button } from "./layout.js";
import { toast } from "./toast.js";

const REFRESH_MS = 2000;
const FRESH_MS = 45_000; // as long as the fade in meeting.css
const KINDS = { fact: "Fact", task: "Task", mail: "Mail", event: "Event", question: "Answer", image: "Picture" };
const STATES = { accepted: "Accepted", suggested: "Suggested", passed: "Passed over" };

const titleOf = (file) => file.split("/").at(-1).replace(/\.md$/i, "");

// Calls load now and then while the page can be seen. Gives a function that calls it at once.
export function poll(load) {
  const refresh = () => load().catch(() => {});
  const tick = async () => {
    if (!document.hidden) await refresh();
    setTimeout(tick, REFRESH_MS);
  };
  tick();
  return refresh;
}

export async function telling(work) {
  try {
    const { text } = await work();
    if (text) toast(text);
  } catch (error) {
    toast(error.message);
  }
}

export function cardDrawer(decide, yes = "Accept") {
  const choice = (card, label, accept) =>
    button(accept ? "choice" : "quiet", label, () => telling(() => decide({ card: card.id, accept })));

  return (card) => {
    const source = card.sources?.[0];
    const canChoose = card.kind !== "question" && card.state !== "accepted";
    const choices = [card.state !== "suggested" && choice(card, yes, true), card.state !== "passed" && choice(card, "Pass", false)];
    return h(
      "li.card.suggestion",
      {},
      h("p.eyebrow", {}, KINDS[card.kind]),
      h("p.reply", {}, card.text),
      h("p.hint", {}, `“${card.heard}”`, source?.file && ` · ${titleOf(source.file)}`),
      card.suggested_by?.length > 0 && h("span.pill.is-question", {}, `Suggested by ${card.suggested_by.join(", ")}`),
      card.state === "open" && card.result && h("p.trouble", {}, card.result),
      STATES[card.state] && h(`span.pill.${card.state === "passed" ? "is-ignored" : "is-saved"}`, {}, STATES[card.state]),
      canChoose && h("div.choices", {}, choices),
    );
  };
}

export function meetingView(decide, yes) {
  const firstSeen = new Map();
  const fresh = h("ul.cards.suggestions", { "aria-label": "Suggestions", "aria-live": "polite" });
  const earlier = h("ul.cards");
  const folded = h("details.earlier", {}, h("summary.hint", {}, "Earlier suggestions"), earlier);
  const words = h("ol.words");
  const drawCard = cardDrawer(decide, yes);
  const drawLine = ({ speaker, text, english }) =>
    h("li", {}, speaker && h("b", {}, `${speaker}: `), text, english && h("em", {}, ` (${english})`));

  function show({ cards, lines }) {
    // A guest's suggestion brings a faded card back.
    const key = (card) => `${card.id} ${card.suggested_by}`;
    for (const card of cards) if (!firstSeen.has(key(card))) firstSeen.set(key(card), Date.now());
    const isFresh = (card) => card.state === "open" && Date.now() - firstSeen.get(key(card)) < FRESH_MS;
    const newestFirst = [...cards].reverse();
    const old = newestFirst.filter((card) => !isFresh(card));
    syncList(fresh, newestFirst.filter(isFresh), drawCard);
    syncList(earlier, old, drawCard);
    folded.hidden = !old.length;
    syncList(words, lines, drawLine);
  }

  return { element: h("div.meeting-view", {}, fresh, folded, h("h2.eyebrow", {}, "Latest words"), words), show };
}
