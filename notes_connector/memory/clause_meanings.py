"""A clause of the parser's as statements. Guards demote a reading whose words don't bear it out."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date

from notes_connector.core.regexes import regex
from notes_connector.memory.dealings import as_dealing, is_yet_to_meet
from notes_connector.memory.food_meanings import allergens_of, as_restriction
from notes_connector.memory.hearsay import about_the_one_told_of, told_of
from notes_connector.memory.line_subjects import SPEAKER, is_a_name, subject_of
from notes_connector.memory.statement import HAPPENINGS, LOANS, SOMEONE_ELSE, TASTES, Statement
from notes_connector.memory.ties import FORMER, OWNER, SELF, UNNAMED, Tie, is_late, role_at, roles_in, ties_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Act, Attribute, Change, Intent
from notes_connector.parse.labels import Role as Mark
from notes_connector.text.foods import diets_in
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.partial_dates import find_day
from notes_connector.text.things import detail_words, implies, is_negated
from notes_connector.text.words import is_common, words_of

SURE_OF_ATTRIBUTE = 0.4  # its nearest rival is mostly one that is treated alike
SURE_OF_CHANGE = 0.55
SURE_OF_A_TASTE = 0.9
_NOT_THAT = regex(r"\w+ \w+,? not (\w+(?: \w+)?)$")
_JOINT = regex(r"^(?:[\s,;:–—-]|(?:and|but|so|also|plus|who|no(?=,? (?:s?he|they)\b))\b)+|[\s,;:.]+$", re.IGNORECASE)
_LEFT_A_THING = regex(r"(?i)\bleft (?:his|her|their|my|an?|the) (?!job|role|post|position|career|team)\w+ at\b")
_OF_A_THING = regex(r"(?i)(?:\w+['’]s |his |her |their )?(\w+) (?:has )?(?:moved|relocated|broken? up|split|died)\b")
_NO_THING = ("family", "then", "since", "later", "we", "both", "had", "nearly", "almost", "never", "not")
_WOULD_BORROW = regex(r"(?i)\b(?:to|can|could|might) (?:borrow|lend)\b")
_BY_CIRCUMSTANCE = ("neighbour", "colleague", "flatmate")
_RETIRED = regex(r"(?i)(?:^|\ba )retired (\w+)$")
_THEN_NOW = regex(r"(?:,| but) (?:\S+ ){0,2}(?:at|in|with) .*\bnow\b|(?:,| but) now (?:at|in|with) ")
_INSTEAD = regex(r"[,;–—] | - |\b(?:but|now|still|s?he['’]?s)\b")
_ONE_FOR_ANOTHER = (Attribute.EMPLOYER, Attribute.JOB, Attribute.HOME, Attribute.DIET, Attribute.HABIT, Attribute.STUDY)
_IS_DEAD = regex(r"(?i)[(,–—-] ?(?:r\.?i\.?p|died|dead|deceased|d\.|passed|†)[^(),]*\)?$")
_BREAK_UP = frozenset(
    {"broke", "broken", "split", "divorced", "separated", "dumped", "widowed", "widow", "widower", "single"}
)
_OF_THINGS = (Attribute.PLACE, Attribute.SHOPPING, Attribute.READING, Attribute.WATCHING)
_LISTS = (*TASTES, Attribute.WISH, Attribute.DIET, Attribute.PET, Attribute.HABIT, Attribute.HEALTH, *HAPPENINGS[1:])
_PLACINGS = ("joined", "to", "at", "for", "in", "with")
_SPANS_OF_TIME = frozenset(words_of("day days week weeks month months year years decade decades"))


def statements_in(
    clauses: Iterable[Clause], own: Collection[str], links: Collection[str] = (), leaning: Statement | None = None
) -> list[Statement]:
    """`own` holds the words of the subject's name. `leaning` is about a relative who was spoken of just before."""
    found: list[Statement] = []
    last = None
    for clause in map(_with_the_old_place, clauses):
        words = _JOINT.sub("", clause.text) or clause.text
        if last and last.attribute is clause.attribute is Attribute.ALLERGY and words.startswith("not "):
            words = words if "allerg" in words else f"not allergic to {words[4:].removeprefix('to ')}"
        if hearsay := told_of(clause):
            clause, who = about_the_one_told_of(clause), hearsay[1].text
            is_own = not set(words_of(who)).isdisjoint(own)
            about, named = ("", "") if is_own else (SOMEONE_ELSE, who)
        else:
            about, named = subject_of(clause, words, own, last or leaning, follows=last is not None)
        last = one = _read(clause, words, own, links)._replace(about=about, named=named)
        one = _guarded(_with_ties(_doubted(_borne_out(one, clause)), own), clause)
        values = allergens_of(one, clause, own) if one.attribute is Attribute.ALLERGY else _values(one, clause)
        # "Doesn't smoke but drinks" denies only the one.
        besides = words.partition(" but ")[2] if one.change is Change.DENIES else ""
        stated = [value for value in values if value in besides and not is_negated(besides)]
        found += [
            one._replace(value=value, change=Change.HOLDS if value in stated else one.change) for value in values
        ] or [one]
        if any(tie.holder == SELF and is_late(words, tie) for tie in one.ties):
            found.append(Statement(Attribute.DEATH, "Has died"))
        if besides and not stated and not is_negated(besides) and one.attribute is Attribute.HABIT:
            found.append(one._replace(words=besides, value=besides, change=Change.HOLDS))
    return found


