"""What was talked about with someone, from dated bullets; and what was said to us, from the history."""

from datetime import date, datetime, time, timedelta

from notes_connector.core.descriptions import note_name
from notes_connector.core.messages import Reply, Role, Source, Status
from notes_connector.core.plans import Topic
from notes_connector.journal.entries import Entry
from notes_connector.journal.journal import Journal
from notes_connector.memory.profile import Fact
from notes_connector.recall.answers.inquiry import Asking, Subject, answered, unknown
from notes_connector.recall.answers.sentences import shortened, some_of
from notes_connector.text.partial_dates import Day, find_day, spoken_date, without_stamp
from notes_connector.text.when.moments import When, read_when

TALKS_TOLD = 3
MOST_TOLD = 12


def last_talks(asking: Asking, subject: Subject) -> Reply:
    """The latest one where the question asks when, or for the last; else the latest few."""
    talks = [(*_dated(fact, asking.date_order), fact) for fact in subject.facts(Topic.CONVERSATION)]
    talks = [talk for talk in talks if not talk[1] or talk[1] <= asking.today]
    if not talks:
        return unknown(f"your notes have no conversation with {subject.name}")
    talks.sort(key=lambda talk: (talk[1] or date.min, talk[2].line), reverse=True)
    chosen = talks[: 1 if asking.words & {"when", "last", "latest"} else TALKS_TOLD]
    sentences = [
        f"on {spoken_date(day, asking.date_order)}: {text}" if day else f"undated: {text}" for text, day, _ in chosen
    ]
    sentences[0] = f"you last talked with {subject.name} {sentences[0]}" if chosen[0][1] else sentences[0]
    return answered(sentences, [subject.cite(fact) for _, _, fact in chosen])


def told(asking: Asking, journal: Journal) -> Reply:
    first, last, when = _days_asked(asking)
    zone = asking.turn.command.sent_at.tzinfo
    entries = journal.since(datetime.combine(first, time.min, zone))
    within = [entry for entry in reversed(entries) if entry.command.sent_at.astimezone(zone).date() <= last]
    kept = [found for entry in within if _is_own_fact(entry, asking) for found in _still_there(entry, asking)]
    if not kept:
        return answered([f"I have nothing that you told me {when}"], [])
    items = [f"{text} ({_place(source)})" for text, source in reversed(kept)]
    return answered([f"{when} you told me: {some_of(items, MOST_TOLD)}"], [source for _, source in reversed(kept)])


def names_a_time(asking: Asking) -> bool:
    return "i" in asking.words and _when(asking).day is not None


def _when(asking: Asking) -> When:
    return read_when(asking.question, asking.turn.command.sent_at, asking.date_order, past=True)


def _dated(fact: Fact, date_order: str) -> tuple[str, date | None]:
    text, day = without_stamp(fact.text, date_order)
    headed = find_day(" ".join(fact.location), date_order)
    return shortened(text), day or (headed and headed.day.as_date())


def _days_asked(asking: Asking) -> tuple[date, date, str]:
    today = asking.today
    when = _when(asking)
    day = when.day or today
    if "week" in asking.words and "ago" not in asking.words:
        monday = today - timedelta(today.weekday() + 7 * ("last" in asking.words))
        return monday, monday + timedelta(6), "last week" if "last" in asking.words else "this week"
    if when.last_day and when.last_day != day:
        return day, when.last_day, "then"
    named = {0: "today", 1: "yesterday"}.get((today - day).days)
    return day, day, named or f"on {Day(None, day.month, day.day).spoken(asking.date_order)}"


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
