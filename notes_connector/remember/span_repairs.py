"""Mends names and items that the model cut short or split in two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from notes_connector.core.plans import Topic
from notes_connector.memory.sections import SIDES, THINGS
from notes_connector.parse.meaning import Frame, Intent, Mention, Reading
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import View

LONGEST_TAIL = 6
_MARKS = {'"': '"', "“": "”", "(": ")", "[": "]", "<": ">"}
_MENDED = (Intent.FACT, Intent.PROPERTY, Intent.ADD, Intent.FORGET, Intent.MORE, Intent.ASK_WHETHER, Intent.ASK_WHO)


@dataclass(frozen=True)
class Placed:
    frame: Frame
    start: int
    end: int


def with_whole_spans(reading: Reading, view: View) -> tuple[list[Frame], list[Placed]]:
    """The frames, and their places in the reading's content if all of those can be found."""
    text = reading.content
    frames = [replace(one, people=tuple(_whole_name(who, text, view) for who in one.people)) for one in reading.frames]
    if reading.intent is Intent.DICTATE:
        return [_dictated(frames[0], reading)], []
    frames = [_with_its_marks(_with_an_item(_without_a_false_surname(one, text, view), text), text) for one in frames]
    if reading.intent not in _MENDED or not (placed := _placed(frames, text)):
        return frames, []
    placed = list(_joined(placed, text))
    placed = [one for one in placed if not _is_empty(one.frame)] or placed
    if reading.intent is Intent.FACT:
        placed[-1] = _with_its_tail(placed[-1], text)
    placed = [part for one in placed for part in _around_a_pair(one, text)]
    return [one.frame for one in placed], placed


def _whole_name(mention: Mention, text: str, view: View) -> Mention:
    """ "Jae" or "Daniel" where the sentence goes on to "Jae-won" or "Daniel the vet"."""
    spans, said = Spans(text), words_of(mention.words)
    start = next((at for at in range(len(spans.words)) if said and spans.words[at : at + len(said)] == said), None)
    if start is None:
        return mention
    end = start + len(said)
    for first, last in ((start - 1, end), (start, end + 2), (start, end + 1)):
        words = spans.words[max(first, 0) : last]
        if len(words) == last - first and _is_named(words, view):
            name = text[slice(*spans.place_of(first, last))]
            return replace(mention, words=name.removesuffix("'s").removesuffix("’s"))
    is_described = end + 2 < len(spans.words) and spans.words[end] in word_set("people.describers")
    if is_described and len(view.people_named(mention.words)) > 1:
        return replace(mention, words=spans.text_of(start, end + 2))
    return mention


def _without_a_false_surname(frame: Frame, text: str, view: View) -> Frame:
    """In "for ana silk pyjamas" nothing parts the name from the item, so a known name ends where it can."""
    if len(frame.people) != 1 or not frame.item:
        return frame
    said = frame.people[0].words
    first, _, rest = said.partition(" ")
    runs_on = rest.islower() and f"{said} {frame.item}" in text and frame.topic is Topic.GIFT
    if runs_on and view.people_named(first) and not view.people_named(said):
        return replace(frame, people=(replace(frame.people[0], words=first),), item=f"{rest} {frame.item}")
    return frame


def _is_named(words: Sequence[str], view: View) -> bool:
    name = " ".join(words)
    return any(view.people_named(one) for one in {name, name.removesuffix("s")})


def _with_an_item(frame: Frame, text: str) -> Frame:
    """A property's value is what follows "is", and a kind of thing may be the thing: "loves sitcoms"."""
    if frame.item:
        return frame
    if frame.intent is Intent.PROPERTY and len(parts := re.split(r"\sis\s|:\s", text)) == 2:
        return replace(frame, item=parts[1].strip())
    is_taste = (
        frame.intent is Intent.FACT
        and frame.topic in SIDES
        and words_of(text)[-1:] == words_of(frame.category or "")[-1:]
    )
    return replace(frame, item=frame.category, category=None) if is_taste else frame


def _with_its_marks(frame: Frame, text: str) -> Frame:
    """An opening quote or bracket belongs to the item if its partner is in it."""
    item = frame.item or ""
    before = text[: max(text.find(item), 0)][-1:]
    if before not in _MARKS:
        return frame
    is_unmatched = (
        item.count(before) % 2 if before == _MARKS[before] else item.count(_MARKS[before]) > item.count(before)
    )
    return replace(frame, item=before + item) if is_unmatched else frame


