"""A dated task as a note holds it: `- [ ] Water the plants ⏰ 08:00 🔁 every week on Monday 📅 2031-03-03`."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time

from notes_connector.markdown.outline import Bullet
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import read_when
from notes_connector.text.when.repeats import days_of, spell_rule
from notes_connector.vault.view import Note

DUE = re.compile(r"(📅\ufe0f?\s*)(\d{4}-\d\d-\d\d)(?:[ T](\d\d?:\d\d))?")
ALARM = re.compile(r"⏰\ufe0f?\s*(?:(\d{4}-\d\d-\d\d)[ T]?)?(\d\d?:\d\d)?")
_REPEAT = re.compile(r"🔁\ufe0f?\s*([A-Za-z0-9, !]+)")
# The signs of the Tasks plugin, after the first of which a task has only fields.
SIGNS = re.compile("[📅⏰🔁⏳🛫➕✅❌🆔⛔🏁🔺⏫🔼🔽⏬]\ufe0f?")


@dataclass(frozen=True)
class Task:
    file: str
    location: tuple[str, ...]
    bullet: Bullet
    title: str
    day: date
    at: time | None
    repeat: str | None

    def last_due(self, day: date) -> date | None:
        """Its latest day, up to and with this one."""
        if not self.repeat:
            return self.day if self.day <= day else None
        found = days_of(self.repeat, self.day).before(datetime.combine(day, time()), inc=True)
        return found.date() if found else self.day if self.day <= day else None

    def next_due(self, day: date) -> date:
        """Its first day from this one on; its last, if there are no more."""
        found = (
            self.repeat
            and self.day < day
            and days_of(self.repeat, self.day).after(datetime.combine(day, time()), inc=True)
        )
        return found.date() if found else self.last_due(day) or self.day


def task_line(title: str, day: date, at: time | None, repeat: str | None) -> str:
    fields = [
        SIGNS.sub("", title).strip(),
        f"⏰ {at:%H:%M}" if at else "",
        repeat and f"🔁 {spell_rule(repeat)}",
        f"📅 {day}",
    ]
    return " ".join(filter(None, fields))


def redated(line: str, day: date, at: time | None) -> str:
    line = re.sub(rf"{ALARM.pattern} ?", "", line)
    alarm = f"⏰ {at:%H:%M} " if at else ""
    line = DUE.sub(lambda due: f"{due[1]}{day}", line, count=1)
    first = SIGNS.search(line)
    return f"{line[: first.start()]}{alarm}{line[first.start() :]}" if first else line


def tasks_in(note: Note) -> list[Task]:
    """The unticked ones."""
    tasks = []
    for section in note.outline.sections:
        for bullet in section.bullets:
            if bullet.checked is False and (due := DUE.search(bullet.text)):
                with suppress(ValueError):  # an impossible date or time
                    tasks.append(_task(note.file, section.path, bullet, due))
    return tasks


def _task(file: str, location: tuple[str, ...], bullet: Bullet, due: re.Match[str]) -> Task:
    alarm = ALARM.search(bullet.text)
    day = date.fromisoformat((alarm and alarm[1]) or due[2])
    clock = (alarm and alarm[2]) or due[3]
    repeat = None
    if words := _REPEAT.search(bullet.text):
        with suppress(ImpossibleWhen):
            repeat = read_when(words[1], datetime.combine(day, time())).repeat
    title = SIGNS.split(bullet.text)[0].strip() or SIGNS.sub("", ALARM.sub("", DUE.sub("", bullet.text))).strip()
    return Task(
        file, location, bullet, title or "A task", day, time.fromisoformat(clock.zfill(5)) if clock else None, repeat
    )
