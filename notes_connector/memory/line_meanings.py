"""What each line of a person's note states. Its label or heading says, or else the parser does."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from notes_connector.core.plans import Topic
from notes_connector.core.regexes import regex
from notes_connector.memory.clause_meanings import statements_in
from notes_connector.memory.dealings import in_a_ledger
from notes_connector.memory.hearsay import attributed, teller_of, unattributed
from notes_connector.memory.lapses import shuns
from notes_connector.memory.note_lines import Line, is_a_role
from notes_connector.memory.sections import SIDES, THINGS, Purpose, read_heading
from notes_connector.memory.statement import HAPPENINGS, SOMEONE_ELSE, TASTES, Statement
from notes_connector.memory.ties import OWNER, SELF, Role, role_at, roles_in, ties_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.text.foods import diets_in
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.partial_dates import find_day
from notes_connector.text.prose import items_of
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

LONGEST_BARE_WORDS = 4
NOTES_REMEMBERED = 4
_Context = tuple[str, bool, tuple[str, ...], Statement | None]  # all that a line's statements hang on
_OF_TOPIC = {Topic.LIKE: Attribute.LIKE, Topic.DISLIKE: Attribute.DISLIKE, Topic.GIFT: Attribute.WISH}
_OF_ASPECT = {
    "allergy": Attribute.ALLERGY,
    "diet": Attribute.DIET,
    "health": Attribute.HEALTH,
    "work": Attribute.JOB,
    "study": Attribute.STUDY,
    "pets": Attribute.PET,
}
_LISTS = (*TASTES, Attribute.WISH, Attribute.ALLERGY, Attribute.DIET, Attribute.PET)
_SAID_BY_THE_LABEL = (Attribute.NONE, Attribute.RELATION, Attribute.PARTNER, Attribute.AGE)
_NO_THINGS = frozenset({Attribute.HEALTH, Attribute.WISH, *HAPPENINGS})
_TO_COME = frozenset({"next", "will", "soon", "starts", "starting", "joining"})
_REMARKS = frozenset({"used", "formerly", "anymore", "longer", "more"})
_ONCE = regex(r"(?i)\b(?:used to|formerly)\b|[(,–—-] ?(?:but )?(?:not any ?more|no longer)\)?$")
_PAST = frozenset({"past", "former", "previous", "previously"})
_OF_A_TIME = (Attribute.EMPLOYER, Attribute.JOB, Attribute.HOME, Attribute.STUDY, Attribute.PARTNER, Attribute.PET)
_ONE_NAME = regex(r"[A-Z]\w+(?: \((?:\d[^()]+|current)\))?")
_LEDGER = frozenset({"money", "loans", "debts", "ious"})
_GIVING = frozenset({"gave", "given", "got", "bought", "sent", "received", "gifted"})
_TO_DO = frozenset({"ask", "todo", "todos", "tasks", "follow", "discuss", "action", "points"})
_DEAD = ("deceased", "dead", "died", "passed away", "in-memoriam")
_NOT_DEAD = ("false", "no", "0")


def text_to_parse(line: Line) -> str | None:
    """None for most lines: those under a plain heading of likes, and those with a label that we know."""
    if line.is_field or attribute_of_key(line.label):
        return None
    if line.purpose.topic in SIDES and not line.purpose.guessed:
        return None
    if line.purpose.topic is Topic.GIFT and _GIVING.isdisjoint(words_of(line.words)) and not line.day:
        return None
    return unattributed(f"{line.label}: {line.words}" if line.label else line.words)


def statements_of(lines: Sequence[Line], name: str, parsed: Mapping[str, Sequence[Clause]]) -> list[Statement]:
    """A line that `parsed` lacks is taken by its words alone."""
    own, known = frozenset(words_of(name)), _last_read(name)
    found: list[Statement] = []
    subjects: dict[int, Statement] = {}  # by line: the relative whom it spoke of last
    for line in lines:
        text = text_to_parse(line)
        if text is None and _is_a_plain_taste(line):
            found.append(_plain_taste(line))
            continue
        leaning = subjects.get(line.parent or line.number)
        if text is None:
            said = list(_as_placed(line, own))
        else:
            key = (text, text in parsed, line.links, leaning)
            stated = known.get(key) or statements_in(parsed.get(text) or [_unread(text)], own, line.links, leaning)
            known[key] = stated
            said = _under_heading(line, stated)
        if text and is_a_role(line.label):  # "Kids: Ada (6), Obi (3)"
            told = [one._replace(ties=()) for one in said if one.about and one.attribute not in _SAID_BY_THE_LABEL]
            said = [*_as_placed(line._replace(purpose=Purpose()), own), *told]
        if leaning and line.parent:
            said = [one._replace(about=one.about or leaning.about, named=one.named or leaning.named) for one in said]
        if text and (teller := teller_of(line.words)):
            said = [_as_told(one, teller) for one in said]
        if relative := next(filter(None, map(_relative_in, reversed(said))), None):
            subjects[line.number] = relative
        found += (_placed(one, line, alone=len(said) == 1) for one in said)
    return found


@lru_cache(maxsize=1024)
def attribute_of_key(key: str) -> Attribute | None:
    words = words_of(key)
    if not words:
        return None
    if named := lexicon("statements.keys").label(words):
        return Attribute(named)
    if named := lexicon("properties.keys").label(words):
        return Attribute.NICKNAME if named == "aliases" else Attribute(named)
    purpose = read_heading(key)
    return Attribute.ALLERGY if "allergy" in purpose.aspects else _OF_TOPIC.get(purpose.topic or Topic.DETAIL)


@lru_cache(maxsize=NOTES_REMEMBERED)
def _last_read(name: str) -> dict[_Context, list[Statement]]:
    """A note is read again after each change, and most of its lines are the same."""
    return {}


def keep_only(texts: Collection[str], name: str) -> None:
    """Forget the lines that their note no longer has."""
    known = _last_read(name)
    for key in [key for key in list(known) if key[0] not in texts]:
        known.pop(key, None)


def _as_told(one: Statement, teller: str) -> Statement:
    """The teller's "my sister" is not the owner's."""
    words = attributed(unattributed(one.words), teller)
    if any(OWNER in (tie.of, tie.holder) for tie in one.ties):
        return one._replace(attribute=Attribute.NONE, words=words, ties=(), hedged=True)
    return one._replace(words=words, hedged=one.attribute not in HAPPENINGS)


def _unread(text: str) -> Clause:
    return Clause(text, 0, len(text), Intent.FACT, confidence=0, attribute_confidence=0, change_confidence=0)


def _is_a_plain_taste(line: Line) -> bool:
    """Most lines are, and are spared the reading below."""
    is_plain = (
        line.is_bullet and line.purpose.topic in SIDES and not (line.label or line.day or line.until or line.parent)
    )
    return (
        is_plain
        and _REMARKS.isdisjoint(said := words_of(line.words))
        and word_set("statements.allergy_signs").isdisjoint(said)
    )


def _plain_taste(line: Line) -> Statement:
    topic = line.purpose.topic or Topic.LIKE
    return Statement(
        _OF_TOPIC[topic],
        line.words,
        line.words,
        links=line.links,
        ended=line.struck,
        category=line.purpose.category,
        topic=topic,
        raw=line.raw,
        location=line.location,
        line=line.number,
        alone=True,
    )


def _as_placed(line: Line, own: Collection[str]) -> Iterator[Statement]:
    """What a line says by its label or its heading alone."""
    words, label = line.words, line.label
    if line.is_field and words.lower().rpartition("/")[2] in _DEAD:  # "status: deceased", or a tag
        yield Statement(Attribute.DEATH, "Has died")
        return
    attribute = attribute_of_key(label) or _OF_TOPIC.get(line.purpose.topic or Topic.DETAIL, Attribute.PROPERTY)
    if label.lower() == "role" and not roles_in(words):  # "role: manager" may be a tie, but "role: engineer" is a job
        attribute = Attribute.JOB
    if attribute is Attribute.RELATION or (attribute is Attribute.PROPERTY and is_a_role(label)):
        stated = words if attribute is Attribute.RELATION else f"{label}: {words}"
        ties = ties_in(
            stated,
            own,
            [words] if words.islower() and " " not in words and attribute is not Attribute.RELATION else (),
            is_relation=True,
        )
        yield Statement(Attribute.RELATION, words, key=label, ties=ties)
        return
    is_list = attribute in _LISTS and (bool(label) or not line.is_bullet)
    category = read_heading(label).category or line.purpose.category
    for value in items_of(words) if is_list else [words]:
        one = Statement(attribute, value, value, key=label, category=category)
        said = words_of(value)
        if attribute is Attribute.DEATH and value.lower() in _NOT_DEAD:
            continue
        if attribute in (Attribute.DEATH, Attribute.CONTACT) and (dated := find_day(value)):
            one = one._replace(day=dated.day.as_date())
        if attribute in TASTES and _ONCE.search(value):
            one = one._replace(change=Change.PAST)
        if attribute is Attribute.ALLERGY and (is_negated(value) or said == ("n", "a")):
            one = one._replace(change=Change.DENIES, value="")
        yield one
        if attribute in (*TASTES, Attribute.DIET) and not word_set("statements.allergy_signs").isdisjoint(said):
            yield from (other for other in statements_in([_unread(value)], own) if other.attribute is Attribute.ALLERGY)


def _under_heading(line: Line, said: list[Statement]) -> list[Statement]:
    """What a line says outright wins over what its heading implies."""
    purpose, heading = line.purpose, set(words_of(" ".join(line.location[-1:])))
    whole = Statement(Attribute.NONE, line.words, line.words, key=line.label)
    if not any(one.attribute in HAPPENINGS for one in said):
        if purpose.topic is Topic.GIFT:
            return [whole._replace(attribute=Attribute.WISH)]
        if line.checked is not None or (purpose.closed and heading & _TO_DO):
            return [whole._replace(intent=Intent.TASK, value="")]
        if heading & _LEDGER and (dealing := in_a_ledger(line.words)):
            return [whole._replace(attribute=dealing[0], change=dealing[1], value="", intent=Intent.NEWS)]
        if purpose.closed and heading & _GIVING:
            return [whole._replace(attribute=Attribute.GOT if "received" in heading else Attribute.GAVE)]
    if purpose.topic is Topic.CONVERSATION or (_is_a_meeting(line) and purpose.topic in (None, Topic.DETAIL)):
        return _as_talk(line, said, is_history=purpose.guessed or bool(heading & word_set("statements.chronicles")))
    if implied := _as_implied(line, said, whole):
        return implied
    if line.label:
        said = [one._replace(key=line.label, value=one.value or line.words) for one in said]
    return [one._replace(category=purpose.category) for one in said] if purpose.category else said


def _as_talk(line: Line, said: list[Statement], *, is_history: bool) -> list[Statement]:
    """A contact, with any news that it brought. In a mere history, a fact is only a fact."""
    facts = [one for one in said if one.attribute not in (Attribute.CONTACT, Attribute.NONE)]
    is_remark = all(one.attribute is Attribute.NONE and one.intent is Intent.FACT and one.sure for one in said)
    if is_history and not _is_a_meeting(line) and (is_remark or len(facts) == len(said)):
        return said
    words = f"{line.label}: {line.words}" if line.label else line.words
    return [Statement(Attribute.CONTACT, words, intent=Intent.NEWS), *facts]


def _is_a_meeting(line: Line) -> bool:
    """ "2031-03-04: brunch, talked about her job"."""
    said = words_of(f"{line.label} {line.words}")
    is_stamped_first = bool(line.day and said) and not line.is_noted and line.text[:1].isdigit()
    return is_stamped_first and said[0] in word_set("statements.meetings") and not is_negated(line.words)


def _as_implied(line: Line, said: list[Statement], whole: Statement) -> list[Statement]:
    """For a line that leans on its heading, as "Kiwi" does on "Allergies"; else nothing."""
    purpose, attributes = line.purpose, {one.attribute for one in said if one.is_own}
    aspect = next((attribute for name, attribute in _OF_ASPECT.items() if name in purpose.aspects), None)
    is_bare = len(words_of(line.words)) <= LONGEST_BARE_WORDS and not is_negated(line.words)
    is_stated = diets_in(line.words) or not word_set("statements.allergy_signs").isdisjoint(words_of(line.words))
    if not attributes or is_stated:
        return []
    if aspect is Attribute.ALLERGY and (is_bare or not attributes & {aspect, Attribute.DIET}):
        return list(_as_placed(line._replace(label="Allergies"), ()))
    if purpose.topic in SIDES:  # a heading that only implies its side, as "Music" does
        states_a_side = attributes & {*TASTES} and any(one.value != one.words for one in said)
        is_no_thing = any(one.is_own and one.attribute in _NO_THINGS and (one.sure or not is_bare) for one in said)
        is_a_thing = (is_bare or attributes == {Attribute.NONE}) and not (states_a_side or is_no_thing)
        is_a_thing &= not any(one.attribute is Attribute.DIET and shuns(one) for one in said)
        side = _OF_TOPIC[purpose.topic or Topic.LIKE]
        return [whole._replace(attribute=side, category=purpose.category)] if is_a_thing else []
    if "home" in purpose.aspects and len(line.words.split()) <= 2 and line.words.istitle():
        return [whole._replace(attribute=Attribute.HOME, key=line.location[-1])]
    if aspect is Attribute.JOB and _ONE_NAME.fullmatch(line.words) and Attribute.JOB not in attributes:
        return [whole._replace(attribute=Attribute.EMPLOYER, key=line.location[-1])]
    if aspect is Attribute.DIET and is_bare and attributes <= {Attribute.NONE, aspect}:
        return [whole._replace(attribute=aspect, key=line.location[-1])]
    if purpose.topic is Topic.RELATIONSHIP and not any(one.ties for one in said):
        aspect = Attribute.RELATION
    if aspect and attributes == {Attribute.NONE} and (is_bare or aspect is not Attribute.JOB):
        return [one._replace(attribute=aspect, sure=False) if one.is_own else one for one in said]
    return []


def _placed(one: Statement, line: Line, *, alone: bool) -> Statement:
    is_done = bool(line.checked) and one.attribute not in (*TASTES, Attribute.CONTACT, Attribute.GAVE, Attribute.GOT)
    is_older = bool(one.day and (not line.day or not one.vague or one.day.year != line.day.year))
    relative = _headed_relative(line) if one.is_own else ""
    is_to_come = (
        (line.is_noted or not line.day) and not _TO_COME.isdisjoint(words_of(one.words)) and "door" not in one.words
    )
    is_filed_as_past = one.attribute in _OF_A_TIME and _is_of_the_past(line)
    one = one._replace(change=Change.PAST) if is_filed_as_past and one.holds else one
    return one._replace(
        change=Change.POSSIBLE if is_to_come and one.change in (Change.STARTS, Change.ENDS) else one.change,
        about=SOMEONE_ELSE if relative else one.about,
        named=relative or one.named,
        day=one.day if is_older else line.day,
        vague=one.vague if is_older else line.vague,
        is_noted=line.is_noted and not is_older,
        ended=line.struck or is_done,
        until=line.until,
        topic=line.purpose.topic,
        links=line.links,
        raw=line.raw,
        location=line.location,
        line=line.number,
        alone=alone
        and line.is_bullet
        and not (line.label and line.purpose.topic not in THINGS and one.key != line.label),
    )


def _is_of_the_past(line: Line) -> bool:
    """ "Past jobs", but not "Past and present"."""
    heading = words_of(" ".join(line.location[-1:]))
    return not _PAST.isdisjoint(heading[:1]) and len(heading) <= 2


def _headed_relative(line: Line) -> str:
    """ "Ada", for a line under "Family > Ada"."""
    if line.purpose.topic is not Topic.RELATIONSHIP:
        return ""
    topics = [read_heading(heading).topic for heading in line.location]
    below = topics.index(Topic.RELATIONSHIP) + 1 if Topic.RELATIONSHIP in topics else len(topics)
    is_name = below < len(topics) and not topics[below] and not role_at(words_of(line.location[below]))
    return line.location[below] if is_name and line.location[below].istitle() else ""


def _relative_in(one: Statement) -> Statement | None:
    """Whom a later "she", or a nested bullet, may speak of."""
    if one.about:
        return one
    tie = next((tie for tie in one.ties if tie.of == SELF and tie.holder != OWNER), None)
    return one._replace(about=Role(tie.role).name, named=tie.holder.strip("?")) if tie and len(one.ties) == 1 else None
