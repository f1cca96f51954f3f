"""Journal entries as the cards that the page draws. A card shows where its facts are now, not where they first went."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from notes_connector.api import Entry, Pipeline
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Role, Source, Status
from notes_connector.markdown.inert import item_key, plain
from notes_connector.markdown.outline import Bullet
from notes_connector.text.names import title_of

Json = dict[str, Any]

MOST_NOTES_FOLLOWED = 50  # an import touches thousands


def cards(entries: Sequence[Entry], pipeline: Pipeline) -> list[Json]:
    missing: dict[str, list[str]] = {}
    with suppress(NotesError):  # the vault is away, which Status tells
        missing = pipeline.missing([entry for entry in entries if len(entry.files) <= MOST_NOTES_FOLLOWED])
    return [card(entry, pipeline) | {"missing": missing.get(entry.command.id, [])} for entry in entries]


def card(entry: Entry, pipeline: Pipeline) -> Json:
    command, reply, question = entry.command, entry.reply, entry.question
    status = reply.status if reply else Status.QUEUED
    stands = bool(entry.files or entry.lessons) and not entry.undone and status is not Status.UNDONE
    only_asked = status is Status.QUESTION and not (reply and reply.plans)
    sources = reply.sources if reply and not entry.undone and status is not Status.UNKNOWN else ()
    bullets: list[Source] = []
    if stands and not only_asked and len(entry.files) <= MOST_NOTES_FOLLOWED:
        bullets, sources = _Whereabouts(pipeline).of(entry, sources)
    places = {(source.file, source.location) for source in (reply.sources if reply else ())}
    return {
        "id": command.id,
        "key": command.repeat_key,
        "at": command.sent_at.isoformat(),
        "door": command.door,
        "who": command.sender.name,
        "said": "" if command.answers and command.text.isdecimal() else command.text,
        "status": status,
        "text": reply.text if reply else "Waiting its turn.",
        "sources": [source_json(source) for source in sources],
        "bullets": [source_json(source) for source in bullets],
        "hasMoved": any((one.file, one.location) not in places for one in bullets[: len(places)]),
        "question": question
        and {
            "text": question.text,
            "choices": [choice.label for choice in question.choices],
            "isConfirmation": question.asker == "checker",
            "holdsFact": bool(question.waiting),
        },
        "undone": entry.undone,
        "hasClip": bool(entry.reply and entry.reply.clip and not entry.undone),
        "undoable": stands and not only_asked,
        "keepable": status is Status.IGNORED and bool(command.text) and not _is_an_answer(entry, pipeline),
    }


def source_json(source: Source) -> Json:
    return source.model_dump(mode="json") | {"title": title_of(source.file), "text": plain(source.text)}


def _is_an_answer(entry: Entry, pipeline: Pipeline) -> bool:
    """ "Neither" is no fact to keep."""
    before = (turn.reply.status for turn in pipeline.workspace.journal.conversation(entry.command) if turn.reply)
    last = next((status for status in before if status is not Status.IGNORED), None)
    return bool(entry.command.answers) or last is Status.QUESTION


class _Whereabouts:
    def __init__(self, pipeline: Pipeline) -> None:
        self._journal = pipeline.workspace.journal
        self._view = pipeline.workspace.view(Role.TRUSTED)

    def of(self, entry: Entry, sources: Sequence[Source]) -> tuple[list[Source], tuple[Source, ...]]:
        """The bullets that it added as they stand now, and those with its other sources, such as properties."""
        changes = self._journal.changes(entry.command.id)
        values = {(line.file, item_key(line.text)) for line in changes.written if line.replaced is not None}
        added = [pair for pair in dict.fromkeys(changes.added) if pair not in values]
        if entry.reply and entry.reply.status is Status.QUESTION:  # the fact that waited is the question's to show
            added = [(file, key) for file, key in added if file != self._view.inbox_file]
        first = {(line.file, item_key(line.text)): line.location for line in changes.written}
        found = (self._find(*pair, first.get(pair)) or self._followed(entry, *pair) for pair in added)
        bullets = list(filter(None, found))
        others = [one for one in sources if (one.file, item_key(plain(one.text))) not in added]
        return bullets, (*bullets, *others)

    def _followed(self, entry: Entry, file: str, key: str) -> Source | None:
        for later in self._journal.moves_after(entry.command.id):
            changes = self._journal.changes(later.command.id)
            if (file, key) in ((taken_from, item_key(words)) for taken_from, words in changes.taken):
                same = [pair for pair in changes.added if pair[1] == key]
                file, key = next(iter(same or changes.added), (file, key))
        return self._find(file, key, None)

    def _find(self, file: str, key: str, location: tuple[str, ...] | None) -> Source | None:
        found = [(path, bullet) for path, bullet in self._bullets(file) if item_key(bullet.text) == key]
        if not found:
            return None
        path, bullet = min(found, key=lambda pair: pair[0] != location)
        return self._view.source(file, path, bullet.line, bullet.raw)

    def _bullets(self, file: str) -> Iterator[tuple[tuple[str, ...], Bullet]]:
        note = self._view.read(file)
        return ((part.path, bullet) for part in (note.outline.sections if note else ()) for bullet in part.bullets)
