"""Checks each frame against the plain words around its item, where a slip of the model's would mislead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from notes_connector.core.plans import Topic
from notes_connector.memory.sections import SIDES, THINGS
from notes_connector.memory.statements import side_stated
from notes_connector.parse.meaning import Frame, Intent, Mention
from notes_connector.remember.property_values import is_announced, standard_key
from notes_connector.remember.span_repairs import Placed
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import View

LONGEST_VERB_WORDS = 4


def checked(placed: Sequence[Placed], text: str, view: View) -> list[Frame]:
    return _with_allergy_kept([*_each_checked(placed, text), *_echoes(placed, text, view)], text)


def _each_checked(placed: Sequence[Placed], text: str) -> Iterator[Frame]:
    stated: Topic | None = None  # by the last verb, which governs a whole list
    for at, one in enumerate(placed):
        frame, start = one.frame, placed[at - 1].end if at else 0
        before, lead = _around_person(frame, text[start : one.start])
        stated = _side(frame, lead, None if before else stated) if frame.topic in THINGS else None
        if frame.intent is Intent.PROPERTY:
            frame = _with_whole_name(frame, lead)
            is_property = is_announced(frame.property or "", text[start:], frame.item or "")
            yield frame if is_property else _as_detail(frame, text[start : one.end])
        elif frame.topic in THINGS and _takes_no_side(f"{before} {lead}", frame):
            yield _as_detail(frame, text[start : one.end])
        elif frame.topic in THINGS:
            yield _as_stated(frame, stated, before, lead, text[one.end :] if one is placed[-1] else "")
        elif frame.topic is Topic.DETAIL and (disliked := _long_disliked(f"{lead} {frame.item}", text[one.end :])):
            yield replace(frame, topic=Topic.DISLIKE, item=disliked, topic_confidence=1.0)
        elif frame.topic is not Topic.CONVERSATION and lead != text[start : one.start]:
            yield _with_its_verb(frame, lead)
        else:
            yield frame


def _long_disliked(predicate: str, after: str) -> str | None:
    """The thing in "has never liked X", unless more follows that may turn it, such as "until now"."""
    spans = Spans(predicate)
    verb = next(lexicon("mending.lasting_dislikes").find(spans.words), None)
    if not verb or words_of(after) or not set(spans.words[: verb.start]) <= word_set("mending.preamble"):
        return None
    return spans.after(verb.end) if word_set("mending.turns").isdisjoint(spans.words[verb.end :]) else None


def _with_whole_name(frame: Frame, lead: str) -> Frame:
    """A property of the user's own runs up to its verb: "passport number is", not "passport"."""
    if frame.property and standard_key(frame.property) is None:
        _, named, rest = lead.partition(frame.property)
        *more, verb = rest.split() or [""]
        if named and verb == "is" and 1 <= len(more) <= 2 and all(map(str.isalpha, more)):
            return replace(frame, property=" ".join([named, *more]))
    return frame


def _as_stated(frame: Frame, stated: Topic | None, before: str, lead: str, after: str) -> Frame:
    """A plain verb settles the side, unless words such as "I thought" or "but now he doesn't" may turn it."""
    turns_after = _may_turn(after, frame)
    may_turn = turns_after or not set(words_of(before)) <= word_set("mending.preamble")
    if stated and (stated is frame.topic or not may_turn):
        frame = replace(frame, topic=stated, topic_confidence=1.0)
    if frame.topic in SIDES and not (stated or is_negated(f"{before} {lead}")) and (verdict := _verdict_in(after)):
        frame = replace(frame, topic=verdict, topic_confidence=1.0)
    if frame.topic in SIDES and _may_be_reversed(lead, after):
        return replace(frame, topic_confidence=0.0)
    spans = Spans(f"{before} {lead}")
    hedge = next(lexicon("mending.hedges").find(spans.words), None)
    if hedge and frame.topic in SIDES and not (frame.hedge or frame.changed or turns_after):
        return replace(frame, hedge=spans.text_of(hedge.start, hedge.end).lower())
    return frame


def _verdict_in(after: str) -> Topic | None:
    """The side, if all that follows the item is "is really yucky" or the like."""
    words = words_of(after)
    is_plain = set(words[:-1]) <= word_set("statements.own") | word_set("mending.verdict_verbs")
    side = lexicon("mending.verdicts").label(words[-1:]) if is_plain else None
    return Topic(side) if side else None


