"""What one turn leaves for the next: who was spoken of, and what was filed or asked."""

from collections.abc import Iterator
from typing import Any

from notes_connector.journal.entries import Entry
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person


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
    plans = plans_of(turn.recent[0]) if turn.recent else ()
    items = {
        plan["item"] for plan in plans if plan.get("item") and plan["type"] != "inbox" and not plan.get("property")
    }
    return str(items.pop()) if len(items) == 1 else None
