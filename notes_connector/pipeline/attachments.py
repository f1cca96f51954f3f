"""Saves the files that came with a message and shows them in its bullet."""

from pathlib import Path

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Attachment
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer.draft import Draft


def save(draft: Draft, vault: Vault, attachments: tuple[Attachment, ...], beside: str) -> dict[str, str]:
    """Add them to the draft, and give each one's name with its link target."""
    links = {}
    for number, attachment in enumerate(attachments, 1):
        file = vault.attachment_file(attachment.name, beside)
        if draft.holds(file):
            file = vault.attachment_file(f"{number} {attachment.name}", beside)
        try:
            draft.attach(file, Path(attachment.path).read_bytes())
        except FileNotFoundError:
            raise NotesError(f"The attachment {attachment.name} has gone.", "Send it again.") from None
        links[Path(file).name] = file
    return links


def embed(text: str, links: dict[str, str]) -> str:
    """Turn the new links to these new files into embeds, which an item's own words can never be."""
    for name, target in links.items():
        text = text.replace(f"[[{target}|{name}]]", f"[[{target}]]").replace(f"[[{target}]]", f"![[{target}]]")
    return text
