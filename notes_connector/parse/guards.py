"""The rules that stand above the model, in one table. Each makes a clause safer, and none changes its words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from notes_connector.core.regexes import regex
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import idle_spans, mended, says_nothing, unlisted, words_between, words_kept
from notes_connector.parse.labels import Act, Attribute, Change, Intent, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

# The chance of being a statement from which a clause is kept: if it would be ignored; if it would leave no words
# behind; and if it opens as a question does, or would be written down anyway.
KEPT_IF_IGNORED, KEPT_IF_LOST, KEPT_OTHERWISE = 0.06, 0.2, 0.45
ASKED_FROM = 0.05  # the chance of being about the notes from which a question for somebody else is looked up
SURE_TO_DESTROY = 0.6
SURE_OF_TASTE = 0.6
SURE_OF_A_NOTE = 0.6  # below this chance of being a statement, it goes to the inbox

TASTES = (Attribute.LIKE, Attribute.DISLIKE, Attribute.WISH)
DEALINGS = (Attribute.CONTACT, Attribute.GAVE, Attribute.GOT, Attribute.LENT, Attribute.BORROWED)
_PRONOUN = regex(r"(?i)\W*(?:(?:and|but|also|plus) )*(s?hes?|they|his|her|their|i)\b")
_JOINT = regex(r"(?i)(?:,|&|\+|\b(?:and|nor|with|plus)\b)(?: +\w+){0,2} *$")
_LIKEWISE = regex(r"(?i)\b(?:so|as|too|also|neither|nor|either|same|like)\b")
_OPENS_AS_A_QUESTION = regex(r"(?i)(is|are|was|has|do|does|did|can|could|what|who|when|where|why|how) ")
_WRITING = (
    Intent.ADD,
    Intent.DICTATE,
    Intent.CREATE,
    Intent.SET,
    Intent.TICK,
    Intent.MORE,
    Intent.EVENT_ADD,
    Intent.REMINDER_ADD,
)
_DESTRUCTIVE = (Intent.FORGET, Intent.CLEAR, Intent.UNDO, Intent.FIX_ITEM, Intent.FIX_PERSON)


def as_statement(clause: Clause) -> Clause:
    """For the inbox, unless it may well be about somebody: labels given for another intent can't be trusted."""
    intent = max((Intent.FACT, Intent.NEWS), key=lambda intent: clause.chances.get(intent, 0))
    if (chance := clause.chances.get(intent, 0)) < SURE_OF_A_NOTE / 2:
        return replace(clause, intent=Intent.LOOSE, attribute=Attribute.NONE, confidence=chance)
    return replace(clause, intent=intent, confidence=chance)


def _is_to_be_kept(clause: Clause) -> bool:
    return any(span.role is Role.KEEP for span in idle_spans(clause))


def _typed_question(clause: Clause) -> Clause | None:
    is_a_polite_request = clause.all(Role.KEEP) and not _OPENS_AS_A_QUESTION.match(words_kept(clause))
    is_asked = clause.text.endswith("?") and clause.act is Act.STATE and not is_a_polite_request
    if is_asked and clause.start == 0 and "://" not in clause.text and not set(".!") & set(clause.text.rstrip("?!")):
        if not clause.people or not (clause.items or clause.attribute in TASTES):
            return replace(clause, intent=Intent.ASK_SEARCH)
        return replace(clause, intent=Intent.ASK_WHETHER if clause.items else Intent.ASK_WHAT)
    return None


def _possible_statement(clause: Clause) -> Clause | None:
    if clause.act is Act.STATE or says_nothing(clause.text):
        return None
    enough = KEPT_IF_IGNORED if clause.act is Act.SMALL_TALK else KEPT_IF_LOST
    if clause.intent in _WRITING or _OPENS_AS_A_QUESTION.match(words_kept(clause)):
        enough = KEPT_OTHERWISE
    is_likely = clause.chance_of(Act.STATE) >= enough and not clause.text.endswith("?")
    is_meant = clause.act is Act.SMALL_TALK and (_is_to_be_kept(clause) or "://" in clause.text)
    return as_statement(clause) if is_likely or is_meant else None


def _possible_question(clause: Clause) -> Clause | None:
    is_possible = clause.intent is Intent.OTHER and clause.chance_of(Act.ASK) >= ASKED_FROM
    return replace(clause, intent=Intent.ASK_SEARCH) if is_possible else None


def _unsure_statement(clause: Clause) -> Clause | None:
    is_unsure = clause.intent in (Intent.FACT, Intent.NEWS) and clause.chance_of(Act.STATE) < SURE_OF_A_NOTE
    return replace(clause, intent=Intent.LOOSE, attribute=Attribute.NONE) if is_unsure else None


def _unsure_removal(clause: Clause) -> Clause | None:
    chance = max(clause.confidence, sum(clause.chances.get(intent, 0) for intent in _DESTRUCTIVE))
    is_unsure = clause.intent in _DESTRUCTIVE and chance < SURE_TO_DESTROY
    return replace(clause, intent=Intent.LOOSE, attribute=Attribute.NONE) if is_unsure else None


