// What every door heard, and where it went.

import { fill, h, syncList } from "../dom.js";
import { keepFresh, pages } from "../live.js";
import { entryCard } from "../parts/entry.js";
import { empty, heading, searchBox } from "../parts/layout.js";

function build(panel) {
  const list = h("ol.cards");
  const nothing = empty("clock", "Nothing yet", "Whatever you say, through any door, shows up here as it happens.");
  const noMatch = h("p.hint", { hidden: true }, "Nothing that was said or answered has those words.");
  const draw = ({ entries }) => {
    syncList(list, entries, entryCard);
    nothing.hidden = entries.length > 0 || Boolean(search.value);
    noMatch.hidden = entries.length > 0 || !search.value;
  };
  const feed = pages(40, "Show older", "history", () => ({ q: search.value }), draw);
  const search = searchBox("Search your activity", feed.restart);
  const top = heading("Activity", "What was heard, and where it went.");
  fill(panel, h("div.column", {}, top, search, nothing, noMatch, list, feed.more));
  keepFresh(panel, feed.load);
  return feed.load;
}

export default { id: "activity", label: "Activity", icon: "clock", build };
