"""Birthdays, ages and deaths."""

import re
from datetime import date, timedelta

from notes_connector.core.messages import Reply
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.statement import Statement
from notes_connector.parse.labels import Attribute
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import MOST_LISTED, does, name, tell, tell_all, whose
from notes_connector.text.numbers import number_at
from notes_connector.text.partial_dates import MONTHS, Day, find_day, spoken_date
from notes_connector.text.words import words_of

SOON_DAYS = 31
_SEVERAL = frozenset({"upcoming", "birthdays", "coming", "soon", "forgetting"})


def coming(who: Dossier, day: date) -> str:
    """ "14 March, in 13 days"."""
    born = who.birth
    spoken = Day(None, day.month, born[0].day if born else day.day).spoken(who.date_order)
    away = (day - who.today).days
    return f"{spoken}, { {0: 'today', 1: 'tomorrow'}.get(away, f'in {away} days') }" if away <= SOON_DAYS else spoken


def died(who: Dossier, death: Statement) -> Said:
    day, age = death.day, who.age()
    if death.is_noted or (not death.key and not ((day and find_day(death.words, vague=True)) or age)):
        return tell(who, death)
    year = found.day.year if (found := find_day(f"in {death.words}", vague=True)) else None
    when = f" on {spoken_date(day, who.date_order)}" if day and not death.vague else f" in {year}" if year else ""
    aged = f", aged {'' if age.is_exact else 'about '}{age.years}" if age else ""
    return Said(f"{name(who)} {'died' if when else 'has died'}{when}{aged}", who.file, death)


def birthday(asking: Asking, who: Dossier) -> Reply:
    if not (born := who.birth):
        lines = tell_all(who, who.now(Attribute.BIRTHDAY))
        return asking.answer(*lines) if lines else asking.unknown(f"your notes don't have {whose(who)} birthday")
    day, spoken = born[0], born[0].spoken(who.date_order)
    if death := who.death:
        return asking.answer(
            Said(f"{name(who)} was born {'on' if day.day else 'in'} {spoken}", who.file, born[1]), died(who, death)
        )
    said = [Said(f"{whose(who)} birthday is {'on' if day.day else 'in'} {spoken}", who.file, born[1])]
    away = (next_one - who.today).days if (next_one := who.next_birthday) else None
    if away is not None and (away <= SOON_DAYS or asking.words & {"until", "till", "days", "long"}):
        said.append(Said(f"that's { {0: 'today', 1: 'tomorrow'}.get(away, f'in {away} days') }"))
    return asking.answer(*said)


def age(asking: Asking, who: Dossier) -> Reply:
    known = who.age()
    if death := who.death:
        would = who.age(who.today) if "would" in asking.words else None
        rest = [Said("", who.file, known.statement)] if known else []
        return asking.answer(died(who, death), *rest, *([f"{name(who)} would be {would.years} now"] if would else []))
    if not known:
        if noted := [one for one in who.own() if not one.ended and _has_an_age(one, who)]:
            return asking.answer(*tell_all(who, noted))
        if born := who.birth:
            text = f"your notes have {whose(who)} birthday, {born[0].spoken(who.date_order)}, but no year"
            return asking.unknown(Said(text, who.file, born[1]))
        return asking.unknown(f"your notes don't have {whose(who)} age")
    if asking.words & {"turning", "turn", "turns", "will"} and (day := who.next_birthday) and (then := who.age(day)):
        return asking.answer(Said(does(who, f"turns {then.years} on {coming(who, day)}"), who.file, known.statement))
    born = who.birth
    since = f", born {'on' if born[0].day else 'in'} {born[0].spoken(who.date_order)}" if born and born[0].year else ""
    text = does(who, f"is {'' if known.is_exact else 'about '}{known.years}{since}")
    return asking.answer(Said(text, who.file, known.statement))


def _has_an_age(one: Statement, who: Dossier) -> bool:
    """ "Kids: Ada (7), Obi (4)", or "six months old"."""
    beside = re.search(rf"{re.escape(who.name)}\W+(?:aged? |born |b\. )?\d", one.words)
    return one.attribute is Attribute.AGE or bool(who.host and beside)


