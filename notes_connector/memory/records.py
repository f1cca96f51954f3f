"""Notes as records of books, films or projects: their kinds, their properties by meaning, and where they stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Source
from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import Property, property_key
from notes_connector.markdown.tables import table_rows
from notes_connector.markdown.tags import read_tags
from notes_connector.memory.digests import digests, holds
from notes_connector.memory.scene import Scene
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.names import fold, folder_of, title_of
from notes_connector.text.words import singular, stem, words_of
from notes_connector.vault.view import Note, View

MOST_NEIGHBOURS = 60
DONE, ACTIVE, DROPPED, PLANNED, OPEN = "done", "active", "dropped", "planned", "open"
DATE_KEYS = {DONE: "finished", ACTIVE: "started"}
_KIND_KEYS = ("type", "types", "category", "categories", "kind", "class", "fileclass", "note type", "medium", "media")
_YES, _NO = frozenset({"true", "yes", "✅", "x"}), frozenset({"false", "no", "❌"})
_NO_VALUE = regex(r"!\[\[.*|`.*`|\$?=.*|\{\{.*|<%.*|[-?—]*|n/a|tbd|none|null", re.IGNORECASE)
_NUMBER = regex(r"-?\d[\d,]*(?:\.\d+)?")
_HOURS = regex(r"(\d+(?:\.\d+)?) ?h(?:ours?|rs?)?\b ?(?:(\d+) ?m)?|(\d+)h(\d+)")
_DATE = regex(r"(\d{4})-(\d\d)(?:-(\d\d))?")
STARS = regex("[⭐★🌟]")


class Record:
    def __init__(self, note: Note, title: str = "") -> None:
        self.note = note
        self.title = title or note.title

    @cached_property
    def tags(self) -> frozenset[str]:
        with suppress(NotesError):
            return read_tags(self.note.text)
        return frozenset()

    @cached_property
    def kinds(self) -> frozenset[str]:
        """From its folders, its tags and properties such as `type`."""
        typed = (value for key in _KIND_KEYS for value in values_of(self.note.properties.get(key)))
        labels = [
            *folder_of(self.note.file).split("/"),
            *(part for tag in self.tags for part in tag.split("/")),
            *typed,
        ]
        return frozenset(filter(None, map(kind_key, labels)))

    def find(self, said: str) -> Property | None:
        """The property of this name or meaning. One with a value comes before an empty one."""
        properties = {
            fold(_spaced(one.name if key == one.name.lower() else key)): one
            for key, one in self.note.properties.items()
        }
        properties |= {fold(_spaced(one.name)): one for one in self.note.properties.values() if not one.parents}
        wanted = _stems(said)
        found = [one for key, one in properties.items() if _stems(key) == wanted]
        found += [properties[key] for key in keys_like(said) if key in properties]
        return next((one for one in found if values_of(one)), next(iter(found), None))

    def values(self, said: str) -> tuple[str, ...]:
        return values_of(self.find(said))

    def number(self, said: str) -> float | None:
        return number_in(" ".join(self.values(said)[:1]))

    def day(self, said: str) -> date | None:
        """The first of the properties of this meaning that holds a date."""
        found = (self.note.properties.get(key) for key in keys_like(said))
        return next(
            filter(None, (day_in(value) for one in (self.find(said), *found) for value in values_of(one))), None
        )

    @cached_property
    def state(self) -> tuple[str | None, Property | None]:
        """Done, active, dropped, paused or planned, with the property that says so."""
        status = self.find("status")
        if values := values_of(status):
            return state_named(values[0]), status
        for key, state in (("finished", DONE), ("started", ACTIVE)):
            for one in filter(None, map(self.note.properties.get, keys_like(key))):
                value = "".join(values_of(one)[:1]).lower()
                # A start or an end may still be to come.
                if value in _YES or (day_in(value) and not re.match(r"end|start\b", one.name.lower())):
                    return state, one
                if value in _NO and state == DONE:
                    return PLANNED, one
        tagged = (state_named(tag.rpartition("/")[2]) for tag in sorted(self.tags))
        foldered = (state_named(folder) for folder in folder_of(self.note.file).split("/")[1:])
        return next(filter(None, [*tagged, *foldered]), None), None

    def source(self, view: View, found: Property | None = None) -> Source:
        return view.source(self.note.file, (), found.line if found else 1, found.raw if found else self.title)


def rows_of(note: Note) -> Iterator[Record]:
    """A record for each row of the note's tables, titled by its first cell, with a property for each column."""
    for section in note.outline.sections:
        for row, cells in table_rows(section):
            if cells and (title := plain(cells[0][1])):
                part = Note(note.file, "", parse(""), note.stamp)
                for name, cell in cells:
                    part.properties[property_key(name)] = Property(name, (cell,), row.line, row.raw)
                yield Record(part, title)


