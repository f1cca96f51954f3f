"""The words of a bullet: the speaker's own, less the subject that the note stands for."""

import re
from datetime import date

from notes_connector.core.regexes import regex
from notes_connector.memory.resolver import is_pronoun, is_speaker
from notes_connector.memory.rough_times import is_rough
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import EMPTY, says_nothing, unlisted, without_hesitations, words_between, words_kept
from notes_connector.parse.guards import DEALINGS
from notes_connector.parse.labels import Attribute, Change, Intent, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, capitalised, words_of

_BEFORE_THE_PREDICATE = regex(
    r"(?i)(?:['’]s\b|['’](?= ))?[ ,:.]*(?:(?:is that|is|who|and) +(?=s?he\b))?"
    r"(?:s?he(?:['’]?s)?\b *)?(?:(?:also|who) +)?"
)
_AFTER_HAS = regex(r"\w+ (?:got|been|had|gone|done)\b")  # "he's still got it"
_LINK = regex(r"https?://\S+")
_IS_THAT = regex(r"(?i)(?:is (?:that )?)?s?he\b")
_PAST = regex(r"\b(?:\w{2,}[^e\W]ed|was|had|got|went|came|broke|fell|flew|left|lost|won|ran|took|began|bought)\b")
_TO_COME = regex(r"\b(?:will|starts|flies|leaves|goes|arrives|moves)\b|s \w+ing\b|\bis$")
_ABOUT_A_DAY = regex(
    r"\b(?:booked|invited|asked|planned|arranged|said|tickets?)\b|\b(?:for|until|by|to)(?: the)?(?: \w+)?$"
)
_JOINING = frozenset({"and", "but", "also", "so", "that", "about", "for", "plus"})
_DAY_WORDS = frozenset({"today", "yesterday", "on", "last", "the", "day", "before", "days", "ago"})


def tidy(said: str) -> str:
    """Without hesitations or closing marks, and with the apostrophes that speech leaves out."""
    words = without_hesitations(" ".join(said.split())).split()
    text = " ".join(lexicon("wording.apostrophes").label([word]) or word for word in words).strip(" ,;:")
    is_abbreviated = "." in text.rpartition(" ")[2].rstrip(".") and text[-2:-1].isupper()
    return text if is_abbreviated else text.rstrip(".!, ") or said


def thing_of(said: str) -> str:
    """ "a chess set" gives "Chess set". A capital "The" or "A" begins a title, and stays."""
    text = tidy(said)
    first, _, rest = text.partition(" ")
    is_article = first.lower() in ("a", "an", "some") and (first.islower() or not rest[:1].isupper())
    counts = rest.split()[:1] in (["few"], ["lot"], ["bit"], ["little"], ["dozen"], ["couple"])
    is_empty = (is_article and not counts) or (first == "it" and rest.startswith(("when", "if")))
    return capitalised(rest if rest and is_empty else text)


def without_smell(thing: str) -> str | None:
    """ "The smell of rain" gives "Rain"."""
    spans = Spans(thing)
    at = int(spans.words[:1] == ("the",))
    is_smell_of = spans.words[at + 1 : at + 2] == ("of",) and spans.words[at] in word_set("things.smell")
    return thing_of(spans.after(at + 2)) if is_smell_of else None


def with_remarks(thing: str, item: Span, clause: Clause) -> str:
    """With the qualifier that follows it, and the hedge of its clause."""
    following = next((one.start for one in clause.all(Role.ITEM) if one.start > item.start), clause.end)
    is_first = item == clause.all(Role.ITEM)[0]
    for span in clause.all(Role.QUALIFIER):
        if (item.end <= span.start < following) or (is_first and span.end <= item.start):
            is_aside = words_of(span.text)[:1] in (("but",), ("only",), ("though",), ("especially",), ("the",))
            is_rival = words_of(span.text)[:1] in (("to",), ("over",)) and "prefer" in clause.text.lower()
            thing += f"{',' * is_aside}{', preferred' * is_rival} {tidy(span.text)}"
    if (link := _LINK.search(clause.message, item.end, following)) and link[0] not in thing:
        thing += f" {link[0]}"
    if (hedge := clause.first(Role.HEDGE)) and not has_turned(clause):
        # The side has taken up the negation of "I don't think she likes it".
        is_spent = clause.attribute is Attribute.DISLIKE and is_negated(hedge) and "think" in words_of(hedge)
        thing += " (I think)" if is_spent else f" ({tidy(hedge)})"
    return thing


def has_turned(clause: Clause) -> bool:
    """In "used to hate it but now loves it", what used to be is the other side."""
    verbs = lexicon("speech.tastes").labels(clause.text)
    return clause.change is Change.STARTS and "used to" in clause.text and {"like", "dislike"} <= set(verbs)


