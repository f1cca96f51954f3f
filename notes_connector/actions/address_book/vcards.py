"""Contacts read from vCard files, as phones and mail programs write them. A broken card spoils no other."""

import codecs
import quopri
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from vobject.base import ParseError, getLogicalLines, parseLine
from vobject.icalendar import stringToTextValues
from vobject.vcard import splitComponents

from notes_connector.core.errors import NotesError
from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import one_line
from notes_connector.text.birthdates import LEAP_YEAR, Birthday
from notes_connector.text.names import fold, natural_name

LONGEST_VALUE = 500
_WANTED = {"FN", "N", "NICKNAME", "TEL", "EMAIL", "BDAY", "ADR", "ORG", "KIND", "X-ADDRESSBOOKSERVER-KIND"}
_ANDROID_NICKNAME = "vnd.android.cursor.item/nickname;"
_NAME_OF_LINE = regex(r"\s*(?:[\w-]+\.)?([\w-]+)\s*[;:]")
_BASE64 = regex(r"[A-Za-z0-9+/=\s]+")
_DAY = regex(r"(\d{4}|-)-?(\d\d)-?(\d\d)(?:T.*)?")
_FIRST_REAL_YEAR = 1800  # Apple writes 1604 for a birthday without a year, and others 0000


@dataclass(frozen=True)
class Contact:
    name: str  # what the note is called
    has_name: bool  # False if `name` is only a company, an address or a number
    aliases: tuple[str, ...] = ()
    phones: tuple[str, ...] = ()
    faxes: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    company: str = ""
    birthday: Birthday | None = None
    unread: tuple[str, ...] = ()  # the lines that were left out, and why


@dataclass(frozen=True)
class BrokenCard:
    file: str
    line: int
    why: str

    def __str__(self) -> str:
        return f"The card at line {self.line} of {self.file} can't be read: {self.why}."


class _Line(NamedTuple):
    name: str
    types: frozenset[str]  # its parameters' names and values, in upper case
    value: str  # decoded, with its backslashes still in it


def read_cards(path: Path) -> Iterator[Contact | BrokenCard]:
    """Raises NotesError for a file that can't be opened, or that holds no card."""
    try:
        with path.open("rb") as raw:
            head = raw.read(4096)
        wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding, errors = ("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")
        # An iPhone may end its lines with two carriage returns, which must not count as two lines.
        with path.open(encoding=encoding, errors=errors, newline="\n" if b"\n" in head else None) as stream:
            found = False
            for start, lines, is_closed in _cards(getLogicalLines(stream, allowQP=True)):
                found = True
                try:
                    if not is_closed:
                        raise ValueError("it has no END:VCARD")
                    yield from _contact(lines)
                except ValueError as error:
                    yield BrokenCard(path.name, start, str(error))
    except OSError as error:
        raise NotesError(f"Can't read {path}: {error.strerror}.", "Give a .vcf file from your address book.") from error
    if not found:
        raise NotesError(f"There is no vCard in {path}.", "Export your contacts as vCard (.vcf), not as CSV.")


def _cards(lines: Iterable[tuple[str, int]]) -> Iterator[tuple[int, list[str], bool]]:
    """Each card's first line number, the lines that we read or that make no sense, and whether it was closed."""
    start, previous, in_agent = 0, "", False
    kept: list[str] = []
    for line, number in lines:
        mark = line[:20].upper().replace(" ", "").strip("\ufeff\t\x1a")  # files that were joined keep their marks
        name = found[1].upper() if (found := _NAME_OF_LINE.match(line)) else ""
        if in_agent or (mark == "BEGIN:VCARD" and previous == "AGENT"):  # somebody else's card, inside this one
            in_agent = mark != "END:VCARD"
        elif mark in ("BEGIN:VCARD", "END:VCARD"):
            if start:
                yield start, kept, mark == "END:VCARD"
            start, kept = number if mark == "BEGIN:VCARD" else 0, []
        elif not name and (not line.strip() or (previous in ("PHOTO", "LOGO") and _BASE64.fullmatch(line))):
            continue
        elif name in _WANTED or not name:
            kept.append(line.strip())
        elif _ANDROID_NICKNAME in line:
            kept.append(
                line.replace(name, "NICKNAME", 1).replace(_ANDROID_NICKNAME, "").split(";;")[0].removesuffix(";1")
            )
        previous = name
    if start:
        yield start, kept, False


