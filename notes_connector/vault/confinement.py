"""Keeps every write inside the vault, and every new name valid wherever the vault is synced."""

import os
import re
import stat
import unicodedata
from pathlib import Path
from typing import Literal

from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.text.names import twin_key

FileKind = Literal["note", "calendar", "attachment"]

LONGEST_NAME_BYTES = 180  # leaves room for what sync tools and our temporary files add
LONGEST_PATH_BYTES = 1024
# Refused by Windows or Android, or fatal to a wikilink; then control, direction and broken characters.
_FORBIDDEN = regex(
    r'[*"\\/<>:|?#^\[\]\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]|%%+'
)
_RESERVED = regex(r"(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(?=\.|$)", re.IGNORECASE)
_SUFFIXES = {"note": ".md", "calendar": ".ics"}
_INSIDE = "Name a note inside the vault, such as People/Tom.md."


def valid_name(name: str) -> str:
    """The nearest name, for a file or folder, that every system takes and Obsidian can link to."""
    words = " ".join(_FORBIDDEN.sub(" ", unicodedata.normalize("NFC", name)).split()).strip(". ")
    words = words.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore").rstrip(". ")
    if not words:
        raise NotesError(f"{name[:80]!r} can't be a file's name.", "Give a name with letters or digits in it.")
    reserved = _RESERVED.match(words)
    return f"{reserved[1]}_{words[reserved.end() :]}" if reserved else words


def tidy_setting(path: str, root: str) -> str:
    """A configured path as relative to the vault, however it was written."""
    return "/".join(part for part in _relative(path, root).split("/") if part not in {"", "."})


def require_inside(setting: str, path: str | None, root: str) -> None:
    try:
        if path:
            split_path(path, root)
    except NotesError as error:
        raise NotesError(
            f"The setting `{setting}` can't be used: {error.cause}", "Correct it in config.toml."
        ) from error


def split_path(path: str, root: str) -> list[str]:
    """The parts of a path that stays in the visible vault."""
    relative = _relative(path, root)
    parts = [part for part in relative.split("/") if part.strip() not in {"", "."}]
    if not parts or "\0" in path or len(path.encode(errors="replace")) > LONGEST_PATH_BYTES:
        raise NotesError(f"{path[:80]!r} isn't a usable file name.", _INSIDE)
    if re.match(r"/|~/|[A-Za-z]:/", relative) or any(part.strip() == ".." for part in parts):
        raise NotesError(f"{path!r} leads outside the vault.", _INSIDE)
    if any(part.lstrip().startswith(".") for part in parts):
        raise NotesError(f"{path!r} is hidden, and hidden files and folders are left alone.", _INSIDE)
    return parts


def follow_links(root: Path, file: str) -> str:
    """The file that this one really is, which must be in the visible vault too."""
    real = Path(os.path.realpath(root / file))
    if root not in real.parents:
        raise NotesError(f"{file} is a link that leads outside the vault.", "Move the real file or folder into it.")
    return "/".join(split_path(real.relative_to(root).as_posix(), str(root)))


def writable(root: Path, file: str, kind: FileKind) -> Path:
    """Goes by the disk alone, as the last check before a write."""
    parts = split_path(file, str(root))
    suffix = Path(parts[-1]).suffix.lower()
    if suffix != _SUFFIXES[kind] if kind in _SUFFIXES else suffix == ".md":
        raise NotesError(f"{file} can't be written as {'an' if kind == 'attachment' else 'a'} {kind}.", _INSIDE)
    path = root
    for depth, part in enumerate(parts, 1):
        path /= part
        try:
            mode = path.lstat().st_mode
        except FileNotFoundError:
            _check_new(path, parts[depth - 1 :])
            return root.joinpath(*parts)
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", "its name isn't text")
            raise Unplaceable(f"Can't reach {file!r}: {reason}.", "Check its name and permissions.") from error
        if stat.S_ISLNK(mode):
            raise NotesError(f"{file} is reached through a link.", "Name the real note, inside the vault.")
        if not (stat.S_ISREG(mode) if depth == len(parts) else stat.S_ISDIR(mode)):
            raise NotesError(f"Something else in the vault is called {part}.", "Choose another name.")
    return path


def _check_new(first: Path, parts: list[str]) -> None:
    *folders, name = parts
    for part in (*folders, os.path.splitext(name)[0]):  # noqa: PTH122 (Path would misread a name that ends in a dot)
        if (valid := valid_name(part)) != unicodedata.normalize("NFC", part):
            raise NotesError(f"{part[:80]!r} isn't a name that every device takes.", f"Try {valid!r}.")
    if _FORBIDDEN.search(name) or name.endswith((".", " ")):
        raise NotesError(f"{name[:80]!r} isn't a name that every device takes.", "Choose a plainer one.")
    if twin := twin_on_disk(first.parent, first.name):
        raise NotesError(f"{first.name} differs from {twin} only in how it is written.", f"Use {twin}.")


def twin_on_disk(folder: Path, name: str) -> str | None:
    key = twin_key(name)
    try:
        return next((other for other in os.listdir(folder) if twin_key(other) == key), None)  # noqa: PTH208 (speed)
    except OSError:
        return None


def _relative(path: str, root: str) -> str:
    path = path.strip().replace("\\", "/")
    if path.startswith(("/", "~/")) and "\0" not in path:
        whole = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
        for candidate in (whole, Path(os.path.realpath(whole))):
            if candidate.is_relative_to(root):
                return candidate.relative_to(root).as_posix()
    return path
