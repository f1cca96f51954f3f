"""Balances and open loans, with one person or with everyone."""

from decimal import Decimal

from notes_connector.core.messages import Reply
from notes_connector.memory.debts import Debts, debts_of, is_money, spoken_sum
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.statement import LOANS, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import some_of, tell, tell_all
from notes_connector.text.lexicon import word_set
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.things import covers, detail_words
from notes_connector.text.words import words_of

_OF_MONEY = frozenset({"money", "much", "cash", "balance", "paid", "pay"})
_REPAYING = frozenset({"back", "repaid", "repay", "returned", "return", "settled", "square", "even", "quits"})
_NO_THING = frozenset({"money", "anything", "something", "stuff", "things", "cash"})


def standing(who: Dossier, debts: Debts, side: Attribute | None = None, *, things: bool = True) -> list[Said]:
    """What is still open: on both sides, or on one."""
    said = []
    for currency, balance in debts.balances.items():
        if balance.amount and side in (None, Attribute.LENT if balance.amount > 0 else Attribute.BORROWED):
            amount = spoken_sum(balance.amount, currency)
            text = f"{who.name} owes you {amount}" if balance.amount > 0 else f"you owe {who.name} {amount}"
            reason = (
                balance.lines[0].words.partition(" for ")[2].partition(" so ")[0] if len(balance.lines) == 1 else ""
            )
            said += [Said(f"{text} for {reason}" if reason else text)]
            said += [Said("", who.file, one) for one in reversed(balance.lines)]
    loans = [one for one in debts.loans if side in (None, one.attribute) and (things or is_money(one))]
    return [*said, *(_loan(who, one) for one in loans)]


def with_one(asking: Asking, who: Dossier, *, yes_or_no: bool = False) -> Reply:
    debts, side, thing = debts_of(who), asking.attribute, _thing(asking)
    if thing:
        still = [_loan(who, one) for one in debts.loans if _is_of(one, thing)]
        over = [one for one in who.own(*LOANS) if _is_of(one, thing)]
        ending = tell_all(who, [one for one in debts.closed if over and one.line >= over[-1].line][:1] or over[-1:])
    else:
        still = standing(who, debts, side, things=not asking.words & _OF_MONEY)
        is_known = bool(debts.closed or debts.balances or who.own(*LOANS))
        nothing = f"{who.name} owes you nothing" if side is Attribute.LENT else f"you owe {who.name} nothing"
        ending = [Said(nothing), *(standing(who, debts) or tell_all(who, debts.closed[-1:]))] if is_known else []
    yes_or_no |= words_of(asking.question)[:2] in (("do", "i"), ("have", "i"), ("did", "i"))
    if not still and not ending:
        return asking.unknown(f"your notes have no loan {f'of {thing} ' if thing else 'or debt '}with {who.name}")
    asks_if_closed = asking.change is Change.ENDS or bool(asking.words & _REPAYING)
    verdict: Verdict = "yes" if bool(still) != asks_if_closed else "no"
    if thing and not asks_if_closed and asking.words & {"did", "ever"}:
        verdict = "yes"
    return asking.answer(*(still or ending), verdict=verdict if yes_or_no else None)


def with_everyone(asking: Asking) -> Reply:
    side, thing = asking.attribute, _thing(asking)
    people = [(one, debts_of(one)) for one in asking.sight.everyone(*LOANS, living=False)]
    if thing:
        said = [_loan(who, one) for who, debts in people for one in debts.loans if _is_of(one, thing)]
        lent = [(who, debts) for who, debts in people if any(_is_of(one, thing) for one in who.own(*LOANS))]
        back = [tell(who, debts.closed[-1]) for who, debts in lent if debts.closed]
        return asking.answer(*said) if said else asking.answer("nobody has it now", *back) if back else asking.unknown()
    wants_things = not asking.words & _OF_MONEY
    said = [part for who, debts in people for part in standing(who, debts, side, things=wants_things)]
    if said:
        return asking.answer(*_in_all([debts for _, debts in people], side) if "much" in asking.words else (), *said)
    nothing = "nobody owes you anything" if side is Attribute.LENT else "you owe nobody anything"
    closed = [Said("", who.file, one) for who, debts in people for one in debts.closed[-1:]]
    return (asking.answer if closed else asking.unknown)(f"going by your notes, {nothing}", *closed)


def whereabouts(asking: Asking) -> Reply:
    people = asking.sight.everyone_with(asking.item, LOANS)
    whole = [who for one in people if (who := asking.dossier(one.file))]
    said = [_loan(who, one) for who in whole for one in debts_of(who).loans if covers(one.words, asking.item)]
    return asking.answer(*said) if said else asking.unknown()


def _in_all(everyones: list[Debts], side: Attribute) -> list[str]:
    owed: dict[str, list[Decimal]] = {}
    for currency, balance in (pair for debts in everyones for pair in debts.balances.items()):
        if balance.amount and (balance.amount > 0) == (side is Attribute.LENT):
            owed.setdefault(currency, []).append(balance.amount)
    total = some_of(spoken_sum(sum(amounts, Decimal(0)), currency) for currency, amounts in owed.items())
    return [f"{total} in all"] if any(len(amounts) > 1 for amounts in owed.values()) else []


def _loan(who: Dossier, one: Statement) -> Said:
    said = words_of(one.value)
    if not said or is_money(one) or said[-1] == "of":
        return tell(who, one)
    thing = one.value.split(" ", 1)[-1] if said[0] in word_set("things.light") else one.value
    since = f", since {spoken_date(one.day, who.date_order)}" if one.day and one.day != who.today else ""
    text = f"{who.name} has your {thing}" if one.attribute is Attribute.LENT else f"you have {who.name}'s {thing}"
    return Said(text + since, who.file, one)


def _thing(asking: Asking) -> str:
    item = asking.item
    return "" if not detail_words(item) or set(words_of(item)) & _NO_THING or any(map(str.isdigit, item)) else item


def _is_of(one: Statement, thing: str) -> bool:
    return covers(one.words, thing) or covers(thing, one.value)
