"""Makes the vaults that benchmark.py times: notes of about 1 KB, the same on every run."""

import random
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

NOTE_BYTES = 1000
PEOPLE_SHARE = 0.02
FOLDERS = ("Projects", "Reading", "Home", "Work", "Ideas", "Travel", "Archive")
GLUE = ("the", "a", "of", "to", "in", "and", "is", "was", "for", "with", "on", "that", "we", "at", "by", "from")
FRIEND = "Beatrix"

# A note, a fact in it, a question that the fact answers, and the word that one would grep for.
FACTS = (
    ("Home/Shed", "The ladder padlock opens with 4921.", "What is the code for the ladder padlock?", "padlock"),
    ("Home/Heating", "The thermostat manual is in the hall drawer.", "Where is the thermostat manual?", "thermostat"),
    ("Home/Van", "The van is insured with Oakhurst General.", "Who is the van insured with?", "insured"),
    ("Travel/Porto", "We stayed at a guesthouse called Casa Ribeiro.", "Where did we stay in Porto?", "porto"),
    ("Home/Garden", "Prune the wisteria in February and August.", "When should I prune the wisteria?", "wisteria"),
    ("Work/Office", "The printer toner is kept behind reception.", "Where do they keep the printer toner?", "toner"),
    ("Home/Lent", "Marguerite borrowed my sewing machine.", "Who did I lend the sewing machine to?", "sewing"),
    ("Home/Kitchen", "Descale the kettle with citric acid.", "How do I descale the kettle?", "descale"),
)
UNANSWERED = (
    ("Where did I leave the camping stove?", "stove"),
    ("Where did we put the old school books?", "school"),
    ("How much did the new house cost?", "house"),
    ("Which year did our family first visit the city?", "family"),
)


class Prose:
    """Sentences of real words, as unevenly frequent as in real text."""

    def __init__(self) -> None:
        from notes_connector.core.encoder import shared_encoder  # here, so that a child's peak memory isn't ours

        vocabulary = shared_encoder().tokenizer.get_vocab()
        self._words = sorted(
            (word for word in vocabulary if word.isascii() and word.isalpha()), key=vocabulary.__getitem__
        )
        self._words = [word for word in self._words if len(word) > 3]
        self._weights = list(accumulate(1 / (rank + 20) for rank in range(len(self._words))))
        self.random = random.Random(7)

    def words(self, count: int) -> list[str]:
        return self.random.choices(self._words, cum_weights=self._weights, k=count)

    def sentence(self) -> str:
        words = self.words(self.random.randint(6, 12))
        glued = (f"{self.random.choice(GLUE)} {word}" if self.random.random() < 0.6 else word for word in words)
        return f"{' '.join(glued).capitalize()}."

    def note(self, opening: str = "") -> str:
        text = opening
        while len(text) < NOTE_BYTES - 100:
            lines = [self.sentence() for _ in range(self.random.randint(1, 3))]
            body = " ".join(lines) if self.random.random() < 0.6 else "\n".join(f"- {line}" for line in lines)
            text += f"## {self.words(1)[0].title()}\n\n{body}\n\n"
        return text

    def person(self) -> str:
        likes, dislikes = ("\n".join(f"- {word.title()}" for word in self.words(3)) for _ in range(2))
        talks = "\n".join(f"- 2024-{month:02}-11: {self.sentence()}" for month in range(1, 9))
        return (
            f"---\ntags: [person]\n---\n# Likes and Dislikes\n## Likes\n{likes}\n### Music\n- Jazz\n### Food\n"
            f"## Dislikes\n{dislikes}\n# Important Details\n## Memorable Conversations\n{talks}\n# Gift Ideas\n"
        )


def make_vault(root: Path, count: int) -> None:
    prose = Prose()
    notes = {title: prose.note(f"{fact}\n\n") for title, fact, _, _ in FACTS}
    notes[f"People/{FRIEND}"] = prose.person()
    while len(notes) < count:
        title, kind = " ".join(prose.words(2)).title(), prose.random.random()
        if kind < PEOPLE_SHARE:
            notes[f"People/Ada{title.lower()}"] = prose.person()
        elif kind < 0.2:
            notes[f"Daily/{date(2025, 1, 1) - timedelta(len(notes))}"] = prose.note()
        else:
            notes[f"{prose.random.choice(FOLDERS)}/{title}"] = prose.note()
    for title, text in notes.items():
        path = root / f"{title}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
