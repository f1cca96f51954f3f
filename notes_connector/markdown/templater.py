"""The value of a Templater tag that only works out a date or a title. It is read as a formula; nothing is run."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from notes_connector.core.regexes import regex
from notes_connector.markdown.date_names import Language
from notes_connector.markdown.moment import format_moment, read_moment, week_start

LONGEST_FORMULA = 600
_ASSIGNMENT = regex(r"(?:(?:let|const|var)\s+)?(\w+)\s*(\+?)=(?!=)(.+)", re.DOTALL)
_BACKTICKS = regex(r"`([^`]*)`")
_DURATION = regex(r"(-?)P(?:([+-]?\d+)Y)?(?:([+-]?\d+)M)?(?:([+-]?\d+)W)?(?:([+-]?\d+)D)?")
_UNITS = {
    "y": "year",
    "Q": "quarter",
    "M": "month",
    "w": "week",
    "W": "isoweek",
    "d": "day",
    "h": "hour",
    "m": "minute",
}

Value = str | int | datetime


class _Unknown(ValueError):
    """Anything that takes more than a formula."""


def distance(count: int, unit: str) -> relativedelta:
    """In one of Moment's units, long or short."""
    months, minutes = {"year": 12, "quarter": 3, "month": 1}, {"week": 10080, "day": 1440, "hour": 60, "minute": 1}
    if (name := _unit(unit)) not in months | minutes:
        raise _Unknown
    return relativedelta(months=count * months.get(name, 0), minutes=count * minutes.get(name, 0))


def start_of(moment: datetime, unit: str, language: Language) -> datetime:
    day = moment.date()
    starts = {
        "year": day.replace(month=1, day=1),
        "quarter": day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1),
        "month": day.replace(day=1),
        "week": week_start(day, language),
        "isoweek": day - timedelta(day.weekday()),
    }
    return datetime.combine(starts.get(_unit(unit), day), time(), moment.tzinfo)


def _unit(written: str) -> str:
    return _UNITS.get(written) or written.lower().removesuffix("s")


