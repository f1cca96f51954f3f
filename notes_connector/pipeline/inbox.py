"""The inbox: where a fact goes when it has no other place, and waits while a question is open."""

from collections.abc import Mapping
from contextlib import suppress

from notes_connector.core.errors import Unavailable, Unplaceable
from notes_connector.markdown import bullets
from notes_connector.markdown.headings import PRIVATE
from notes_connector.markdown.inert import item_key
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer.draft import Draft


def inboxes(vault: Vault) -> tuple[str, str]:
    """The second takes over while the first is too big, read-only or in an encoding that we can't write."""
    return vault.inbox_file, f"{vault.inbox_file.removesuffix('.md')} (overflow).md"


def keep(
    draft: Draft, vault: Vault, item: str, links: Mapping[str, str] | None = None, *, private: bool = False
) -> tuple[str, bullets.Edit]:
    refusals = []
    for file in inboxes(vault):
        try:
            if draft.read(file) is None:
                draft.write(file, "")
            edit = bullets.add_bullet(draft.read(file) or "", (PRIVATE,) * private, item, links=links)
            draft.write(file, edit.text)
        except Unplaceable as refusal:
            refusals.append(refusal)
        else:
            if edit.changed:
                draft.added.append((file, item_key(edit.item)))
            return file, edit
    raise Unavailable(f"The inbox can't take it: {refusals[0].cause}", refusals[0].remedy)


def release(draft: Draft, vault: Vault, item: str, *, private: bool = False) -> None:
    for file in inboxes(vault):
        with suppress(Unplaceable):  # a line left in the inbox does no harm
            if text := draft.read(file):
                draft.write(file, bullets.remove_bullet(text, (PRIVATE,) * private, item, last=True).text)
