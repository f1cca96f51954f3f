"""Puts tagged spans together as frames: who goes with which item, and what else is said of it."""

from dataclasses import dataclass, replace

from notes_connector.core.plans import Topic
from notes_connector.parse.meaning import Frame, Intent, Mention
from notes_connector.parse.tag_spans import Probabilities, Span
from notes_connector.parse.tagger import Tagged
from notes_connector.parse.tagger_labels import NAMED_PROPERTY, NO_SUBJECT, PROPERTIES, SUBJECTS, Role

TOPICS = tuple(topic.value for topic in Topic)
# The subjects that make sense for an intent. The rest have none.
POSSIBLE_SUBJECTS = {
    Intent.FACT: (*TOPICS, *PROPERTIES),
    Intent.FORGET: SUBJECTS,
    Intent.FIX_PLACE: (NO_SUBJECT, *TOPICS),
    Intent.ASK_WHETHER: TOPICS,
    Intent.ASK_LIST: TOPICS,
    Intent.ASK_WHO: TOPICS,
    Intent.ASK_PROPERTY: PROPERTIES,
}
KEPT_WHOLE = (Intent.DICTATE, Intent.LOOSE)
MARKS = " \t\r\n,;:"
QUOTES = frozenset('"“”')
OPENING, CLOSING = frozenset('"“([{<$£€#@+*_`'), frozenset('"”)]}>%#+*_`')


@dataclass(frozen=True)
class _Item:
    span: Span
    text: str
    subject: str
    confidence: float


@dataclass
class _Group:
    """People of whom the same things are said."""

    start: int
    people: list[Mention]


def build_frames(tagged: Tagged, intent: Intent, confidence: float) -> tuple[Frame, ...]:
    if intent in {Intent.ACTION, Intent.OTHER}:
        return (Frame(intent, confidence=confidence),)
    groups = _groups(tagged)
    items = _items(tagged, intent)
    everyone = tuple(person for group in groups for person in group.people)
    shared = Frame(
        intent,
        people=everyone,
        changed=_first(tagged, Role.CHANGE) is not None,
        daily=_first(tagged, Role.DAILY) is not None,
        confidence=confidence,
        when=_first(tagged, Role.WHEN),
        note=_first(tagged, Role.NOTE),
        heading=_first(tagged, Role.HEADING),
    )
    if intent in KEPT_WHOLE:
        return (replace(shared, item=_whole_item(tagged, items, intent)),)
    if not items:
        frame = replace(shared, category=_first(tagged, Role.CATEGORY))
        return (_with_subject(frame, *_subject(tagged.subject, intent), _first(tagged, Role.PROPERTY)),)
    return tuple(
        _item_frame(tagged, items, index, replace(shared, people=people))
        for index, people in enumerate(_people_of(items, groups))
    )


def content_of(tagged: Tagged) -> str:
    """The text without the lead-ins at its start or the "remember that" at its end."""
    start, end, next_word = 0, len(tagged.text), 0
    for span in tagged.what:
        is_lead = span.role in {Role.LEAD, Role.KEEP}
        if is_lead and (span.words.start == next_word or not _has_words(tagged.text[start : span.start])):
            start, next_word = span.end, span.words.stop
        elif span.role is Role.KEEP and not _has_words(tagged.text[span.end :]):
            end = span.start
    content = tagged.text[start:end].strip(MARKS)
    return (content.removeprefix(". ").removeprefix("- ") if start else content) or tagged.text.strip()


def _items(tagged: Tagged, intent: Intent) -> list[_Item]:
    items: list[_Item] = []
    resumes_at = None
    for span in (_with_its_marks(span, tagged.text) for span in tagged.what):
        text = _unquoted(_words(tagged, span))
        if span.role is Role.RETRACTED and items and items[-1].span.words.stop == span.words.start:
            resumes_at = span.words.stop
        elif span.role is Role.ITEM and span.words.start == resumes_at:
            begun = items.pop()
            items.append(replace(begun, span=replace(begun.span, end=span.end), text=f"{begun.text} {text}"))
        elif span.role is Role.ITEM and _has_words(text):
            items.append(_Item(span, text, *_subject(tagged.subjects[span.words].mean(axis=0), intent)))
    return items


def _with_its_marks(span: Span, text: str) -> Span:
    """Takes in the marks that hang on a span, as in $5, C#, quotes and brackets."""
    start, end = span.start, span.end
    while start and text[start - 1] in OPENING:
        start -= 1
    while end < len(text) and text[end] in CLOSING:
        end += 1
    return replace(span, start=span.start if text[start - 1 : start].isalnum() else start, end=end)


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 2 and {text[0], text[-1]} <= QUOTES and QUOTES.isdisjoint(text[1:-1])
    return text[1:-1] if is_quoted else text


