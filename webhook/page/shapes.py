"""Journal entries and notes as the JSON that the page draws."""

from collections.abc import Sequence
from typing import Any

from notes_connector.core.messages import Reply, Source, Status
from notes_connector.journal.entries import Entry
from notes_connector.markdown.inert import item_key, plain
from notes_connector.markdown.outline import Bullet, Section
from notes_connector.text.names import fold, title_of
from notes_connector.vault.view import Note, View

Json = dict[str, Any]

MOST_INBOX_ITEMS = 200
_LONGEST_NAME_WORDS = 3
_WORDS_SEARCHED = 30


def entry(entry: Entry) -> Json:
    command, reply = entry.command, entry.reply
    changed = bool(entry.files or entry.lessons) and not entry.undone
    return {
        "id": command.id,
        "key": command.repeat_key,
        "at": command.sent_at.isoformat(),
        "door": command.door,
        "who": command.sender.name,
        "said": "" if command.plans or (command.answers and command.text.isdecimal()) else command.text,
        "spoken": command.spoken,
        "status": reply.status if reply else Status.QUEUED,
        "text": reply.text if reply else "Waiting its turn.",
        "sources": [_source(source) for source in reply.sources] if reply else [],
        "choices": [choice.label for choice in entry.question.choices] if entry.question else [],
        "asks": entry.question and entry.question.text,
        "undone": entry.undone,
        "undoable": changed and reply is not None and reply.status is not Status.UNDONE,
        "movable": changed and reply is not None and _placed_bullets(reply),
    }


def _placed_bullets(reply: Reply) -> bool:
    bullets_only = all(plan["type"] in ("memory", "move", "inbox") and "property" not in plan for plan in reply.plans)
    return bullets_only and bool(reply.sources)


def _source(source: Source) -> Json:
    return source.model_dump(mode="json") | {"title": title_of(source.file), "text": plain(source.text)}


def inbox(items: Sequence[tuple[tuple[str, ...], Bullet]], questions: Sequence[Entry], view: View) -> list[Json]:
    """Newest first, less the facts that an open question stands for."""
    asked = {item_key(one.question.waiting) for one in questions if one.question and one.question.waiting}
    return [
        _source(view.source(view.inbox_file, location, bullet.line, bullet.raw))
        | {"text": bullet.text, "mentions": _mentioned(bullet.text, view)}
        for location, bullet in reversed(items[-MOST_INBOX_ITEMS:])
        if item_key(bullet.raw) not in asked
    ]


def _mentioned(text: str, view: View) -> list[Json]:
    """The people and notes that the words name, as one-tap places to file them."""
    words = fold(text.replace("'s", "").replace("’s", "")).split()[:_WORDS_SEARCHED]
    sizes = range(_LONGEST_NAME_WORDS, 0, -1)
    phrases = [" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)]
    titles = view.titles()
    files = (
        file
        for phrase in phrases
        for file in [person.file for person in view.people_named(phrase)] or titles.get(phrase, [])
        if file != view.inbox_file
    )
    return [{"file": file, "title": _name(file, view)} for file in list(dict.fromkeys(files))[:3]]


def directory(view: View) -> Json:
    people = sorted(view.people(), key=lambda person: fold(person.name))
    others = {file for files in view.titles().values() for file in files} - {person.file for person in people}
    return {
        "people": [{"file": person.file, "title": person.name, "aliases": list(person.aliases)} for person in people],
        "others": [{"file": file, "title": title_of(file), "aliases": []} for file in sorted(others)],
    }


def note(note: Note, view: View) -> Json:
    return {
        "file": note.file,
        "title": _name(note.file, view),
        "url": view.source(note.file, (), 1, "").url,
        "properties": [{"name": one.name, "values": list(one.values)} for one in note.properties.values()],
        "sections": [{"location": part.path, "lines": _lines(part)} for part in note.outline.sections],
    }


def _lines(section: Section) -> list[Json]:
    bullets = [{"line": b.line, "text": b.text, "depth": b.depth, "checked": b.checked} for b in section.bullets]
    prose = [{"line": passage.line, "text": passage.text, "prose": True} for passage in section.passages]
    lines: list[Json] = [*bullets, *prose]
    return sorted((line for line in lines if line["text"]), key=lambda line: line["line"])


def _name(file: str, view: View) -> str:
    person = view.person_at(file)
    return person.name if person else title_of(file)
