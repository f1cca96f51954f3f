"""Frames with the slips that a model makes, and what is left of them after mending."""

import pytest

from notes_connector.core.messages import Role
from notes_connector.core.plans import Topic
from notes_connector.core.proposals import Route
from notes_connector.parse.meaning import Frame, Intent, Mention, Reading
from notes_connector.remember.cross_checks import checked
from notes_connector.remember.span_repairs import with_whole_spans
from notes_connector.vault.workspace import Workspace


@pytest.fixture
def mend(household):
    workspace = Workspace.open()

    def mended(text, *frames):
        view = workspace.view(Role.TRUSTED)
        _, placed = with_whole_spans(Reading(text, Route.MEMORY, {}, {}, frames, text), view)
        return checked(placed, text, view)

    yield mended
    workspace.close()


def fact(topic, item, who="Greta"):
    return Frame(Intent.FACT, (Mention(who),), Topic(topic), item)


@pytest.mark.parametrize(
    ("text", "read", "meant"),
    [
        ("Greta is mad about figs", [("dislike", "figs")], [("like", "figs")]),
        (
            "Greta isn't keen on figs or dill",
            [("like", "figs"), ("like", "dill")],
            [("dislike", "figs"), ("dislike", "dill")],
        ),
        (
            "Greta likes figs but not dill",
            [("like", "figs"), ("like", "dill")],
            [("like", "figs"), ("dislike", "dill")],
        ),
        ("Greta has never liked figs", [("detail", "never liked figs")], [("dislike", "figs")]),
        ("Greta says dill is really yucky", [("like", "dill")], [("dislike", "dill")]),
        ("Greta thinks figs taste lush", [("dislike", "figs")], [("like", "figs")]),
        ("Greta says dill isn't yucky", [("like", "dill")], [("like", "dill")]),
        ("Greta doesn't think figs are tasty", [("dislike", "figs")], [("dislike", "figs")]),
        ("Greta likes steak well done", [("like", "steak well")], [("like", "steak well done")]),
        ("Greta likes steak medium rare", [("like", "steak")], [("like", "steak medium rare")]),
        ("Greta gets seasick on boats", [("dislike", "boats")], [("detail", "Greta gets seasick on boats")]),
        ("I don't think Greta likes figs", [("dislike", "figs")], [("dislike", "figs")]),
        ("Greta likes figs, no, she hates them", [("dislike", "figs")], [("dislike", "figs")]),
        ("Greta doesn't just like figs", [("like", "figs")], [("like", "figs")]),
        ("Greta doesn't mind figs", [("dislike", "figs")], [("detail", "Greta doesn't mind figs")]),
        ("Greta likes smoked eel", [("like", "smoked"), ("like", "eel")], [("like", "smoked eel")]),
        ("Greta likes jam on toast", [("like", "jam"), ("like", "toast")], [("like", "jam on toast")]),
        ("Greta likes the band Low", [("like", "the"), ("like", "Low")], [("like", "Low")]),
        (
            "greta likes figs plums and pears",
            [("like", "figs"), ("like", "plums"), ("like", "pears")],
            [("like", "figs"), ("like", "plums"), ("like", "pears")],
        ),
        ("Greta never drives", [("detail", "drives")], [("detail", "never drives")]),
        ("Eggs give Greta a rash", [("dislike", "Eggs")], [("detail", "Eggs give Greta a rash")]),
    ],
)
def test_plain_words_overrule_a_slip_and_leave_the_rest(mend, text, read, meant):
    assert [(frame.topic, frame.item) for frame in mend(text, *(fact(*one) for one in read))] == meant


def test_a_name_that_was_cut_short_is_made_whole(mend):
    for cut in ("Sam", "Lindqvist"):
        (frame,) = mend("Sam Lindqvist likes figs", fact("like", "figs", who=cut))
        assert frame.people[0].words == "Sam Lindqvist"


def test_a_hedge_that_was_missed_is_kept(mend):
    assert mend("Greta used to like figs", fact("like", "figs"))[0].hedge == "used to"


@pytest.mark.parametrize(
    ("text", "is_in_doubt"),
    [
        ("Greta has never liked anything more than figs", True),
        ("Greta didn't like figs until now", True),
        ("Greta couldn't love figs more", True),
        ("Greta doesn't like figs any more", False),
        ("Greta has never liked figs", False),
    ],
)
def test_a_denial_that_later_words_may_reverse_leaves_the_side_in_doubt(mend, text, is_in_doubt):
    (frame,) = mend(text, fact("dislike", "figs"))
    assert (frame.topic_confidence == 0) is is_in_doubt


def test_a_clause_without_an_item_takes_the_last(mend):
    assert mend("Greta likes figs. Bartek hates them.", fact("like", "figs"))[1] == fact("dislike", "figs", "Bartek")


@pytest.mark.parametrize(
    ("text", "key", "value", "stands"),
    [
        ("Greta's number is 555 0123", "phone", "555 0123", True),
        ("Greta's policy number is 555 0123", "phone", "555 0123", False),
        ("Greta's work phone is 555 0123", "phone", "555 0123", False),
        ("Greta's brithday is 3 May", "birthday", "3 May", True),
        ("Greta's exam is 3 May", "birthday", "3 May", False),
        ("Greta lives in Hull", "address", "Hull", False),
    ],
)
def test_a_property_is_set_only_if_the_sentence_names_it(mend, text, key, value, stands):
    (frame,) = mend(text, Frame(Intent.PROPERTY, (Mention("Greta"),), item=value, property=key))
    assert (frame.property, frame.item) == ((key, value) if stands else (None, text))
