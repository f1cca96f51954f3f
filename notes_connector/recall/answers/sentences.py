"""A note's statements, worded as a person would say them."""

import re
from collections.abc import Iterable
from datetime import date

from notes_connector.core.descriptions import listed
from notes_connector.core.regexes import regex
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.lapses import pet_names
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.memory.ties import OWNER, SELF, UNNAMED, role_at
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.recall.answers.inquiry import Said
from notes_connector.text.foods import diets_in
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.numbers import number_at
from notes_connector.text.partial_dates import find_day, spoken_date
from notes_connector.text.things import implies, is_smell
from notes_connector.text.words import is_common, words_of

MOST_LISTED = 30
LONGEST_CHARS = 700
RECENT_DAYS = 31
_FIRST_PERSON = regex(
    r"\b(?:I am|I was|I(?:['’](?:m|ve|d|ll))?|[Ww]e(?:['’][rv]e)?|[Mm][ye]|mine|myself|us|[Oo]urs?)\b(?![.'’-]\w)"
)
_PRONOUN = regex(r"(?:s?he|they)(['’]s|['’]re)?\s+|(his|her|their)\s+", re.IGNORECASE)
_ISO_DAY = regex(r"(?:\bon )?\b\d{4}-\d\d-\d\d\b")
_OF_THE_DEAD = {"is": "was", "has": "had", "works": "worked", "plays": "played"} | {
    f"{verb}s": f"{verb}d" for verb in ("live", "like", "dislike", "love", "hate")
}
_BY_THE_OWNER = (Attribute.CONTACT, Attribute.GAVE)


def some_of(items: Iterable[str], most: int = MOST_LISTED, conjunction: str = "and") -> str:
    distinct = list(dict.fromkeys(shortened(item).rstrip(".") for item in items))
    shown = [*distinct[:most], f"{len(distinct) - most} more"] if len(distinct) > most + 1 else distinct
    if any(", " in item for item in shown):
        return "; ".join(shown)
    return listed(shown, conjunction)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_CHARS else f"{text[:LONGEST_CHARS].rpartition(' ')[0] or text[:LONGEST_CHARS]}…"


def name(who: Dossier) -> str:
    return "you" if who.is_speaker else who.name


def whose(who: Dossier) -> str:
    return "your" if who.is_speaker else f"{who.name}'s"


def does(who: Dossier, predicate: str) -> str:
    """ "Tom likes figs", or "you like figs", for "likes figs"."""
    verb, space, rest = predicate.partition(" ")
    if verb in _OF_THE_DEAD and who.death and who.death.words.lower() not in predicate.lower():
        return f"{name(who)} {_OF_THE_DEAD[verb]}{space}{rest}"
    is_several = who.is_speaker or (who.host and who.name.endswith(("twins", "kids", "children", "parents")))
    return f"{name(who)} {plural(predicate) if is_several else predicate}"


def plural(predicate: str) -> str:
    verb, space, rest = predicate.partition(" ")
    if verb in word_set("recall/wording.adverbs") and rest:
        return f"{verb} {plural(rest)}"
    regular = re.sub(r"(?<=[^aeiou])ies$", "y", verb) if len(verb) > 4 else verb
    regular = re.sub(r"(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=x))es$|(?<!s)s$", "", regular)
    return f"{entry('recall/wording.plain_verbs').get(verb, regular)}{space}{rest}"


def on(day: date, who: Dossier) -> str:
    """ "on 4 March 2031", and how long ago if it is recent."""
    spoken, ago = spoken_date(day, who.date_order), (who.today - day).days
    if named := {0: "today", 1: "yesterday", -1: "tomorrow"}.get(ago):
        return f"{named}, {spoken}"
    return f"on {spoken}, {ago} days ago" if 0 < ago <= RECENT_DAYS else f"on {spoken}"


def tell(who: Dossier, one: Statement) -> Said:
    """As it stands today: what has ended is put in the past."""
    text = _as_ended(who, one) if one.ended else _as_noted(who, one) + _when(who, one)
    return Said(shortened(text), who.file, one)


def tell_all(who: Dossier, statements: Iterable[Statement]) -> list[Said]:
    return [tell(who, one) for one in statements]


def tell_ended(who: Dossier, one: Statement) -> list[Said]:
    """What ended it, where a line says, and otherwise that it is over."""
    ender = who.ender_of(one)
    return [tell(who, ender), Said("", who.file, one)] if ender and not ender.ended else [tell(who, one)]


def lowered(text: str) -> str:
    """For the middle of a sentence. A name keeps its capital."""
    first, *rest = text.split(" ")
    is_a_title = any(word[:1].isupper() for word in rest[:1])
    return text[0].lower() + text[1:] if first.istitle() and not is_a_title and is_common(first.lower()) else text


