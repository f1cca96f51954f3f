"""Reads the answer to an open question: a name, a number, a description, a spelling, a yes or a no."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.plan_types import parse_plan
from notes_connector.core.proposal_forms import doing, ignoring, joined
from notes_connector.core.proposals import Choice, Proposal, Question
from notes_connector.journal.entries import Entry
from notes_connector.memory.clues import described, named_among, spelled_name
from notes_connector.memory.resolver import Found, is_pronoun
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import read_heading
from notes_connector.parse.meaning import Intent, Reading
from notes_connector.remember.errands import Errand
from notes_connector.remember.lessons import name_lessons
from notes_connector.remember.subjects import asking_who, for_subject
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import detail_words, is_negated
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import Person

LONGEST_ANSWER = 24
# What a fragment such as "my manager" is taken for. Any other intent is a command of its own.
_FRAGMENTS = {
    Intent.OTHER,
    Intent.LOOSE,
    Intent.MORE,
    Intent.SAME_FOR,
    Intent.FIX_PERSON,
    Intent.FIX_ITEM,
    Intent.FIX_PLACE,
}


def read_answer(asked: Entry, reading: Reading, scene: Scene) -> Proposal | None:
    """None if the words are no answer, so that they are taken as a new command."""
    question = asked.question
    if question is None or question.asker != "planner" or len(words_of(scene.said)) > LONGEST_ANSWER:
        return None
    if question.context.get("about") == "person":
        answer = _who(question, reading, scene)
    else:
        choice = _by_position(question, scene.said) or _by_words(question, reading, scene.said)
        answer = _choosing(choice, question) if choice else None
    if answer is None and _is_only("no", scene.said):
        answer = _choosing(Choice(label="No"), question)
    return answer and replace(answer, settles=asked.command.id)


def _substance(said: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(said) if word not in word_set("conversation.padding"))


def _is_only(kind: str, said: str) -> bool:
    words = words_of(said)
    hits = list(lexicon(f"conversation.{kind}").find(words))
    rest = [word for at, word in enumerate(words) if not any(hit.start <= at < hit.end for hit in hits)]
    return bool(hits) and set(rest) <= word_set("conversation.padding")


def _choosing(choice: Choice, question: Question) -> Proposal:
    if choice.plans:
        return replace(doing(*map(parse_plan, choice.plans)), lessons=choice.lessons)
    return ignoring("All right. It stays in your inbox." if question.waiting else "All right, I won't.")


def _position(said: str, count: int) -> int | None:
    position = (
        "0"
        if words_of(said) in (("one",), ("number", "one"))
        else lexicon("conversation.positions").label(_substance(said))
    )
    return int(position) % count if position and count and int(position) < count else None


def _by_position(question: Question, said: str) -> Choice | None:
    position = _position(said, len(question.choices))
    return None if position is None else question.choices[position]


def _by_words(question: Question, reading: Reading, said: str) -> Choice | None:
    choices = question.choices
    if choices and choices[0].label == "Yes":
        return choices[0] if _is_only("yes", said) else None
    if question.context.get("about") == "side":
        is_bare = len(words_of(said)) <= 5 and (reading.intent in _FRAGMENTS or words_of(said)[-1] in ("it", "them"))
        side = read_heading(said).topic if is_bare and not _is_only("no", said) and not _is_only("yes", said) else None
        return next((choice for choice in choices if side and choice.label.lower() == f"{side}s"), None)
    words = detail_words(" ".join(_substance(said)))
    fitting = [choice for choice in choices if words and words <= detail_words(choice.label)]
    return fitting[0] if len(fitting) == 1 else None


def _who(question: Question, reading: Reading, scene: Scene) -> Proposal | None:
    context, said = question.context, scene.said
    people = [person for file in context["files"] if (person := scene.view.person_at(file))]
    errands = [Errand.model_validate(errand) for errand in context["errands"]]
    waiting = replace(scene, said=question.waiting or said)
    if len(people) > 1 and _is_only("both", said):
        return joined(for_subject(errands, scene.subject(person), waiting) for person in people)
    if people and context["new_name"] and _is_only("no", said) and not scene.turn.command.answers:
        return asking_who(errands, Found(new_name=context["new_name"]), context["said"], waiting)
    meant = _offered(question, people, said) or _named(people, reading, scene)
    if meant is None:
        return None
    subject = scene.subject(meant)
    lessons = name_lessons(context["said"], subject, scene, spoken=context["spoken"])
    return replace(for_subject(errands, subject, waiting), lessons=lessons)


def _offered(question: Question, people: Sequence[Person], said: str) -> Person | str | None:
    new_name: str | None = question.context["new_name"]
    offered: list[Person | str] = [*people[: len(question.choices) - bool(new_name)], *filter(None, [new_name])]
    if (position := _position(said, len(offered))) is not None:
        return offered[position]
    if _is_only("yes", said) and offered and len(people) <= 1:
        return offered[0]
    words = [word for word in words_of(said) if not lexicon("conversation.no").label([word])]
    return new_name if _is_only("new", " ".join(words)) else None


def _named(people: Sequence[Person], reading: Reading, scene: Scene) -> Person | str | None:
    spans = Spans(scene.said)
    if name := spelled_name(spans.words):
        known = scene.view.people_named(name)
        return known[0] if len(known) == 1 else None if known else name
    if reading.intent is Intent.FIX_PERSON and (meant := reading.frames[0].people) and not is_pronoun(meant[0].words):
        spans = Spans(meant[0].words if not is_negated(scene.said.lower().removeprefix("no")) else scene.said)
    skipped = word_set("conversation.padding") | {"no", "nope", "neither", "yes"}
    kept = [at for at, word in enumerate(spans.words) if word not in skipped]
    if not kept:
        return None
    name = spans.text_of(kept[0], kept[-1] + 1).rstrip(".!?")
    if person := named_among(name, people):
        return person
    is_fragment = reading.intent in _FRAGMENTS or len(spans.words) <= 2
    describes = is_fragment or lexicon("conversation.describing").labels(scene.said)
    if people and describes and (person := described(scene.said, people, scene.view)):
        return person
    if len(kept) > 3 or not is_fragment:
        return None
    found = scene.find(name)
    is_new_name = found.sure and any(mention.words == name for mention in reading.frames[0].people)
    is_new_name |= (
        found.sure
        and not people
        and name.istitle()
        and len(kept) == len(spans.words)
        and reading.intent is not Intent.OTHER
    )
    return found.person or (found.new_name if is_new_name and not scene.turn.command.spoken else None)