def _may_be_reversed(lead: str, after: str) -> bool:
    words = (*words_of(lead), *words_of(after)[:1])
    is_denied = not word_set("mending.strong_denials").isdisjoint(words_of(lead))
    return is_denied and not word_set("mending.reversals").isdisjoint(words)


def _takes_no_side(lead: str, frame: Frame) -> bool:
    """ "Doesn't hate" is no dislike, "doesn't want" no gift, and "I doubt that she likes" no like."""
    words = words_of(lead)
    denials = [at for at, word in enumerate(words) if word in word_set("things.negations")]
    verbs = word_set("mending.wishes" if frame.topic is Topic.GIFT else "mending.aversions")
    is_denied = any(not verbs.isdisjoint(words[at + 1 : at + 3]) for at in denials)
    has_come_round = frame.changed and frame.topic is Topic.LIKE
    return (is_denied and not has_come_round) or not word_set("mending.doubts").isdisjoint(words)


def _as_detail(frame: Frame, clause: str) -> Frame:
    whole = clause.strip(" ,.").removeprefix("and ").removeprefix("but ")
    return replace(frame, intent=Intent.FACT, topic=Topic.DETAIL, property=None, item=whole)


def _around_person(frame: Frame, text: str) -> tuple[str, str]:
    """The words before the frame's people and those after them."""
    spans = Spans(text)
    found = []
    for said in (words_of(words) for one in frame.people for words in (one.words, one.relative or "")):
        for at in range(len(spans.words) if said else 0):
            if spans.words[at : at + len(said)] in (said, (*said[:-1], f"{said[-1]}s")):
                found.append((at, at + len(said)))
    if not found:
        return "", text
    return spans.text_of(0, min(found)[0]), spans.after(max(end for _, end in found))


def _side(frame: Frame, lead: str, previous: Topic | None) -> Topic | None:
    unsaid = set(words_of(frame.category or "")) | word_set("mending.separators")
    words = list(words_of(lead))
    while words and words[-1] in unsaid and not lexicon("statements.tastes").label(words[-2:]):
        words.pop()
    if not words:
        return previous
    return Topic.DISLIKE if previous is Topic.LIKE and words == ["but", "not"] else side_stated(words)


def _may_turn(after: str, frame: Frame) -> bool:
    rest = after.replace(frame.qualifier or "", "")
    return is_negated(rest) or "but" in words_of(rest) or bool(lexicon("statements.tastes").labels(rest))


def _with_its_verb(frame: Frame, lead: str) -> Frame:
    """A detail that has lost its verb or its negation gets them back: "fasts" "on Thursdays"."""
    spans = Spans(lead)
    start = next((at for at, word in enumerate(spans.words) if word not in word_set("mending.preamble")), None)
    if start is None or len(spans.words) - start > LONGEST_VERB_WORDS or set(lead) & set(",.:;"):
        return frame
    return frame if frame.hedge and not is_negated(lead) else replace(frame, item=f"{spans.after(start)} {frame.item}")


def _echoes(placed: Sequence[Placed], text: str, view: View) -> Iterator[Frame]:
    """A last clause that has no item of its own: "Ana likes figs. Bo hates them"."""
    spans = Spans(text[placed[-1].end :].lstrip(" .,;!"))
    if placed[-1].frame.topic not in SIDES or not lexicon("wording.stand_ins").label(spans.words[-1:]):
        return
    start = int(spans.words[0] in ("and", "but"))
    for end in (start + 2, start + 1):
        name = spans.text_of(start, end)
        if view.people_named(name) and (side := side_stated(spans.words[end:-1])):
            yield Frame(Intent.FACT, (Mention(name),), side, placed[-1].frame.item)
            return


def _with_allergy_kept(frames: list[Frame], text: str) -> list[Frame]:
    """An allergy is never a mere dislike. If no frame holds it, the sentence is kept whole as a detail."""
    reactions = lexicon("mending.reactions")
    kept = " ".join(f"{frame.item} {frame.qualifier or ''}" for frame in frames if frame.topic not in SIDES)
    if not reactions.labels(text) or reactions.labels(kept):
        return frames
    if any(frame.topic is Topic.LIKE and reactions.labels(frame.item or "") for frame in frames):
        return frames  # a band called The Hives
    people = frames[-1].people
    whole = Frame(Intent.FACT, people, Topic.DETAIL, text, confidence=frames[-1].confidence)
    return [*(frame for frame in frames if frame.people != people), whole]
