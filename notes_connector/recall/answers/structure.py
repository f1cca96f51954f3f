"""Chooses the kind of answer that a plan calls for, and finds the notes that it is about."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply
from notes_connector.core.plans import Ask, Topic
from notes_connector.memory.kinship import role_at
from notes_connector.memory.sections import SIDES
from notes_connector.recall.answers import details, lists, past, property_answers, whether, who
from notes_connector.recall.answers.inquiry import Asking, Subject, unknown
from notes_connector.remember.property_values import standard_key
from notes_connector.text.lexicon import word_set
from notes_connector.text.words import words_of
from notes_connector.vault.view import Person

_LINKS = (("with",), ("to",), ("of",))  # "is Tom friend of Rui" is about Tom


def subject_in(file: str, asking: Asking) -> Subject | None:
    view = asking.turn.view
    if (note := view.read(file)) is None:
        return None
    person = view.person_at(file)
    return Subject(note, person, view, is_speaker=[person] == view.people_named(asking.speaker))


def about_everyone(asking: Asking, narrowed: Callable[[str], Iterable[Person]]) -> Reply:
    """`narrowed` gives the people whose notes may hold some words, to save reading them all."""
    plan = asking.plan
    if plan.ask is Ask.NEXT_BIRTHDAY or standard_key(plan.property or "") == "birthday":
        return property_answers.whose_birthday(
            asking, _subjects(narrowed("birthday birthdate birth dob born bday"), asking)
        )
    if not plan.item:
        return unknown()
    return who.who(asking, _subjects(narrowed(plan.item), asking))


def about_nobody(asking: Asking) -> Reply:
    """Where the plan's note isn't there, or is hidden, which must look the same."""
    plan = asking.plan
    if len(people := asking.turn.view.people_named(plan.person or "")) > 1:
        return unknown(
            f"that could be {listed([person.name for person in people[:3]], 'or')}", "ask with the full name"
        )
    return unknown(f"you have no note for {name}" if (name := plan.person or plan.file) else "")


def about_one(asking: Asking, subject: Subject) -> Reply:
    plan = asking.plan
    if _is_about_a_relative(asking, subject):
        return unknown()
    if plan.property:
        return property_answers.tell_property(asking, subject)
    if plan.location or (plan.ask in (Ask.SECTION, Ask.BRIEFING) and not subject.person and not plan.topic):
        return lists.read_out(subject, plan.location)
    if plan.ask is Ask.WHETHER and plan.item:
        return whether.whether(asking, subject)
    if plan.ask is Ask.GIFTS or plan.topic is Topic.GIFT:
        return lists.suggest_gifts(subject)
    if plan.ask is Ask.LAST_TALK or plan.topic is Topic.CONVERSATION:
        return past.last_talks(asking, subject)
    if plan.topic in SIDES and plan.ask is Ask.SECTION:
        return lists.list_tastes(asking, subject, plan.topic)
    return _about_details(asking, subject)


def _about_details(asking: Asking, subject: Subject) -> Reply:
    plan = asking.plan
    if subject.person and (aspect := details.aspect_asked(asking, subject)):
        return details.tell_aspect(subject, aspect)
    if plan.ask is Ask.BRIEFING or (plan.ask is Ask.SECTION and not (plan.topic or plan.item or plan.category)):
        return unknown() if _asks_one_thing(asking, subject) else details.brief(asking, subject)
    if plan.ask is Ask.SECTION and plan.topic and not (plan.item or plan.category):
        return unknown() if _asks_one_thing(asking, subject) else details.tell_topic(subject, plan.topic)
    return unknown()


def _subjects(people: Iterable[Person], asking: Asking) -> Iterator[Subject]:
    return (subject for person in people if (subject := subject_in(person.file, asking)))


def _asks_one_thing(asking: Asking, subject: Subject) -> bool:
    """Whether a question that was taken to ask for everything is as pointed as "what is Tom's shoe size"."""
    said, names = words_of(asking.question), _names(subject)
    owned = {after for word, after in pairwise(said) if word not in names and word[:-1] in names}
    if subject.is_speaker and said and names.isdisjoint(said) and "myself" not in said and "my" not in said:
        return True
    pointed = not {"when", "whens", "where", "wheres", "why"}.isdisjoint(said)
    return pointed or (said[:1] in (("what",), ("whats",)) and bool(owned - word_set("recall/questions.everything")))


def _names(subject: Subject) -> set[str]:
    return set(words_of(" ".join((subject.person.name, *subject.person.aliases)))) if subject.person else set()


def _is_about_a_relative(asking: Asking, subject: Subject) -> bool:
    """What Tom's note says of Tom is no answer about "Tom's brother"."""
    if asking.plan.topic is Topic.RELATIONSHIP:
        return False
    said = words_of(asking.question)
    names = _names(subject)
    roles = (role_at(said, at + 1) for at, word in enumerate(said) if word in names or word[:-1] in names)
    return any(role and role[0].name != "spouse" and said[role[1] :][:1] not in _LINKS for role in roles)