def _parsed(line: str) -> _Line:
    try:
        name, parameters, value, _ = parseLine(line)
    except ParseError:
        raise ValueError(f"“{one_line(line[:40])}” isn't a line of a vCard") from None
    types = frozenset(word for parameter in parameters for one in parameter for word in one.upper().split(","))
    charset = next((one[-1] for one in parameters if one[0].upper() == "CHARSET"), "utf-8")
    content = value.encode(errors="surrogateescape")
    if "QUOTED-PRINTABLE" in types:
        return _Line(name.upper(), types, quopri.decodestring(content).decode(charset))
    is_utf8 = content.decode(errors="ignore") == value  # a file that was saved again keeps its old CHARSET
    return _Line(name.upper(), types, value if is_utf8 else content.decode(charset))


def _contact(card: list[str]) -> Iterator[Contact]:
    """Nothing for a group, which is a card that lists others."""
    lines, unread = [], []
    for line in card:
        try:
            lines.append(_parsed(line))
        except (UnicodeError, LookupError):
            name = parseLine(line)[0].upper()
            if name in ("FN", "N"):
                raise ValueError("its name isn't UTF-8; save the file as UTF-8") from None
            unread.append(f"its {name} line isn't UTF-8")
    unread += [f"its {one.name} line is too long" for one in lines if len(one.value) > LONGEST_VALUE]
    lines = sorted((one for one in lines if len(one.value) <= LONGEST_VALUE), key=lambda one: "PREF" not in one.types)

    def values(name: str) -> list[str]:
        return [line.value for line in lines if line.name == name]

    if any(line.name.endswith("KIND") and line.value.lower() == "group" for line in lines):
        return
    numbers = [(_text(line.value).removeprefix("tel:"), "FAX" in line.types) for line in lines if line.name == "TEL"]
    phones, faxes = (_distinct(number for number, is_fax in numbers if is_fax == fax) for fax in (False, True))
    emails = _distinct(_text(value).removeprefix("mailto:") for value in values("EMAIL"))
    addresses = _distinct(map(_address, values("ADR")))
    company = next(iter(_distinct(part for value in values("ORG") for part in splitComponents(value))), "")
    nicknames = [name for value in values("NICKNAME") for name in _text(value).split(",")]
    names = [name for name in _distinct([*_names(values("FN"), values("N")), *nicknames]) if fold(name)]
    name = next((one for one in (*names, company, *emails, *phones, *faxes, *addresses) if fold(one)), "")
    if not name:
        raise ValueError("it has no name, company, address or number")
    written = next(filter(None, map(_text, values("BDAY"))), "")
    if not (birthday := _birthday(written)) and written:
        unread.append(f"its birthday, “{written}”, isn't a date")
    yield Contact(
        name, bool(names), tuple(names[1:]), phones, faxes, emails, addresses, company, birthday, tuple(unread)
    )


def _names(formatted: list[str], structured: list[str]) -> list[str]:
    """The everyday name first: nobody says "Mr. John James Doe Sr." to their notes."""
    full = natural_name(_text(formatted[0])) if formatted else ""
    family, given, middle, prefix, suffix = [*map(one_line, splitComponents("".join(structured[:1]))), *[""] * 5][:5]
    short = f"{given} {family}".strip()
    if not (given and family):
        return [full or f"{short} {middle}"]
    if prefix or suffix:
        return [short, _text(formatted[0]) if formatted else ""] if fold(family) in fold(full) else [full, short]
    is_reordered = sorted(fold(short).replace(" ", "")) == sorted(fold(full).replace(" ", ""))
    return [full] if is_reordered else [full or f"{given} {middle} {family}", short]


def _text(value: str) -> str:
    return one_line(stringToTextValues(value, listSeparator=None)[0])


def _address(value: str) -> str:
    return ", ".join(filter(None, (row.strip(" ,") for part in splitComponents(value) for row in part.splitlines())))


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, values))))


def _birthday(written: str) -> Birthday | None:
    if not (found := _DAY.fullmatch(written)):
        return None
    year = int(found[1]) if found[1] != "-" and int(found[1]) >= _FIRST_REAL_YEAR else None
    try:
        day = date(year or LEAP_YEAR, int(found[2]), int(found[3]))
    except ValueError:
        return None
    return Birthday(day.month, day.day, year)
