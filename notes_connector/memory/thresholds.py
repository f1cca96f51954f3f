"""How sure the planner must be before it acts. `scripts/evaluate/conversations.py --curve` measures each choice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    ask: float = 0.05  # from this chance of being about the notes, a question is looked up rather than ignored
    keep: float = 0.5  # below this chance of being meant for us, a sentence is ignored
    write: float = 0.6  # below this chance of its intent, it goes to the inbox and not into a note
    spans: float = 0.3  # below this confidence in one of several items, the sentence goes to the inbox whole
    side: float = 0.7  # below this chance of the side, we ask
    new_person: float = 0.5  # below this chance that the words are a name, we ask before making a note
    category: float = 0.55  # below this chance of the category, the item goes under the parent heading
    sure: float = 0.6  # below this confidence in a frame, an LLM in `unsure` mode is consulted