def _whole_item(tagged: Tagged, items: list[_Item], intent: Intent) -> str | None:
    """Cutting dictation or a loose fact short would lose words, so only what announces it is left out."""
    if intent is Intent.LOOSE:
        return content_of(tagged)
    if not items:
        return None
    start = items[0].span.start
    places = [span for span in tagged.what if span.role in {Role.NOTE, Role.DAILY} and span.start > items[-1].span.end]
    return tagged.text[start : items[-1].span.end if places and tagged.whole else None].strip()


def _item_frame(tagged: Tagged, items: list[_Item], index: int, shared: Frame) -> Frame:
    item = items[index]
    next_start = items[index + 1].span.start if index + 1 < len(items) else len(tagged.text)
    own_start = item.span.end if index else 0
    qualifiers = [s for s in tagged.what if s.role is Role.QUALIFIER and own_start <= s.start < next_start]
    frame = replace(
        shared,
        item=item.text,
        qualifier=" ".join(_words(tagged, span) for span in qualifiers) or None,
        hedge=_governing(tagged, Role.HEDGE, items, index),
        category=_governing(tagged, Role.CATEGORY, items, index),
        note=_governing(tagged, Role.NOTE, items, index) or shared.note,
        confidence=shared.confidence * item.span.confidence,
    )
    return _with_subject(frame, item.subject, item.confidence, _governing(tagged, Role.PROPERTY, items, index))


def _with_subject(frame: Frame, subject: str, confidence: float, named: str | None) -> Frame:
    if subject in PROPERTIES:
        intent = Intent.PROPERTY if frame.intent is Intent.FACT else frame.intent
        key = named if subject == NAMED_PROPERTY else subject
        return replace(frame, intent=intent, property=key, topic_confidence=confidence)
    return replace(frame, topic=None if subject == NO_SUBJECT else Topic(subject), topic_confidence=confidence)


def _subject(probabilities: Probabilities, intent: Intent) -> tuple[str, float]:
    if intent not in POSSIBLE_SUBJECTS:
        return NO_SUBJECT, 1.0
    chances = dict(zip(SUBJECTS, probabilities.tolist(), strict=True))
    best = max(POSSIBLE_SUBJECTS[intent], key=chances.__getitem__)
    return best, chances[best]


def _governing(tagged: Tagged, role: Role, items: list[_Item], index: int) -> str | None:
    """The span that covers this item: the last before it in its run of one subject, or else one that ends the run."""
    first = last = index
    while first > 0 and items[first - 1].subject == items[index].subject:
        first -= 1
    while last + 1 < len(items) and items[last + 1].subject == items[index].subject:
        last += 1
    spans = [span for span in tagged.what if span.role is role]
    run_start = items[first - 1].span.end if first else 0
    before = [span for span in spans if run_start <= span.start < items[index].span.start]
    after = [span for span in spans if span.start >= items[last].span.end and last == len(items) - 1]
    chosen = before[-1:] or after[:1]
    return _words(tagged, chosen[0]) if chosen else None


def _groups(tagged: Tagged) -> list[_Group]:
    groups: list[_Group] = []
    for span in tagged.who:
        words = _words(tagged, span)
        if span.role is Role.RELATIVE:
            if groups:
                groups[-1].people[-1] = replace(groups[-1].people[-1], relative=words)
            continue
        if span.role is Role.PERSON or not groups:
            groups.append(_Group(span.start, []))
        groups[-1].people.append(Mention(words, confidence=span.confidence))
    return groups


def _people_of(items: list[_Item], groups: list[_Group]) -> list[tuple[Mention, ...]]:
    """An item is of the people named last before its end, or of the first people if it comes before them all."""
    if not groups:
        return [()] * len(items)
    owners = [max(sum(group.start < item.span.end for group in groups) - 1, 0) for item in items]
    if owners[-1] < len(groups) - 1 and owners.count(owners[-1]) > 1:
        owners[-1] += 1  # "Tom likes tea, and coffee is what Yuki likes"
    # Someone who is left with no item may share one or may not, so nobody in the sentence is certain.
    doubt = 1.0 if len(set(owners)) == len(groups) else 0.5
    return [tuple(replace(one, confidence=one.confidence * doubt) for one in groups[owner].people) for owner in owners]


def _first(tagged: Tagged, role: Role) -> str | None:
    return next((_words(tagged, span) for span in tagged.what if span.role is role), None)


def _words(tagged: Tagged, span: Span) -> str:
    return tagged.text[span.start : span.end].strip(MARKS)


def _has_words(text: str) -> bool:
    return any(mark.isalnum() for mark in text)
