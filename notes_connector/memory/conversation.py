"""What one turn leaves for the next: who was spoken of, and what was filed or asked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from notes_connector.core.messages import Record, Status
from notes_connector.journal.entries import Entry
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person

_FOLLOW_UPS = (Intent.MORE, Intent.SAME_FOR, Intent.FIX_ITEM, Intent.FIX_PERSON)


def plans_of(entry: Entry) -> tuple[dict[str, Any], ...]:
    return entry.reply.plans if entry.reply else ()


def people_spoken_of(turn: Turn) -> Iterator[list[Person]]:
    """For each earlier turn that was about somebody, latest first, those people, the last named first.

    An empty list stands for someone who has no note, so that "she" doesn't reach past her to somebody else.
    """
    for entry in turn.recent:
        plans = [plan for plan in plans_of(entry) if plan.get("person")]
        files = [*entry.files, *(plan["file"] for plan in plans_of(entry) if plan.get("file"))]
        people = [person for file in files if (person := turn.view.person_at(file))]
        people += [named[0] for plan in plans if len(named := turn.view.people_named(plan["person"])) == 1]
        if not people and not plans and entry.reply and entry.reply.status == "answered":
            people = [person for source in entry.reply.sources if (person := turn.view.person_at(source.file))]
        if people or plans or entry.context.get("unresolved"):
            yield list(dict.fromkeys(reversed(people)))


def last_thing(turn: Turn) -> str | None:
    """What "it" means: the item of the turn before, if that had just one."""
    items = {item for clause in recalled(turn) for item in clause.items}
    return items.pop() if len(items) == 1 else None


def last_task(turn: Turn) -> str | None:
    """The task that the turn before added or moved, if that was just one."""
    entry = last_entry(turn)
    plans = [plan for plan in plans_of(entry) if plan.get("task")] if entry else []
    return str(plans[0].get("item") or plans[0]["task"]) if len(plans) == 1 else None


class Recap(Record):
    """The clauses that a turn carried out, with their subjects settled, as its entry's context keeps them."""

    clauses: tuple[Clause, ...] = ()

    @classmethod
    def of(cls, clauses: Iterable[Clause]) -> dict[str, Any]:
        recap = cls(clauses=tuple(replace(clause.alone(), chances={}) for clause in clauses))
        return recap.model_dump(mode="json", exclude_defaults=True)


def last_entry(turn: Turn) -> Entry | None:
    """The last command that did or asked something, unless it was undone."""
    for entry in turn.recent:
        if entry.reply and entry.reply.status not in (Status.IGNORED, Status.ERROR) and not entry.context.get("echo"):
            return None if entry.undone else entry
    return None


def recalled(turn: Turn) -> tuple[Clause, ...]:
    entry = last_entry(turn)
    clauses = Recap.model_validate(entry.context).clauses if entry else ()
    return tuple(clause for clause in clauses if clause.intent not in _FOLLOW_UPS)  # which would repeat without end