def _dictated(frame: Frame, reading: Reading) -> Frame:
    """Dictation is everything after its cue, wherever the model took it to begin."""
    start = reading.text.find(frame.item or "")
    cue, colon, _ = reading.text[:start].partition(":")
    place = [frame.note, frame.heading, *(one.words for one in frame.people)]
    if colon and all(words in cue for words in place if words) and (not frame.daily or cue.count(" ") > 2):
        return replace(frame, item=reading.text[len(cue) + 1 :].strip())
    is_longer = not (any(place) or frame.daily) and (frame.item or "") in reading.content != reading.text.strip()
    return replace(frame, item=reading.content) if is_longer else frame


def _placed(frames: Sequence[Frame], text: str) -> list[Placed]:
    """Empty unless every item is found in the text, in order."""
    placed, at = [], 0
    for frame in frames:
        found = frame.item and re.compile(
            rf"(?:(?<![^\W_])|(?=\W)){re.escape(frame.item)}(?:(?![^\W_])|(?<=\W))"
        ).search(text, at)
        if not found:
            return []
        placed.append(Placed(frame, found.start(), at := found.end()))
    return placed


def _is_empty(frame: Frame) -> bool:
    return set(words_of(frame.item or "")) <= word_set("mending.empty") and not (frame.item or "").isupper()


def _with_its_tail(last: Placed, text: str) -> Placed:
    """ "Tea" where the sentence ends "with no sugar"."""
    frame, tail = last.frame, re.split(r"[,.;!?]| (?:and|but|so) ", text[last.end :], maxsplit=1)[0]
    words = words_of(tail)
    leads = word_set("mending.thing_tails" if frame.topic in THINGS else "mending.detail_tails")
    is_claimed = frame.qualifier or frame.when or frame.hedge or frame.changed or frame.property
    is_cut_short = len(words) == 1 and not word_set("mending.unfinished").isdisjoint(words_of(frame.item or "")[-1:])
    carries_on = 1 < len(words) <= LONGEST_TAIL and words[0] in leads and not lexicon("mending.asides").labels(tail)
    if is_claimed or not (is_cut_short or carries_on):
        return last
    end = last.end + len(tail)
    return Placed(replace(frame, item=text[last.start : end]), last.start, end)


def _around_a_pair(one: Placed, text: str) -> list[Placed]:
    """ "Fish and chips and cider" is two things."""
    spans = Spans(one.frame.item or "")
    pair = next(lexicon("mending.pairs").find(spans.words), None)
    if pair is None or one.frame.topic not in (*THINGS, None):
        return [one]
    cuts = [at for at in (pair.start - 1, pair.end) if 0 < at < len(spans.words) - 1 and spans.words[at] == "and"]
    if not cuts:
        return [one]
    runs = zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(spans.words)], strict=True)
    places = [(one.start + start, one.start + end) for start, end in (spans.place_of(*run) for run in runs)]
    return [Placed(replace(one.frame, item=text[start:end]), start, end) for start, end in places]


def _joined(placed: Sequence[Placed], text: str) -> Iterator[Placed]:
    held = placed[0]
    for at, one in enumerate(placed[1:], 1):
        rest = text[one.end : placed[-1].start]
        goes_on = at + 1 < len(placed) and not {"and", "or"}.isdisjoint(words_of(rest))
        if _are_one(held, one, text[held.end : one.start], in_spoken_list=goes_on and "," not in text):
            frame = one.frame if _is_empty(held.frame) else replace(held.frame, qualifier=one.frame.qualifier)
            held = Placed(replace(frame, item=text[held.start : one.end]), held.start, one.end)
        else:
            yield held
            held = one
    yield held


def _are_one(first: Placed, second: Placed, between: str, *, in_spoken_list: bool) -> bool:
    one, other, words = first.frame, second.frame, words_of(between)
    is_statement = one.topic not in (*THINGS, None) and other.topic not in (*THINGS, None)
    if is_statement and words[:1] and words[0] in word_set("mending.links"):
        return True  # "I know Ana" through Bo, "he introduced us"
    if one.people != other.people and other.people and not lexicon("people.pronouns").labels(other.people[0].words):
        return False
    if one.property or other.property:
        return one.property == other.property and not {"and", "or"} & set(words) and len(words) <= 1
    if one.topic in (*THINGS, None) or other.topic in THINGS:
        is_run_on = not between.strip(' "“(') and not in_spoken_list and one.topic is other.topic
        is_joined = one.topic in SIDES and "," not in between and lexicon("mending.joints").label(words) is not None
        return (is_run_on and not _is_empty(one)) or is_joined
    # "Can't eat kiwi, she's allergic" and "has an allergy and carries a pen" are each one detail.
    explains = bool(lexicon("mending.reactions").labels(other.item or "")) and len(words) <= 2
    names_its_cause = "to" in words_of(other.item or "") or words_of(other.item or "")[-1:] == ("allergy",)
    return not between.strip() or (explains and not names_its_cause)
