"""Reads other people's mail as plain text, whatever its charset. It is only ever shown."""

import binascii
import codecs
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from html.parser import HTMLParser
from typing import Any

from notes_connector.actions.action_plans import one_line
from notes_connector.core.regexes import regex

# Mail programs label text with the narrower of these and then use the wider.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "iso8859-1": "cp1252", "shift_jis": "cp932", "euc_kr": "cp949"}
_QUOTING = regex(r"^(On .{5,200}wrote:|-- |-+ ?Original Message ?-+)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class TextPart:
    section: str
    html: bool
    charset: str
    encoding: str


def decoded(content: bytes, charset: str | None = None) -> str:
    """Content may stop in the middle of a character, as only its start is fetched."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "ascii").name
        if name != "ascii":
            return content.decode(_WIDER.get(name, name), errors="replace")
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(content)
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def header_text(value: bytes | None) -> str:
    text = decoded(value or b"")
    with suppress(HeaderParseError):
        text = "".join(
            part if isinstance(part, str) else decoded(part, charset or "raw-unicode-escape")
            for part, charset in decode_header(text)
        )
    return one_line(text)


def text_part(structure: Any) -> TextPart | None:
    """The part of a BODYSTRUCTURE that is the message itself, plain for choice."""
    return min(_text_parts(structure, ""), key=lambda part: part.html, default=None)


def _text_parts(structure: Any, section: str) -> Iterator[TextPart]:
    if structure.is_multipart:
        for number, part in enumerate(structure[0], 1):
            yield from _text_parts(part, f"{section}.{number}".lstrip("."))
        return
    kind, subtype, parameters = structure[0].lower(), structure[1].lower(), structure[2] or ()
    disposition = structure[9] if len(structure) > 9 else None
    attached = isinstance(disposition, tuple) and disposition[0].lower() == b"attachment"
    if kind == b"text" and subtype in (b"plain", b"html") and not attached:
        named = {name.lower(): value for name, value in zip(parameters[::2], parameters[1::2], strict=False)}
        charset, encoding = decoded(named.get(b"charset") or b""), decoded(structure[5] or b"").lower()
        yield TextPart(section or "1", subtype == b"html", charset, encoding)


def body_text(content: bytes, part: TextPart) -> str:
    """What the sender wrote, on one line, without the mails that it quotes or its signature."""
    if part.encoding == "base64":
        letters = re.sub(rb"[^A-Za-z0-9+/]", b"", content)
        content = binascii.a2b_base64(letters[: len(letters) - (len(letters) % 4 == 1)] + b"==")
    elif part.encoding == "quoted-printable":
        content = quopri.decodestring(content)
    text = decoded(content, part.charset)
    if part.html:
        page = _VisibleText()
        page.feed(text)
        page.close()
        text = "".join(page.pieces)
    own = _QUOTING.split(text)[0].strip() or text
    return one_line(" ".join(line for line in own.splitlines() if not line.startswith(">")).replace("\u200c", ""))


class _VisibleText(HTMLParser):
    _HIDDEN = frozenset({"script", "style", "title", "blockquote"})
    _INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font"})

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden += tag in self._HIDDEN
        self.pieces.append("" if tag in self._INLINE else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = max(0, self._hidden - (tag in self._HIDDEN))
        self.pieces.append("" if tag in self._INLINE else "\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data)
