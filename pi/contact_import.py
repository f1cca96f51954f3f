"""Talks the owner through an import of contacts, for `import` and for `setup`."""

from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from notes_connector.api import NEW_NOTE, BrokenCard, Contact, Importer, Pipeline, PlannedNote, read_cards
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Status
from notes_connector.core.plans import ImportPlan
from pi.cli.common import print_reply, print_text

MOST_LISTED = 20
_SKIP = "skip"


def import_contacts(pipeline: Pipeline, files: Sequence[Path], *, yes: bool, dry_run: bool = False) -> bool:
    """False if a card or a note was broken."""
    console = Console(stderr=True, markup=False)
    with console.status("Reading the cards"):
        cards = [card for file in files for card in read_cards(file.expanduser())]
    contacts = [card for card in cards if isinstance(card, Contact)]
    broken = [card for card in cards if isinstance(card, BrokenCard)]
    for card in broken:
        print_text(str(card), error=True)
    importer = _placed(pipeline, contacts, console, asking=not (yes or dry_run))
    changing = [entry for entry in importer.entries if entry.is_new or entry.added]
    _show(contacts, importer, changing)
    if not changing:
        print_text("There is nothing to change.")
        return not broken
    if not (yes or dry_run or _ask("Go ahead? [y/N]", "n").lower() in ("y", "yes")):
        print_text("Nothing was changed.")
        return not broken
    source = files[0].name if len(files) == 1 else f"{len(files):,} files"
    plan = ImportPlan(source=source, people=tuple(entry.filling() for entry in changing))
    print_text(f"{'Drafting' if dry_run else 'Writing'} {_counted(len(changing), 'note')}…", error=True)
    with console.status(""):
        reply = pipeline.handle(Command(plans=(plan.to_json(),), dry_run=dry_run))
    print_reply(reply, as_json=False)
    if reply.status is Status.SAVED and not dry_run:
        importer.remember()
        print_text(f"`inmynotes undo {reply.id}` takes all of it back.")
    entry = pipeline.workspace.journal.entry(reply.id)
    is_whole = reply.status is not Status.ERROR if dry_run else entry and len(entry.files) == len(changing)
    return bool(is_whole) and not broken


def _placed(pipeline: Pipeline, contacts: list[Contact], console: Console, *, asking: bool) -> Importer:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, redirect_stdout=False) as progress:

        def decide(contact: Contact, files: Sequence[str]) -> str | None:
            if not asking:
                return None
            progress.stop()
            try:
                return _which(contact, files)
            finally:
                progress.start()

        task = progress.add_task("Matching", total=len(contacts))
        importer = Importer(pipeline.workspace)
        importer.place(contacts, decide, lambda: progress.advance(task))
    return importer


def _which(contact: Contact, files: Sequence[str]) -> str | None:
    about = ", ".join(filter(None, [*contact.phones[:1], *contact.emails[:1], contact.company]))
    print_text(f"Who is the card for {contact.name}{f' ({about})' if about else ''}?")
    options = {str(number): file for number, file in enumerate(files, 1)}
    print_text("\n".join(f"  {number}. {file}" for number, file in options.items()))
    meanings: dict[str, str | None] = {**options, NEW_NOTE: NEW_NOTE, _SKIP: None}
    while (answer := _ask(f"A number, {NEW_NOTE} or {_SKIP} [{_SKIP}]", _SKIP).lower()) not in meanings:
        pass
    return meanings[answer]


def _ask(question: str, default: str) -> str:
    try:
        return str(typer.prompt(question, default=default, show_default=False)).strip()
    except typer.Abort:
        raise NotesError("Nothing was changed.", "To import without being asked, add --yes.") from None


def _show(contacts: list[Contact], importer: Importer, changing: list[PlannedNote]) -> None:
    def with_keys(entry: PlannedNote) -> str:
        return f"{entry.file}: {', '.join(entry.added)}" if entry.added else entry.file

    print_text(f"Read {_counted(len(contacts), 'contact')}.")
    _list("New notes", [with_keys(entry) for entry in changing if entry.is_new], MOST_LISTED)
    _list("Notes to complete", [with_keys(entry) for entry in changing if not entry.is_new], MOST_LISTED)
    _list(
        "Values that stay as they are", [f"{entry.file}: {kept}" for entry in importer.entries for kept in entry.kept]
    )
    _list("Lines left out", [f"{contact.name}: {why}" for contact in contacts for why in contact.unread])
    _list("Skipped", [f"{contact.name}: {why}" for contact, why in importer.skipped])


def _list(title: str, lines: list[str], most: int | None = None) -> None:
    if lines:
        more = [f"and {len(lines) - most:,} more"] if most and len(lines) > most else []
        print_text("\n  ".join([f"{title} ({len(lines):,}):", *lines[:most], *more]))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
