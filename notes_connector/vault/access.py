"""Which notes and headings a sender's rights reach."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Self

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission, Rights
from notes_connector.markdown.headings import heading_key, heading_labels, is_private_heading
from notes_connector.text.names import fold, folder_of, join
from notes_connector.vault.confinement import tidy_setting
from notes_connector.vault.listing import Listing
from notes_connector.vault.note_cards import Card

_ORDINAL = regex(r"^(?:\d+ ?)+(?=[^\W\d])")
_LIST_SEPARATOR = regex(r"[,;]")
_ANY_NAME = regex(r"\**(?:\.md|\.\*)?")
# Without "my", only where it can't be the ordinary word: a folder may be called Work or Health.
_NAMED_AS_A_PLACE = (
    regex(
        r"\b(?:add|put|write|note|save|log|file|jot|record)(?: this| that| it| down)*"
        r" (?:in|into|to|under) (?:the )?((?:\S+ ?){1,3})"
    ),
    regex(r"^(?:my |for (?:my|the) )?(\S+(?: \S+)??)(?: entry| note)? colon "),
    regex(r"^dear (\S+)"),
    regex(r"(\S+) (?:folder|entry)\b"),
)
_PRIVATE_TAG = regex(r"(?<![\w/])#private(?![\w-])", re.IGNORECASE)


class Audience(NamedTuple):
    shared: bool
    everything: bool
    private: bool

    @classmethod
    def of(cls, rights: Rights) -> Self:
        return cls(Permission.ASK_SHARED in rights, Permission.ASK_ALL in rights, Permission.PRIVATE in rights)


EVERYTHING = Audience(shared=True, everything=True, private=True)


class Access:
    def __init__(
        self,
        settings: VaultSettings,
        root: str,
        followed: Mapping[str, tuple[str, ...]] = {},
        faults: tuple[str, ...] = (),
    ) -> None:
        """`followed` has the places that each private folder has moved to. While there are `faults`, doubt hides."""
        self.followed, self.faults = followed, faults
        self.rules = (settings.private_folders, settings.private_headings, settings.shared_lists, followed, faults)
        headings = (name.lstrip("# ") for entry in settings.private_headings for name in _readings(entry))
        labels = (heading_labels(heading)[0] for heading in headings if heading)
        phrases = "|".join(re.escape(f" {fold(label) or label} ") for label in labels)
        self._private_headings = re.compile(phrases) if phrases else None  # `Health` covers `Mental health`
        self._root = root
        self._entries = tuple(entry for entry in settings.private_folders if entry.strip())
        folders = ["Private", *(name for entry in self._entries for name in _readings(entry))]
        moved = (f"^{re.escape(_key(place))}" for places in followed.values() for place in places)
        self._private_paths = re.compile("|".join([*map(self._pattern, folders), *moved]))
        self._shared_lists = [_key(tidy_setting(title, root)) for title in settings.shared_lists]

    def is_private(self, file: str, card: Card) -> bool:
        """A private folder's name counts at any depth: hiding too much is the lesser fault."""
        return card.private or bool(self._private_paths.search(_key(file)))

    def is_private_location(self, location: Iterable[str]) -> bool:
        return any(
            is_private_heading(heading)
            or (
                self._private_headings
                and self._private_headings.search(f" {fold(heading_key(heading)) or heading_key(heading)} ")
            )
            for heading in location
        )

    def is_marked_private(self, sentence: str) -> bool:
        """Whether it has the tag, or speaks of a private folder as a place: "in my Diary"."""
        places = re.findall(r"\b(?:in|into|to|under|from) (?:my|our) (?=((?:\S+ ?){1,3}))", fold(sentence))
        places += (
            one[1]
            for pattern in _NAMED_AS_A_PLACE
            if (one := pattern.search(fold(sentence.replace(":", " colon ", 1))))
        )
        names = (" ".join(words[:end]) for words in map(str.split, places) for end in range(1, len(words) + 1))
        return bool(_PRIVATE_TAG.search(sentence)) or any(map(self.is_private_name, names))

    def is_private_name(self, words: str) -> bool:
        """Whether these folded words are the name of a configured private folder."""
        return words in self._folder_names()

    def private_places(self, listing: Listing) -> dict[str, list[str]]:
        """The outermost folders or notes that each entry covers. A list in one string is several entries."""
        places: dict[str, list[str]] = {}
        for entry in self._entries:
            whole, pieces = self._places(entry, listing), _readings(entry)[1:]
            places |= {entry: whole} if whole or not pieces else {name: self._places(name, listing) for name in pieces}
        return places

    def allows(self, audience: Audience, file: str, card: Card, *, person: bool) -> bool:
        if not audience.private and self.is_private(file, card):
            return False
        reads_all = audience.everything and (audience.private or not self.faults)
        return reads_all or (audience.shared and (person or self.is_shared_list(file)))

    def allows_location(self, audience: Audience, location: Iterable[str]) -> bool:
        return audience.private or not self.is_private_location(location)

    def is_shared_list(self, file: str) -> bool:
        return _key(file).endswith(tuple(key for key in self._shared_lists if key != "/"))

    def _places(self, entry: str, listing: Listing) -> list[str]:
        pattern = re.compile(self._pattern(entry))
        found = {folder for folder in listing.folders if folder and pattern.search(_key(folder))}
        if not found:  # a single note, or a folder that is excluded or hidden
            paths = (join(folder, name) for folder, names in listing.folders.items() for name in names.values())
            found = {path for path in paths if pattern.search(_key(path))}
            named = tidy_setting(entry, self._root)
            found |= {named} if named and os.path.lexists(f"{self._root}/{named}") else set()
        return sorted(path for path in found if folder_of(path) not in found)

    def _parts(self, entry: str) -> list[str]:
        return [part for part in tidy_setting(entry, self._root).split("/") if not _ANY_NAME.fullmatch(part)]

    def _folder_names(self) -> set[str]:
        paths = (self._parts(name) for entry in self._entries for name in _readings(entry))
        moved = (place.split("/") for places in self.followed.values() for place in places)
        return {_key(parts[-1]).strip("/") for parts in (*paths, *moved) if parts}

    def _pattern(self, entry: str) -> str:
        """Matches the key of every path that an entry covers. A `*` in it stands for anything."""
        names = ([re.escape(_key(piece).strip("/")) for piece in part.split("*")] for part in self._parts(entry))
        between = "/(?:[^\n]*/)?" if "*/" in entry else "/"
        path = between.join("[^/\n]*".join(pieces) for pieces in names)
        return f"/{path}/" if path else "/"


def _readings(entry: str) -> list[str]:
    """An entry whole, and then its pieces if it may be a list in one string."""
    pieces = [piece.strip(" \"'[]") for piece in _LIST_SEPARATOR.split(entry)]
    return [entry, *filter(None, pieces)] if len(pieces) > 1 else [entry]


@lru_cache(maxsize=2048)
def _key(path: str) -> str:
    """A path without case, accents, emoji or the numbers that put folders in order."""
    parts = (path[:-3] if path.lower().endswith(".md") else path).split("/")
    return "/" + "".join(f"{_ORDINAL.sub('', fold(part)) or part}/" for part in parts if part)
