"""The words of a clause that say nothing. The parser points at them, and a closed list must bear it out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA

from notes_connector.core.regexes import regex
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Act, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, is_common, words_of

LONGEST_ABANDONED = 8  # words
EMPTY = ("speech.grammar", "speech.hesitations", "speech.fillers")
_OFTEN_MISTYPED = (
    "like",
    "likes",
    "loves",
    "hates",
    "dislikes",
    "enjoys",
    "wants",
    "doesnt",
    "favourite",
    "really",
    "present",
)
_MARKS = ("speech.corrections", "speech.hesitations", "speech.fillers")
# How we are addressed is a fixed form, so it needs no tag.
_ADDRESS = regex(
    r"(?i)\W*(?:(?:(?:hey|ok|okay) google|in my notes|please|(?:remember|note) that|note to self)[ ,:]+)+(?=\S)"
)
_JOINING = regex(r"(?i)^(?:(?:and|but|also|plus|&),? +)+")
_LOOSE_MARKS = regex(r"\s*([,;:])(?:\s*[,;:])+|\s+(?=[,;.!?](?:\s|$))")


def unlisted(words: Sequence[str], lists: Iterable[str]) -> list[str]:
    """The words that no phrase of these lists accounts for."""
    listed = {at for name in lists for hit in lexicon(name).find(words) for at in range(hit.start, hit.end)}
    return [word for at, word in enumerate(words) if at not in listed]


def says_nothing(text: str) -> bool:
    return not unlisted(words_of(text), EMPTY)


def mended(text: str) -> list[str]:
    """The words, with any typo in a verb of taste put right."""
    return [
        word
        if len(word) < 3 or is_common(word)
        else next((one for one in _OFTEN_MISTYPED if OSA.distance(word, one) <= 1), word)
        for word in words_of(text)
    ]


def idle_spans(clause: Clause) -> list[Span]:
    spans = [_aligned(span, clause) for span in clause.spans if _is_idle(span, clause)]
    if clause.start == 0 and (address := _ADDRESS.match(clause.message, 0, clause.end)):
        spans.insert(0, Span(Role.LEAD, 0, address.end(), address[0]))
    return spans


def words_kept(clause: Clause, *, without: Iterable[Span] = ()) -> str:
    """The speaker's words, less lead-ins, fillers, abandoned halves, the "and" that joins them on, and these spans."""
    text = _JOINING.sub("", words_between(clause, clause.start, clause.end, without=without))
    return text or clause.text


def words_between(clause: Clause, start: int, end: int, *, without: Iterable[Span] = ()) -> str:
    """A stretch of the message, less what says nothing."""
    message, parts, at = clause.message, [], start
    for span in sorted([*idle_spans(clause), *without], key=lambda span: span.start):
        if span.end > start and span.start < end:
            parts.append(message[at : span.start].rstrip("#"))
            at = max(at, span.end + (message[span.end : span.end + 1] == ","))
    parts.append(message[at:end])
    text = " ".join(part.strip(" ") for part in parts if part.strip(" "))
    if len(parts) > 1:
        text = _LOOSE_MARKS.sub(r"\1", text).lstrip(" .!?-–—")
    return without_hesitations(text).strip(" \n,;:")


def without_hesitations(text: str) -> str:
    """ "The ER" and "8 mm" have none."""
    words = text.split(" ")

    def is_one(at: int) -> bool:
        word, before = words[at].strip(",."), words[at - 1].lower() if at else ""
        if word.lower() not in word_set("speech.hesitations") or (word.isupper() and not text.isupper()):
            return False
        is_a_unit = word.lower() == "mm" and (before[-1:].isdigit() or lexicon("numbers.cardinals").label([before]))
        return not (is_a_unit or (before == "the" and word.lower() == "er" and at == len(words) - 1))

    return " ".join(word for at, word in enumerate(words) if not is_one(at))


