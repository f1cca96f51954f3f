"""Which of the lines that we wrote are no longer in the vault, through no command of ours."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from notes_connector.journal.entries import Entry
from notes_connector.journal.outcomes import Changes, Written
from notes_connector.markdown import traces
from notes_connector.markdown.inert import item_key, plain
from notes_connector.markdown.properties import read_frontmatter
from notes_connector.pipeline.inbox import inboxes
from notes_connector.text.names import fold, title_of
from notes_connector.vault.notes import read_text
from notes_connector.vault.stamps import tick
from notes_connector.vault.workspace import Workspace

RESCUED = " (lost when that note was saved elsewhere)"  # ends such a line in the inbox


def missing_lines(workspace: Workspace, entries: Sequence[Entry]) -> dict[str, list[Written]]:
    """By command id. A line that was reworded, ticked or moved isn't missing, but one that had to be rescued is."""
    workspace.writer.presence.require()
    search, missing = Search(workspace), {}
    for entry in entries:
        lines = () if entry.undone else workspace.journal.changes(entry.command.id).written
        if gone := [line for line in lines if search.is_gone(entry, line) or search.is_rescued(entry, line)]:
            missing[entry.command.id] = gone
    return missing


def where_it_was(line: Written) -> str:
    """Worded to stand alone: `Tom > Likes > Food: Figs`."""
    return f"{' > '.join([title_of(line.file), *line.location])}: {line.text}"


class Search:
    """One look at the vault, which reads each note once."""

    def __init__(self, workspace: Workspace) -> None:
        self._vault = vault = workspace.vault
        self.text_of = cache(lambda file: read_text(vault.root / file))
        self._edits_from = lru_cache(maxsize=2)(workspace.journal.edits_from)  # each is as long as the history since
        self._changes = cache(workspace.journal.changes)

    def is_gone(self, entry: Entry, line: Written, *, skipping: Iterable[str] = ()) -> bool:
        if self.is_in_its_note(entry.command.id, line):
            return False
        files = set(self._saved_since(entry)) - set(self._has_a_twin(entry, line)) - {line.file, *skipping}
        texts = (self.text_of(file) or "" for file in {*files, *inboxes(self._vault)})
        title = title_of(line.file)
        return not any(_has_value(text, line) or traces.holds(text, line.text, title) for text in texts)

    def is_rescued(self, entry: Entry, line: Written) -> bool:
        """Whether it still waits in the inbox, after a stale save."""
        texts = (text for file in inboxes(self._vault) if RESCUED in (text := self.text_of(file) or ""))
        waiting = item_key(where_it_was(line) + RESCUED)
        rows = (row.lstrip("-*+[] ") for text in texts for row in text.splitlines() if RESCUED in row)
        return any(item_key(plain(row)) == waiting for row in rows) and not self.is_in_its_note(entry.command.id, line)

    def is_in_its_note(self, command_id: str, line: Written) -> bool:
        """Whether the note shows a trace of it, or a later command of ours took it out."""
        text = self.text_of(line.file)
        if text is None and (self._vault.root / line.file).exists():
            return True  # which can't be read, so nothing can be said
        text = text or ""
        if line.replaced is not None:
            field = read_frontmatter(text).get(line.location[0])
            if field and not set(field.values) <= set(line.replaced):
                return True
        elif traces.holds(text, line.text):
            return True
        alike, brought_in = line.alike, False
        for edit, is_undo, undone in self._edits_from(command_id)[1:]:
            changes = self._changes(edit)
            taken = [words for file, words in changes.taken if file == line.file]
            put = [other.text for other in changes.written if other.file == line.file]
            # A move within the note answers for the line from then on, but the undoing of one doesn't.
            is_taken = line.text in taken and not (is_undo and line.text in put)
            if is_undo and is_taken and brought_in:  # it only took back what a later command had put here
                is_taken = brought_in = False
            brought_in |= undone and line.text in put and line.text not in taken
            if not undone and (is_taken or _deletes(changes, line.file)):
                return True
            alike += sum(traces.are_alike(words, line.text) for words in put)
            alike -= sum(traces.are_alike(words, line.text) for words in taken)
        return traces.count_alike(text, line.text) > max(alike, 0)

    def _saved_since(self, entry: Entry) -> Iterator[str]:
        since_ns = entry.command.sent_at.timestamp() * 1e9
        return (file for file, (saved_ns, _) in self._vault.stamps().items() if saved_ns + tick(saved_ns) >= since_ns)

    def _has_a_twin(self, entry: Entry, line: Written) -> Iterator[str]:
        """The notes where we wrote the same words as a fact of their own."""
        for edit, is_undo, undone in self._edits_from(entry.command.id):
            changes = self._changes(edit)
            if not (is_undo or undone) and all(words != line.text for _, words in changes.taken):
                yield from (other.file for other in changes.written if other.text == line.text)


def _has_value(text: str, line: Written) -> bool:
    field = read_frontmatter(text).get(line.location[0]) if line.replaced is not None else None
    return field is not None and fold(line.text) in map(fold, field.values)


def _deletes(changes: Changes, file: str) -> bool:
    return any(change.file == file and change.after is None for change in changes.files)