def _with_the_old_place(clause: Clause) -> Clause:
    """In "was at Arup, now at Tate" the first of the two has ended."""
    places, olds = clause.all(Mark.ITEM), clause.all(Mark.OLD)
    if places and olds and clause.change in (Change.ENDS, Change.STARTS) and clause.attribute in _ONE_FOR_ANOTHER:
        between = clause.message[olds[-1].end : places[0].start]
        if _INSTEAD.search(between) and not is_negated(between):  # "not vegan any more but still vegetarian"
            return replace(clause, change=Change.STARTS, change_confidence=1.0)
    is_a_move = clause.attribute in (Attribute.EMPLOYER, Attribute.HOME) and clause.change is Change.STARTS
    if not is_a_move or len(places) != 2 or clause.all(Mark.OLD):
        return clause
    is_then_and_now = _THEN_NOW.match(clause.message, places[0].end, clause.end)
    return clause.with_spans(replace(places[0], role=Mark.OLD), without=places[:1]) if is_then_and_now else clause


def _read(clause: Clause, words: str, own: Collection[str], links: Collection[str]) -> Statement:
    """A note holds no requests or questions: a line that reads as one is taken by its words."""
    is_stated = clause.act is Act.STATE and clause.intent is not Intent.LOOSE
    is_known = (is_stated and clause.attribute not in _OF_THINGS) or clause.attribute in (
        *TASTES,
        Attribute.WISH,
        Attribute.ALLERGY,
        Attribute.DIET,
    )
    names = [span.text for span in clause.all(Mark.PERSON, Mark.OTHER) if is_a_name(span.text, own)]
    dated = find_day(words, vague=True) if any(map(str.isdigit, words)) else None
    year, month, day = dated.day if dated and clause.attribute is not Attribute.BIRTHDAY else (None, None, None)
    wrong = _NOT_THAT.search(words) if clause.change is Change.CORRECTS and len(clause.spans) > 1 else None
    is_of_meeting = words_of(words)[:1] == ("met",) and clause.attribute is not Attribute.CONTACT
    return Statement(
        Attribute.RELATION if is_of_meeting else clause.attribute if is_known else Attribute.NONE,
        words,
        value=next(iter(clause.items), "") if clause.attribute is Attribute.ALLERGY else "",
        change=clause.change if is_known else Change.HOLDS,
        intent=clause.intent if is_stated else Intent.FACT,
        old=" and ".join(span.text for span in clause.all(Mark.OLD)) or (wrong[1] if wrong else ""),
        subject=" ".join(span.text for span in clause.people),
        key=clause.first(Mark.PROPERTY) or "",
        others=tuple(dict.fromkeys([*names, *(link for link in links if link in words and link not in names)])),
        hedged=words.endswith("?") or (bool(clause.all(Mark.HEDGE)) and clause.change is not Change.PAST),
        sure=is_known
        and clause.attribute_confidence >= SURE_OF_ATTRIBUTE
        and (clause.change_confidence >= SURE_OF_CHANGE or clause.attribute is Attribute.DEATH),
        day=date(year, month or 1, day or 1) if year else None,
        vague=bool(year and not day),
    )