def _unsure_taste(clause: Clause) -> Clause | None:
    is_plain = clause.attribute_confidence >= SURE_OF_TASTE and clause.change not in (Change.DENIES, Change.ENDS)
    is_unsure = clause.act is Act.STATE and clause.attribute in TASTES and not (is_plain and clause.items)
    return replace(clause, attribute=Attribute.NONE) if is_unsure else None


def _contrary_verb(clause: Clause) -> Clause | None:
    """The listed verbs and negations around the things mean another side, or neither, as "doesn't hate" does."""
    if clause.act is not Act.STATE or clause.attribute not in TASTES:
        return None
    words = mended(words_between(clause, clause.start, clause.end, without=clause.all(Role.ITEM, Role.QUALIFIER)))
    verbs = {hit.label for hit in lexicon("speech.tastes").find(words)}
    is_denied = is_negated(" ".join(unlisted(words, ["speech.tastes"])))
    if clause.attribute is Attribute.DISLIKE:
        is_contrary = verbs - {"wish"} == ({"dislike"} if is_denied else {"like"})
    else:
        is_contrary = is_denied or ("dislike" in verbs and not (clause.change is Change.STARTS and "like" in verbs))
    return replace(clause, attribute=Attribute.NONE) if is_contrary else None


def _late_subject(clause: Clause) -> Clause | None:
    """Somebody named after the things shares the taste only by "so does" or the like."""
    items = [item for item in clause.all(Role.ITEM) if all(item.start != one.start for one in clause.people)]
    if clause.act is not Act.STATE or clause.attribute not in TASTES or not items or len(clause.people) < 2:
        return None
    if not clause.people[0].start < items[-1].start < clause.people[-1].start:
        return None
    if not _LIKEWISE.search(clause.message, items[-1].end, clause.end):
        return replace(clause, attribute=Attribute.NONE)
    return clause.with_spans(without=set(clause.all(Role.ITEM)) - set(items))


def _opening_pronoun(clause: Clause) -> Clause | None:
    """It is the subject, tagged or not: "she's" must not fall to whoever the clause before was about."""
    opening = _PRONOUN.match(clause.message, clause.start, clause.end)
    if clause.people or clause.intent not in (Intent.FACT, Intent.NEWS) or not opening:
        return None
    return clause.with_spans(Span(Role.PERSON, *opening.span(1), opening[1]))


def _bystander(clause: Clause) -> Clause | None:
    """A second subject shares a clause only where something joins them, and a relative's name is no subject."""
    others = [span for span in clause.people if words_of(span.text)[0] not in word_set("people.self")]
    apart = [span for span in others[:-1] if set(words_of(span.text)) <= word_set("people.introducers")]
    others = [span for span in others if span not in apart]
    apart += [later for first, later in pairwise(others) if not _JOINT.search(clause.message, first.end, later.start)]
    apart += [span for span in others[1:] for one in clause.all(Role.RELATIVE) if 0 < span.start - one.end <= 2]
    apart += [span for span in others[1:] if lexicon("people.pronouns").label(words_of(span.text))]
    if clause.act is not Act.STATE or not apart:
        return None
    return clause.with_spans(*(replace(span, role=Role.OTHER) for span in set(apart)), without=apart)


def _dealing_of_others(clause: Clause) -> Clause | None:
    """Contact, gifts and loans are the speaker's. Between two other people they are only news."""
    if clause.act is not Act.STATE or clause.attribute not in DEALINGS or clause.mine or not clause.all(Role.OTHER):
        return None
    opening = words_between(clause, clause.start, clause.all(Role.PERSON, Role.OTHER)[0].start)
    is_of_others = word_set("people.self").isdisjoint(words_of(clause.text))
    is_of_others &= clause.attribute is not Attribute.CONTACT or "with" not in words_of(opening)  # "lunch with Jo"
    return replace(clause, attribute=Attribute.NONE) if is_of_others else None


def _allergy(clause: Clause) -> Clause | None:
    is_taste = clause.act is Act.STATE and clause.attribute in TASTES
    is_allergy = is_taste and "allergy" in lexicon("headings.aspect_signs").labels(clause.text)
    return replace(clause, attribute=Attribute.NONE) if is_allergy else None


GUARDS: tuple[Callable[[Clause], Clause | None], ...] = (
    _typed_question,
    _unsure_statement,
    _possible_statement,
    _possible_question,
    _unsure_removal,
    _unsure_taste,
    _contrary_verb,
    _late_subject,
    _allergy,
    _opening_pronoun,
    _bystander,
    _dealing_of_others,
)


def guarded(clauses: Sequence[Clause]) -> list[Clause]:
    results = []
    for clause in clauses:
        for guard in GUARDS:
            clause = guard(clause) or clause
        results.append(clause)
    return results
