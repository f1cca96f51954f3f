"""What happened on a day, from the notes; and what was said to us, from the history."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from notes_connector.core.descriptions import note_name
from notes_connector.core.messages import Reply, Role, Source, Status
from notes_connector.journal.entries import Entry
from notes_connector.journal.journal import Journal
from notes_connector.memory.encounters import Diary
from notes_connector.memory.note_lines import Line, lines_of
from notes_connector.memory.sections import Part, Purpose
from notes_connector.memory.statement import Statement
from notes_connector.parse.labels import Attribute
from notes_connector.recall.answers.inquiry import Asking, Said, answered
from notes_connector.recall.answers.sentences import some_of, tell
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.words import words_of

MOST_TOLD = 12
LONGEST_DAYS = 62


def that_day(asking: Asking) -> Reply:
    """The daily and meeting notes of those days, and any other line that has one of them as its date."""
    if not (period := asking.period()):
        return asking.unknown()
    first, last = max(period[0], period[1] - timedelta(LONGEST_DAYS)), period[1]
    days = [first + timedelta(number) for number in range((last - first).days + 1)]
    found = list(_in_other_notes(asking, days))
    for who in asking.sight.everyone(*days, living=False):
        for one in who.statements:
            is_met = one.attribute is Attribute.CONTACT and words_of(who.name)[0] not in words_of(one.words)
            text = f"{one.words} (with {who.name})" if is_met else tell(who, one._replace(day=None)).text
            found += (
                [(one.day, Said(text, who.file, one))] if one.day and one.attribute is not Attribute.BIRTHDAY else []
            )
    if not found:
        return asking.unknown(f"your notes don't have anything {_named(first, last, asking).replace('on ', 'for ')}")
    said: list[Said] = []
    for day in sorted({day for day, _ in found})[-MOST_TOLD:]:
        lines = [one for other, one in found if other == day]
        said.append(
            Said(f"{_named(day, day, asking)}: {'; '.join(dict.fromkeys(one.text.rstrip('.') for one in lines[:30]))}")
        )
        said += [one._replace(text="") for one in lines]
    return asking.answer(*said)


def _in_other_notes(asking: Asking, days: list[date]) -> Iterator[tuple[date, Said]]:
    view = asking.turn.view
    own = {file: day for day, file in view.derived(Diary).notes(days[0], days[-1])}
    others = {
        file for files in view.titles().values() for file in files if file not in own and not view.person_at(file)
    }
    stamps = [day.isoformat() for day in days]
    stamped = [file for file, text in view.raw_texts(sorted(others)) if any(stamp in text for stamp in stamps)]
    for file in (*own, *stamped):
        note = view.read(file, keep=False)
        parts = [Part(section, Purpose()) for section in note.outline.sections] if note else []
        lines = [
            line for line in lines_of(parts, (), asking.date_order) if line.checked is not False and not line.struck
        ]
        if file in own and not view.periods.day_of(file):
            yield own[file], _said(note_name(file), file, lines[0] if lines else None)
            continue
        for line in lines:
            if (day := own.get(file) or line.day) and day in days:
                yield day, _said(f"{line.label}: {line.words}" if line.label else line.words, file, line)


def _said(text: str, file: str, line: Line | None) -> Said:
    one = Statement(Attribute.NONE, text, raw=line.raw, location=line.location, line=line.number) if line else None
    return Said(text, file, one)


def told(asking: Asking, journal: Journal) -> Reply:
    first, last = asking.period() or (asking.today, asking.today)
    when, zone = _named(first, last, asking), asking.now.tzinfo
    entries = journal.since(datetime.combine(first, time.min, zone))
    within = [entry for entry in reversed(entries) if entry.command.sent_at.astimezone(zone).date() <= last]
    kept = [found for entry in within if _is_own_fact(entry, asking) for found in _still_there(entry, asking)]
    if not kept:
        return answered([f"I have nothing that you told me {when}"], [])
    items = [
        text if text.endswith(f"({_place(source)})") else f"{text} ({_place(source)})"
        for text, source in reversed(kept)
    ]
    return answered([f"{when} you told me: {some_of(items, MOST_TOLD)}"], [source for _, source in reversed(kept)])


def _named(first: date, last: date, asking: Asking) -> str:
    if first != last:
        return asking.plan.when or "then"
    near = {0: "today", 1: "yesterday"}.get((asking.today - first).days)
    return near or f"on {spoken_date(first, asking.date_order)}"


def _is_own_fact(entry: Entry, asking: Asking) -> bool:
    """The room's voice counts as the owner's, and a member's as their own alone."""
    teller, asker = entry.command.sender, asking.turn.command.sender
    own = teller.name == asker.name if Role.MEMBER in (teller.role, asker.role) else True
    return own and not entry.undone and bool(entry.reply and entry.reply.status in (Status.SAVED, Status.INBOX))


def _still_there(entry: Entry, asking: Asking) -> list[tuple[str, Source]]:
    """Its lines as the asker's view has them now, so that nothing private or since removed is read out."""
    view, found = asking.turn.view, []
    for source in entry.reply.sources if entry.reply else ():
        if not (source.text and (note := view.read(source.file)) and view.can_see(source.file, source.location)):
            continue
        lines = [(one.text, one.raw, one.line) for section in note.outline.sections for one in section.bullets]
        for field in note.properties.values():
            lines += [(f"{field.name}: {value}", field.raw, field.line) for value in field.values]
        for text, raw, line in lines:
            if source.text in (text, raw, text.partition(": ")[2]):
                found.append((text, view.source(source.file, source.location, line, raw)))
                break
    return found


def _place(source: Source) -> str:
    names = [note_name(source.file), *(one for one in source.location[-2:] if " and " not in one)]
    return ", ".join(dict.fromkeys(names))
