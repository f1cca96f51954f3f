"""The items of lists and tasks, what their headings are for, and which item someone means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import dropwhile

from notes_connector.core.messages import Source
from notes_connector.core.regexes import regex
from notes_connector.markdown.outline import Bullet, Outline, Section
from notes_connector.markdown.task_lines import title_of_task
from notes_connector.memory.digests import digests
from notes_connector.memory.scene import Scene
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import core_of, is_negated, same_thing
from notes_connector.text.words import stem, words_of
from notes_connector.vault.view import Note, View

MOST_NOTES_SEARCHED = 200
BUY, DONE = "buy", "done"
_ANY_OF_SEVERAL = frozenset({BUY, DONE, "call", "fix"})  # each stands for several verbs
_STRUCK = regex(r"~~(?:(?!~~).)+~~(?: *\(.*\))?")
_CREDIT = regex(r" *\((?:recommended|suggested) by .*\)$")
_PASSIVE = regex(
    r"(?i)(?P<thing>\S+(?: \S+){0,4}?)(?:['’]s| is| are| was| were| got|(?:['’]s| has| have) been)"
    r"(?: (?:now|all|finally|just))* (?P<verb>\w+)(?P<particle>(?: (?:up|out|off|back))?)(?: now)?[.!]?"
)
_DETAILS = regex(r"(?<=\w) (?:about|for|to|from|with|re|by) |[,(]")
_AMOUNT = regex(r"\d+(?:x|k?g|m?l|lbs?|oz)?|x\d+")

Location = tuple[str, ...]


class Fit(IntEnum):
    """How well an item answers to what was said."""

    NONE = 0
    PART = 1  # it has every word said: "tiler" of "Ring the tiler about the grout"
    KIND = 2  # and ends in them: "tomatoes" of "Chopped tomatoes"
    SAME = 3  # but for amounts, tenses and remarks
    EXACT = 4


@dataclass(frozen=True)
class Item:
    file: str
    location: Location
    bullet: Bullet
    is_under_done: bool = False  # it is a remark under a ticked item

    @cached_property
    def title(self) -> str:
        return title_of_task(self.bullet.raw) or self.bullet.text

    @property
    def is_open(self) -> bool:
        is_struck = "~~" in self.bullet.raw and _STRUCK.fullmatch(self.bullet.raw)
        return not (self.bullet.checked or is_struck or self.is_under_done or is_finished(self.location))

    def source(self, view: View) -> Source:
        return view.source(self.file, self.location, self.bullet.line, self.bullet.raw)


def items_of(note: Note | None, location: Location = ()) -> list[Item]:
    if note is None:
        return []
    items, is_done = [], False
    for section in (one for one in note.outline.sections if one.path[: len(location)] == location):
        for bullet in section.bullets:
            is_done = is_done if bullet.depth else bool(bullet.checked)
            items.append(Item(note.file, section.path, bullet, is_done and bullet.depth > 0 and bullet.checked is None))
    return items


def boxes_with(words: Iterable[str], scene: Scene, *, ticked: bool = False) -> Iterator[Item]:
    """The checkboxes of the latest notes that have one with a word that begins like any of these."""
    starts = [f" {word[:4]}" for word in words if word not in _ANY_OF_SEVERAL]
    found = digests(scene.workspace)
    texts = ((file, one.ticked if ticked else one.unticked) for file, one in found.items())
    files = [file for file, text in texts if text and any(map(text.__contains__, starts))]
    for file in sorted(files, key=lambda file: found[file].stamp, reverse=True)[:MOST_NOTES_SEARCHED]:
        yield from (item for item in items_of(scene.view.read(file)) if item.bullet.checked is ticked)


def purpose_of(heading: str) -> str | None:
    """One of the labels of `notes.headings`."""
    return lexicon("notes.headings").label([word for word in words_of(heading) if word.isalpha()])


def is_finished(location: Location) -> bool:
    return any(purpose_of(heading) == "finished" for heading in location)


def holds_no_tasks(location: Location) -> bool:
    """Whether the checkboxes there are gifts, ingredients, habits or the like."""
    return not word_set("notes.not_tasks").isdisjoint(words_of(" ".join(location)))


def section_called(outline: Outline, heading: str) -> Section | None:
    """By the same words, else by a heading that means the same, else by the one heading that has them all."""
    sections, key, purpose = outline.sections[1:], _heading_key(heading), purpose_of(heading)
    holding = [section for section in sections if key and key <= _heading_key(section.path[-1])]
    same = [section for section in holding if _heading_key(section.path[-1]) == key]
    if not same and purpose not in (None, "diary"):
        same = [section for section in sections if purpose_of(section.path[-1]) == purpose]
    if purpose == "diary":  # `Work log` is a log, but `Notes made today` aren't the notes
        holding = [
            section for section in holding if _heading_key(section.path[-1].rstrip(" :").rpartition(" ")[2]) <= key
        ]
    is_one = len(holding) == 1 and not (holding[0] is sections[0] and holding[0].level == 1)  # and not the title
    return same[0] if same else holding[0] if is_one else None


def asks_for_ticked(question: str) -> bool:
    """ "What have I bought", but not "what is still to be done"."""
    words = set(words_of(question))
    is_of_ticked = not words.isdisjoint(word_set("notes.ticked") - {"got"}) or (
        {"already", "got"} <= words and "on" not in words
    )
    is_of_ticked |= bool(
        re.match(r"(?i)did (?:i|we) (?:already )?(?:get|buy|pick|grab|pack|tick|check|cross)\b", question)
    )
    is_of_ticked |= bool(re.search(r"(?i)\b(?:have|did) (?:i|we) (?:already )?(?:read|watch|watched|seen)\b", question))
    return is_of_ticked and not is_negated(question) and words.isdisjoint({"to", "left", "still", "need", "needs"})


def telling_words(text: str) -> list[str]:
    """Stems, with one word for each verb whatever its tense, and without grammar."""
    words = list(words_of(text))
    for hit in reversed(list(lexicon("notes.verbs").find(words))):
        words[hit.start : hit.end] = [hit.label]
    kept = (word for word in words if word not in word_set("notes.chaff") and word[0].isalnum())
    return [word if word in _ANY_OF_SEVERAL else stem(word) for word in kept]


def as_deed(said: str) -> str:
    """ "The tap's fixed" gives "fixed the tap". Other words come back as they are."""
    found = _PASSIVE.fullmatch(said)
    return f"{found['verb']}{found['particle']} {found['thing']}" if found and is_past(found["verb"]) else said


def is_past(verb: str) -> bool:
    verb = verb.lower()
    is_irregular = lexicon("notes.verbs").label([verb]) and not verb.endswith("ing")
    return bool(verb.endswith("ed") or is_irregular) and verb not in word_set("notes.bare_verbs")


def is_short_for(words: Sequence[str], item: Item) -> bool:
    """Whether a verb and its object are the task, less its details: "booked flights" of "Book flights to Oslo"."""
    core = _DETAILS.split(item.title)[0]
    theirs = telling_words(core)
    if len(words) < 2 or len(theirs) < 2 or not set(words) <= set(telling_words(item.title)) | {DONE}:
        return False
    has_particle = not word_set("notes.particles").isdisjoint(words_of(core)[1:2])
    is_its_verb = words[0] == theirs[0] or (words[0] == DONE and not has_particle and len(words) == len(theirs))
    return is_its_verb and theirs[-1] in words and not re.search(r"['’]s\b", core)


def fit(said: str, item: Item, around: str = "") -> Fit:
    """`around` is the rest of the sentence, which may hold the task's verb: "haircut" of "haircut booked"."""
    title = _CREDIT.sub("", item.title)
    if words_of(said) == words_of(title):
        return Fit.EXACT
    thing, heads = _thing(said), _heads(title)
    if any(same_thing(thing, head) for head in heads):
        return Fit.SAME
    ours, theirs = [word for word in telling_words(thing) if word != DONE], telling_words(title)
    if not ours or not set(ours) <= set(theirs):
        return Fit.NONE
    if set(theirs) <= {*ours, *telling_words(around), BUY, DONE}:
        return Fit.SAME
    return Fit.KIND if any(telling_words(head)[-len(ours) :] == ours for head in heads) else Fit.PART