def to_second_person(text: str) -> str:
    def turned(found: re.Match[str]) -> str:
        is_in_a_title = found.start() and found[0][0] in "MWO"
        return (
            found[0]
            if is_in_a_title
            else str(entry("recall/wording.second_person")[found[0].lower().replace("’", "'")])
        )

    return _FIRST_PERSON.sub(turned, text)


def _as_noted(who: Dossier, one: Statement) -> str:
    owner = who.host or who
    if (predicate := _bare(one)) and (one.is_own or who.host):
        return does(who, predicate)
    words = to_second_person(_with_spoken_days(one.words, who)).rstrip(".")
    is_labelled = bool(one.key) and (one.value == one.words or bool(one.ties and one.key not in one.words))
    if is_labelled or not (said := words_of(words)):
        return _as_field(who, one, words) if is_labelled else words
    if with_subject := _with_its_own_subject(owner, one, words):
        return with_subject
    is_of_a_tie = any(tie.of == SELF for tie in one.ties) and role_at(said) and said[0] not in ("married", "engaged")
    if one.about or is_of_a_tie:
        is_role = role_at(said) or said[0] in words_of(one.about)
        return f"{whose(owner)} {_lower(words)}" if is_role else _of_relative(owner, one, words)
    is_a_reaction = said[0] in ("loved", "liked", "hated", "adored")  # "Loved the slippers I got her"
    if (one.attribute in _BY_THE_OWNER and "you" not in said[:2] and not is_a_reaction) or _is_the_owners_doing(
        one, said
    ):
        if one.attribute is Attribute.GAVE and not _opens_with_verb(said, one):
            return f"you gave {name(owner)} {lowered(words)}"
        together = f" {name(owner)}" if said[0] == "met" and one.attribute is Attribute.RELATION else ""
        verb, space, rest = _lower(words).partition(" ")
        if (together or one.attribute is Attribute.GAVE) and said[1:2] in (("him",), ("her",)):
            together = ""
            rest = f"{name(owner)}{rest[3:]}"
        return f"you {verb}{together}{space}{rest}" if _opens_with_verb(said, one) else f"with {name(owner)}: {words}"
    return _as_predicate(owner, one, words)


def _with_its_own_subject(owner: Dossier, one: Statement, words: str) -> str | None:
    """For words that open with a pronoun or a name."""
    said = words_of(words)
    if pronoun := _PRONOUN.match(words):
        rest = words[pronoun.end() :]
        subject = (one.about and one.named) or name(owner)
        if pronoun[2]:
            return f"{whose(owner)} {rest}"
        return words if said[0].startswith("they") else f"{subject}{pronoun[1] or ''} {rest}"
    names = {*words_of(f"{owner.name} {one.named} {' '.join(one.others)}"), "you", "youre", "youve"}
    names_them = said[0] == "the" and owner.name.split()[0] in words
    if names_them or said[0] in ("it", "its", "there", "theres") or (said[0] == "your" and one.about):
        return words
    if names.isdisjoint({said[0], said[0].removesuffix("s")}):
        return None
    is_a_role = "is" not in said and "and" not in said[:3] and any(tie.holder == SELF for tie in one.ties)
    return does(owner, f"is {words}") if is_a_role and not words.startswith(("you", owner.name.split()[0])) else words


def _as_predicate(who: Dossier, one: Statement, words: str) -> str:
    said = words_of(words)
    if said[0] == "your":
        return does(who, f"is {words}") if any(tie.holder == SELF for tie in one.ties) else words
    if lexicon("recall/wording.passives").at(_after_adverbs(said)) or (
        one.change is Change.PAST and _after_adverbs(said)[0] in ("at", "in", "a", "an", "with")
    ):
        return does(who, f"was {_lower(words)}")
    if _opens_with_state(said, one):
        return does(who, f"is {_lower(words)}")
    return does(who, _lower(words)) if _opens_with_verb(said, one) else _as_a_noun(who, one, words)