def is_private(clauses: Sequence[Clause]) -> bool:
    """Whether the speaker asked for privacy. In doubt they did, since that only hides a line."""
    words = tuple(word for clause in clauses for word in words_of(clause.text))
    if any(lexicon("speech.secrecy").find(words)) or any(clause.all(Role.PRIVATE) for clause in clauses):
        return True
    hits = [hit for hit in lexicon("speech.privacy").find(words) if words[hit.start].startswith(("private", "confid"))]
    is_set_apart = bool(re.search(r"(?i)(^|[,;(-] ?)(private|confidential)(ly)?\s*([,:.)!-]|$)", clauses[0].message))
    return is_set_apart or any(
        not unlisted(words[: hit.start], (*EMPTY, "speech.keeping")) and words[hit.start].endswith("ly") for hit in hits
    )


def _is_idle(span: Span, clause: Clause) -> bool:
    words = words_of(span.text)
    match span.role:
        case Role.LEAD if len(words) == 1 and words[0] in word_set("speech.hesitations"):
            return False  # it goes anyway, if it is one
        case Role.LEAD:
            return not unlisted(words, EMPTY) and _stands_apart(span, clause)
        case Role.KEEP:
            return not unlisted(words, (*EMPTY, "speech.keeping"))
        case Role.PRIVATE if (
            len(words) == 1 and clause.act is Act.STATE and not _stands_apart(span, clause, or_last=False)
        ):
            return words_of(clause.message[: span.start])[-1:] in (("remember",), ("note",))  # not "teaches privately"
        case Role.PRIVATE:
            return not unlisted(words, (*EMPTY, "speech.keeping", "speech.secrecy", "speech.privacy"))
        case Role.RETRACTED:
            following = words_of(clause.message[span.end : clause.end])
            restart = tuple(unlisted(words, ["speech.hesitations"]))
            if _only_the_subject_follows(span, clause):
                return False
            return bool(following) and (following[: len(restart)] == restart or _is_taken_back(words))
    return False


def _only_the_subject_follows(span: Span, clause: Clause) -> bool:
    """ "Tom likes sushi, I mean Yuki does" takes back Tom, and still needs the sushi."""
    after = [one for one in clause.people if one.start >= span.end]
    is_a_second = any(one.end <= span.start and one.text.lower() not in ("i", "my") for one in clause.people)
    is_a_thing_too = any(item.start == one.start for item in clause.all(Role.ITEM) for one in after)
    rest = words_of(clause.message[after[-1].end : clause.end]) if after else ()
    return bool(after) and (is_a_second or is_a_thing_too) and not unlisted(rest, EMPTY)


def _aligned(span: Span, clause: Clause) -> Span:
    """Where the repair starts on a word of the abandoned half, only the words from that one on were abandoned."""
    repair = words_of(clause.message[span.end : clause.end])[:1]
    said = Spans(span.text)
    if span.role is not Role.RETRACTED or not repair or repair[0] not in said.words[1:-1] or said.words[0] == repair[0]:
        return span
    start = said.place_of(at := said.words.index(repair[0]), at + 1)[0]
    return replace(span, start=span.start + start, text=span.text[start:])


def _is_taken_back(words: Sequence[str]) -> bool:
    """A few words that say something, and then a mark of correction."""
    marks = (hit for hit in lexicon("speech.corrections").find(words) if not unlisted(words[hit.end :], _MARKS))
    mark = next(marks, None)
    if mark is None or not 0 < mark.start <= LONGEST_ABANDONED:
        return False
    # In "has no car" and "out of no where", it is no mark.
    return len(words) - mark.start > 1 or words[mark.start - 1] not in word_set("speech.grammar")


def _stands_apart(span: Span, clause: Clause, *, or_last: bool = True) -> bool:
    """Within a sentence, "just", "right" and "well" may mean something, unless commas set them off."""
    before, after = clause.message[clause.start : span.start], clause.message[span.end : clause.end]
    if not unlisted(words_of(before), (*EMPTY, "speech.keeping")) or (or_last and not words_of(after)):
        return True
    return after.startswith(",") or words_of(span.text) in (("like",), ("you", "know"))