def whether_aged(asking: Asking, who: Dossier) -> Reply:
    """ "Is she 18 yet", "is it his birthday today", "is Anton still alive"."""
    verdict: Verdict | None = None
    if asking.attribute is Attribute.DEATH:
        if not (death := who.death):
            return asking.unknown(f"your notes don't say that {name(who)} has died")
        return asking.answer(
            died(who, death), verdict="no" if asking.words & {"alive", "living", "us", "around"} else "yes"
        )
    if asking.attribute is Attribute.BIRTHDAY:
        reply, born = birthday(asking, who), who.birth
        asked = _days_asked(asking)
        if born and born[0].month and asked and (born[0].day or asked[1] != asked[0]):
            verdict = "yes" if _falls_within(born[0], asked) else "no"
    else:
        reply, known, said = age(asking, who), who.age(), words_of(asking.item)
        number = next(filter(None, (number_at(said, at) for at in range(len(said)))), None)
        if known and known.is_exact and number and not who.death:
            beyond = known.years - int(number[0])
            if asking.words & {"under", "younger"}:
                is_so = beyond < 0
            else:
                is_so = beyond >= 0 if asking.words & {"yet", "over", "older", "turned"} else not beyond
            verdict = "yes" if is_so else "no"
    return (
        reply.model_copy(update={"verdict": verdict, "text": f"{verdict.title()}. {reply.text}"}) if verdict else reply
    )


def whose_birthday(asking: Asking) -> Reply:
    """The next, or those on the day or in the month asked of. The dead have none."""
    people = [(one, born) for one in asking.sight.everyone(Attribute.BIRTHDAY) if (born := one.birth)]
    dated = sorted(((day, one.name, one) for one, _ in people if (day := one.next_birthday)), key=lambda row: row[:2])
    if not people:
        return asking.unknown("your notes have no birthdays")
    said = words_of(asking.question)
    count = next(filter(None, (number_at(said, at + 1) for at, word in enumerate(said) if word == "next")), None)
    if asked := None if count and "birthdays" in said[count[1] :][:1] else _days_asked(asking):
        chosen = [one for _, _, one in dated if (born := one.birth) and _falls_within(born[0], asked)]
        chosen += [one for one, born in people if not born[0].day and _falls_within(born[0], asked)]
        if not chosen:
            return asking.unknown("your notes have no birthday then", *(_next(one) for _, _, one in dated[:1]))
    elif count:
        chosen = [one for _, _, one in dated[: int(count[0])]]
    else:
        others = [row for row in dated if not row[2].is_speaker] or dated
        last = asking.today + timedelta(SOON_DAYS if asking.words & _SEVERAL and "next" not in said else 0)
        chosen = [one for day, _, one in others if day <= max(last, others[0][0])]
    more = [f"and there are {len(chosen) - MOST_LISTED} more"] if len(chosen) > MOST_LISTED else []
    return (
        asking.answer(*map(_next, chosen[:MOST_LISTED]), *more)
        if chosen
        else asking.unknown("your notes have no full birthdays")
    )


def _next(who: Dossier) -> Said:
    born, day = who.birth, who.next_birthday
    when = f"on {coming(who, day)}" if day else f"in {MONTHS[((born and born[0].month) or 1) - 1]}"
    return Said(f"{whose(who)} birthday is {when}", who.file, born[1] if born else None)


def _days_asked(asking: Asking) -> tuple[date, date] | None:
    plan = asking.plan
    if plan.item and not plan.when:
        asking = Asking(plan.model_copy(update={"when": plan.item}), asking.turn, asking.sight, asking.now)
    said = words_of(asking.plan.when or asking.question)
    if said[-1:] == ("week",) and "this" in said:  # a birthday that has passed this week is no use
        return asking.today, asking.today + timedelta(7)
    period = asking.period(past=bool({"was", "yesterday", "miss", "missed"} & asking.words))
    is_up_to = period and {"within", "next", "coming"} & {*said} and {"days", "weeks", "months", "fortnight"} & {*said}
    return (asking.today, period[1]) if period and is_up_to else period


def _falls_within(born: Day, period: tuple[date, date]) -> bool:
    first, last = ((day.month, day.day) for day in period)
    if (period[1] - period[0]).days >= 364 and born.year and period[0].year < date.today().year - 1:
        return born.year == period[0].year  # "who was born in 1990"
    if not born.month or not born.day:
        return born.month == first[0] == last[0] and first != last
    day = (born.month, min(born.day, 28) if born.month == 2 else born.day)
    return first <= day <= last if first <= last else day >= first or day <= last
