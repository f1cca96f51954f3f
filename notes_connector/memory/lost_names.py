"""Notices a name that was heard as common words, which would leave somebody's fact to fall to the speaker."""

from itertools import dropwhile

from notes_connector.core.regexes import regex
from notes_connector.parse.clauses import Clause
from notes_connector.parse.excuses import words_between, words_kept
from notes_connector.parse.guards import DEALINGS, TASTES
from notes_connector.parse.labels import Attribute, Intent, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of

_OF_THE_DAY = (Attribute.NONE, Attribute.PLACE, Attribute.SHOPPING, Attribute.READING, Attribute.WATCHING, *DEALINGS)
_THIRD_PERSON = regex(r"is|isnt|hasnt|doesnt|(?!(?:was|sometimes|perhaps|nowadays)$)\w+[^su]s")
_FOLLOWS_A_SUBJECT = regex(r"is|has|was|does|can|will|would|could|used|\w*(?:[sd]|ca|wo)nt")
_ADVERB = regex(r"\w+ly|never|always|also|just|still|quite")
_ONES_OWN = regex(r"\b(?:to|of|under|in) my\b|s me\b")  # "one of my loves", "it disgusts me"
_MERE_VIEW = regex(r"(?i)\bI (?:think|know|guess|reckon|heard?|believe)(?=(?:\W+\w+){2})")
_AS_IN_A_DIARY = regex(r"(?i)(?:just )?(?:\w\w+ed|got|had|went|bought|took) ")  # "started a new job"


def has_lost_its_name(clause: Clause) -> bool:
    """Aloud, people say "I" of themselves, and their verbs agree with it: "there likes figs" is not about them."""
    if clause.intent is not Intent.FACT and (clause.mine or clause.attribute in _OF_THE_DAY):
        return False
    if clause.mine and clause.attribute not in TASTES and _AS_IN_A_DIARY.match(words_kept(clause)):
        return False
    aside = clause.all(Role.ITEM, Role.QUALIFIER, Role.HEDGE)
    frame = words_of(_MERE_VIEW.sub("", words_between(clause, clause.start, clause.end, without=aside)))
    if any(map(_is_anothers_taste, frame)) and not (clause.all(Role.RELATIVE) or _ONES_OWN.search(" ".join(frame))):
        return True
    if clause.attribute is Attribute.WISH and {"get", "buy", "give"} & {*frame} and not {"me", "myself"} & {*frame}:
        return True  # "I should get [Sue] a kite"
    said = words_of(_MERE_VIEW.sub("", words_between(clause, clause.start, clause.end)))
    return not any(_is_the_speaker(word, said[at + 1 :]) for at, word in enumerate(said))


def _is_anothers_taste(word: str) -> bool:
    return bool(lexicon("speech.tastes").label([word]) and _THIRD_PERSON.fullmatch(word))


def _is_the_speaker(word: str, after: tuple[str, ...]) -> bool:
    following = next(dropwhile(_ADVERB.fullmatch, after), "")
    if word in ("i", "we"):
        return not _THIRD_PERSON.fullmatch(following)
    if word in ("my", "our"):
        return not _FOLLOWS_A_SUBJECT.fullmatch(following)
    return word in word_set("people.self") and not (word == "me" and _THIRD_PERSON.fullmatch(following))