def values_of(found: Property | None) -> tuple[str, ...]:
    """As they read. An embed, a query or an empty field is no value."""
    return (
        tuple(filter(None, (plain(value) for value in found.values if not _NO_VALUE.fullmatch(value)))) if found else ()
    )


def truth_of(found: Property | None) -> bool | None:
    value = "".join(values_of(found)[:1]).lower()
    return True if value in _YES else False if value in _NO else None


def keys_like(said: str) -> list[str]:
    """The keys that mean the same as these words, likeliest first."""
    label = lexicon("notes.keys").label(words_of(said))
    return split(entry("notes.keys")[label]) if label else []


def state_named(value: str) -> str | None:
    words = [word for word in words_of(value.replace("#", " ")) if word.isalpha() and word != "status"]
    return lexicon("notes.states").label(words)


def kind_key(label: str) -> str:
    """Equal for `Films`, `#movie` and `[[03 Movies]]`."""
    words = [word for word in words_of(label.replace("#", " ")) if word.isalpha() and word not in ("my", "the")]
    singles = [*words[:-1], *(word.removesuffix("es" if word.endswith("shes") else "s") for word in words[-1:])]
    kinds = lexicon("notes.kinds")
    return kinds.label(words) or kinds.label(singles) or " ".join(map(singular, words))


def number_in(value: str) -> float | None:
    """Stars are counted, "8/10" is 8, and "1h 30m" is 90."""
    if stars := len(STARS.findall(value)):
        return stars + 0.5 * ("½" in value) if not _NUMBER.search(value) else number_in(STARS.sub("", value))
    if hours := _HOURS.search(value):
        return float(hours[1] or hours[3]) * 60 + int(hours[2] or hours[4] or 0)
    found = _NUMBER.search(value)
    return (
        float(re.sub(r",(?=\d{3})", "", found[0]).rstrip(",").replace(",", ".", 1).replace(",", "")) if found else None
    )


def day_in(value: str) -> date | None:
    with suppress(ValueError):
        return date(int(found[1]), int(found[2]), int(found[3] or 1)) if (found := _DATE.search(value)) else None
    return None


def records_of(kind: str, scene: Scene) -> list[Record]:
    """Every note in a folder, or with a tag or a type, of this name. The note that lists them isn't one."""
    key = kind_key(kind)
    names = split(entry("notes.kinds").get(key, key))
    words = [word for name in names for word in name.split()[-1:]]
    files = (
        file
        for file, digest in digests(scene.workspace).items()
        if holds(digest.labels, words) or key in map(kind_key, folder_of(file).split("/"))
    )
    return [record for record in _records(files, scene.view) if key in record.kinds and not _is_index(record, key)]


def records_with(words: Sequence[str], scene: Scene) -> list[Record]:
    """The notes whose properties or tags may have any of these words."""
    return list(
        _records((file for file, one in digests(scene.workspace).items() if holds(one.labels, words)), scene.view)
    )


def neighbours(record: Record, scene: Scene) -> list[Record]:
    """The notes beside it in its folder, and then those with its tags or type."""
    folder, found = folder_of(record.note.file), digests(scene.workspace)
    own = record.kinds - {key for key in map(kind_key, folder.split("/")) if key not in entry("notes.kinds")}
    words = [word for kind in own for word in split(entry("notes.kinds").get(kind, kind))]
    files = [file for file, one in found.items() if one.labels and file != record.note.file]
    beside = [file for file in files if folder and folder_of(file) == folder]
    below = [
        file
        for file in files
        if "/" in folder
        and file.startswith(f"{folder_of(folder)}/")
        and kind_key(folder_of(folder)) in entry("notes.kinds")
    ]
    alike = [file for file in files if own and (holds(found[file].labels, words) or kind_key(folder_of(file)) in own)]
    nearest = list(dict.fromkeys([*beside, *below, *alike]))[:MOST_NEIGHBOURS]
    return [
        one
        for one in _records(nearest, scene.view)
        if one.note.file not in alike or one.note.file in beside or own & one.kinds
    ]


def _records(files: Iterable[str], view: View) -> Iterator[Record]:
    return (Record(note) for file in sorted(files, key=title_of) if (note := view.read(file)))


def _is_index(record: Record, key: str) -> bool:
    words = set(words_of(record.title))
    is_named_so = (kind_key(record.title) == key and all(map(str.isalpha, words))) or not words.isdisjoint(
        {"moc", "index", "dashboard", "readme", "overview"}
    )
    return (
        is_named_so
        or bool(record.tags & {"moc", "index"})
        or (fold(record.title).endswith(" list") and not record.note.properties)
    )


def _spaced(name: str) -> str:
    """`dateRead` is "date Read"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def _stems(name: str) -> list[str]:
    return [stem(word) for word in words_of(name)]