def _bare(one: Statement) -> str | None:
    """The predicate for a value that stands alone, under a heading or a label."""
    form = entry("recall/wording.holding").get(one.attribute)
    is_taste = one.attribute in TASTES and one.value and one.change in (Change.HOLDS, Change.STARTS) and not one.hedged
    if not form or not (is_taste or (one.value == one.words and (one.key or one.attribute is Attribute.WISH))):
        return None
    if one.attribute in TASTES:
        is_bare_smell = one.category == "smells" and not is_smell(one.value)
        return str(form.format(f"the smell of {lowered(one.value)}" if is_bare_smell else one.value))
    if one.attribute is Attribute.ALLERGY and not word_set("statements.allergy_signs").isdisjoint(words_of(one.value)):
        return None
    is_plain = one.attribute in (Attribute.JOB, Attribute.PET, Attribute.ALLERGY)
    is_plain &= not pet_names(one) & {*words_of(one.value)[:1]}
    value = lowered(one.value) if is_plain else one.value
    return str(form.format(_with_article(value) if one.attribute is Attribute.JOB else value))


def _as_field(who: Dossier, one: Statement, words: str) -> str:
    if one.attribute is Attribute.RELATION and any(tie.holder == SELF for tie in one.ties):
        return does(who, f"is {words if words.startswith('your') else f'your {_lower(words)}'}")
    if one.attribute is Attribute.DIET and diets_in(words):
        return does(who, f"is {_lower(words)}")
    if one.attribute is Attribute.DIET:
        return f"{whose(who)} diet: {words}"
    if one.attribute is Attribute.DEATH:
        return f"{name(who)} died on {spoken_date(one.day, who.date_order)}" if one.day else f"{name(who)} has died"
    key = one.key.lower().replace("_", " ").replace("-", " ")
    is_several = (key.endswith("s") and not key.endswith("ss")) or key == "children"
    if key.startswith(("met", "how ")):
        return f"you met {name(who)} {key.removeprefix('met').strip() if key.startswith('met ') else 'at'} {words}"
    return f"{whose(who.host or who)} {key} {'include' if is_several else 'is'} {words}"


def _of_relative(owner: Dossier, one: Statement, words: str) -> str:
    subject = one.named or f"{whose(owner)} {one.about}"
    if one.about == UNNAMED and not one.named:
        return words
    said = words_of(words)
    if _opens_with_state(said, one):
        return f"{subject} is {_lower(words)}"
    return f"{subject} {_lower(words)}" if _opens_with_verb(said, one) else f"{subject}: {words}"


def _as_a_noun(who: Dossier, one: Statement, words: str) -> str:
    """ "Paramedic, mostly nights", "Severe nut allergy", "Old school friend"."""
    if any(tie.holder == SELF for tie in one.ties):
        is_owners = any(tie.of == OWNER for tie in one.ties) and "your" not in words_of(words)
        article = "your " if is_owners else "the " if "of" in words_of(words) else ""
        return does(who, f"is {article}{_lower(words)}")
    if (
        one.attribute in (Attribute.JOB, Attribute.EMPLOYER)
        and ":" not in words
        and (one.sure or len(words.split()) > 1)
        and one.change in (Change.HOLDS, Change.STARTS, Change.CORRECTS)
        and not one.old
        and not {"is", "was"} & {*words_of(words)}
    ):
        return does(who, f"is {_with_article(lowered(words))}")
    if one.is_past and one.attribute in (Attribute.JOB, Attribute.EMPLOYER):
        return f"{name(who)}, formerly: {words}"
    if one.attribute is Attribute.ALLERGY and re.match(r"[\w -]+ (?:allergy|intolerance)\b", words):
        return does(who, f"has {_with_article(lowered(words))}")
    if one.attribute is Attribute.ALLERGY and words_of(words)[:2] == ("allergy", "is"):
        return f"{whose(who)} {_lower(words)}"
    if words.lower() in ("halal", "kosher"):
        return does(who, f"keeps {words.lower()}")
    if (one.attribute is Attribute.DIET and diets_in(words) and ":" not in words) or (
        words.endswith(("ic", "ant")) and len(words.split()) <= 3
    ):
        return does(who, f"is {lowered(words)}")
    if one.attribute is Attribute.PET and ":" not in words and one.holds:
        return does(who, f"has {_with_article(lowered(words))}")
    if one.attribute is Attribute.PET and implies(words.split()[0], "pet"):
        return f"{whose(who)} {lowered(words)}"
    if one.attribute is Attribute.AGE and words[:1].isdigit():
        return does(who, f"is {words}")
    if {"is", "was"} & {*words_of(words)[1:4]} and one.attribute is not Attribute.NONE:
        return f"{whose(who)} {lowered(words)}"
    return f"{'about you' if who.is_speaker else who.name}: {words}"


