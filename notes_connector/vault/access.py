"""Which notes and headings a sender's rights reach."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.rights import Permission, Rights
from notes_connector.markdown.outline import heading_key
from notes_connector.text.names import fold
from notes_connector.vault.confinement import tidy_setting
from notes_connector.vault.note_cards import Card


class Audience(NamedTuple):
    shared: bool
    everything: bool
    private: bool

    @classmethod
    def of(cls, rights: Rights) -> Self:
        return cls(Permission.ASK_SHARED in rights, Permission.ASK_ALL in rights, Permission.PRIVATE in rights)


EVERYTHING = Audience(shared=True, everything=True, private=True)


class Access:
    def __init__(self, settings: VaultSettings, root: str) -> None:
        self.private_headings = frozenset(heading_key(heading.lstrip("# ")) for heading in settings.private_headings)
        self._private_paths = {
            _key(tidy_setting(name, root)): name for name in settings.private_folders if name.strip()
        }
        self._shared_lists = [_key(tidy_setting(title, root)) for title in settings.shared_lists]

    def is_private(self, file: str, card: Card) -> bool:
        """A private folder's name counts at any depth: hiding too much is the lesser fault."""
        return card.private or bool(self._private_paths and any(map(_key(file).__contains__, self._private_paths)))

    def unmatched_private_folders(self, paths: Iterable[str]) -> list[str]:
        keys = [_key(path) for path in paths]
        return [name for private, name in self._private_paths.items() if not any(private in key for key in keys)]

    def allows(self, audience: Audience, file: str, card: Card, *, person: bool) -> bool:
        if not audience.private and self.is_private(file, card):
            return False
        return audience.everything or (audience.shared and (person or self._is_shared_list(file)))

    def allows_location(self, audience: Audience, location: tuple[str, ...]) -> bool:
        return audience.private or self.private_headings.isdisjoint(map(heading_key, location))

    def _is_shared_list(self, file: str) -> bool:
        return _key(file).endswith(tuple(key for key in self._shared_lists if key != "/"))


@lru_cache(maxsize=2048)
def _key(path: str) -> str:
    parts = (path[:-3] if path.lower().endswith(".md") else path).split("/")
    return "/" + "".join(f"{fold(part) or part}/" for part in parts if part)
