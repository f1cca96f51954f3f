"""Settings that describe the vault. Paths other than `vault` are relative to it."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from notes_connector.config.section import Section

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]


class VaultSettings(Section):
    vault: str | None = None
    people_folder: str | None = None  # None: wherever the vault keeps its people, else People
    person_tags: Names = ("person", "people", "contact", "contacts", "friend", "colleague")
    template: str | None = None  # None: the vault's own template for people, else ours
    inbox: str = "Inbox.md"
    owner: str = "Me"
    date_order: Literal["dmy", "mdy"] = "dmy"
    private_folders: Names = ()
    private_headings: Names = ()
    shared_lists: Names = ("Shopping List",)
