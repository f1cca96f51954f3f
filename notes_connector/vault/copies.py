"""Copies that a sync tool names without the word "conflict": `Ann 2.md`, `Ann (1).md`, `Ann-DESKTOP-4F2K1.md`."""

from pathlib import Path

from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import split_lines, top_of
from notes_connector.text.names import fold, folder_of
from notes_connector.vault.layout import people_folder_above
from notes_connector.vault.notes import read_text

_NUMBERED = r"[ _-]\d{1,2}|-(?:\w+-)?(?:PC|iPhone|iPad)"  # iCloud and OneDrive, but people name their own notes so too
# Google Drive, Windows, macOS
_BRACKETED = r" ?\(\d{1,2}\)|(?: -)? (?i:copy)(?: \(?\d{1,2}\)?)?| ?[(\[](?i:conflict(?:ed)?)[)\]]"
_MACHINE = r"-(?:(?:DESKTOP|LAPTOP|PC)-[A-Z0-9]{4,}|[^/]*(?:MacBook|iMac|Mac[ -]mini)[^/]*?)(?:-\d+)?"  # OneDrive
_SUFFIX = regex(rf"(?:(?P<numbered>{_NUMBERED})|{_BRACKETED}|(?P<machine>{_MACHINE}))(?=\.md$)")


def original_by_name(file: str) -> str | None:
    """The note that it would be a copy of, if it is named like one."""
    suffix = _SUFFIX.search(file)
    return f"{file[: suffix.start()]}.md" if suffix else None


def is_copy(root: Path, file: str, original: str) -> bool:
    """`Chapter 2` is none of `Chapter`, so unless the name leaves no doubt the two must share their lines."""
    suffix = _SUFFIX.search(file)
    of_a_person = people_folder_above(folder_of(file)) is not None
    if suffix and (suffix["machine"] or (of_a_person and not suffix["numbered"])):
        return True
    texts = [read_text(root / one) or "" for one in (file, original)]
    fewer, more = sorted(map(_written_lines, texts), key=len)
    shared = len(fewer & more)
    if of_a_person or all("person" in top_of(text) for text in texts):
        return 2 * shared >= len(fewer)
    return 2 * shared > len(more)


def _written_lines(text: str) -> set[str]:
    """Without the headings and properties, which a template gives to every note."""
    return {fold(row) for row in split_lines(text[len(top_of(text)) :]) if not row.startswith("#")} - {""}
