"""Finds the item of a list that is to be ticked, unticked or removed, looking in the likeliest places first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from notes_connector.markdown.task_lines import schedule_of
from notes_connector.memory import known_lists
from notes_connector.memory.known_lists import SHOPPING, TODO, Place, items_at, kind_of, names_a_list
from notes_connector.memory.list_items import BUY, Fit, Item, best_fits, boxes_with, fit, items_of, telling_words
from notes_connector.memory.note_names import files_spoken_of, is_pointer, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember.clause_items import outside_items
from notes_connector.text.lexicon import word_set
from notes_connector.text.names import title_of
from notes_connector.text.numbers import number_at
from notes_connector.text.words import words_of

_BESIDE_A_NUMBER = frozenset({"the", "of", "number", "item", "items", "one", "ones", "else"})


@dataclass(frozen=True)
class Finding:
    fit: Fit
    items: list[Item]  # those that differ; of two alike, the one that is due first
    is_to_change: bool  # or else it is ticked, or unticked, already


@dataclass(frozen=True)
class ItemSearch:
    clause: Clause
    scene: Scene

    @cached_property
    def places(self) -> list[Place] | None:
        """The lists that the clause names; None if it names none."""
        items = self.clause.all(Role.ITEM)
        named = known_lists.places_named(self.clause, self.scene)
        if named is not None or (items and not outside_items(self.clause, Role.PERSON)):
            return named
        found = (self.scene.find(span.text).person for span in outside_items(self.clause, Role.PERSON))
        return [Place(person.file) for person in found if person and person.name != self.scene.view.owner] or None

    @cached_property
    def is_vague(self) -> bool:
        """Whether an item that isn't on the list named may be on another: "the list", "my tasks"."""
        said = self.clause.first(Role.NOTE)
        return self.places is None or bool(said and (is_pointer(said) or kind_of(said) == TODO))

    @cached_property
    def around(self) -> str:
        return words_outside(self.clause, Role.ITEM, Role.NOTE)

    def find(self, thing: str, *, only_to_buy: bool = False) -> Finding:
        best = Finding(Fit.NONE, [], is_to_change=False)
        for tier in self.tiers(thing):
            items = [item for item in tier if not only_to_buy or is_for_buying(item) or fit(thing, item) >= Fit.SAME]
            for is_to_change in (True, False):
                how, found = best_fits(thing, [one for one in items if self.changes(one) == is_to_change], self.around)
                how = min(how, Fit.SAME)
                if (how, is_to_change) > (best.fit, best.is_to_change) and how and (is_to_change or how is Fit.SAME):
                    best = Finding(how, _distinct(found), is_to_change)
            if best.fit is Fit.SAME and best.is_to_change:
                break
        return best

    def changes(self, item: Item) -> bool:
        if self.clause.intent is Intent.UNTICK:
            return bool(item.bullet.checked)
        return self.clause.intent is Intent.FORGET or item.is_open

    def tiers(self, thing: str) -> Iterator[list[Item]]:
        """Beyond the lists, only a checkbox counts."""
        scene, view, intent = self.scene, self.scene.view, self.clause.intent
        if self.places:
            yield self.on(self.places)
        if not self.is_vague:
            return
        for note in filter(None, map(view.read, files_spoken_of(scene)[:1])):
            is_whole = names_a_list(note.title) or (intent is Intent.FORGET and not view.person_at(note.file))
            yield [item for item in items_of(note) if is_whole or item.bullet.checked is not None]
        yield items_at(known_lists.list_of_kind(known_lists.KINDS.get(self.clause.attribute, SHOPPING), scene), view)
        yield items_at([*known_lists.titled_lists(scene), Place(known_lists.reminders_file(scene))], view)
        yield list(boxes_with(telling_words(thing), scene, ticked=intent is Intent.UNTICK))
        if intent is Intent.FORGET:
            yield items_at([Place(view.inbox_file), Place(view.daily_file(scene.today))], view)

    def on(self, places: list[Place]) -> list[Item]:
        """The items of these lists, under the heading if one was named."""
        items = items_at(places, self.scene.view)
        heading = set(words_of(self.clause.first(Role.HEADING) or self._shop(items)))
        return [item for item in items if not heading or any(heading <= set(words_of(one)) for one in item.location)]

    def _shop(self, items: list[Item]) -> str:
        """The heading in "got everything from Tesco"."""
        said = f"{' '.join(words_of(self.clause.text))} "
        headings = (" ".join(words_of(item.location[-1])) for item in items if item.location)
        ways = ("from", "from the", "at", "at the")
        return next((one for one in headings if any(f" {way} {one} " in said for way in ways)), "")

    def pointed_at(self, thing: str) -> list[Item] | None:
        """The items meant by "it", "everything" or "the second one". None if the words name a thing."""
        said = words_of(thing)
        words = tuple(word for word in said if word not in _BESIDE_A_NUMBER)
        is_all = bool(words) and words[0] in word_set("notes.everything") and is_pointer(" ".join(words[1:]))
        number = number_at(words, 0) if len(words) == 1 and (words != said or words[0].isalpha()) else None
        several = number_at(words, 1) if len(words) == 2 and words[0] in ("first", "last", "top") else None
        if not (is_all or number or several or words == ("last",) or is_pointer(thing)):
            return None
        places = self.places or [Place(file) for file in files_spoken_of(self.scene)[:1]]
        if is_all and not self.places and "pack" in telling_words(self.around):
            places = known_lists.lists_called("packing list", self.scene)
        elif is_all and not places:
            places = known_lists.list_of_kind(SHOPPING, self.scene)
        items = list(filter(self.changes, self.on(places))) if len(places) == 1 else []
        if is_all:
            boxes = [item for item in items if item.bullet.checked is not None or names_a_list(places[0].name)]
            return [] if self.clause.intent is Intent.FORGET else boxes
        if several and several[0].isdecimal() and (count := int(several[0])):
            return items[-count:] if words[0] == "last" else items[:count]
        if number or words == ("last",):
            return items[int(number[0]) - 1 :][:1] if number else items[-1:]
        reply = next((entry.reply for entry in self.scene.turn.recent if entry.reply and entry.reply.sources), None)
        lines = {(source.file, source.line) for source in reply.sources} if reply else set()
        meant = [item for item in items if (item.file, item.bullet.line) in lines]
        return meant if len(meant) == 1 or not {"them", "those", "these"}.isdisjoint(said) else []


def is_for_buying(item: Item) -> bool:
    """On a shopping list or another list of things, or a task that says to buy it."""
    name = next((heading for heading in item.location if kind_of(heading)), title_of(item.file))
    is_of_things = kind_of(name) is None and (names_a_list(name) or "lists/" in item.file.lower())
    is_of_things &= "pack" not in name.lower()
    return is_of_things or kind_of(name) == SHOPPING or telling_words(item.title)[:1] == [BUY]


def _distinct(items: list[Item]) -> list[Item]:
    first: dict[tuple[str, tuple[str, ...]], Item] = {}
    for item in sorted(items, key=lambda item: schedule_of(item.bullet.raw).day or date.max):
        first.setdefault((item.file, words_of(item.title)), item)
    return list(first.values())
