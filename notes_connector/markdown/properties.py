"""Read and set a note's properties, in its frontmatter or its inline fields."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown import yaml_edits
from notes_connector.markdown.edit import Edit
from notes_connector.markdown.fields import Field, read_fields
from notes_connector.markdown.frontmatter import Node, read_entries
from notes_connector.markdown.inert import item_key, make_inert
from notes_connector.markdown.inline import one_line, plain
from notes_connector.markdown.lines import Lines, top_of
from notes_connector.markdown.outline import lay_out
from notes_connector.markdown.size_limit import check_size
from notes_connector.text.lexicon import word_set

LIST_KEYS = frozenset({"aliases", "alias", "tags", "tag", "cssclasses", "nicknames"})
_SEPARATORS = regex(r"[\s_.-]+")
_LINK_OR_TAG = regex(r"\[\[[^\[\]<`%]+\]\]|#[\w/-]+")
_LOOSE_ENTRY = regex(r"(?P<name>[^\s:#-][^:]*):(?:\s(?P<value>.*))?$|\s*- (?P<item>.*)")


@dataclass(frozen=True, slots=True)
class Property:
    name: str  # as the note spells it
    values: tuple[str, ...]
    line: int  # from 1
    raw: str
    parents: tuple[str, ...] = ()  # the keys that it is nested under

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.parents, self.name)


class _Entry(NamedTuple):
    parents: tuple[str, ...]
    key: Node
    value: Node
    in_flow: bool


def property_key(name: str) -> str:
    """Equal for names that differ only in case, or in spaces, dots, dashes and underscores."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", name).casefold()).strip()


def read_frontmatter(text: str) -> dict[str, Property]:
    """The frontmatter's own keys alone. Broken YAML is read line by line, so that `private: true` still counts."""
    return _by_key([found for found in _in_frontmatter(text) if not found.parents])


def read_properties(text: str) -> dict[str, Property]:
    """By `property_key`. The first with a value wins, and frontmatter comes first.

    `mail` under `contacts` is there as "contacts mail", and as "mail" too unless that could be somebody else's.
    """
    found = _by_key([*_in_frontmatter(text), *(_from_field(text, field) for field in _fields(text))])
    nested = [one for one in found.values() if one.parents and not _is_anothers(one, found)]
    names = Counter(property_key(one.name) for one in nested if one.values)
    for one in nested:
        key = property_key(one.name)
        if names[key] <= 1 and (key not in found or (one.values and not found[key].values)):
            found[key] = one
    return found


def set_property(text: str, key: str, value: str, *, also: bool | None = None, inline: bool = False) -> Edit:
    """Set a property where the note already has it, or else in the frontmatter, or as an `inline` field.

    With `also` the value joins those that are there, and with `also=False` it replaces them. Otherwise a list gains it.
    """
    check_size(len(text))
    name, value, wanted = one_line(key), one_line(value), property_key(key)
    if wanted in ("tags", "tag"):
        value = value.removeprefix("#").replace(" ", "-")
    if not wanted or not value:
        raise Unplaceable("A property needs a name and a value.")
    before = read_properties(text)
    old = before.get(wanted)
    if old and item_key(value) in map(item_key, old.values) and (also is not False or len(old.values) == 1):
        return Edit(text, False, line=old.line, item=value)
    also = True if also is None and wanted in LIST_KEYS else also
    field = next((f for f in _fields(text) if old and f.line + 1 == old.line and f.name == old.name), None)
    if field and also and item_key(value) in map(item_key, plain(field.value).split(", ")):
        return Edit(text, False, line=field.line + 1, item=value)
    if field:
        edited, adds = _set_field(text, field, value, also=bool(also)), bool(also)
    elif inline and not old:
        edited, adds = _with_field(text, name, value), False
    else:
        edited, adds = _set_entry(Lines(text), old or Property(name, (), 0, ""), value, also)
    after = read_properties(edited)
    new = after.get(wanted)
    if new is None or not "".join(new.values[-1:]).endswith(value) or _others(before, new) != _others(after, new):
        raise Unplaceable(f"I can't set {name} without disturbing the note's other properties.", "Set it in Obsidian.")
    previous = ", ".join(old.values) if old and old.values and not adds else None
    return Edit(edited, True, line=new.line, item=value, previous=previous)