@dataclass
class Script:
    """The tags of one template, in order, so that a later one may use a name that an earlier one set."""

    title: str
    folder: str
    own: datetime  # the note's own day, which stands for "now" in its dates
    made: datetime
    language: Language
    names: dict[str, Value] = field(default_factory=dict)

    def text_of(self, code: str) -> str | None:
        """An assignment in a tag is worth what it assigns, as in JavaScript."""
        assigned = _ASSIGNMENT.fullmatch(code.strip())
        with suppress(ValueError, OverflowError):
            if assigned and not assigned[2]:
                self.names[assigned[1]] = self._formula(assigned[3])
                return self._text(self.names[assigned[1]])
            return self._text(self._formula(code))
        return None

    def run(self, code: str) -> str:
        """Take in a block's assignments, and give what it adds to `tR`. One with branches or loops sets nothing."""
        self.names["tR"] = ""
        if not re.search(r"\b(?:if|for|while|switch|function)\b|=>", code):
            for statement in re.split(r";|\n(?!\s*[.+])", code):
                if found := _ASSIGNMENT.fullmatch(statement.strip()):
                    name, adds, formula = found.groups()
                    try:
                        self.names[name] = self._formula(f"{name} + {formula}" if adds else formula)
                    except (ValueError, OverflowError):
                        self.names.pop(name, None)
        return str(self.names.get("tR", ""))

    def _formula(self, code: str) -> Value:
        """These few JavaScript expressions are Python's too, once backticks are quotes."""
        code = " ".join(code.split("\n")).strip().removesuffix(";").removeprefix("await ")
        code = _BACKTICKS.sub(lambda text: _concatenated(text[1]), code)
        if len(code) > LONGEST_FORMULA or "\\" in code.replace("\\n", ""):
            raise _Unknown
        try:
            return self._value(ast.parse(code, mode="eval").body)
        except (SyntaxError, RecursionError, MemoryError):
            raise _Unknown from None

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=str(constant) | int(constant)):
                return constant
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=ast.Constant(value=int(number))):
                return -number if isinstance(sign, ast.USub) else number
            case ast.Name(id=name) if name in self.names or name in ("true", "false"):
                return self.names.get(name, name == "true")
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                if len(joined := self._text(self._value(left)) + self._text(self._value(right))) < 10 * LONGEST_FORMULA:
                    return joined
            case ast.Attribute() if ast.unparse(node) == "tp.file.title":
                return self.title
            case ast.Call(func=function, args=arguments, keywords=named):  # to JavaScript, a name changes nothing
                values = [self._value(argument) for argument in (*arguments, *(one.value for one in named))]
                name = ast.unparse(function).removeprefix("window.").removeprefix("tp.obsidian.")
                if re.fullmatch(r"moment|tp\.\w+\.\w+", name):
                    return self._function(name, values)
                if isinstance(function, ast.Attribute):
                    return self._method(self._value(function.value), function.attr, values)
        raise _Unknown

    def _function(self, name: str, given: Sequence[Value]) -> Value:
        defaults: list[Value] = ["YYYY-MM-DD", 0]
        format, offset, *reference = [*given, *defaults[len(given) :]]
        match name:
            case "moment":
                return self._moment(given)
            case "tp.file.folder":
                return self.folder if given[:1] == [True] else self.folder.rpartition("/")[2]
            case "tp.file.creation_date" | "tp.file.last_modified_date":
                return self._method(self.made, "format", given or ["YYYY-MM-DD HH:mm"])
            case "tp.date.now":
                moment = self._moment(reference) + _offset(offset)
            case "tp.date.tomorrow" | "tp.date.yesterday":
                moment = self.own + timedelta(1 if name.endswith("tomorrow") else -1)
            case "tp.date.weekday":
                moment = start_of(self._moment(reference), "week", self.language) + _offset(offset)
            case _:
                raise _Unknown
        return self._method(moment, "format", [format])

    def _moment(self, given: Sequence[Value]) -> datetime:
        match given:
            case [datetime() as moment, *_]:
                return moment
            case [str(text), *rest] if text != self.title:
                if day := read_moment(text, str(rest[0]) if rest else "YYYY-MM-DD", self.language):
                    return datetime.combine(day, self.own.timetz())
                raise _Unknown
        return self.own

    def _method(self, value: Value, name: str, given: Sequence[Value]) -> Value:
        match value, name, given:
            case datetime() as moment, "format", [str(format)]:
                return format_moment(moment, format, self.language)
            case datetime() as moment, "add" | "subtract", [int(count) | str(count), str(unit)]:
                return moment + distance(int(count) * (1 if name == "add" else -1), unit)
            case datetime() as moment, "startOf" | "endOf", [str(unit)]:
                start = start_of(moment, unit, self.language)
                return (
                    start
                    if name == "startOf"
                    else start + distance(1, _unit(unit).removeprefix("iso")) - timedelta(seconds=1)
                )
            case datetime() as moment, "day" | "weekday" | "isoWeekday", [int(number)]:
                first = {"day": 6, "weekday": self.language.first_weekday, "isoWeekday": 0}[name]
                return moment + timedelta(number - (name == "isoWeekday") - (moment.weekday() - first) % 7)
            case datetime() as moment, "clone" | "locale", _:
                return moment
            case str(text), "slice" | "substring", [int(start), *end] if all(isinstance(one, int) for one in end):
                return text[start : int(str(end[0])) if end else None]
        raise _Unknown

    def _text(self, value: Value) -> str:
        if isinstance(value, datetime):
            raise _Unknown
        return str(value)


def _concatenated(text: str) -> str:
    pieces = re.split(r"\$\{([^{}]*)\}", text)
    return f"({' + '.join(piece if at % 2 else repr(piece) for at, piece in enumerate(pieces))})"


def _offset(offset: Value) -> relativedelta:
    """A number of days, or an ISO 8601 duration such as `P-1M`."""
    if isinstance(offset, int):
        return relativedelta(days=offset)
    if not (found := _DURATION.fullmatch(str(offset))):
        raise _Unknown
    years, months, weeks, days = (int(count or 0) * (-1 if found[1] else 1) for count in found.groups()[1:])
    return relativedelta(years=years, months=months, weeks=weeks, days=days)
