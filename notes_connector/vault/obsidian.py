"""The settings in `.obsidian/`. Any file or key may be missing, broken or of another type."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from notes_connector.core.files import decode_text
from notes_connector.vault.stamps import Signature, signature

_APP = "app.json"
_DAILY = "daily-notes.json"
_TEMPLATES = "templates.json"
_PERIODIC = "plugins/periodic-notes/data.json"
_TEMPLATER = "plugins/templater-obsidian/data.json"


@dataclass(frozen=True)
class Obsidian:
    ignore_filters: tuple[str, ...]
    new_note_folder: str
    attachment_folder: str  # starts with a dot when it is relative to the note
    daily_folder: str
    daily_format: str
    daily_template: str
    template_folders: tuple[str, ...]
    folder_templates: tuple[tuple[str, str], ...]  # Templater's: a folder, and the template of its new notes
    date_format: str
    time_format: str

    @classmethod
    def read(cls, root: Path) -> Self:
        app, daily, templates, periodic, templater = (
            _load(root / ".obsidian" / name) for name in (_APP, _DAILY, _TEMPLATES, _PERIODIC, _TEMPLATER)
        )
        if _table(periodic.get("daily")).get("enabled") is True:
            daily = _table(periodic["daily"])
        pairs = [_table(pair) for pair in _list(templater, "folder_templates")]
        return cls(
            ignore_filters=tuple(rule for rule in _list(app, "userignorefilters") if isinstance(rule, str)),
            new_note_folder=_path(app, "newfilefolderpath") if _text(app, "newfilelocation") == "folder" else "",
            attachment_folder=_path(app, "attachmentfolderpath"),
            daily_folder=_path(daily, "folder"),
            daily_format=_text(daily, "format") or "YYYY-MM-DD",
            daily_template=_path(daily, "template"),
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
    for name in (_APP, _DAILY, _TEMPLATES, _PERIODIC, _TEMPLATER):
        try:
            seen.append(signature(root.joinpath(".obsidian", name).stat()))
        except OSError:
            seen.append(None)
    return seen


def _load(path: Path) -> dict[str, Any]:
    try:
        return _table(json.loads(decode_text(path.read_bytes()))) if path.is_file() else {}
    except (OSError, ValueError, RecursionError):
        return {}


def _table(value: object) -> dict[str, Any]:
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _list(table: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := table.get(key), list) else []


def _text(table: dict[str, Any], key: str) -> str:
    return value.strip() if isinstance(value := table.get(key), str) else ""


def _path(table: dict[str, Any], key: str) -> str:
    return _text(table, key).replace("\\", "/").strip("/")
