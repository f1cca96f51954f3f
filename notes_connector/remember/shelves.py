"""A book's or project's note among its neighbours, which show what keys and words to use for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from notes_connector.core.plans import MemoryPlan
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import Property, property_key
from notes_connector.memory.records import (
    ACTIVE,
    DATE_KEYS,
    DONE,
    DROPPED,
    PLANNED,
    Record,
    day_in,
    keys_like,
    neighbours,
    state_named,
    values_of,
)
from notes_connector.memory.scene import Scene
from notes_connector.remember.note_spots import spot_for_remarks
from notes_connector.remember.value_forms import in_form
from notes_connector.text.names import fold
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.view import Note

# Any word for one of these states will do for another; "blocked" and "cancelled" say more than their neighbours' may.
_INTERCHANGEABLE = (DONE, ACTIVE, PLANNED)
_TRUTHS = (("true", "false"), ("yes", "no"))


@dataclass
class Shelf:
    record: Record
    scene: Scene
    is_new: bool

    @classmethod
    def of(cls, file: str, scene: Scene) -> Self:
        if note := scene.view.read(file):
            return cls(Record(note), scene, is_new=False)
        text = scene.workspace.vault.starting_text(file, person=False, now=scene.now)
        return cls(Record(Note(file, text, parse(text), (0, 0))), scene, is_new=True)

    @cached_property
    def everyone(self) -> list[Record]:
        return [self.record, *neighbours(self.record, self.scene)]

    def key_for(self, said: str) -> Property | None:
        """The note's own, else the one that most of its neighbours have."""
        if own := self.record.find(said):
            return own
        theirs = [found for one in self.everyone[1:] if (found := one.find(said))]
        counts = Counter(found.path for found in theirs)
        return max(theirs, key=lambda found: counts[found.path], default=None)

    def has_status(self, said: str) -> bool:
        return any(fold(value) == fold(said) for one in self.everyone for value in one.values("status"))

    def setting(self, key: Property | str, said: str, *, also: bool = False) -> MemoryPlan:
        if isinstance(key, str):
            name, value, inline = key, in_form(said, (), key, self.scene), False
        else:
            is_own = _key(key) in self.record.note.properties
            name, inline = " ".join(key.path) if is_own else key.name, not is_own and "::" in key.raw
            value = in_form(said, self._examples(key), key.name, self.scene)
        file = self.record.note.file
        return MemoryPlan(file=file, property=name, item=value, also=also, inline=inline, create=self.is_new)

    def remark(self, words: str, day: date) -> MemoryPlan:
        note = self.record.note
        item, location = f"{capitalised(words)} ({day})", spot_for_remarks(note.outline)
        return MemoryPlan(file=note.file, location=location, item=item, checkbox=False, create=self.is_new)

    def standing(self, said: str, day: date, *, is_dictated: bool) -> list[MemoryPlan]:
        """The status, checkbox and date that say where it stands, of those that it or its neighbours have."""
        state, status = state_named(said), self.key_for("status")
        plans = (
            [self.setting(status, self._status(said, self._examples(status), is_dictated=is_dictated))]
            if status
            else []
        )
        names = [fold(said), *keys_like(DATE_KEYS.get(DONE if state == PLANNED else state or "", ""))]
        # Beside a status, a date or a checkbox is filled in only if the note has a place for it.
        found = (one.note.properties.get(name) for one in self.everyone[: 1 if status else None] for name in names)
        for key in {_key(key): key for key in reversed(list(filter(None, found)))}.values():
            examples = self._examples(key)
            if truths := next((pair for pair in _TRUTHS if any(fold(one) in pair for one in examples)), None):
                plans.append(self.setting(key, truths[state == PLANNED]))
            elif state in DATE_KEYS and all(map(day_in, examples)):
                is_filled = values_of(self.record.note.properties.get(_key(key)))
                plans += [self.setting(key, str(day))] * (not is_filled or _key(key).startswith("last"))
        return plans

    def _examples(self, key: Property) -> list[str]:
        """The values that it has here and nearby, as written."""
        found = (one.note.properties.get(_key(key)) for one in self.everyone)
        return [value for one in found if one and values_of(one) for value in one.values]

    def _status(self, said: str, examples: Sequence[str], *, is_dictated: bool) -> str:
        state = state_named(said)
        is_used = any(fold(plain(one)) == fold(said) for one in examples)
        alike = Counter(plain(one) for one in examples if state and state_named(plain(one)) == state)
        if state is None or (
            is_dictated and (is_used or not alike or (state not in _INTERCHANGEABLE and not _are_one(said, alike)))
        ):
            return said
        if alike:
            return alike.most_common(1)[0][0]
        known = words_of(" ".join(examples))
        verb = next((verb for verb in ("read", "watch", "play") if any(verb in word for word in known)), None)
        is_a_word = said.lower().endswith("ed") and " " not in said
        if state == ACTIVE:
            return f"{verb}ing" if verb else "in progress"
        if state == DONE:
            return {"read": "read", "watch": "watched"}.get(verb or "", said if is_a_word else "done")
        return "abandoned" if state == DROPPED and not is_a_word else said


def _key(found: Property) -> str:
    return property_key(" ".join(found.path))


def _are_one(said: str, others: Counter[str]) -> bool:
    """ "On hold" is "paused", but neither is "waiting"."""
    return all(fold(one) not in ("waiting", "blocked", "stalled") for one in (said, *others))
