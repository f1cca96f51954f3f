"""Frontmatter read as YAML events, for where each value is. Nothing is constructed, so aliases never expand."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.size_limit import check_nesting

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOT_FOR_YAML = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(slots=True)
class Node:
    """A YAML value, between two offsets in the note."""

    kind: str  # scalar, list, map or alias
    start: int
    end: int
    line: int  # from 0
    value: str = ""
    style: str = ""  # a scalar's quote or block mark; "[" for a flow collection
    is_marked: bool = False  # has an anchor or a tag
    children: list["Node"] = field(default_factory=list)  # a map's are key, value, key, value

    @property
    def is_null(self) -> bool:
        return self.kind == "scalar" and not self.style and self.value in _NULLS

    def texts(self) -> tuple[str, ...]:
        """The scalars that this is or lists."""
        nodes = self.children if self.kind == "list" and not self.bare_link else [self]
        return tuple(text for node in nodes if not node.is_null and (text := node.bare_link or node.value.strip()))

    @property
    def bare_link(self) -> str:
        """The wikilink that this is, if it was left unquoted: to YAML, that is a list in a list."""
        if self.style == "[" and len(self.children) == 1 and self.children[0].kind == "list":
            return f"[[{', '.join(part.value for part in self.children[0].children)}]]"
        return ""


class BrokenFrontmatter(Unplaceable):
    def __init__(self, line: int) -> None:
        super().__init__(f"The note's properties aren't valid YAML at line {line + 1}.", "Mend that line in Obsidian.")


def read_entries(lines: Lines) -> list[tuple[Node, Node]]:
    """Each top-level key with its value. Raises Unplaceable where Obsidian would call the properties invalid."""
    if lines.frontmatter is None:
        return []
    first, last = lines.frontmatter[0] + 1, lines.frontmatter[1]
    source = _NOT_FOR_YAML.sub("\ufffd", "".join(row + "\n" for row in lines.rows[first:last]))
    try:
        roots = _build(yaml.parse(source, Loader=_LOADER), lines, first)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark if error.problem_mark and first + error.problem_mark.line < last else None
        mark = error.context_mark if "simple key" in (error.context or "") else mark or error.context_mark
        raise BrokenFrontmatter(first + (mark.line if mark else 0)) from None
    if not roots:
        return []
    if len(roots) > 1 or roots[0].kind != "map":
        raise BrokenFrontmatter(roots[-1].line)
    entries = list(zip(roots[0].children[::2], roots[0].children[1::2], strict=True))
    names: set[str] = set()
    for key, _ in entries:
        if key.value in names:
            raise BrokenFrontmatter(key.line)
        names.add(key.value)
    return entries


def _build(events: Iterator[yaml.Event], lines: Lines, first: int) -> list[Node]:
    stack = [Node("root", 0, 0, 0)]
    anchors: dict[str, Node] = {}
    for event in events:
        if not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            continue
        assert event.start_mark and event.end_mark
        line = first + event.start_mark.line
        end = lines.starts[first + event.end_mark.line] + event.end_mark.column
        if isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            closed.end = end if closed.style else closed.children[-1].end
            continue
        node = Node("alias", lines.starts[line] + event.start_mark.column, end, line)
        node.is_marked = bool(event.anchor or getattr(event, "tag", None))
        stack[-1].children.append(node)
        if isinstance(event, yaml.ScalarEvent):
            node.kind, node.value, node.style = "scalar", event.value, event.style or ""
        elif isinstance(event, yaml.CollectionStartEvent):
            node.kind = "list" if isinstance(event, yaml.SequenceStartEvent) else "map"
            node.style = "[" if event.flow_style else ""
            check_nesting(len(stack), line + 1)
            stack.append(node)
        elif event.anchor in anchors:
            node.value = anchors[event.anchor].value[:1000]  # bounded, as it may be repeated many times
        else:
            raise BrokenFrontmatter(line)
        if event.anchor:
            anchors[event.anchor] = node
    return stack[0].children
