"""Who owes whom what, worked out from the lines that lend, borrow and pay back."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from notes_connector.core.regexes import regex
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.statement import LOANS, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.lexicon import lexicon
from notes_connector.text.numbers import number_at
from notes_connector.text.things import detail_words
from notes_connector.text.words import words_of

_SIGNS = "£$€₹¥"
_AMOUNT = regex(
    rf"(?P<sign>[{_SIGNS}])? ?(?P<number>\d+(?:,\d{{2,3}})*(?:\.\d\d?)?)(?P<k>k\b)? ?(?P<after>[{_SIGNS}])?"
)
_HALF_OF = regex(r"(?i)\bhalf(?: of)?(?: the)? ?$")
_DATES = regex(r"\d{4}-\d\d-\d\d")
_NOTES = {"fiver": 5, "tenner": 10, "grand": 1000}
_AFTER_A_SUM = frozenset(
    {"for", "back", "from", "of", "on", "in", "towards", "to", "more", "each", "and", "so", "but", "cash"}
)
_PAYING = frozenset(
    {"paid", "pay", "repaid", "settled", "square", "even", "quits", "money", "debt", "transferred", "rest"}
)
_PRESENTS = (Attribute.GAVE, Attribute.GOT)
_TRANSFER = regex(r"(?i)\b(?:sent|transferred|gave) (?!.*\b(?:for|as)\b)")
_AND = regex(r",? and (?=(?:an?|the|my|his|her|their|our) )|, ")
_EVERYTHING = frozenset({"everything", "both", "them", "all"})


@dataclass
class Balance:
    amount: Decimal = Decimal(0)  # what they owe the owner; below nought, what the owner owes them
    lines: list[Statement] = field(default_factory=list)


@dataclass
class Debts:
    balances: dict[str, Balance] = field(default_factory=dict)  # by currency, which may be unsaid
    loans: list[Statement] = field(default_factory=list)  # things that are still out, and sums that nobody named
    closed: list[Statement] = field(default_factory=list)  # the lines that paid something off or gave it back

    @property
    def is_open(self) -> bool:
        return bool(self.loans or any(balance.amount for balance in self.balances.values()))


def debts_of(dossier: Dossier) -> Debts:
    debts = Debts()
    lines = [*dossier.own(*LOANS), *(one for one in dossier.own(*_PRESENTS) if _TRANSFER.search(one.words))]
    lines = [one for one in lines if not one.ended and one.change not in (Change.POSSIBLE, Change.DENIES)]
    ledgers = {one.location for one in lines if one.holds}
    lines.sort(key=lambda one: one.location not in ledgers)  # a repayment under another heading follows its loan
    for one in sorted(lines, key=lambda one: one.day or date.min) if all(one.day for one in lines) else lines:
        money = sum_in(one.value) or (None if one.value and not is_money(one) else sum_in(one.words))
        if one.attribute in _PRESENTS:  # "sent me 20" pays back only what they owe
            owed = debts.balances.get(_currency(debts, money[1]), Balance()).amount if money else 0
            if money and (owed if one.attribute is Attribute.GOT else -owed) >= money[0]:
                _settle(debts, one, money)
        elif one.change is Change.ENDS:
            debts.closed.append(one)
            _settle(debts, one, money)
        elif money:
            balance = debts.balances.setdefault(_currency(debts, money[1]), Balance())
            amount = money[0] if one.attribute is Attribute.LENT else -money[0]
            # "Still owes me 25" and "it was 30, not 40" state the balance.
            restates = "still" in words_of(one.words) or (one.change is Change.CORRECTS and not sum_in(one.old))
            wrong = sum_in(one.old) if one.change is Change.CORRECTS else None
            balance.amount = amount + (0 if restates else balance.amount) - (wrong[0].copy_sign(amount) if wrong else 0)
            balance.lines.append(one)
        elif not any(one.value and _is_same(one, loan) for loan in debts.loans):
            debts.loans.append(one)
    return debts


def _settle(debts: Debts, one: Statement, money: tuple[Decimal, str] | None) -> None:
    """Whoever paid, a payment brings the balance towards nought."""
    said = set(words_of(one.words))
    if money:
        balance = debts.balances.get(_currency(debts, money[1]))
        if balance and balance.amount:
            balance.amount -= money[0].copy_sign(balance.amount)
            balance.lines.append(one)
        return
    same = [loan for loan in debts.loans if one.value and _is_same(one, loan)]
    things = [loan for loan in debts.loans if loan.attribute is one.attribute] or debts.loans
    names_a_thing = bool(detail_words(one.value) - detail_words(" ".join(_EVERYTHING | _PAYING | {"half"})))
    if same:
        gone = same
    elif said & _PAYING or not debts.loans:
        gone = [loan for loan in debts.loans if is_money(loan)]
        for balance in debts.balances.values() if said & _PAYING or not names_a_thing else ():
            balance.amount -= _part_paid(one, balance) / (2 if "half" in said else 1)
            balance.lines.append(one)
    else:
        gone = [] if names_a_thing else things if said & _EVERYTHING else things[-1:]
    debts.loans = [loan for loan in debts.loans if loan not in gone]
    parts = (loan._replace(value=part) for loan in same for part in _AND.split(loan.value) if _AND.search(loan.value))
    debts.loans += [part for part in parts if not _is_same(one, part)]  # the tent is back, but not the stove


def _part_paid(payment: Statement, balance: Balance) -> Decimal:
    """ "Paid me back for the taxi" leaves what is owed for the tickets."""
    open_lines = [one for one in balance.lines if one.change is not Change.ENDS]
    if not (purpose := _purpose(payment)) or not any(map(_purpose, open_lines)):
        return balance.amount
    fitting = [one for one in open_lines if purpose & detail_words(one.words)]
    fitting = fitting or [one for one in open_lines if not _purpose(one)]
    if fitting == open_lines:
        return balance.amount
    sums = (sum_in(one.value) or sum_in(one.words) for one in fitting)
    return min(abs(balance.amount), sum((money[0] for money in sums if money), Decimal(0))).copy_sign(balance.amount)


def _purpose(one: Statement) -> frozenset[str]:
    return detail_words(one.words.partition(" for ")[2]) - detail_words(" ".join(_EVERYTHING | _PAYING))


def _is_same(one: Statement, loan: Statement) -> bool:
    ours, theirs = detail_words(one.value), detail_words(loan.value or loan.words)
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def is_money(one: Statement) -> bool:
    return not _PAYING.union({"owe", "owes", "owed", "cash"}).isdisjoint(words_of(one.words))


def _currency(debts: Debts, said: str) -> str:
    """A bare number is in the currency that the others are in."""
    if not said:
        return next((name for name, balance in reversed(debts.balances.items()) if balance.amount), "")
    if said not in debts.balances and "" in debts.balances:
        debts.balances[said] = debts.balances.pop("")
    return said


def sum_in(text: str) -> tuple[Decimal, str] | None:
    """The first sum of money, with its currency's sign if it is given. "Two books" is none."""
    text = _DATES.sub("", text)
    written = sorted(_AMOUNT.finditer(text), key=lambda found: not (found["sign"] or found["after"]))
    for found in written:
        amount = Decimal(found["number"].replace(",", "")) * (1000 if found["k"] else 1)
        amount /= 2 if _HALF_OF.search(text, 0, found.start()) else 1
        currency = found["sign"] or found["after"] or _named(words_of(text[found.end() :]))
        if currency is not None:
            return amount, currency
    words = words_of(text)
    for at, word in enumerate(() if written else words):
        number = number_at(("one", *words[at + 1 :]) if word == "a" else words[at:], 0)
        if word in _NOTES:
            return Decimal(_NOTES[word]), "" if word == "grand" else "£"
        if number and (word != "a" or number[1] > 1) and (currency := _named(words[at + number[1] :])) is not None:
            return Decimal(number[0]), currency
    return None


def _named(after: tuple[str, ...]) -> str | None:
    if currency := lexicon("statements.currencies").at(after):
        return currency.label
    return "" if not after or after[0] in _AFTER_A_SUM or after[0] in ("yesterday", "today", "last") else None


def spoken_sum(amount: Decimal, currency: str) -> str:
    number = f"{abs(amount):,.2f}".removesuffix(".00")
    return f"{currency}{number}" if currency in _SIGNS else f"{number} {currency}"
