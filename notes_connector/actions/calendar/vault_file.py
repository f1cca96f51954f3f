"""The calendar as an .ics file in the vault. An edit rewrites one event, and no other byte."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from notes_connector.actions.action_plans import Edit
from notes_connector.actions.calendar.events import Change, Event
from notes_connector.actions.calendar.series import PRODUCT, Owner, Series, occurrences_in
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply
from notes_connector.core.regexes import regex
from notes_connector.markdown.encoding import decode_note
from notes_connector.vault.workspace import Workspace
from notes_connector.vault.writer.draft import Draft, read_if_there

EMPTY = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:{PRODUCT}\r\nEND:VCALENDAR\r\n"

_BLOCK = regex(r"^BEGIN:(VEVENT|VTIMEZONE)\r?\n(?:(?!BEGIN:\1).*\n)*?END:\1\r?\n", re.MULTILINE | re.IGNORECASE)
_END = regex(r"^END:VCALENDAR\s*\Z", re.MULTILINE | re.IGNORECASE)
_REPEATING = regex(r"^(RRULE|RDATE|RECURRENCE-ID|DURATION)[:;]", re.MULTILINE | re.IGNORECASE)
_DAYS = regex(r"^DT(?:START|END)[^\n]*:(\d{8})", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    is_zone: bool
    id: str
    text: str
    start: int


def blocks_of(text: str) -> list[Block]:
    blocks = []
    for found in _BLOCK.finditer(text):
        named = re.search(r"^(?:UID|TZID)(?:;[^:]*)?:(.*?)\r?$", re.sub(r"\r?\n[ \t]", "", found[0]), re.M | re.I)
        name = re.sub(r"\\([,;\\])", r"\1", named[1]) if named else f"unnamed {found.start()}"
        blocks.append(Block(found[1].upper() == "VTIMEZONE", name, found[0], found.start()))
    return blocks


def _object(events: Sequence[Block], zones: Sequence[Block]) -> str:
    """A calendar of one event's blocks and the zones that they use."""
    text = "".join(block.text for block in events)
    used = "".join(zone.text for zone in zones if zone.id in re.sub(r"\r?\n[ \t]", "", text))
    return EMPTY.replace("END:VCALENDAR", f"{used}{text}END:VCALENDAR")


class VaultFile:
    def __init__(self, workspace: Workspace, owner: Owner) -> None:
        self._workspace = workspace
        self._owner = owner
        self._file = workspace.settings.calendar.file

    def between(self, start: datetime, end: datetime | None) -> list[Event]:
        """Parsing is slow, so events that plainly lie outside are passed over first."""
        first, last = f"{start - timedelta(2):%Y%m%d}", f"{end + timedelta(2):%Y%m%d}" if end else "9"
        blocks = blocks_of(self._read())
        series: dict[str, list[Block]] = {}
        for block in (block for block in blocks if not block.is_zone):
            days = _DAYS.findall(block.text)
            if not days or _REPEATING.search(block.text) or (max(days) >= first and min(days) <= last):
                series.setdefault(block.id, []).append(block)
        zones = [block for block in blocks if block.is_zone]
        return occurrences_in([_object(one, zones) for one in series.values()], self._owner, start, end)

    def coming(self, start: datetime) -> list[Event]:
        return self.between(start, None)

    def invitation(self, change: Change) -> bytes | None:
        return self._series(blocks_of(self._read()), change).message(change)

    def apply(self, changes: Sequence[Change], reply: Reply) -> Edit:
        def build(draft: Draft) -> Reply:
            if not (text := draft.read(self._file) or "").strip():
                draft.write(self._file, text := EMPTY)  # a step of its own, so that undo spares later events
            for change in changes:
                text = self._edited(text, change)
            draft.write(self._file, text)
            return reply

        return build

    def _read(self) -> str:
        try:
            return decode_note(read_if_there(self._workspace.vault.writable(self._file, "calendar")) or b"")
        except OSError as error:
            raise NotesError(f"Can't read {self._file}: {error.strerror}.", "Check its permissions.") from error

    def _series(self, blocks: list[Block], change: Change) -> Series:
        own = [block for block in blocks if not block.is_zone and block.id == change.event.series]
        return Series(_object(own, [block for block in blocks if block.is_zone]), self._owner)

    def _edited(self, text: str, change: Change) -> str:
        if not (end := _END.search(text)):
            raise NotesError(f"{self._file} isn't a whole calendar: it has no END:VCALENDAR.", "Mend or rename it.")
        blocks = blocks_of(text)
        series = self._series(blocks, change)
        series.apply(change)
        known_zones = {block.id for block in blocks if block.is_zone}
        new = [block for block in blocks_of(series.text()) if not (block.is_zone and block.id in known_zones)]
        written = "".join(block.text for block in sorted(new, key=lambda block: not block.is_zone))
        if "\r\n" not in text:
            written = written.replace("\r\n", "\n")
        old = [block for block in blocks if not block.is_zone and block.id == change.event.series]
        for block in reversed(old):
            text = text[: block.start] + text[block.start + len(block.text) :]
        at = old[0].start if old else end.start()
        return text[:at] + written + text[at:]