def _borne_out(one: Statement, clause: Clause) -> Statement:
    """A taste, a death or a couple is too much to take from words that show no sign of it."""
    if one.attribute in (*TASTES, Attribute.WISH):
        is_shown = _is_a_taste(one, clause)
    elif one.attribute is Attribute.DEATH:
        is_shown = bool(lexicon("statements.dying").labels(one.words))
    elif one.attribute is Attribute.PARTNER:
        signs = lexicon("statements.courting").labels(one.words) + lexicon("kin.couples").labels(one.words)
        is_shown = bool(signs or roles_in(one.words) or (one.others and {"with", "left"} & {*words_of(one.words)}))
    else:
        return one
    return one if is_shown else one._replace(attribute=Attribute.NONE, sure=False)


def _doubted(one: Statement) -> Statement:
    """A loan or a pet that is only wanted, a pet with "(RIP)", a retired teacher, and a closing "I think"."""
    if one.attribute in LOANS and _WOULD_BORROW.search(one.words):
        return one._replace(change=Change.POSSIBLE)
    if (
        one.attribute is Attribute.PET
        and one.holds
        and "".join(words_of(one.words)[:1]) in word_set("statements.hoping")
    ):
        return one._replace(change=Change.POSSIBLE)
    if one.attribute is Attribute.PET and one.holds and _IS_DEAD.search(one.words) and " and " not in one.words:
        return one._replace(change=Change.PAST)
    if one.attribute is Attribute.JOB and one.change is Change.HOLDS and (retired := _RETIRED.search(one.words)):
        return one._replace(change=Change.PAST, old=retired[1])
    return one._replace(hedged=one.hedged or one.words.lower().endswith(("i think)", "i think", "(maybe)", "(?)")))


def _with_ties(one: Statement, own: Collection[str]) -> Statement:
    said = words_of(one.words)
    if one.attribute is Attribute.RELATION and said[:2] in (("seeing", "someone"), ("dating", "someone")):
        one = one._replace(attribute=Attribute.PARTNER)
    is_relation = one.attribute in (Attribute.RELATION, Attribute.PARTNER)
    if one.attribute in (*TASTES, Attribute.WISH, *HAPPENINGS) and one.is_own:
        return one
    if one.about:
        has_role = one.about != SOMEONE_ELSE and role_at(words_of(one.about))
        return one._replace(ties=(Tie(one.named or UNNAMED, one.about, SELF),)) if has_role else one
    ties = ties_in(one.words, own, one.others, is_relation=is_relation or not one.sure)
    if one.attribute is Attribute.PARTNER and not ties:
        role = next(iter(lexicon("kin.couples").labels(one.words)), "partner")
        is_mine = not SPEAKER.isdisjoint(said) and "my" not in said
        ties = (Tie(OWNER if is_mine else next(iter(one.others), UNNAMED), role, SELF),)
    is_mine_there = one.attribute is Attribute.EMPLOYER and "my" in said[:3] and "with" not in said  # "my boss at Arup"
    if (
        not (is_relation or is_mine_there) and one.attribute is not Attribute.NONE
    ):  # "Works with my sister" ties nobody to the owner
        ties = tuple(tie for tie in ties if tie.of in (SELF, *one.others) or tie.role in _BY_CIRCUMSTANCE)
    is_former = any(FORMER.difference({"old", "last"}).intersection(tie.details) for tie in ties)
    return one._replace(ties=ties, change=Change.PAST if is_former and is_relation else one.change)