def whole_text(clause: Clause, scene: Scene) -> str:
    """ "Tom is allergic to nuts" gives "Allergic to nuts", and "Tom's car is red" "Car is red"."""
    text = capitalised(tidy(_ellipsis(clause, scene) or _predicate(clause) or words_kept(clause)))
    when = clause.first(Role.WHEN)
    if clause.attribute is Attribute.CONTACT and not clause.all(Role.RELATIVE):
        return _contact(clause, scene)
    is_dated = clause.intent is Intent.NEWS or clause.attribute in (Attribute.AGE, *DEALINGS)
    if not (is_dated or when or clause.change in (Change.STARTS, Change.ENDS, Change.POSSIBLE)):
        return text
    if day := day_meant(clause, scene):
        return text if str(day) in text else f"{text} ({day})"
    return text if re.search(r"\b(19|20)\d\d\b", when or "") else f"{text} (noted {scene.today})"


def day_meant(clause: Clause, scene: Scene) -> date | None:
    """None where the words are vague, or could look back or ahead, as "on Friday" may where no tense settles it."""
    when = clause.first(Role.WHEN)
    if when is None or lexicon("wording.present").label(words_of(when)):
        return scene.today
    if is_rough(when):
        return None
    behind, ahead = scene.day_of(when), scene.day_of(when, past=False)
    is_behind = clause.attribute in (*DEALINGS, Attribute.DEATH) or clause.change is Change.ENDS
    if behind == ahead or is_behind:
        return behind
    before = " ".join(words_of(clause.message[clause.start : clause.all(Role.WHEN)[0].start]))
    tensed = before or " ".join(words_of(clause.text))  # "on Monday I had a headache"
    is_past, is_to_come = bool(_PAST.search(tensed)), bool(_TO_COME.search(tensed))
    is_about_it = _ABOUT_A_DAY.search(f"{before} {words_of(when)[0]}")  # "booked a table for Friday"
    return None if is_past == is_to_come or is_about_it else behind if is_past else ahead


def _contact(clause: Clause, scene: Scene) -> str:
    """A vague time such as "last week" stays in words, beside the day on which it was told."""
    if (day := day_meant(clause, scene)) is None:
        return f"{capitalised(tidy(words_kept(clause)))} (noted {scene.today})"
    spent = [
        span
        for span in clause.all(Role.WHEN)[:1]
        if all(word in _DAY_WORDS or word.endswith("day") for word in words_of(span.text))
    ]
    return f"{day}: {capitalised(tidy(words_kept(clause, without=spent)))}"


def _predicate(clause: Clause) -> str | None:
    """What is said of a lone subject that opens the clause, or that closes "my boss is Karen"."""
    said = [span for span in clause.people if span.text]
    if len({span.start for span in said}) != 1 or len(clause.people) > 1:
        return None
    (span,) = said
    opening, rest = words_between(clause, clause.start, span.start), words_between(clause, span.end, clause.end)
    if clause.attribute is Attribute.RELATION and not words_of(rest):
        named = re.fullmatch(r"(?i)((?:my|our) [\w -]+?)(?:['’]?s name)?(?: is|['’]s)(?: called| named)?", opening)
        return named[1] if named else None
    is_owner = words_of(span.text)[0] in ("his", "her", "their", "my", "our") and len(words_of(span.text)) == 1
    is_announced = bool(_IS_THAT.match(rest)) and not unlisted(words_of(opening), (*EMPTY, "speech.keeping"))
    is_announced |= clause.change is Change.CORRECTS and not unlisted(words_of(opening), ["speech.fillers"])
    if is_owner or not (is_announced or set(words_of(opening)) <= _JOINING):
        return None
    if is_speaker(span.text):
        am = re.match(r"(?i)(['’]m|am) +", rest)
        return rest[am.end() :] if am and rest[am.end() :].split()[0] not in word_set("wording.needs_is") else None
    opener = _BEFORE_THE_PREDICATE.match(rest)
    predicate = rest[opener.end() :] if opener else rest
    if re.match(r"(?i)(and|or|&)\b|['’]", predicate) or says_nothing(predicate):
        return None
    is_contracted = bool(opener and re.search(r"['’]s\b|hes\b", opener[0])) or (
        is_pronoun(span.text) and span.text.endswith("s")
    )
    verb, _, remainder = predicate.partition(" ")
    if is_contracted and verb in word_set("wording.needs_has"):
        return f"Has {predicate}"
    return (
        _after_is(remainder) if verb.lower() in ("is", "are") else _after_is(predicate) if is_contracted else predicate
    )


def _after_is(words: str) -> str:
    if words.partition(" ")[0] not in word_set("wording.needs_is"):
        return words
    return f"Has {words}" if _AFTER_HAS.match(words) else f"Is {words}"


def _ellipsis(clause: Clause, scene: Scene) -> str | None:
    """In "Karen isn't my boss any more, Steve is", Steve is "my boss"."""
    at = scene.clauses.index(clause) if clause in scene.clauses else 0
    if not at:
        return None
    said = words_of(words_between(clause, clause.start, clause.end, without=clause.people))
    if unlisted(said, (*EMPTY, "things.negations")):
        return None
    before = scene.clauses[at - 1]
    if not (old := before.all(Role.OLD)) or before.attribute is not clause.attribute:
        return f"{words_kept(before)}, {words_kept(clause)}"
    is_mine = words_of(before.message[before.start : old[0].start])[-1:] in (("my",), ("our",))
    return f"my {old[0].text}" if is_mine else f"{words_kept(before)}, {words_kept(clause)}"
