// A meeting as any follower sees it: fresh cards that fade, the earlier ones folded away, and the latest words.

import { h, syncList } from "../dom.js";
import { button } from "./layout.js";
import { toast } from "./toast.js";

const REFRESH_MS = 2000;
const FRESH_MS = 45_000; // as long as the fade in meeting.css
const KINDS = { fact: "Fact", task: "Task", mail: "Mail", event: "Event", question: "Answer", image: "Picture" };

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

export function meetingView(decide) {
  const firstSeen = new Map();
  const fresh = h("ul.cards.suggestions", { "aria-label": "Suggestions", "aria-live": "polite" });
  const earlier = h("ul.cards");
  const folded = h("details.earlier", {}, h("summary.hint", {}, "Earlier suggestions"), earlier);
  const words = h("ol.words");
  const choice = (card, label, accept) =>
    button(accept ? "choice" : "quiet", label, () => telling(() => decide({ card: card.id, accept })));

  function drawCard(card) {
    const [source] = card.sources;
    const choices = card.kind !== "question" && [choice(card, "Accept", true), choice(card, "Pass", false)];
    return h(
      "li.card.suggestion",
      {},
      h("p.eyebrow", {}, KINDS[card.kind]),
      h("p.reply", {}, card.text),
      h("p.hint", {}, `“${card.heard}”`, source?.file && ` · ${titleOf(source.file)}`),
      card.state === "accepted" ? h("span.pill.is-saved", {}, "Accepted") : choices && h("div.choices", {}, choices),
    );
  }

  function show({ cards, lines }) {
    for (const { id } of cards) if (!firstSeen.has(id)) firstSeen.set(id, Date.now());
    const isFresh = (card) => card.state === "open" && Date.now() - firstSeen.get(card.id) < FRESH_MS;
    const newestFirst = [...cards].reverse();
    const old = newestFirst.filter((card) => !isFresh(card));
    syncList(fresh, newestFirst.filter(isFresh), drawCard);
    syncList(earlier, old, drawCard);
    folded.hidden = !old.length;
    syncList(words, lines, (line) => h("li", {}, line.text, line.english && h("em", {}, ` (${line.english})`)));
  }

  return { element: h("div.meeting-view", {}, fresh, folded, h("h2.eyebrow", {}, "Latest words"), words), show };
}