def best_fits(said: str, items: Sequence[Item], around: str = "") -> tuple[Fit, list[Item]]:
    fits = [(fit(said, item, around), item) for item in items]
    best = max((one for one, _ in fits), default=Fit.NONE)
    return best, [item for one, item in fits if one is best and best]


def is_twin(said: str, item: Item) -> bool:
    """Whether adding this would add nothing: "eggs" beside "6 eggs", but not "12 eggs"."""
    title = _CREDIT.sub("", item.title)
    is_bare = words_of(_thing(said)) == words_of(said)
    return (
        words_of(said) == words_of(title)
        or same_thing(said, title)
        or (is_bare and same_thing(said, _thing(core_of(title))))
    )


def with_amount(amount: str, item: str) -> str | None:
    """ "4 tins" and "tomatoes" give "4 tins of tomatoes". None unless the first is an amount and no more."""
    words = amount.split()
    if not words or not all(_is_of_an_amount(word.lower()) for word in words) or words == ["a"]:
        return None
    is_a_count = _is_a_count(words[-1])
    old = dropwhile(lambda word: _is_of_an_amount(word.lower()) and (not is_a_count or _is_a_count(word)), item.split())
    return " ".join([amount, *["of"] * (not is_a_count), *old])


def _is_a_count(word: str) -> bool:
    return (
        word.isdecimal()
        or word in ("a", "an", "some", "x", "dozen")
        or bool(lexicon("numbers.cardinals").label([word]))
    )


def _is_of_an_amount(word: str) -> bool:
    return word in word_set("notes.amounts") or bool(_AMOUNT.fullmatch(word)) or _is_a_count(word)


def _thing(text: str) -> str:
    """ "2 tins of tomatoes" gives "tomatoes"."""
    words = list(words_of(text))
    while len(words) > 1 and _is_of_an_amount(words[0]):
        words.pop(0)
    has_amount_last = len(words) > 1 and not words[-1].isdecimal() and _AMOUNT.fullmatch(words[-1])
    return " ".join(words[:-1] if has_amount_last else words)


def _heads(title: str) -> set[str]:
    """An item whole, and without what follows its name: "Light bulbs" of "Light bulbs for the hall"."""
    core = core_of(title)
    return {_thing(title), _thing(core), _thing(re.split(r" (?:for|by|from) ", core)[0])}


def _heading_key(heading: str) -> frozenset[str]:
    return frozenset(
        stem(word) for word in words_of(heading) if word.isalnum() and word not in ("the", "my", "section")
    )
