"""Splices that set one frontmatter value, in the quoting and list style that is already there."""

import re
from datetime import datetime

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.frontmatter import Node
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.lines import Lines

_WORDS_WITH_MEANING = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan"})
_PLAIN = regex(r"(?:[^\W\d_]|\d+ [^\W\d_])(?:[^:#<]|:(?=\S)|(?<=\S)#)*")
_DATE = regex(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?")
_TYPES = (regex(r"-?(?:0|[1-9]\d{0,5})(?:\.\d+)?"), regex(r"true|false"))
_COLON = regex(r"[ \t]*:")
_ITEM_DASH = regex(r"[ \t]*-[ \t]*")


def write_scalar(value: str, style: str = "", *, in_flow: bool = False) -> str:
    """`value` as YAML that every version of YAML reads as that text, or as a date if it is one."""
    if style == "'" and "<%" not in value:
        return "'" + value.replace("'", "''") + "'"
    is_word = _PLAIN.fullmatch(value) and value.lower() not in _WORDS_WITH_MEANING
    if style != '"' and (is_word or _is_date(value)) and not (in_flow and re.search(r"[,\[\]{}:?]", value)):
        return value
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("<%", r"\x3C%") + '"'  # Templater reads frontmatter too


def add_key(
    lines: Lines, entries: list[tuple[Node, Node]], name: str, value: str, *, is_list: bool, nested: bool = False
) -> str:
    """After these entries, which are the frontmatter's own or else those `nested` under one of its keys."""
    indent = lines.text[lines.starts[entries[0][0].line] : entries[0][0].start] if entries else ""
    key = indent + write_scalar(name)
    if is_list:
        rows = [f"{key}:", _list_dash(lines, entries, indent) + write_scalar(value)]
    else:
        rows = [f"{key}: {_typed(value) or write_scalar(value)}"]
    if nested:
        line = next(
            line for line in range(entries[-1][0].line + 1, len(lines)) if lines.starts[line] >= entries[-1][1].end
        )
        return lines.splice(line, line, rows)
    if lines.frontmatter is None:
        return lines.splice(0, 0, ["---", *rows, "---"])
    return lines.splice(lines.frontmatter[1], lines.frontmatter[1], rows)


def replace_value(lines: Lines, key: Node, old: Node, value: str, *, in_flow: bool = False) -> str:
    """A list stays a list, of this one value."""
    _check_editable(key, old)
    if old.kind == "list" and not old.bare_link:
        first, last = old.children[0], old.children[-1]
        whole = Node("scalar", first.start, last.end, first.line)
        return _replace(lines, key, whole, write_scalar(value, first.style, in_flow=bool(old.style)))
    keeps_type = not old.style and any(kind.fullmatch(old.value) and kind.fullmatch(value) for kind in _TYPES)
    typed = value if keeps_type else _typed(value) if old.is_null else None
    return _replace(lines, key, old, typed or write_scalar(value, old.style, in_flow=in_flow))


def add_to_list(
    lines: Lines, entries: list[tuple[Node, Node]], key: Node, old: Node, value: str, earlier: tuple[str, ...]
) -> str:
    """A single value becomes a list, of what it held `earlier` and this."""
    _check_editable(key, old)
    text = lines.text
    if old.kind == "scalar" or old.bare_link:
        if old.start == old.end:
            indent = text[lines.starts[key.line] : key.start]
            return lines.splice(key.line + 1, key.line + 1, [_list_dash(lines, entries, indent) + write_scalar(value)])
        written = ", ".join(write_scalar(one_line(one), old.style, in_flow=True) for one in (*earlier, value))
        return _replace(lines, key, old, f"[{written}]")
    if not old.children:
        return text[: old.start + 1] + write_scalar(value, in_flow=True) + text[old.start + 1 :]
    last = old.children[-1]
    written = write_scalar(value, last.style, in_flow=bool(old.style))
    if old.style:
        return f"{text[: last.end]}, {written}{text[last.end :]}"
    if last.start == last.end:
        spaced = text[last.end : last.end + 1] == " "
        return text[: last.end + spaced] + " " * (not spaced) + written + text[last.end + spaced :]
    line = next(line for line in range(last.line, len(lines)) if lines.starts[line] >= last.end)
    return lines.splice(line, line, [_list_dash(lines, [(key, old)], "") + written])


def _replace(lines: Lines, key: Node, old: Node, written: str) -> str:
    text = lines.text
    if old.start < old.end:
        end = old.start + len(text[old.start : old.end].rstrip())  # a block scalar takes in its last line end
        return text[: old.start] + written + text[end:]
    colon = _COLON.match(text, key.end)
    at = colon.end() if colon else old.end
    if lines.end_of(key.line) == at + 1:
        return text[: at + 1] + written + text[at + 1 :]
    return f"{text[:at]} {written}{text[at:]}"


def _list_dash(lines: Lines, entries: list[tuple[Node, Node]], indent: str) -> str:
    """How an item of a block list begins in this frontmatter."""
    for _, value in entries:
        if value.kind == "list" and not value.style and (dash := _ITEM_DASH.match(lines.rows[value.line])):
            return dash[0] if dash[0].endswith(" ") else dash[0] + " "
    return indent + "  - "


def _check_editable(key: Node, value: Node) -> None:
    if value.is_marked or (value.kind == "map" and not value.style):
        raise Unplaceable(
            f"The property at line {key.line + 1} of the note is nested, or shared with others.",
            "Change it in Obsidian.",
        )


def _typed(value: str) -> str | None:
    """A small number or a checkbox, which Obsidian and Dataview can compare only if it is unquoted."""
    return value if re.fullmatch(r"0|-?[1-9]\d{0,5}|-?(?:0|[1-9]\d{0,5})\.\d*[1-9]|true|false", value) else None


def _is_date(value: str) -> bool:
    try:
        return bool(_DATE.fullmatch(value) and datetime.fromisoformat(value))
    except ValueError:
        return False
