"""Private parts that have no real heading: a bold line, a label, a callout, or a bullet with its children."""

import re
from collections.abc import Callable

from notes_connector.core.regexes import regex

Hides = Callable[[tuple[str, ...]], bool]  # whether the section at this path is hidden

_LABEL = regex(
    r"""^(?: (?:\*\*|__|==|\#{2,6}(?=\w)|<(?:h\d|b)>) (?P<title>[^\r\n*<:]{1,60}) (?:[*_=:]*+|</\w+>) [ \t]*+ \r?$
        | (?P<colon>[^\W\d][^\r\n:]{0,60}) : [ \t]*+ \r?$
        | [ \t]*+ > [ \t]*+ \[! (?P<callout>[^\r\n]{1,80})
        | [ \t>]*+ (?:[-*+]|\d+[.)])? [ \t]*+ (?:\[.\][ ])? [*_(\[]*+ (?P<prefix>[^\W\d][\w '’]{0,30}) [*_]*+ [:)\]]
        | [ \t]*+ [-*+] [ \t]++ [*_]*+ (?P<parent>[^\r\n*]{1,30}) [*_]*+ \r?\n (?=[ \t]++\S)
        )""",
    re.MULTILINE | re.VERBOSE,
)
_ASIDE = regex(r"[(\[] ?(?:private|confidential) ?[)\]]", re.IGNORECASE)
_HEADING = regex(r" {0,3}#{1,6}(?:\s|$)")
_LINE_END = regex(r"\r\n|\r|\n")


def hidden_lines(text: str, hides: Hides) -> frozenset[int]:
    """Counted from 1."""
    labels = [(one.start(), one.lastgroup, one[one.lastgroup or 0]) for one in _LABEL.finditer(text)]
    private = {name for name in {name for _, _, name in labels} if any(hides((part,)) for part in name.split("]"))}
    marks = [(start, kind) for start, kind, name in labels if name in private]
    marks += [(aside.start(), "aside") for aside in _ASIDE.finditer(text)]
    if not marks:
        return frozenset()
    rows, hidden = _LINE_END.split(text), set[int]()
    at = position = 0
    for start, kind in sorted(marks, key=lambda mark: mark[0]):
        at, position = at + len(_LINE_END.findall(text, position, start)), start
        if at + 1 not in hidden and not _HEADING.match(rows[at]):
            end = next((end for end in range(at + 1, len(rows)) if _ends(kind, rows[at], rows[end])), len(rows))
            hidden.update(range(at + 1, end + 1))
    return frozenset(hidden)


def _ends(kind: str | None, label: str, row: str) -> bool:
    if kind == "callout":
        return not row.lstrip().startswith(">")
    if kind in ("title", "colon"):
        following = _LABEL.match(row)
        return bool(_HEADING.match(row) or row.startswith("---") or (following and following.lastgroup == kind))
    return bool(row.strip()) and _indent(row) <= _indent(label)


def _indent(row: str) -> int:
    return len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
