"""The settings in `.obsidian/`. Any file or key may be missing, broken or of another type."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, Self

from notes_connector.core.files import decode_text
from notes_connector.markdown.task_lines import TaskForm
from notes_connector.vault.stamps import Signature, signature

_APP = "app.json"
_DAILY = "daily-notes.json"
_TEMPLATES = "templates.json"
_PERIODIC = "plugins/periodic-notes/data.json"
_TEMPLATER = "plugins/templater-obsidian/data.json"
_CALENDAR = "plugins/calendar/data.json"
_TASKS = "plugins/obsidian-tasks-plugin/data.json"
_PLUGINS = "community-plugins.json"
_FILES = (_APP, _DAILY, _TEMPLATES, _PERIODIC, _TEMPLATER, _CALENDAR, _TASKS, _PLUGINS)


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


class Series(NamedTuple):
    """Where the notes of one period go. What isn't set is empty."""

    folder: str = ""
    format: str = ""
    template: str = ""


@dataclass(frozen=True)
class Obsidian:
    ignore_filters: tuple[str, ...]
    new_note_folder: str
    attachment_folder: str  # starts with a dot when it is relative to the note
    series: dict[Period, Series]
    locale: str  # Moment's, where a plugin overrides the app's language
    week_start: str  # a day's English name, likewise
    tasks: TaskForm
    template_folders: tuple[str, ...]
    folder_templates: tuple[tuple[str, str], ...]  # Templater's: a folder, and the template of its new notes
    date_format: str
    time_format: str

    @classmethod
    def read(cls, root: Path) -> Self:
        *files, enabled = (_load(root / ".obsidian" / name) for name in _FILES)
        app, daily, templates, periodic, templater, calendar, tasks = map(_table, files)
        if isinstance(enabled, list) and "periodic-notes" not in enabled:
            periodic = {}  # its settings stay behind when it is turned off
        pairs = [_table(pair) for pair in _list(templater, "folder_templates")]
        return cls(
            ignore_filters=tuple(rule for rule in _list(app, "userignorefilters") if isinstance(rule, str)),
            new_note_folder=_path(app, "newfilefolderpath") if _text(app, "newfilelocation") == "folder" else "",
            attachment_folder=_path(app, "attachmentfolderpath"),
            series=_series(daily, calendar, periodic),
            locale=_text(periodic, "localeoverride").removeprefix("system-default")
            or _text(calendar, "localeoverride"),
            week_start=_text(periodic, "weekstart").removeprefix("locale") or _text(calendar, "weekstart"),
            tasks=_task_form(tasks),
            template_folders=tuple(filter(None, [_path(templates, "folder"), _path(templater, "templates_folder")])),
            folder_templates=tuple((_path(pair, "folder"), _path(pair, "template")) for pair in pairs),
            date_format=_text(templates, "dateformat") or "YYYY-MM-DD",
            time_format=_text(templates, "timeformat") or "HH:mm",
        )

    def ignore_patterns(self) -> list[re.Pattern[str]]:
        """A filter is the start of a path, or a `/regex/`. One that Python can't read is left out."""
        patterns = []
        for rule in map(str.strip, self.ignore_filters):
            if len(rule) > 2 and rule[0] == rule[-1] == "/":
                with suppress(re.error, FutureWarning):
                    patterns.append(re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", rule[1:-1]), re.IGNORECASE))
            elif rule:
                patterns.append(re.compile(f"^{re.escape(rule)}", re.IGNORECASE))
        return patterns


def settings_signature(root: Path) -> list[Signature | None]:
    seen: list[Signature | None] = []
    for name in _FILES:
        try:
            seen.append(signature(os.stat(f"{root}/.obsidian/{name}")))  # noqa: PTH116 (speed)
        except OSError:
            seen.append(None)
    return seen


def _series(daily: dict[str, Any], calendar: dict[str, Any], periodic: dict[str, Any]) -> dict[Period, Series]:
    """Periodic Notes overrules Daily notes and Calendar. Its version 1 keeps its settings in calendar sets."""
    weekly = {key.removeprefix("weeklynote"): value for key, value in calendar.items()}
    tables = dict.fromkeys(Period, _table(None)) | {Period.DAY: daily, Period.WEEK: weekly}
    sets = [_table(one) for one in _list(periodic, "calendarsets")]
    active = next((one for one in sets if one.get("id") == periodic.get("activecalendarset")), sets[0] if sets else {})
    for period in Period:
        table = _table(active.get(period) or periodic.get("daily" if period is Period.DAY else f"{period}ly"))
        if table.get("enabled") is True:
            tables[period] = table
    return {
        period: Series(
            _path(table, "folder"), _text(table, "format"), _path(table, "template") or _path(table, "templatepath")
        )
        for period, table in tables.items()
    }


def _task_form(tasks: dict[str, Any]) -> TaskForm:
    return TaskForm(
        dataview=tasks["taskformat"] == "dataview" if "taskformat" in tasks else None,
        marker=" ".join(_text(tasks, "globalfilter").split()),
        dates_done=tasks.get("setdonedate") is not False if tasks else None,
        dates_created=tasks.get("setcreateddate") is True,
        next_below=tasks.get("recurrenceonnextline") is True,
        drops_scheduled=tasks.get("removescheduleddateonrecurrence") is True,
    )


def _load(path: Path) -> object:
    try:
        return json.loads(decode_text(path.read_bytes())) if path.is_file() else None
    except (OSError, ValueError, RecursionError):
        return None


def _table(value: object) -> dict[str, Any]:
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _list(table: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := table.get(key), list) else []


def _text(table: dict[str, Any], key: str) -> str:
    return value.strip() if isinstance(value := table.get(key), str) else ""


def _path(table: dict[str, Any], key: str) -> str:
    return _text(table, key).replace("\\", "/").strip("/")
