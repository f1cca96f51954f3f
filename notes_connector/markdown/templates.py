"""Fill a note template: Obsidian's variables, and Templater's title and date tags. No tag is ever run."""

import re
from datetime import date, datetime, timedelta

from notes_connector.core.regexes import regex
from notes_connector.markdown.date_names import ENGLISH, Language
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.lines import BOM, Lines
from notes_connector.markdown.moment import format_moment
from notes_connector.markdown.templater import Script, distance, start_of
from notes_connector.markdown.yaml_edits import write_scalar

_TITLE = "\ufdd0"  # stands for the title until we know whether it is in YAML
_WEEKDAYS = [name.lower() for name in ENGLISH.names["dddd"]]
_VARIABLE = regex(
    rf"\{{\{{\s*(?P<name>title|date|time|yesterday|tomorrow|month|quarter|year|{'|'.join(_WEEKDAYS)})"
    r"\s*(?:(?P<count>[+-]\d{1,4})(?P<unit>[yqmwd]))?\s*(?::(?P<format>[^{}\n]*))?\}\}",
    re.IGNORECASE,
)
_TAG = regex(r"<%[-_]?(?P<kind>[*+~]?)(?P<code>.*?)(?:[-_]?%>|\Z)", re.DOTALL)
_GONE = "\ufdd1"  # stands for a tag that is left out
_EMPTY_LINK = regex(rf"!?\[\[[^\[\]|\n]*{_GONE}[^\[\]\n]*\]\]")
_LINE_OF_TAGS = regex(rf"(?<![^\r\n])[ \t]*{_GONE}[{_GONE} \t]*(?:\r\n|\r|\n|\Z)")
_DAYS_AWAY = {"yesterday": -1, "tomorrow": 1}
_YAML_VALUE = regex(r"(\s*(?:- |[^:]+:[ \t]+))(.*?)\s*")
_FLOW_ITEM = regex(r"\"[^\"]*\"|'[^']*'|[^\s,\[\]][^,\[\]]*")


def fill(
    template: str,
    *,
    title: str,
    now: datetime,
    day: date | None = None,
    folder: str = "",
    language: Language = ENGLISH,
    date_format: str = "YYYY-MM-DD",
    time_format: str = "HH:mm",
) -> str:
    """A new note's text, with its dates counted from its own `day`. Tags other than titles and dates are left out."""
    title = one_line(title)
    own = datetime.combine(day, now.timetz()) if day else now
    script = Script(title, folder, own, now, language)

    def variable(found: re.Match[str]) -> str:
        name, unit = found["name"].lower(), (found["unit"] or "d").lower()
        if name == "title":
            return _TITLE
        moment = own + timedelta(days=_DAYS_AWAY.get(name, 0))
        if name in _WEEKDAYS:
            moment = start_of(own, "week", language) + timedelta((_WEEKDAYS.index(name) - language.first_weekday) % 7)
        elif name in ("month", "quarter", "year"):
            moment = start_of(own, name, language)
        moment += distance(int(found["count"] or 0), unit.upper() if unit in "mq" else unit)
        default = time_format if name == "time" else date_format
        return format_moment(moment, (found["format"] or "").strip() or default, language)

    def tag(found: re.Match[str]) -> str:
        if found["kind"] == "*":
            return script.run(found["code"]) or _GONE
        value = script.text_of(found["code"])
        return _GONE if value is None else _TITLE if value == title else value

    text = _EMPTY_LINK.sub(_GONE, _TAG.sub(tag, template.removeprefix(BOM)))
    text = _VARIABLE.sub(variable, _LINE_OF_TAGS.sub("", text).replace(_GONE, ""))
    return _with_title(text, title).replace("<%", "&lt;%")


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
