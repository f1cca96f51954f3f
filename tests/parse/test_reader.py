"""Sentence in, meaning out, through the models that ship."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notes_connector.core.proposals import Route
from notes_connector.parse.meaning import Intent
from notes_connector.parse.reader import Reader

NAMES = ("Abeera", "Tom Baker", "Yuki", "Will", "Rose", "Mama")

FACTS = {
    "Hey Google, in my notes, remember that Abeera likes swiss cheese": ["Abeera like: swiss cheese"],
    "Mama doesn't like carrots": ["Mama dislike: carrots"],
    "Yuki can't get enough of plums": ["Yuki like: plums"],
    "Opera isn't really Yuki's thing": ["Yuki dislike: Opera"],
    "Will likes rose lemonade": ["Will like: rose lemonade"],
    "I like oolong": ["I like: oolong"],
    "Yuki loves mac and cheese": ["Yuki like: mac and cheese"],
    "Tom and Yuki love karaoke": ["Tom+Yuki like: karaoke"],
    "Tom likes figs and jazz, but hates cilantro": ["Tom like: figs", "Tom like: jazz", "Tom dislike: cilantro"],
    "Tom likes tea and Yuki hates rain": ["Tom like: tea", "Yuki dislike: rain"],
    "Tom likes tea, no, coffee": ["Tom like: coffee"],
    "Tom is allergic to peanuts": ["Tom detail: is allergic to peanuts"],
    "Tom is not allergic to cats": ["Tom detail: is not allergic to cats"],
    "Tom doesn't hate olives": ["Tom detail: doesn't hate olives"],
    "Tom has a dog called Rex": ["Tom detail: has a dog called Rex"],
    "An important detail about Harshini is that she is roommates with Ananya": [
        "Harshini relationship: is roommates with Ananya"
    ],
    "I talked with Tom about moving to Lisbon": ["Tom conversation: moving to Lisbon"],
    "Get Tom a chess set for his birthday": ["Tom gift: a chess set"],
}

FIELDS = {
    "Tom likes coffee but only iced": {"item": "coffee", "qualifier": "but only iced"},
    "I think he likes gin": {"item": "gin", "hedge": "I think"},
    "He used to like golf": {"item": "golf", "hedge": "used to", "topic": "like"},
    "Abeera doesn't like swiss cheese any more": {"item": "swiss cheese", "topic": "dislike", "changed": True},
    "Yesterday I chatted with Yuki about her thesis": {"item": "her thesis", "when": "Yesterday"},
    "Tom's birthday is March 14 1994": {"intent": "property", "property": "birthday", "item": "March 14 1994"},
    "Yuki's email is yuki at example dot com": {"property": "email", "item": "yuki at example dot com"},
    "Set Tom's company to Acme": {"intent": "property", "property": "company", "item": "Acme"},
    "Under Travel in Tom's note put Lisbon in May": {"intent": "add", "heading": "Travel", "item": "Lisbon in May"},
    "Add oat milk to my shopping list": {"intent": "add", "note": "shopping list", "item": "oat milk"},
    "Add to today's note: called the plumber": {"intent": "add", "daily": True, "item": "called the plumber"},
    "Tick off oat milk": {"intent": "tick", "item": "oat milk"},
    "Make a note called Garden": {"intent": "create", "note": "Garden"},
    "The spare key is under the blue pot": {"intent": "loose", "item": "The spare key is under the blue pot"},
    "Forget that Abeera likes swiss cheese": {"intent": "forget", "topic": "like", "item": "swiss cheese"},
    "And dates": {"intent": "more", "item": "dates"},
    "What about Tom": {"intent": "same_for"},
    "Oops, that was for Yuki": {"intent": "fix_person"},
    "No, I said plums": {"intent": "fix_item", "item": "plums"},
    "No, that's music": {"intent": "fix_place", "heading": "music"},
    "Scratch that": {"intent": "undo"},
    "Say that again": {"intent": "repeat"},
    "Stop": {"intent": "stop"},
    "Save it anyway": {"intent": "keep"},
    "Does Abeera likes swiss cheese": {"intent": "ask_whether", "topic": "like", "item": "swiss cheese"},
    "Does she hate it?": {"intent": "ask_whether", "topic": "dislike", "item": "it"},
    "What food does Abeera like?": {"intent": "ask_list", "topic": "like", "category": "food"},
    "Who is allergic to nuts?": {"intent": "ask_who", "topic": "detail", "item": "is allergic to nuts"},
    "When is Tom's birthday?": {"intent": "ask_property", "property": "birthday"},
    "Whose birthday is next?": {"intent": "ask_next_birthday"},
    "What should I get Tom?": {"intent": "ask_gifts"},
    "What's on my shopping list?": {"intent": "ask_note", "note": "shopping list"},
    "Tell me about Tom": {"intent": "ask_briefing"},
    "When did I last talk to Tom?": {"intent": "ask_last_talk"},
    "What did I tell you today?": {"intent": "ask_told", "when": "today"},
    "Where is the spare key?": {"intent": "ask_search"},
    "Remind me to ring the vet tomorrow": {"intent": "action"},
    "Email Yuki that I love the scarf": {"intent": "action"},
    "Turn off the lights": {"intent": "other"},
    "Play something by Nina Simone": {"intent": "other"},
}


def as_spoken(text):
    return re.sub(r"[,.?:](?= |$)", "", text).lower()


both_ways = pytest.mark.parametrize("style", [str, as_spoken], ids=["typed", "spoken"])


reader = cache(Reader)


def read(text):
    return reader().read(text, NAMES)


@both_ways
@pytest.mark.parametrize("sentence", FACTS)
def test_facts(sentence, style):
    frames = read(style(sentence)).frames
    said = [f"{'+'.join(person.words for person in frame.people)} {frame.topic}: {frame.item}" for frame in frames]
    assert said == [fact if style is str else fact.lower() for fact in FACTS[sentence]]
    assert {frame.intent for frame in frames} == {Intent.FACT}


@both_ways
@pytest.mark.parametrize("sentence", FIELDS)
def test_fields(sentence, style):
    (frame,) = read(style(sentence)).frames
    wanted = {name: style(value) if isinstance(value, str) else value for name, value in FIELDS[sentence].items()}
    assert {name: getattr(frame, name) for name in wanted} == wanted


def test_a_relatives_taste_is_a_detail():
    (frame,) = read("Tom's brother likes jazz").frames
    assert [(person.words, person.relative) for person in frame.people] == [("Tom", "brother")]
    assert (frame.topic, frame.item) == ("detail", "likes jazz")


def test_a_question_mark_makes_a_question():
    assert read("Tom likes figs").route is Route.MEMORY
    assert read("Tom likes figs?").intent is Intent.ASK_WHETHER


def test_what_is_to_be_remembered_is_never_for_someone_else():
    reading = read("in my notes, write down turn off the lights")
    assert (reading.route, reading.explicit, reading.content) == (Route.MEMORY, True, "turn off the lights")
    assert not read("do you remember what Tom likes").explicit


def test_long_dictation_is_kept_to_its_last_word():
    passage = " ".join(f"The roofer came on day {day} and found more loose tiles." for day in range(60))
    (frame,) = read(f"Take this down: {passage}").frames
    assert (frame.intent, frame.item) == (Intent.DICTATE, passage)


def test_a_list_too_long_to_read_is_kept_whole():
    sentence = "Tom likes " + ", ".join(["figs", "plums", "jazz"] * 60) + " but hates liver"
    (frame,) = read(sentence).frames
    assert (frame.intent, frame.item) == (Intent.LOOSE, sentence)


@pytest.mark.parametrize("text", ["", "  ", "?!", "\x00", "\u0301", "\ud800"])
def test_text_without_words_is_not_for_us(text):
    assert read(text).intent is Intent.OTHER


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30), st.sampled_from(["{}", "Tom likes {}", "{} hates tea", "add {} to my list"]))
def test_any_text_is_read_and_nothing_is_invented(words, form):
    text = form.format(words)
    reading = read(text)
    assert sum(reading.routes.values()) == pytest.approx(1, abs=1e-3)
    assert reading.content in text
    for frame in reading.frames:
        assert 0 <= frame.confidence <= 1.001
        assert all(person.words in text for person in frame.people)
        assert all(word in text for word in (frame.item or "").split())