def _is_the_owners_doing(one: Statement, said: tuple[str, ...]) -> bool:
    """ "Met at choir", "Lent him my drill"; not "Lent me his"."""
    if one.attribute in (Attribute.LENT, Attribute.BORROWED):
        is_theirs = said[1:2] == ("you",) or said[0] in ("has", "owes", "still")
        is_the_lender = said[0] in ("lent", "loaned", "covered", "paid") and one.change is not Change.ENDS
        return not is_theirs and (is_the_lender or said[:2] == ("got", "your") or one.attribute is Attribute.BORROWED)
    return one.attribute is Attribute.RELATION and said[0] in ("met", "know", "work", "shared", "grew", "went")


def _after_adverbs(said: tuple[str, ...]) -> tuple[str, ...]:
    while len(said) > 1:
        hit = lexicon("recall/wording.adverbs").at(said)
        if not (hit and hit.end < len(said)) and not (said[0].endswith("ly") and said[0] != "family"):
            break
        said = said[hit.end if hit else 1 :]
    return said


def _opens_with_state(said: tuple[str, ...], one: Statement) -> bool:
    rest = _after_adverbs(said)
    is_going_on = rest[0].endswith("ing") and len(rest) > 1 and one.attribute not in (Attribute.JOB, Attribute.HEALTH)
    is_a_deed = rest[0] == "married" and rest[1:2] not in ((), ("to",), ("with",), ("since",), ("for",))
    return (bool(lexicon("recall/wording.states").at(rest)) and not is_a_deed) or is_going_on or rest[0] == "gone"


def _opens_with_verb(said: tuple[str, ...], one: Statement) -> bool:
    first, *rest = _after_adverbs(said)
    if first in word_set("recall/wording.verbs"):
        return True
    is_the_value = words_of(one.value)[:1] == (first,) and one.attribute not in (
        Attribute.HABIT,
        Attribute.JOB,
        Attribute.NONE,
    )
    is_a_noun = rest[:1] in (["are"], ["is"]) or first.endswith(("ss", "us", "ics")) or is_the_value
    is_a_noun |= first in ("its", "thats", "theres") or one.words.split()[0].endswith(":")
    return first.endswith(("s", "ed")) and not is_a_noun


def _as_ended(who: Dossier, one: Statement) -> str:
    until = f", until {_last_day(one.until, one.raw, who)}" if one.until else ""
    form = entry("recall/wording.holding").get(one.attribute)
    is_bare = one.words == one.value and words_of(one.words)[1:2] not in (("a",), ("an",), ("the",))
    if form and one.value and (one.is_own or who.host) and (one.change is not Change.HOLDS or is_bare):
        value = _with_article(lowered(one.value)) if one.attribute is Attribute.JOB else one.value
        predicate = form.format(value)
    else:
        predicate = _as_noted(who, one).removeprefix(f"{name(who)} ")
    verb, _, rest = plural(predicate).partition(" ")
    is_present = predicate.partition(" ")[0] != verb or (who.is_speaker and not verb.endswith("ed"))
    if not is_present or "'" in verb or predicate.startswith((name(who), whose(who), "was")):
        return f"“{one.words}” is no longer true of {name(who)}"
    return f"{name(who)} used to {'be' if verb == 'are' else verb} {rest}".rstrip() + until


def _last_day(until: date, line: str, who: Dossier) -> str:
    """ "2015-2019" names no day."""
    is_a_year = (until.month, until.day) in ((1, 1), (12, 31)) and str(until.year) in line and not find_day(line)
    return str(until.year) if is_a_year else spoken_date(until, who.date_order)


def _when(who: Dossier, one: Statement) -> str:
    is_event = (
        one.intent is Intent.NEWS or one.change in (Change.STARTS, Change.ENDS) or one.attribute is Attribute.DEATH
    )
    if not one.day or one.vague or find_day(one.words) or one.key or not (is_event or one.day > who.today):
        return ""
    near = {0: "today", 1: "yesterday"}.get((who.today - one.day).days)
    if near in words_of(one.words):
        return ""
    return f" ({'noted ' * one.is_noted}{near or spoken_date(one.day, who.date_order)})"


def _with_spoken_days(text: str, who: Dossier) -> str:
    def spoken(found: re.Match[str]) -> str:
        dated = find_day(found[0])
        return f"{'on ' * found[0].startswith('on')}{dated.day.spoken(who.date_order)}" if dated else found[0]

    return _ISO_DAY.sub(spoken, text)


def _with_article(noun: str) -> str:
    first = next(iter(words_of(noun)), "")
    needs_none = first in ("a", "an", "the", "retired", "unemployed", "head", "between") or first.endswith("ing")
    needs_none |= bool(number_at(words_of(noun), 0)) or (
        noun.endswith("s") and " " not in noun and not noun.endswith("ss")
    )
    return noun if needs_none else f"{'an' if first[:1] in 'aeio' else 'a'} {noun}"


def _lower(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text
