"""The parts of the memory that need no model."""

from decimal import Decimal

import pytest

from notes_connector.memory.debts import sum_in
from notes_connector.memory.encounters import interval_days
from notes_connector.memory.ties import ties_in
from notes_connector.text.foods import holds


@pytest.mark.parametrize(
    ("line", "ties"),
    [
        ("My younger sister", "= sister @"),
        ("Old school friend", "= friend @"),
        ("We work together", "= colleague @"),
        ("My boss is Pat", "= manager @"),
        ("My mum's name is Pat", "= mother @"),
        ("My boss is Olga Vaz", "Olga Vaz manager @"),
        ("Olga's brother", "= brother Olga"),
        ("My sister's husband", "= husband @sister"),
        ("Daughter of Olga and Rui", "= daughter Olga, = daughter Rui"),
        ("Father of twins, Ada and Obi", "= father Ada, = father Obi"),
        ("Married to Rui", "= spouse Rui"),
        ("Her husband Rui is a pilot", "Rui husband ="),
        ("Has a younger brother, Rui, in Leeds", "Rui brother ="),
        ("Kids: Ada, Obi", "Ada child =, Obi child ="),
        ("Rui (husband)", "Rui husband ="),
        ("Has two sons", "? son ="),
        ("Only child", ""),
        ("Met at my sister's wedding", ""),
        ("My sister introduced us", ""),
    ],
)
def test_which_way_round_a_tie_is(line, ties):
    assert ", ".join(" ".join(tie[:3]) for tie in ties_in(line, {"pat"}, is_relation=True)) == ties


@pytest.mark.parametrize(
    ("food", "shunned", "how"),
    [
        ("roast partridge", "meat", "is"),
        ("brie", "lactose", "is"),
        ("shrimp", "shellfish", "is"),
        ("peanut butter", "nuts", "is"),
        ("satay", "peanuts", "usually"),
        ("mushroom lasagne", "dairy", "usually"),
        ("mushroom lasagne", "meat", None),
        ("peanut butter", "dairy", None),
        ("oat milk", "milk", None),
        ("tuna steak", "meat", None),
        ("goat cheese", "meat", None),
        ("gluten-free bread", "gluten", None),
        ("ginger beer", "alcohol", None),
        ("nutmeg", "nuts", None),
        ("walnuts", "peanuts", None),
    ],
)
def test_what_a_food_holds(food, shunned, how):
    found = holds(food, shunned)
    assert (found and ("is" if found.is_sure else "usually")) == how


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("40 quid", "40", "£"),
        ("€1,200.50 for the flat", "1200.5", "€"),
        ("a hundred", "100", ""),
        ("a fiver", "5", "£"),
    ],
)
def test_sums(text, amount, currency):
    assert sum_in(text) == (Decimal(amount), currency)
    assert sum_in("2 books") is None


def test_intervals():
    said = ("every other week", "monthly", "twice a year", "30d", "P3M", "never")
    assert [interval_days(one) for one in said] == [14, 30, 182, 30, 90, None]
