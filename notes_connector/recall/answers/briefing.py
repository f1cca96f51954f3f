"""A few sentences to hear before seeing someone."""

from datetime import date

from notes_connector.core.messages import Reply
from notes_connector.memory.debts import debts_of
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.family import THE_OWNER
from notes_connector.memory.kinship import family_of
from notes_connector.memory.restrictions import restrictions_of
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.memory.ties import group, kind_of
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.recall.answers import ages, contact, money, relatives, tastes
from notes_connector.recall.answers.inquiry import Asking, Said
from notes_connector.recall.answers.meals import listing
from notes_connector.recall.answers.sentences import lowered, some_of, tell_all, whose
from notes_connector.text.words import words_of

MOST_NEWS = 4
MOST_DETAILS = 4
MOST_FAMILY = 6
MOST_TASKS = 5
BRIEFED_LIKES = 4
BIRTHDAY_DAYS = 90
_WORK = (Attribute.EMPLOYER, Attribute.JOB)
_BASICS = (*_WORK, Attribute.HOME, Attribute.STUDY, Attribute.PET, Attribute.HEALTH)
_DETAILS = (Attribute.NONE, Attribute.HABIT, Attribute.ORIGIN)


def brief(asking: Asking, who: Dossier) -> Reply:
    """Who they are to you, when you last met, their news and family, what is coming, tasks, debts, and allergies."""
    family = family_of(asking.turn.view, words=[*words_of(who.name)[:1]])
    someone = relatives.someone_for(who, asking, family)
    kin = [one for one in family.all_of(someone) if not one.ended and one.who != THE_OWNER]
    kin.sort(key=lambda one: kind_of(one.role) not in group("family"))
    lasting = [one for one in who.statements if not one.ended and one.intent is not Intent.TASK]
    losses = [one for one in lasting if one.attribute is Attribute.DEATH and one.about and one.holds]
    lasting = [one for one in lasting if one.attribute not in (*HAPPENINGS, *TASTES, Attribute.WISH, Attribute.DEATH)]
    lasting = [one for one in lasting if not any(_is_of_one_relative(one, loss) for loss in losses)] + losses
    kin = [one for one in kin if one.who.name or all(one.role != loss.about for loss in losses)]
    coming = [one for one in lasting if _is_to_come(one, who.today)]
    restrictions = restrictions_of(who)
    news = [one for one in lasting if _is_news(one) and one not in (*coming, *restrictions)]
    news = sorted(news, key=lambda one: (one.day or date.min, one.line), reverse=True)[:MOST_NEWS]
    details = [
        one for one in who.own(*_DETAILS) if one in lasting and one.intent is Intent.FACT and one.words[:1] not in '"“'
    ]
    of_family = [one for one in lasting if not one.is_own and one.attribute is not Attribute.RELATION]
    said = [
        *relatives.to_the_owner(who, family, asking),
        *([ages.died(who, death)] if (death := who.death) else []),
        *contact.last_met(asking, who),
        *tell_all(who, [*news, *(one for attribute in _BASICS for one in who.now(attribute)[-2:])]),
        *tell_all(who, [] if who.now(*_WORK) else who.past(*_WORK)[-1:]),
        *relatives.relatives_told(who, kin[:MOST_FAMILY], family, asking),
        *tell_all(who, [*of_family[-MOST_DETAILS:], *details[-MOST_DETAILS:], *coming[-MOST_NEWS:]]),
        *_birthday(who),
        *_tasks(who),
        *money.standing(who, debts_of(who)),
        *tell_all(who, restrictions),
        *listing(who, "likes", tastes.varied([one for one in who.now(Attribute.LIKE) if one.value], BRIEFED_LIKES)),
    ]
    return asking.answer(*said) if said else asking.unknown(f"{whose(who)} note has nothing to tell yet")


def _is_of_one_relative(one: Statement, other: Statement) -> bool:
    return one.about == other.about and (one.named == other.named or not (one.named and other.named))


def _is_news(one: Statement) -> bool:
    is_change = one.change in (Change.STARTS, Change.ENDS) and one.attribute is not Attribute.AGE
    return is_change or one.intent is Intent.NEWS or bool(one.day and not one.vague and not one.key)


def _is_to_come(one: Statement, today: date) -> bool:
    return one.change is Change.POSSIBLE or bool(one.day and one.day > today)


def _birthday(who: Dossier) -> list[Said]:
    day, born = who.next_birthday, who.birth
    if not (day and born):
        return []
    is_near = (day - who.today).days <= BIRTHDAY_DAYS and (age := who.age(day))
    turning = f", turning {age.years}" if is_near and age else ""
    return [Said(f"{whose(who)} birthday is on {ages.coming(who, day)}{turning}", who.file, born[1])]


def _tasks(who: Dossier) -> list[Said]:
    tasks = who.tasks()[-MOST_TASKS:]
    cited = [Said("", who.file, one) for one in tasks]
    return [Said(f"still to do: {some_of(lowered(one.words) for one in tasks)}"), *cited] if tasks else []
