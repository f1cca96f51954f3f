"""Reads a sentence with the vault's names in mind, and once more if the first reading is doubtful."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rapidfuzz.distance import OSA

from notes_connector.core.proposals import Route
from notes_connector.memory.kinship import relatives_of, role_at
from notes_connector.memory.name_sounds import MOST_WORDS, SAME, matcher_for
from notes_connector.memory.resolver import find_people, is_pronoun
from notes_connector.parse.meaning import Intent, Reading
from notes_connector.parse.reader import Reader
from notes_connector.remember.cross_checks import checked
from notes_connector.remember.span_repairs import with_whole_spans
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, is_common, words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person, View

DOUBTFUL = 0.8
ROSTERS_KEPT = 4
VERB_WITHIN = 5


class VaultReader:
    def __init__(self) -> None:
        self._rosters: list[tuple[Sequence[Person], tuple[str, ...]]] = []

    @cached_property
    def _reader(self) -> Reader:
        return Reader()

    def read(self, turn: Turn) -> Reading:
        text, view = turn.command.text, turn.view
        reading = self._reader.read(_with_verb_mended(text, view), self._names(view))
        reading = replace(reading, explicit=True) if asks_to_be_kept(text) else reading
        reading = self._without_lead_in(reading, view) or reading
        reading = self._with_relative_named(reading, turn) or reading
        reading = self._with_name_mended(reading, view) or reading
        frames, placed = with_whole_spans(reading, view)
        if reading.intent in (Intent.FACT, Intent.PROPERTY) and placed:
            frames = checked(placed, reading.content, view)
        return replace(reading, frames=tuple(frames))

    def _names(self, view: View) -> tuple[str, ...]:
        """The same object for as long as the people are the same, which spares the reader indexing them again."""
        people = view.people()
        names = next((names for known, names in self._rosters if known is people), None)
        if names is None:
            names = tuple(name for person in people for name in (person.name, *person.aliases))
            self._rosters = [(people, names), *self._rosters[: ROSTERS_KEPT - 1]]
        return names

    def _without_lead_in(self, first: Reading, view: View) -> Reading | None:
        """ "Could you note that ...?" has the form of a question, but what follows it doesn't."""
        is_mistaken = first.explicit and first.route is not Route.MEMORY
        if first.content == first.text.strip() or not (is_mistaken or _confidence(first) < DOUBTFUL):
            return None
        if first.intent in (Intent.DICTATE, Intent.ADD, Intent.ACTION):
            return None
        second = self._reader.read(first.content.rstrip("?") if first.explicit else first.content, self._names(view))
        is_better = _confidence(second) > _confidence(first) or (is_mistaken and second.route is Route.MEMORY)
        return replace(second, explicit=first.explicit or second.explicit) if is_better else None

    def _with_relative_named(self, first: Reading, turn: Turn) -> Reading | None:
        """ "Tom's wife" is Yuki, where his note links to her."""
        mention = next((one for frame in first.frames for one in frame.people if one.relative), None)
        if not (mention and mention.relative and (role := role_at(words_of(mention.relative)))):
            return None
        person = find_people(mention.words, turn).person
        relatives = relatives_of(person, role[0], turn.view) if person else []
        start, end = first.content.find(mention.words), first.content.find(mention.relative) + len(mention.relative)
        others = words_of(mention.relative)[role[1] :]
        if len(relatives) != 1 or not 0 <= start < end or not set(others) <= set(words_of(relatives[0].name)):
            return None
        second = self._reader.read(
            first.content[:start] + relatives[0].name + first.content[end:], self._names(turn.view)
        )
        return replace(second, explicit=first.explicit)

    def _with_name_mended(self, first: Reading, view: View) -> Reading | None:
        """A name that was heard as ordinary words, "a beer a", leaves the sentence with nobody in it."""
        said = [one.words for frame in first.frames for one in frame.people]
        if first.intent not in (Intent.LOOSE, Intent.FACT) or any(
            is_pronoun(one) or view.people_named(one) for one in said
        ):
            return None
        spans = Spans(first.content)
        ends = range(2, min(MOST_WORDS, len(spans.words) - 2) + 1)
        heard = [
            (score, end, name) for end in ends for name, score in matcher_for(view).rank(spans.text_of(0, end))[:1]
        ]
        if not heard or (best := max(heard))[0] < SAME or spans.words[0] in ("i", "my"):
            return None
        second = self._reader.read(f"{best[2]} {spans.after(best[1])}", self._names(view))
        is_of_them = second.intent is Intent.FACT and _confidence(second) >= DOUBTFUL
        if not is_of_them or spans.text_of(0, best[1]) in said:
            return None
        return replace(second, explicit=first.explicit)


def asks_to_be_kept(text: str) -> bool:
    """Whether it opens with "remember that" or the like, which is never ignored, whatever the model makes of it."""
    words = words_of(text)
    cue = next(lexicon("mending.keep_cues").find(words), None)
    return cue is not None and cue.end < len(words) and set(words[: cue.start]) <= word_set("mending.courtesies")


def _with_verb_mended(text: str, view: View) -> str:
    """ "Tom lieks figs": the first word after a name and its negation, if it is nearly a verb of taste."""
    spans = Spans(text)
    if lexicon("statements.tastes").labels(text):
        return text
    for at, word in enumerate(spans.words[1:VERB_WITHIN], 1):
        near = (verb for verb in word_set("mending.verbs") if verb[0] == word[0] and OSA.distance(word, verb) == 1)
        verb = lexicon("mending.texting").label([word]) or (None if is_common(word) else max(near, default=None))
        follows = spans.words[at - 1]
        if verb and (follows in (*word_set("things.negations"), "he", "she", "really") or view.people_named(follows)):
            start, end = spans.place_of(at, at + 1)
            return text[:start] + verb + text[end:] if text[start:end].islower() else text
    return text


def _confidence(reading: Reading) -> float:
    return min(frame.confidence * frame.topic_confidence for frame in reading.frames)
