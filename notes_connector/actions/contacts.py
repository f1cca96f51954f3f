"""Turns people's names into the addresses that their notes hold."""

from collections.abc import Sequence

from notes_connector.actions.open_request import MissingAddress
from notes_connector.actions.request import Request, changed, choice
from notes_connector.core.errors import NotesError
from notes_connector.core.plans import ActionPlan
from notes_connector.core.regexes import regex
from notes_connector.memory.resolver import MOST_CHOICES, find_people
from notes_connector.text.numbers import email_address
from notes_connector.vault.view import Person, View

ADDRESS = regex(r"[A-Za-z0-9_][A-Za-z0-9._%+'=-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+")
_FIELDS = ("to", "cc", "guests")


def addresses_of(person: Person, view: View) -> list[str]:
    """Those under a plain `email` come before those under such as `work email`."""
    note = view.read(person.file)
    keys = sorted((key for key in note.properties if "mail" in key), key=len) if note else []
    values = [value for key in keys if note for value in note.properties[key].values]
    return list(dict.fromkeys(address for value in values for address in ADDRESS.findall(value)))


def address_in(words: str) -> str | None:
    """The address that these words are, typed or spoken."""
    words = words.strip(" <>.,")
    found = ADDRESS.fullmatch(words) or ADDRESS.fullmatch(email_address(words) or "")
    return found[0] if found else None


def with_addresses(plan: ActionPlan, request: Request) -> ActionPlan:
    """The plan with an address in place of each name. It asks rather than guess whose, or what it is."""
    for field in _FIELDS:
        for name in getattr(plan, field, ()):
            plan = renamed(plan, name, [address_in(name) or _look_up(name, plan, request)])
    return plan


def renamed(plan: ActionPlan, name: str, others: Sequence[str]) -> ActionPlan:
    def swap(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(new for old in names for new in (others if old == name else [old])))

    return changed(plan, **{field: swap(getattr(plan, field)) for field in _FIELDS if hasattr(plan, field)})


def require_addresses(names: Sequence[str]) -> None:
    """What was confirmed is what is sent, so a name is never looked up after the yes."""
    for name in names or ["nobody"]:
        if not ADDRESS.fullmatch(name):
            raise NotesError(f"“{name}” isn't an email address, so nothing was sent.", "Ask again with the address.")


def _look_up(name: str, plan: ActionPlan, request: Request) -> str:
    view, found = request.turn.view, find_people(name, request.turn)
    if found.person and (addresses := addresses_of(found.person, view)):
        return addresses[0]
    if found.candidates and not found.person:
        people = found.candidates[:MOST_CHOICES]
        choices = [
            choice(person.name, renamed(plan, name, addresses_of(person, view)[:1] or [person.name]))
            for person in people
        ]
        question = f"Do you mean {' or '.join(person.name for person in people)}?"
        raise MissingAddress(question, plan, name, choices=choices)
    whose = found.person.name if found.person else name
    file = found.person.file if found.person else None
    raise MissingAddress(f"I have no email address for {whose}. What is it?", plan, name, file)