def _guarded(one: Statement, clause: Clause) -> Statement:
    said = words_of(one.words)
    if one.is_own and one.intent is not Intent.TASK:
        attribute, change = as_dealing(one.attribute, one.change, one.words, one.others)
        one = one._replace(attribute=attribute, change=change)
    if one.attribute is Attribute.CONTACT and is_yet_to_meet(one.words):
        return one._replace(change=Change.POSSIBLE)
    if one.attribute in HAPPENINGS or one.intent is Intent.TASK:
        return one
    denial = next((at for at, word in enumerate(said) if word in word_set("things.negations")), None)
    if denial is not None and not word_set("statements.stopping").isdisjoint(said[denial + 1 : denial + 3]):
        return one._replace(change=Change.HOLDS, hedged=True, value=one.value or one.old, old="")  # "hasn't left"
    is_a_change = one.old or one.change not in (Change.HOLDS, Change.POSSIBLE) or one.attribute is Attribute.DEATH
    if is_a_change and (_came_to_nothing(one) or _befell_a_thing(one)):
        return one._replace(attribute=Attribute.NONE, change=Change.HOLDS, old="", ties=(), sure=False)
    if restriction := as_restriction(one):
        return restriction
    if one.attribute is Attribute.PARTNER and one.holds and _BREAK_UP.intersection(said):
        return one._replace(change=Change.DENIES if one.change is Change.HOLDS and "single" in said else Change.ENDS)
    if one.change in (Change.HOLDS, Change.STARTS) and one.attribute not in (*TASTES, Attribute.DEATH):
        value = clause.all(Mark.ITEM)
        start = max(
            (old.end for old in clause.all(Mark.OLD) if value and old.end < value[0].start), default=clause.start
        )
        before = clause.message[start : value[0].start] if value else " ".join(said[:3])
        if is_negated(_JOINT.sub("", before)):
            return one._replace(change=Change.DENIES, sure=False)
    return one


def _came_to_nothing(one: Statement) -> bool:
    """ "Nearly died" and "failed to quit" change nothing. "Quit nearly a year ago" does."""
    said = words_of(one.words)
    if one.attribute is Attribute.EMPLOYER and _LEFT_A_THING.search(one.words):
        return True
    return one.attribute not in (Attribute.ALLERGY, *TASTES) and any(
        not any(word.isdigit() or word in _SPANS_OF_TIME for word in said[hit.end : hit.end + 2])
        for hit in lexicon("statements.in_vain").find(said)
    )


def _befell_a_thing(one: Statement) -> bool:
    """ "Her office moved", "his band broke up", "phone died"."""
    found = _OF_A_THING.match(one.words) if one.is_own and one.attribute is not Attribute.PET else None
    thing = found[1].lower() if found else ""
    is_a_noun = is_common(thing) and detail_words(thing) and not thing.endswith(("ly", "ve", "nt"))
    is_theirs = thing in (*words_of(one.subject), *_NO_THING) or lexicon("statements.courting").labels(thing)
    return bool(found and is_a_noun and not (is_theirs or roles_in(thing) or implies(thing, "pet")))


def _is_a_taste(one: Statement, clause: Clause) -> bool:
    """Whether its verb bears out that side; or with no verb that we know, the parser is sure."""
    items = clause.all(Mark.ITEM, Mark.OLD)
    before = words_of(clause.message[clause.start : items[0].start] if items else one.words)
    if not (verb := next(lexicon("speech.tastes").find(before), None)):
        return clause.attribute_confidence >= SURE_OF_A_TASTE
    if one.attribute is Attribute.WISH or verb.label not in TASTES or one.change not in (Change.HOLDS, Change.POSSIBLE):
        return True
    return (verb.label == one.attribute) != is_negated(" ".join(before[: verb.start]))


def _values(one: Statement, clause: Clause) -> list[str]:
    spans = [span for span in clause.all(Mark.ITEM) if one.attribute is not Attribute.NONE and span.text != one.old]
    spans = [
        span for span in spans if span.text.lower() not in {*word_set("people.possessives"), "his", "her", "their"}
    ]
    if one.attribute in TASTES and len(spans) == 1 and (qualifier := clause.first(Mark.QUALIFIER)):
        return [f"{spans[0].text}, {qualifier}"]
    if one.attribute is Attribute.DIET and not spans and not one.old:
        return list(diets_in(one.words))
    if one.attribute in (Attribute.EMPLOYER, Attribute.HOME):  # in "a nurse at St Luke's", the place
        placed = (
            span for word in _PLACINGS for span in spans if words_of(clause.message[: span.start])[-1:] == (word,)
        )
        return [span.text for span in (*placed, *spans)][:1]
    if one.attribute is Attribute.PET:  # a spaniel called Fig is one pet
        spans = [span for span in spans if not clause.message[: span.start].endswith(("called ", "named "))] or spans
    if one.attribute not in _LISTS:
        return [span.text for span in spans[:1]]
    listed = [
        span for at, span in enumerate(spans) if not at or _is_in_a_list(clause.message[spans[at - 1].end : span.start])
    ]
    return [span.text for span in (listed if one.attribute in HAPPENINGS else spans)]


def _is_in_a_list(between: str) -> bool:
    return "," in between or not {"and", "or", "plus"}.isdisjoint(words_of(between))
