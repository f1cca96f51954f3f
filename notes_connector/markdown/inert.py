"""Users' words as Markdown that reads as they were said, and does nothing."""

import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import quote

from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import one_line, plain

__all__ = ["item_key", "make_inert", "plain"]

_ACTIVE = regex(
    r"""
      [`*\[\]]                           # code and Dataview queries, emphasis, links, embeds, checkboxes
    | \\(?=[!-/:-@\[-`{-~]|$)            # a backslash that would escape something
    | (?<![^\W_])_ | _(?![^\W_])         # emphasis, except inside a word
    | (?<=%)[%>] | (?<=~)~ | (?<==)=     # comments, the end of a Templater tag, strikethrough, highlights
    | (?<=:):                            # Dataview fields
    | (?<![\w/])\#(?!\d+(?![\w/-])|\s|$) # tags
    | \^(?=[A-Za-z0-9-]+$)               # a block id
    | &(?=\#?\w+;)                       # entities
    """,
    re.VERBOSE,
)
_OPENS_TAG = regex(r"<(?![\s=]|\d+(?:\s|$)|$)")  # HTML, autolinks and Templater, which ignores backslashes
_OPENS_BLOCK = regex(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[-+](?:\s|$)|-[- ]*$|>|#(?:\s|$)))")
_ADDRESS = regex(
    r"""(?<![^\s("'“‘:,])((?i:https?://|www\.)(?:[^\s<>()]|\([^\s<>()]*\))*(?:[^\s<>().,;:!?"'”’]|\([^\s<>()]*\)))"""
)
_ACTS_IN_ADDRESS = regex(r"[`\\]|\[\[|\]\]|\$\$|::|%(?![0-9A-Fa-f]{2})")  # to Obsidian or a plugin, even there
_BREAKS_LINK = regex(r"[\[\]|#^<`]|%%|\$\$|::")
_SAME_CHARACTER = str.maketrans("‘’“”–—", "''\"\"--", "*`\ufe0f")


def make_inert(item: str, links: Mapping[str, str] | None = None) -> str:
    """One line of Markdown for `item`, in which each of the words in `links` links to its note."""
    text = one_line(item)
    has_math = text.count("$") > 1
    targets = {
        one_line(words).lower(): target
        for words, target in (links or {}).items()
        if one_line(words) and target == one_line(target) and not _BREAKS_LINK.search(f"{words} {target}")
    }
    written = (
        _address(piece) if index % 2 else _words(piece, targets, has_math)
        for index, piece in enumerate(_ADDRESS.split(text))
    )
    return _OPENS_BLOCK.sub(r"\g<0>\\", "".join(written), count=1)


def item_key(text: str) -> str:
    """Equal for two plain texts that are the same bullet: case, spacing and a full stop aside."""
    key = one_line(unicodedata.normalize("NFC", text).casefold().translate(_SAME_CHARACTER))
    return key.rstrip(".!,; ") or one_line(text)


def _words(text: str, targets: dict[str, str], has_math: bool) -> str:
    pieces = [text]
    if targets:
        names = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
        pieces = re.split(rf"(?<![\w!^])({names})(?![\w(])", text, flags=re.IGNORECASE)
    return "".join(
        _link(piece, target) if index % 2 and (target := targets.pop(piece.lower(), "")) else _escape(piece, has_math)
        for index, piece in enumerate(pieces)
    )


def _address(url: str) -> str:
    """A backslash would become part of the link, so an address with marks in it goes in angle brackets."""
    if (escaped := _escape(url, has_math=True)) == url:
        return url
    safe = _ACTS_IN_ADDRESS.sub(lambda marks: quote(marks[0], safe=""), url)
    return f"<{safe}>" if url.startswith("http") else f"[{escaped}](<{'https://' * ('://' not in url)}{safe}>)"


def _escape(text: str, has_math: bool) -> str:
    text = _OPENS_TAG.sub("&lt;", _ACTIVE.sub(r"\\\g<0>", text))
    return text.replace("$", r"\$") if has_math else text


def _link(words: str, target: str) -> str:
    is_its_name = "/" not in target and set(re.findall(r"\w+", words.lower())) <= set(
        re.findall(r"\w+", target.lower())
    )
    return f"[[{target}]]" if is_its_name else f"[[{target}|{words}]]"
