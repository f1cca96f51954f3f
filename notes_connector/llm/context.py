"""What the LLM is told about a sentence, all of it read through a view with nothing private in it."""

from dataclasses import dataclass, field
from typing import Any

from notes_connector.core.proposals import Proposal
from notes_connector.llm.failures import Ungrounded
from notes_connector.markdown.outline import Outline
from notes_connector.memory.resolver import is_pronoun
from notes_connector.memory.scene import Scene, Subject
from notes_connector.text.lexicon import word_set
from notes_connector.text.names import fold, title_of
from notes_connector.text.words import word_runs
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault
from notes_connector.vault.view import Person

MOST_NOTES = 6
MOST_HEADINGS = 60
LONGEST_HEADING = 80
MOST_TURNS = 3


def plans_in(proposal: Proposal, *, choices: bool) -> list[dict[str, Any]]:
    offered = proposal.question.choices if choices and proposal.question else ()
    plans = [*(plan.to_json() for plan in proposal.plans), *(proposal.reply.plans if proposal.reply else ())]
    return plans + [plan for choice in offered for plan in choice.plans]


def touches_private(turn: Turn, vault: Vault, offline: Proposal) -> bool:
    """Whether the sentence names, is bound for or goes on from anything private. Then the sentence is private too."""
    public, said = vault.public, turn.command.text
    for plan in plans_in(offline, choices=True):
        if plan.get("private") or not public.can_see_heading(plan.get("location", ())):
            return True
        if "file" in plan and not public.can_see(plan["file"]):
            return True
    runs = {run for _, _, run in word_runs(said)}
    asked = (offline.question, turn.asked.question if turn.asked else None)
    if any(question and question.private for question in asked) or "privately" in runs:
        return True
    if vault.mentions_private(said) or not public.can_see_heading(tuple(runs)) or any(map(vault.is_private_name, runs)):
        return True
    last = turn.recent[0] if turn.recent and any(map(is_pronoun, runs)) else None
    return last is not None and (last.private or not all(map(public.can_see, last.files)))


@dataclass
class Briefing:
    """The people and notes that a sentence may mean. A plan may go only to one that it surely means."""

    scene: Scene
    offline: Proposal
    sure: dict[Person, str] = field(default_factory=dict)  # with the words that named them
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._find_names()
        view = self.scene.view
        for plan in plans_in(self.offline, choices=False):
            if person := view.person_at(plan.get("file", "")):
                self.sure.setdefault(person, "")
            elif "file" in plan and plan["file"] not in self.notes:
                self.notes.insert(0, plan["file"])

    @property
    def names_somebody(self) -> bool:
        return any(words not in word_set("people.self") for words in self.sure.values())

    def facts(self) -> dict[str, object]:
        view = self.scene.view
        people = [
            {"person": person.name, "called": words or person.first_name, "headings": self._headings(person.file)}
            for person, words in list(self.sure.items())[:MOST_NOTES]
        ]
        facts = {
            "now": f"{self.scene.now:%A %Y-%m-%d %H:%M}",
            "date_order": self.scene.workspace.settings.date_order,
            "earlier": self._earlier(),
            "people": people,
            "notes": [{"file": file, "headings": self._headings(file)} for file in self.notes[:MOST_NOTES]],
            "headings_of_a_new_person": None if self.names_somebody else _paths(view.template_outline()),
            "said": self.scene.said,
        }
        return {name: value for name, value in facts.items() if value}

    def subject(self, name: str) -> Subject:
        """The person whom the LLM calls this. It never gets to choose between two that fit."""
        fitting = [p for p in self.sure if fold(name) in map(fold, (p.name, p.first_name, self.sure[p], *p.aliases))]
        if len(fitting) == 1:
            return self.scene.subject(fitting[0])
        if not fitting and fold(name) in {run for _, _, run in word_runs(self.scene.said)}:
            found = self.scene.find(name)
            if found.person:
                return self.scene.subject(found.person)
            if found.sure and found.new_name and (found.is_speaker or self._may_be_new(name)):
                return self.scene.subject(found.new_name)
        raise Ungrounded("the sentence doesn't surely name that person")

    def note(self, name: str) -> str:
        wanted = fold(title_of(name))
        files = [*self.notes, *(person.file for person in self.sure)]
        fitting = [file for file in files if file == name] or [file for file in files if fold(title_of(file)) == wanted]
        if len(set(fitting)) != 1:
            raise Ungrounded("the sentence doesn't name that note")
        return fitting[0]

    def _may_be_new(self, name: str) -> bool:
        """A note is made only for a typed name that the offline planner also took for one, or that has a capital."""
        named = (plan.get("person", "") for plan in plans_in(self.offline, choices=True))
        is_name = fold(name) in map(fold, named) or (name[:1].isupper() and name in self.scene.said[1:])
        return is_name and not self.scene.turn.command.spoken

    def _find_names(self) -> None:
        view = self.scene.view
        taken: set[int] = set()
        for start, end, run in word_runs(self.scene.said):
            if not taken.isdisjoint(range(start, end)):
                continue
            is_relative = end - start == 2 and run.startswith("my ")
            if view.people_named(run) or is_relative or is_pronoun(run) or run in word_set("people.self"):
                found = self.scene.find(run)
                taken.update(range(start, end) if found.candidates else ())
                self.sure |= {person: run for person in found.candidates if found.sure and person not in self.sure}
            elif files := view.titles().get(run):
                self.notes += [file for file in files if file not in self.notes]

    def _headings(self, file: str) -> list[list[str]]:
        note = self.scene.view.read(file)
        return _paths(note.outline) if note else []

    def _earlier(self) -> list[dict[str, str]]:
        """Only turns that the LLM has seen already, and only replies that were its own."""
        seen = [entry for entry in self.scene.turn.recent[:MOST_TURNS] if entry.disclosed and entry.reply]
        return [
            {"said": entry.command.text}
            | ({"you": entry.reply.text} if entry.reply and entry.context.get("chat") else {})
            for entry in reversed(seen)
        ]


def _paths(outline: Outline) -> list[list[str]]:
    """In the very form that a plan's location takes, so that a small model need only copy one."""
    return [[name[:LONGEST_HEADING] for name in section.path] for section in outline.sections[1 : MOST_HEADINGS + 1]]
