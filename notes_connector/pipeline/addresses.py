"""The fixed forms that say where words go, "add to X: …" and "put … under H in X", where X is a note or a day's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.list_items import section_called
from notes_connector.memory.note_names import UNSPOKEN, find_notes, is_only_a_time
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import EMPTY, unlisted
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.pipeline.title_spans import span_of
from notes_connector.remember.clause_items import PLACES
from notes_connector.remember.note_spots import outline_of
from notes_connector.text.names import fold
from notes_connector.text.words import words_of

LONGEST_ADDRESS_WORDS = 14
SURE_OF_A_REQUEST = 0.6  # below this, the vault's titles and items may overrule the parser
WRITES = (Intent.ADD, Intent.DICTATE, Intent.TASK)
_VERB = r"(?:add|append|put|write|log|note|jot|save|record|stick|pop|insert)(?: down)?"
_A_VERB = regex(r"(?i)\b(?:add|append|put|write)\b")
_OPENING = regex(rf"(?i)(?:(?:can|could) you )?(?:(?P<verb>{_VERB}) )?")
_ANY_WORDS = regex(r"(?i)(?:(?:this|these|the following|an? (?:new )?(?:task|to-?do|note|line|bullet|entry)) )?")
_INTO, _PLACE = r"(?:to|in|into|on|onto)", r"(?P<place>.+)"
_UNDER = r"under(?: the)?(?: heading)? (?P<heading>.+?)(?: heading| section)?"
_FORMS = [
    regex(form, re.IGNORECASE)
    for form in (
        rf"{_INTO} {_PLACE}",
        rf"{_UNDER} (?:in|of|on) {_PLACE}",
        rf"{_INTO} the (?P<heading>.+?) (?:section|heading) (?:in|of) {_PLACE}",
        rf"{_INTO} (?:the )?(?P<heading>\w+(?: \w+)??) (?:in|of) {_PLACE}",
        rf"an? (?P<heading>\w+) {_INTO} {_PLACE}",
        rf"{_INTO} {_PLACE}(?<!,),? {_UNDER}",
    )
]
_BEFORE_A_COLON = regex(rf"(?i)(?:for )?{_PLACE}")
_NOTE = regex(r"(?i)(?:my |our )?(?P<whole>(?:the )?(?P<title>.+?))(?: note| page)?")
_DAY = regex(
    r"(?i)(?:my |our |the (?!day))?(?:(?P<before>.+?) )??"
    r"(?P<daily>(?:current )?(?:daily |(?:week|month|quarter|year)ly |(?<=my )(?:week|month) )?"
    r"(?:notes?|journal|diary|log|review|page|entry)(?: entry)?)"
    r"(?: (?:for|from|of|dated) (?P<after>.+))?"
)
_A_SENTENCE = regex(rf"(?i)(?:that|{_INTO}|under|an? (?:task|note)) ")
_OF_THE_VAULT = regex(r"(?i)\b(?:notes?|page|journal|diary|\w*list)\b")
_ENDS_IN_A_NOTE = regex(rf"(?i) {_INTO} (?:my|our|the|\w+['’]?s) (?:\w+ ){{0,2}}(?:note|journal|diary|\w*list)[.!]?$")
_COLON = regex(r":(?:\s+|$)")
_JOINT = regex(rf"(?i),? {_VERB}(?: that)?(?::\s|\s)\s*|:\s+|(?P<weak>,? that |, | [-–—] |\s+)")


def colon_in(clause: Clause) -> int | None:
    """The colon that ends the words which say where: "add to Kitchen:"."""
    found = _COLON.search(clause.message, clause.start, clause.end)
    is_early = found and len(clause.message[clause.start : found.start()].split()) <= LONGEST_ADDRESS_WORDS
    return found.start() if found and is_early and clause.message[found.end() : clause.end].strip() else None


def as_dictated(clauses: Sequence[Clause], scene: Scene) -> Sequence[Clause]:
    """The statements after "add to today's note:" are all for that note, whomever they are about."""
    first, *rest = clauses
    if not rest or first.intent is not Intent.ADD or any(one.act is not Act.STATE or one.all(*PLACES) for one in rest):
        return clauses
    whole = replace(first, end=rest[-1].end).with_spans(*(span for one in rest for span in one.all(Role.PRIVATE)))
    found = addressed(whole, scene) if colon_in(first) is not None else None
    return [whole] if found and not known_lists.names_a_list(found.first(Role.NOTE) or "") else clauses


def addressed(clause: Clause, scene: Scene) -> Clause | None:
    """Only the vault can tell where such an address ends, by its titles and headings or by the date grammar."""
    is_doubted = clause.act is Act.REQUEST and clause.confidence < SURE_OF_A_REQUEST
    if clause.intent not in (*WRITES, Intent.FACT, Intent.NEWS, Intent.LOOSE, Intent.OTHER) and not is_doubted:
        return None
    for address, body in _readings(clause, scene):
        # The parser may have marked the longer name of another note, or a list that isn't there yet.
        rivals = (one for one in clause.all(Role.NOTE) if one.end > body.start and one.start < body.end)
        rivals = (one for one in rivals if one.start < body.start or body.start < address[0].start)
        rivals = (one for one in rivals if "://" not in one.text)
        if not any(
            known_lists.names_a_list(one.text) or find_notes(one.text, scene.view, whole=True) for one in rivals
        ):
            return _with_body(clause, address, body)
    return None


def _readings(clause: Clause, scene: Scene) -> Iterator[tuple[list[Span], Span]]:
    """The address first and then the address last, the longest of each first."""
    text, start, end = clause.message, clause.start, len(clause.message[: clause.end].rstrip())
    for span in clause.all(*UNSPOKEN):
        if not text[start : span.start].strip(" ,:") and not re.match(_VERB, span.text, re.IGNORECASE):
            start = end - len(text[span.end : end].lstrip(" ,:"))
    verb = _A_VERB.search(text, start, end)
    before = words_of(text[start : verb.start()]) if verb else ()
    if verb and {"in", "to", "under", "i", "we"}.isdisjoint(before) and not unlisted(before, EMPTY):
        start = verb.start()  # a lead-in that the parser didn't mark
    opening = _OPENING.match(text, start, end)
    assert opening is not None
    colon, is_sure = colon_in(clause), clause.intent in WRITES
    is_asked_for = is_sure or (opening["verb"] or "").lower() in ("add", "append", "save")
    is_asked_for |= bool(opening["verb"] and _ENDS_IN_A_NOTE.search(text, start, end))
    filler = _ANY_WORDS.match(text, opening.end(), end)
    first = filler.end() if filler else opening.end()
    gaps = [gap.start() for gap in re.compile(r",?\s+|:\s").finditer(text, first, end)]
    for stop in reversed(gaps[:LONGEST_ADDRESS_WORDS]):
        joint = _JOINT.match(text, stop, end)
        if not joint or (colon is not None and not stop <= colon < joint.end()):
            continue
        address = _address(clause, first, stop, scene, is_closed=not joint["weak"]) if is_asked_for else []
        if not address and stop == colon and (bare := _BEFORE_A_COLON.fullmatch(text, start, stop)):
            address = _day(clause, *bare.span("place"), scene) or _collection(clause, *bare.span("place"), scene)
        if address:
            yield address, span_of(clause, Role.ITEM, joint.end(), end)
    if opening["verb"] and is_asked_for and colon is None and "\n" not in clause.text:
        is_a_thing = not _A_SENTENCE.match(text, opening.end())
        for gap in gaps[-LONGEST_ADDRESS_WORDS:]:
            after = end - len(text[gap:end].lstrip(", "))
            address = _address(clause, after, len(text[:end].rstrip(".!")), scene, is_closed=False)
            # A bare title may only end the sentence: "save that Tom walks to work".
            is_plain = is_a_thing and (clause.intent is Intent.ADD or text.startswith("to my ", after))
            if address and (is_plain or _OF_THE_VAULT.search(text, after, end)):
                yield address, span_of(clause, Role.ITEM, opening.end(), gap)


def _address(clause: Clause, start: int, end: int, scene: Scene, *, is_closed: bool) -> list[Span]:
    """Unless a verb or a colon closes it, a heading must be there or be marked: "the key under the mat"."""
    for found in filter(None, (form.fullmatch(clause.message, start, end) for form in _FORMS)):
        ends = found.span("place")
        place = _title(clause, *ends, scene) or _day(clause, *ends, scene)
        if not place and clause.message[end : end + 1] == ":" and is_only_a_time(found["place"], scene):
            place = [span_of(clause, Role.WHEN, *ends), Span(Role.DAILY, end, end + 1, ":")]
        if place and "heading" not in found.groupdict():
            return place
        if place:
            heading = span_of(clause, Role.HEADING, *found.span("heading"))
            named = known_lists.places_named(replace(clause, spans=tuple(place)), scene) or ()
            is_there = any(section_called(outline_of(one.file, scene), heading.text) for one in named)
            is_said_to_be_one = re.search(r"(?i)\b(?:under|section|heading)\b", found[0])
            if (is_closed and is_said_to_be_one) or is_there or heading.text == clause.first(Role.HEADING):
                return [*place, heading]
    return []


def _title(clause: Clause, start: int, end: int, scene: Scene) -> list[Span]:
    if found := _NOTE.fullmatch(clause.message, start, end):
        for ends in ((start, end), (found.start("whole"), end), found.span("whole"), found.span("title")):
            said = fold(clause.message[slice(*ends)])
            files = scene.view.titles().get(said) or scene.view.titles().get(said.replace(" list", "list"))
            if files and not any(map(scene.view.person_at, files)) and not _day(clause, start, end, scene):
                return [span_of(clause, Role.NOTE, *ends)]
    return []


def _collection(clause: Clause, start: int, end: int, scene: Scene) -> list[Span]:
    """ "Idea: …" is one more for the note `Ideas`."""
    said = fold(clause.message[start:end])
    files = scene.view.notes_named(f"{said}s") if clause.intent is Intent.LOOSE else []
    is_one = len(files) == 1 and not scene.view.person_at(files[0]) and said != "note"
    return [Span(Role.NOTE, start, end, f"{said}s")] if is_one else []


def _day(clause: Clause, start: int, end: int, scene: Scene) -> list[Span]:
    if not (found := _DAY.fullmatch(clause.message, start, end)):
        return []
    whens = [span_of(clause, Role.WHEN, *found.span(side)) for side in ("before", "after") if found[side]]
    is_a_day = len(whens) == 1 and is_only_a_time(whens[0].text, scene)
    is_todays = not whens and re.search(r"(?i)ly |week|month|journal|diary|log", found["daily"])
    return [span_of(clause, Role.DAILY, *found.span("daily")), *whens] if is_a_day or is_todays else []


def _with_body(clause: Clause, address: list[Span], body: Span) -> Clause:
    """A list keeps the things that the parser found, and a task its day. Anything else is one remark, whole."""
    ends = [one.start for one in clause.all(*UNSPOKEN) if body.start < one.start < body.end <= one.end + 1]
    body = span_of(clause, Role.ITEM, body.start, min([body.end, *ends]))
    inside = [one for one in clause.spans if body.start <= one.start and one.end <= body.end]
    things = [one for one in inside if one.role is Role.ITEM]
    title = next((one.text for one in address if one.role is Role.NOTE), None)
    is_list = title is not None and known_lists.names_a_list(title)
    is_parted = bool(
        things
        and (is_list or clause.intent is Intent.TASK or (title and len(things) > 1 and things[-1].end + 1 >= body.end))
    )
    if clause.intent is not Intent.TASK and any(one.role in PLACES for one in inside):
        is_parted = is_list = False  # or the words of that other place would be lost
    kept = [one for one in inside if one.role not in PLACES] if is_parted or is_list else []
    marks = clause.all(Role.PRIVATE, Role.RETRACTED)
    leads = [one for one in clause.all(Role.LEAD, Role.KEEP) if one not in inside and one.end <= address[0].start]
    leads += [one for one in clause.all(Role.LEAD) if one.start >= body.end > address[0].start]
    intent = clause.intent if clause.intent in WRITES else Intent.ADD
    spans = dict.fromkeys([*address, *kept, *marks, *leads, *[body] * (not is_parted)])
    return replace(clause, intent=intent, attribute=Attribute.NONE, spans=()).with_spans(*spans)
