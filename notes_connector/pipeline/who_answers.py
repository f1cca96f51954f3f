"""Reads whom an answer names, and carries on with the clauses that waited for it."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.proposals import Proposal, Question
from notes_connector.memory.clues import described, named_among, spelled_name
from notes_connector.memory.resolver import Found, is_pronoun
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Act, Attribute, Intent
from notes_connector.pipeline.answers import DECLINED, LONGEST_ANSWER, chosen, is_only
from notes_connector.pipeline.offline_planner import OfflinePlanner
from notes_connector.remember.lessons import name_lessons
from notes_connector.remember.who_question import Who, asking_who
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import Person

SURE_OF_A_COMMAND = 0.5  # the parser has never seen most surnames
_COMMANDS = (Intent.UNDO, Intent.STOP, Intent.REPEAT, Intent.KEEP)


def answer_to_who(question: Question, scene: Scene, planner: OfflinePlanner) -> Proposal | None:
    """`scene` holds the answer's own clauses. None if it names nobody."""
    who, said, entry = Who.model_validate(question.context), scene.said, scene.turn.asked
    if entry is None or len(words_of(said)) > LONGEST_ANSWER:
        return None
    people = [person for file in who.files if (person := scene.view.person_at(file))]
    clauses = who.clauses or planner.read(question.waiting or entry.command.text, scene.turn).clauses
    if people and who.new_name and is_only("no", said) and not scene.turn.command.answers:
        return asking_who(clauses, who.said, Found(new_name=who.new_name), scene, question.waiting)
    one = _offered(question, who, people, said) or _named(people, scene)
    meant = people if len(people) > 1 and is_only("both", said) else [one] if one else []
    if not meant:
        return None
    means = tuple(one if isinstance(one, str) else one.file for one in meant)
    settled = tuple(_pinned(clause, who.said, means) for clause in clauses)
    lessons = name_lessons(who.said, scene.subject(meant[0]), scene, spoken=who.spoken) if len(meant) == 1 else ()
    return replace(planner.plan(replace(scene, clauses=settled)), lessons=lessons)


def _pinned(clause: Clause, mention: str, means: tuple[str, ...]) -> Clause:
    open_ones = [span for span in clause.people if not span.means and words_of(span.mention) == words_of(mention)]
    return clause.with_spans(*(replace(span, means=means) for span in open_ones), without=open_ones)


def _offered(question: Question, who: Who, people: Sequence[Person], said: str) -> Person | str | None:
    offered: list[Person | str] = [*people[: len(question.choices) - bool(who.new_name)], *filter(None, [who.new_name])]
    choice = chosen(said, question)
    if choice in question.choices and choice != DECLINED and (at := question.choices.index(choice)) < len(offered):
        return offered[at]
    if is_only("yes", said) and offered and len(people) <= 1:
        return offered[0]
    words = [word for word in words_of(said) if not lexicon("conversation.no").label([word])]
    return who.new_name if is_only("new", " ".join(words)) else None


def _named(people: Sequence[Person], scene: Scene) -> Person | str | None:
    spans, clause = Spans(scene.said), scene.clauses[0]
    if name := spelled_name(spans.words):
        known = scene.view.people_named(name)
        return known[0] if len(known) == 1 else None if known else name
    mentions = [span.text for span in clause.people if span.text and not is_pronoun(span.text)]
    if spans.words[:2] in (("i", "mean"), ("i", "meant")) and mentions[:1] in (["I"], ["i"]):
        mentions = mentions[1:]
    if clause.intent is Intent.FIX_PERSON and mentions and not is_negated(scene.said.lower().removeprefix("no")):
        spans = Spans(mentions[0])
    skipped = word_set("conversation.padding") | {"no", "nope", "neither", "yes"}
    kept = [at for at, word in enumerate(spans.words) if word not in skipped]
    if not kept or (clause.intent in _COMMANDS and clause.confidence > SURE_OF_A_COMMAND):
        return None
    name = spans.text_of(kept[0], kept[-1] + 1).rstrip(".!?")
    if person := named_among(name, people):
        return person
    is_fragment = _is_a_fragment(clause, mentions) or len(spans.words) <= 2
    describes = is_fragment or lexicon("conversation.describing").labels(scene.said)
    if people and describes and (person := described(scene.said, people, scene.view)):
        return person
    if len(kept) > 3 or not is_fragment:
        return None
    found = scene.find(name)
    is_bare_name = (
        not people and name.istitle() and len(kept) == len(spans.words) and clause.intent is not Intent.SMALL_TALK
    )
    is_new_name = found.sure and (name in mentions or is_bare_name) and not scene.turn.command.spoken
    return found.person or (found.new_name if is_new_name else None)


def _is_a_fragment(clause: Clause, mentions: Sequence[str]) -> bool:
    """Such as "my manager" or "from work", which is no command of its own."""
    if clause.intent is Intent.FACT:
        return clause.attribute not in (Attribute.LIKE, Attribute.DISLIKE, Attribute.WISH) and not mentions
    return clause.act is Act.SMALL_TALK or clause.intent.startswith(("fix_", "same_", "more", "loose"))
