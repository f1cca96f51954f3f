"""The question of whom a clause is about, with the state that its answer needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Record
from notes_connector.core.proposal_forms import to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.resolver import MOST_CHOICES, Found
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Act, Intent
from notes_connector.text.words import replace_words, words_of
from notes_connector.vault.view import Person

_WRITING = (Intent.ADD, Intent.DICTATE, Intent.SET)
_UNRESOLVED = {"unresolved": True}  # so that a later "she" doesn't reach past this turn


class Who(Record):
    about: Literal["person"] = "person"
    said: str = ""  # the words that stand for the person
    spoken: bool = False
    new_name: str | None = None
    files: tuple[str, ...] = ()  # of the candidates, best first
    clauses: tuple[Clause, ...] = ()  # those that wait


def asking_who(
    clauses: Sequence[Clause], said: str, found: Found, scene: Scene, waiting: str | None = None
) -> Proposal:
    facts = [scene.words(one) for one in clauses if one.act is Act.STATE or one.intent in _WRITING]
    waiting = waiting or ", ".join(facts) or None
    if found.hidden and waiting:
        return replace(to_inbox(waiting, "The owner can file it from there.", sure=True), context=_UNRESOLVED)
    people = found.candidates[: MOST_CHOICES - bool(found.new_name)]
    labels = [_label(person, people) for person in people]
    if people:
        others = ["somebody else"] * (len(found.candidates) > len(people) and not found.new_name)
        others += [f"someone new called {found.new_name}"] * bool(found.new_name)
        text = f"Do you mean {listed([*labels, *others], 'or')}?"
        labels += [f"New: {found.new_name}"] * bool(found.new_name)
    elif found.new_name:
        text, labels = f"Shall I start a note for {found.new_name}?", ["Yes", "No"]
        if scene.turn.command.spoken:
            text += f" I have it as {'-'.join(''.join(words_of(found.new_name)).upper())}; you can spell it for me."
    else:
        who = replace_words(said, "my", "your") if words_of(said)[:1] == ("my",) else "that about"
        text = f"Who is {who}?" + " It's in your inbox for now." * bool(waiting)
    state = Who(
        said=said,
        spoken=scene.turn.command.spoken,
        new_name=found.new_name,
        files=tuple(person.file for person in found.candidates),
        clauses=tuple(replace(clause.alone(), chances={}) for clause in clauses),
    )
    choices = tuple(Choice(label=label) for label in labels)
    question = Question(text=text, choices=choices, waiting=waiting, context=state.model_dump(mode="json"))
    route = Route.RETRIEVAL if clauses[0].act is Act.ASK else Route.MEMORY
    return Proposal(route, question=question, context=_UNRESOLVED, sure=False)


def _label(person: Person, among: Sequence[Person]) -> str:
    has_namesake = sum(other.name == person.name for other in among) > 1
    return person.file.removesuffix(".md") if has_namesake else person.name