def _others(properties: dict[str, Property], changed: Property) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Every value but that of this property and of those that hold it."""
    return {one.path: one.values for one in properties.values() if changed.path[: len(one.path)] != one.path}


def _set_entry(lines: Lines, old: Property, value: str, also: bool | None) -> tuple[str, bool]:
    """The edited note, and whether the value joined others."""
    if lines.frontmatter is None and lines.rows[:1] == ["---"] and _LOOSE_ENTRY.match("".join(lines.rows[1:2])):
        raise Unplaceable("The properties that open at line 1 of the note are never closed.", "End them with ---.")
    entries = read_entries(lines)
    found = next((entry for entry in _walk(entries) if (*entry.parents, entry.key.value) == old.path), None)
    if found is None:
        group = _group_for(old.name, entries)
        is_list = property_key(old.name) in LIST_KEYS
        edited = yaml_edits.add_key(lines, group or entries, old.name, value, is_list=is_list, nested=bool(group))
    else:
        node = found.value
        is_list = node.kind == "list" and not node.bare_link
        starts_list = also and (bool(old.values) or property_key(old.name) in LIST_KEYS)
        if also := bool(starts_list or (is_list and (also is None or not old.values))):
            edited = yaml_edits.add_to_list(lines, entries, found.key, node, value, old.values)
        else:
            edited = yaml_edits.replace_value(lines, found.key, node, value, in_flow=found.in_flow)
    try:
        read_entries(Lines(edited))
    except Unplaceable:
        raise Unplaceable("The note's properties are in a form that I can't add to.", "Set it in Obsidian.") from None
    return edited, bool(also)


def _group_for(name: str, entries: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """The entries under `contacts:` or the like, if this is the kind of key that goes there."""
    if not set(property_key(name).split()) <= word_set("notes.contact_keys"):
        return []
    for key, node in entries:
        if node.kind == "map" and not node.style and property_key(key.value).startswith("contact"):
            return _entries_of(node)
    return []


def _with_field(text: str, name: str, value: str) -> str:
    """Below the first field that has a line to itself, or else at the top, under any title."""
    lines = lay_out(text).lines
    top = lines.body + "".join(lines.rows[lines.body : lines.body + 1]).startswith("# ")
    line = next((field.line + 1 for field in _fields(text) if lines.rows[field.line].startswith(field.name)), top)
    written = value if _LINK_OR_TAG.fullmatch(value) else make_inert(value)
    return lines.splice(line, line, [f"{make_inert(name)}:: {written}"])


def _set_field(text: str, field: Field, value: str, *, also: bool) -> str:
    start, end = field.start, field.start + len(field.value)
    written = value if _LINK_OR_TAG.fullmatch(value) and field.value[:1] in ("", value[0]) else make_inert(value)
    if field.value and also:
        return f"{text[:end]}, {written}{text[end:]}"
    if not field.value:
        start = end = start + (text[start : start + 1] == " ")
        written = written if text[start - 1] == " " else " " + written
    return text[:start] + written + text[end:]


def _in_frontmatter(text: str) -> list[Property]:
    lines = Lines(top_of(text))
    try:
        return [_from_entry(lines, entry) for entry in _walk(read_entries(lines))]
    except Unplaceable:
        return list(_read_loosely(lines))


def _walk(entries: list[tuple[Node, Node]], parents: tuple[str, ...] = (), in_flow: bool = False) -> Iterator[_Entry]:
    for key, value in entries:
        yield _Entry(parents, key, value, in_flow)
        yield from _walk(_entries_of(value), (*parents, key.value), in_flow or bool(value.style))


def _entries_of(node: Node) -> list[tuple[Node, Node]]:
    """Those of a map, or of the maps in a list."""
    maps = [one for one in (node.children if node.kind == "list" else [node]) if one.kind == "map"]
    return [pair for one in maps for pair in zip(one.children[::2], one.children[1::2], strict=True)]


def _is_anothers(nested: Property, found: dict[str, Property]) -> bool:
    """As the `phone` under `partner` is, or one that stands beside a `name`."""
    above = property_key(" ".join(nested.parents))
    return f"{above} name" in found or not word_set("notes.not_their_own").isdisjoint(above.split())


def _fields(text: str) -> list[Field]:
    return list(read_fields(lay_out(text).document)) if "::" in text else []


def _by_key(found: list[Property]) -> dict[str, Property]:
    properties: dict[str, Property] = {}
    for candidate in found:
        key = property_key(" ".join(candidate.path))
        if key not in properties or (candidate.values and not properties[key].values):
            properties[key] = candidate
    return properties


def _split(name: str, values: tuple[str, ...]) -> tuple[str, ...]:
    if property_key(name) not in LIST_KEYS:
        return values
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _from_entry(lines: Lines, entry: _Entry) -> Property:
    key, value = entry.key, entry.value
    values = value.texts() if value.kind == "list" else _split(key.value, value.texts())
    values += tuple(f"{inner.value}: {', '.join(node.texts())}" for inner, node in _entries_of(value) if node.texts())
    return Property(
        key.value, values, key.line + 1, lines.text[key.start : max(value.end, key.end)].strip(), entry.parents
    )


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
