"""Fill a note template: Obsidian's variables, and Templater's plain title and date tags. No tag is ever run."""

import re
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from notes_connector.markdown.inline import one_line
from notes_connector.markdown.lines import BOM, Lines
from notes_connector.markdown.moment import format_moment
from notes_connector.markdown.yaml_edits import write_scalar

_TITLE = "\ufdd0"  # stands for the title until we know whether it is in YAML
_VARIABLE = re.compile(
    r"\{\{\s*(?P<name>title|date|time|yesterday|tomorrow)\s*(?:(?P<count>[+-]\d{1,4})(?P<unit>[ymwd]))?"
    r"\s*(?::(?P<format>[^{}\n]*))?\}\}",
    re.IGNORECASE,
)
_TAG = re.compile(r"<%[-_]?(?P<kind>[*+~]?)(?P<code>.*?)(?:[-_]?%>|\Z)", re.DOTALL)
_GONE = "\ufdd1"  # stands for a tag that is left out
_LINE_OF_TAGS = re.compile(rf"(?<![^\r\n])[ \t]*{_GONE}[{_GONE} \t]*(?:\r\n|\r|\n|\Z)")
_DATE_CALL = re.compile(
    r"""(?:tp\.(?:date\.(?P<day>now|tomorrow|yesterday)|file\.(?:creation_date|last_modified_date))
    |moment\((?:tp\.file\.title[^()]*)?\)\.format)
    \(\s*(?:(?P<quote>["'`])(?P<format>[^\n]*?)(?P=quote)\s*(?:,\s*(?P<days>[+-]?\d{1,4})\s*(?:,[^()]*)?)?)?\)""",
    re.VERBOSE,
)
_DAYS_AWAY = {"yesterday": -1, "tomorrow": 1}
_YAML_VALUE = re.compile(r"(\s*(?:- |[^:]+:[ \t]+))(.*?)\s*")
_FLOW_ITEM = re.compile(r"\"[^\"]*\"|'[^']*'|[^\s,\[\]][^,\[\]]*")


def fill(
    template: str, *, title: str, now: datetime, date_format: str = "YYYY-MM-DD", time_format: str = "HH:mm"
) -> str:
    """A new note's text. Templater tags other than the title and plain dates are left out."""

    def variable(found: re.Match[str]) -> str:
        name = found["name"].lower()
        if name == "title":
            return _TITLE
        moment = now + timedelta(days=_DAYS_AWAY.get(name, 0)) + _distance(found["count"], found["unit"])
        default = time_format if name == "time" else date_format
        return format_moment(moment, (found["format"] or "").strip() or default)

    text = _TAG.sub(lambda tag: _fill_tag(tag, now), template.removeprefix(BOM))
    text = _VARIABLE.sub(variable, _LINE_OF_TAGS.sub("", text).replace(_GONE, ""))
    return _with_title(text, one_line(title)).replace("<%", "&lt;%")


def _distance(count: str | None, unit: str | None) -> relativedelta:
    months, days = {"y": (12, 0), "m": (1, 0), "w": (0, 7)}.get((unit or "").lower(), (0, 1))
    return relativedelta(months=months * int(count or 0), days=days * int(count or 0))


def _fill_tag(tag: re.Match[str], now: datetime) -> str:
    code = tag["code"].strip().removesuffix(";")
    if tag["kind"] == "*":
        return _GONE
    if code == "tp.file.title":
        return _TITLE
    if call := _DATE_CALL.fullmatch(code):
        days = _DAYS_AWAY.get(call["day"], int(call["days"] or 0))
        return format_moment(now + timedelta(days=days), call["format"] or "YYYY-MM-DD" + " HH:mm" * (not call["day"]))
    return _GONE


def _with_title(text: str, title: str) -> str:
    """Put the title in, quoted where YAML needs it, and let no blank line stay above the frontmatter."""
    lines = Lines(text)
    first, last = lines.frontmatter or (0, 0)
    pieces = []
    for line in range(first, len(lines)):
        row = lines.rows[line]
        if line < last and _TITLE in row and (entry := _YAML_VALUE.fullmatch(row)):
            row = entry[1] + _titled_value(entry[2], title)
        pieces.append(row.replace(_TITLE, title) + text[lines.end_of(line) : lines.starts[line + 1]])
    return "".join(pieces)


def _titled_value(value: str, title: str, *, in_flow: bool = False) -> str:
    if _TITLE not in value:
        return value
    if value[0] == "[" and not value.startswith("[["):
        return _FLOW_ITEM.sub(lambda item: _titled_value(item[0].rstrip(), title, in_flow=True), value)
    if value[0] in "\"'":
        return value.replace(_TITLE, write_scalar(title, value[0])[1:-1])
    return write_scalar(value.replace(_TITLE, title), in_flow=in_flow)
