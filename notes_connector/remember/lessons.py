"""Learns from corrections, and finds the lesson that bears on an item."""

from collections.abc import Iterable

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.plans import Topic
from notes_connector.core.proposals import Lesson
from notes_connector.memory.resolver import is_pronoun
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.memory.ties import role_at
from notes_connector.parse.labels import Category
from notes_connector.text.lexicon import word_set
from notes_connector.text.things import same_thing
from notes_connector.text.words import words_of

SIMILAR = 0.55
NO_SUBHEADING = "no subheading"


def heading_lesson(item: str, topic: Topic, heading: str) -> Lesson:
    """That things like this, said as this topic, go under that heading."""
    summary = f"Things like “{item}” go under {heading}."
    return Lesson(kind="heading", key=item, value={"topic": topic.value, "heading": heading}, summary=summary)


def learned_heading(lessons: Iterable[Lesson], item: str, topic: Topic, certain: Category | None) -> str | None:
    """`certain` is a category beyond doubt: that Cream is a band must not move ice cream."""
    fitting = [lesson for lesson in lessons if _bears_on(lesson, topic)][::-1]
    if same := next((lesson for lesson in fitting if same_thing(item, lesson.key)), None):
        return str(same.value["heading"])
    if certain:
        fitting = [one for one in fitting if read_heading(one.value["heading"]).categories <= {certain}]
    if not fitting:
        return None
    likeness = shared_encoder().vectors([lesson.key.lower() for lesson in fitting]) @ shared_encoder().vector(
        item.lower()
    )
    return str(fitting[int(likeness.argmax())].value["heading"]) if likeness.max() >= SIMILAR else None


def _bears_on(lesson: Lesson, topic: Topic) -> bool:
    """What kind of thing something is holds for both sides; that it makes a good gift doesn't."""
    taught = Topic(lesson.value["topic"])
    return taught is topic or ({taught, topic} <= set(SIDES) and read_heading(lesson.value["heading"]).topic is None)


def name_lessons(said: str, subject: Subject, scene: Scene, *, spoken: bool) -> tuple[Lesson, ...]:
    """What is learned from being told whom these words meant: a sound, or whose relation it is."""
    words = words_of(said)
    if not words or is_pronoun(said) or words == words_of(subject.name) or scene.find(said).is_shared:
        return ()
    value = {"name": subject.name, "file": subject.file or scene.workspace.vault.new_person_file(subject.name)}
    key = " ".join(words)
    if role_at(words, int(words[0] in word_set("people.possessives"))):
        value["by"] = scene.turn.command.sender.name
        return (Lesson(kind="relation", key=key, value=value, summary=f"“{said}” means {subject.name}."),)
    if spoken and not scene.view.people_named(said):
        return (Lesson(kind="sound", key=key, value=value, summary=f"“{said}” is how {subject.name} sounds."),)
    return ()
