"""Read and set a note's properties, in its frontmatter or its inline fields."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown import yaml_edits
from notes_connector.markdown.edit import Edit
from notes_connector.markdown.fields import Field, read_fields
from notes_connector.markdown.frontmatter import Node, read_entries
from notes_connector.markdown.inert import item_key, make_inert
from notes_connector.markdown.inline import one_line, plain
from notes_connector.markdown.lines import Lines, top_of
from notes_connector.markdown.outline import lay_out
from notes_connector.markdown.size_limit import check_size

LIST_KEYS = frozenset({"aliases", "alias", "tags", "tag", "cssclasses", "nicknames"})
_SEPARATORS = re.compile(r"[\s_-]+")
_LOOSE_ENTRY = re.compile(r"(?P<name>[^\s:#-][^:]*):(?:\s(?P<value>.*))?$|\s*- (?P<item>.*)")


@dataclass(frozen=True, slots=True)
class Property:
    name: str  # as the note spells it
    values: tuple[str, ...]
    line: int  # from 1
    raw: str


def property_key(name: str) -> str:
    """Equal for names that differ only in case, or in spaces, dashes and underscores."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", name).casefold()).strip()


def read_frontmatter(text: str) -> dict[str, Property]:
    """The frontmatter's properties alone. Broken YAML is read line by line, so that `private: true` still counts."""
    lines = Lines(top_of(text))
    try:
        found = [_from_entry(lines, key, value) for key, value in read_entries(lines)]
    except Unplaceable:
        found = list(_read_loosely(lines))
    return _by_key(found)


def read_properties(text: str) -> dict[str, Property]:
    """By `property_key`. The first with a value wins, and frontmatter comes first."""
    return _by_key([*read_frontmatter(text).values(), *(_from_field(text, field) for field in _fields(text))])


def set_property(text: str, key: str, value: str) -> Edit:
    """Set a property where the note already has it, or else in the frontmatter. A list gains the value."""
    check_size(len(text))
    name, value, wanted = one_line(key), one_line(value), property_key(key)
    if wanted in ("tags", "tag"):
        value = value.removeprefix("#").replace(" ", "-")
    if not wanted or not value:
        raise Unplaceable("A property needs a name and a value.")
    before = read_properties(text)
    old = before.get(wanted)
    if old and item_key(value) in map(item_key, old.values):
        return Edit(text, False, line=old.line, item=value)
    field = next((f for f in _fields(text) if old and f.line + 1 == old.line and f.name == old.name), None)
    if field:
        edited, adds = _set_field(text, field, value), wanted in LIST_KEYS
    else:
        edited, adds = _set_entry(Lines(text), old.name if old else name, value)
    after = read_properties(edited)
    new = after.pop(wanted, None)
    others = {key: found.values for key, found in before.items() if key != wanted}
    if new is None or new.values[-1:] != (value,) or others != {key: found.values for key, found in after.items()}:
        raise Unplaceable(f"I can't set {name} without disturbing the note's other properties.", "Set it in Obsidian.")
    previous = ", ".join(old.values) if old and old.values and not adds else None
    return Edit(edited, True, line=new.line, item=value, previous=previous)


def _set_entry(lines: Lines, name: str, value: str) -> tuple[str, bool]:
    """The edited note, and whether the value was added to a list."""
    if lines.frontmatter is None and lines.rows[:1] == ["---"] and _LOOSE_ENTRY.match("".join(lines.rows[1:2])):
        raise Unplaceable("The properties that open at line 1 of the note are never closed.", "End them with ---.")
    entries = read_entries(lines)
    is_list = property_key(name) in LIST_KEYS
    key, old = next(((key, old) for key, old in entries if key.value == name), (None, None))
    if key is None or old is None:
        edited = yaml_edits.add_key(lines, entries, name, value, is_list=is_list)
    elif is_list := (is_list and old.kind == "scalar") or (old.kind == "list" and not old.bare_link):
        edited = yaml_edits.add_to_list(lines, entries, key, old, value)
    else:
        edited = yaml_edits.replace_value(lines, key, old, value)
    try:
        read_entries(Lines(edited))
    except Unplaceable:
        raise Unplaceable("The note's properties are in a form that I can't add to.", "Set it in Obsidian.") from None
    return edited, is_list


def _set_field(text: str, field: Field, value: str) -> str:
    start, end, written = field.start, field.start + len(field.value), make_inert(value)
    if field.value and property_key(field.name) in LIST_KEYS:
        return f"{text[:end]}, {written}{text[end:]}"
    if not field.value:
        start = end = start + (text[start : start + 1] == " ")
        written = written if text[start - 1] == " " else " " + written
    return text[:start] + written + text[end:]


def _fields(text: str) -> list[Field]:
    return list(read_fields(lay_out(text).document)) if "::" in text else []


def _by_key(found: list[Property]) -> dict[str, Property]:
    properties: dict[str, Property] = {}
    for candidate in found:
        key = property_key(candidate.name)
        if key not in properties or (candidate.values and not properties[key].values):
            properties[key] = candidate
    return properties


def _split(name: str, values: tuple[str, ...]) -> tuple[str, ...]:
    if property_key(name) not in LIST_KEYS:
        return values
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _from_entry(lines: Lines, key: Node, value: Node) -> Property:
    values = value.texts() if value.kind == "list" else _split(key.value, value.texts())
    return Property(key.value, values, key.line + 1, lines.text[key.start : max(value.end, key.end)].strip())


def _from_field(text: str, field: Field) -> Property:
    value = field.value if field.value.startswith("[[") else plain(field.value)
    raw = lay_out(text).lines.rows[field.line].strip()
    return Property(field.name, _split(field.name, (value,) if value else ()), field.line + 1, raw)


def _read_loosely(lines: Lines) -> Iterator[Property]:
    first, last = lines.frontmatter or (0, 0)
    entries: list[tuple[str, list[str], int]] = []
    for line in range(first + 1, last):
        if not (found := _LOOSE_ENTRY.match(lines.rows[line])):
            continue
        if found["name"]:
            entries.append((found["name"].strip(" \"'"), [], line))
        written = (found["value"] or found["item"] or "").partition(" #")[0].strip()
        parts = written.strip("[]").split(",") if written.startswith("[") else [written]
        if entries:
            entries[-1][1].extend(filter(None, (part.strip(" \"'") for part in parts)))
    return (Property(name, _split(name, tuple(values)), line + 1, lines.rows[line]) for name, values, line in entries)
