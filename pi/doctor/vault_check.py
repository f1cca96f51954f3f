"""The vault: that it is there and takes a write, and that its settings lead somewhere."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from notes_connector.api import OUR_TEMPLATE, Workspace
from notes_connector.core.messages import Role
from notes_connector.text.names import twin_key
from pi.doctor.findings import Finding, failure, ok, warning


def check(workspace: Workspace) -> Iterator[Finding]:
    vault, view = workspace.vault, workspace.view(Role.TRUSTED)
    workspace.writer.presence.require_writable()
    with (
        workspace.writer.locked(),
        tempfile.NamedTemporaryFile(dir=vault.root, prefix=".inmynotes-", suffix=".tmp") as f,
    ):
        os.write(f.fileno(), b"doctor")
        os.fsync(f.fileno())
    files = vault.stamps()
    yield ok(f"{vault.root} can be written. Notes: {len(files):,}; people: {len(view.people()):,}.")
    if workspace.is_starter:
        yield warning("This is the starter vault, which Obsidian doesn't see.", "Run `inmynotes setup` to use yours.")
    if not vault.is_watched:
        remedy = "That is usual on a network share. On a local disk, raise fs.inotify.max_user_watches."
        yield warning("Changes are found by looking through the vault, which is slow in a large one.", remedy)
    for fault in vault.privacy_faults:
        closed = "Until then, only the terminal and the web page answer from more than people's notes and shared lists."
        yield failure(
            fault, f"Correct `private_folders` in the config, or run `inmynotes setup --only private`. {closed}"
        )
    for entry, places in vault.followed_folders.items():
        text = f'The notes of the private folder "{entry}" have moved to {", ".join(places)}, which is private too.'
        yield warning(text, "Put the new name in `private_folders`, or take the entry out to make them public.")
    for person in view.people():
        if view.read(person.file) is None:
            yield warning(
                f"{person.file} can't be read.", "Check its permissions, and that it is UTF-8 and under 5 MB."
            )
    spellings = Counter(map(twin_key, files))
    if twins := sorted(file for file in files if spellings[twin_key(file)] > 1):
        yield failure(f"These are one file to Windows, macOS and Android: {', '.join(twins)}.", "Rename or join them.")
    vault.writable(vault.inbox_file, "note")
    vault.starting_text(vault.new_person_file("Somebody New"), person=True, now=datetime.now())
    template = "the built-in template" if vault.person_template == OUR_TEMPLATE else vault.person_template
    yield ok(f"New people go in {vault.people_folder}/, made from {template}.")
