"""Inline Markdown as it reads. Every pattern is bounded, so that no line can take more than linear time."""

import html
import re
import string

from notes_connector.core.regexes import regex

# Punctuation that is meant literally is parked in Unicode's 32 noncharacters while the markup is taken out.
_NONCHARACTERS = "".join(map(chr, range(0xFDD0, 0xFDF0)))
_PARK = str.maketrans(string.punctuation, _NONCHARACTERS)
_UNPARK = str.maketrans(_NONCHARACTERS, string.punctuation)

_ANY_MARKUP = regex(r"[\\`*_~=\[<&%^]")
_CODE = r"(?<!`)(?P<ticks>`{1,8})(?!`)(?P<code>.{1,1000}?)(?<!`)(?P=ticks)(?!`)"
_LITERAL = regex(rf"\\(?P<escaped>[!-/:-@\[-`{{-~])|{_CODE}|<(?P<address>(?:https?:|[\w.+-]+@)[^\s<>]+)>")
_COMMENT = regex(r"%%(?:[^%]|%(?!%))*+%%|<!--(?:(?!<!--|-->).)*+-->")
_WIKILINK = regex(r"(!?)\[\[([^\[\]]+)\]\]")
_LINK = regex(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\)){0,2000}+\)")
_FIELD = regex(r"\[([^\[\]:]+):: ?([^\[\]]*)\]")
_UNSPOKEN = regex(r"\[\^[^\[\]\s]+\]:?|(?:^|\s)\^[A-Za-z0-9-]+\s*$")
_HTML_TAG = regex(r"</?([A-Za-z][A-Za-z0-9-]*)(?:\s[^<>]*)?/?>")
_BREAKING_TAGS = {"br", "p", "div", "li", "td", "th", "tr", "summary"}
# The search for a closing mark ends at the next opening one, or a line full of them would be read once for each.
_EMPHASIS = regex(
    r"(\*{1,3}|~~|==)(?=[^\s*=~])((?:(?!(?<!\*)\1[^\s*=~]).){1,500}?)(?<=[^\s*])\1"
    r"|(?<!\w)(_{1,3})(?=[^\s_])((?:(?!(?<!\w)\3[^\s_]).){1,500}?)(?<=[^\s_])\3(?!\w)"
)
_ENTITY = regex(r"&#?\w{1,32};")
_UNPRINTABLE = regex("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufdd0-\ufdef]")
_SURROGATE = regex("[\ud800-\udfff]")
_PARKED_BAR = "|".translate(_PARK)


def one_line(text: str) -> str:
    """Text with single spaces in place of line ends and control characters."""
    if not text.isprintable():
        text = _SURROGATE.sub("\ufffd", _UNPRINTABLE.sub(" ", text))
    return " ".join(text.split())


def plain(markdown: str) -> str:
    """The words that a reader sees, on one line."""
    text = one_line(markdown)
    if not _ANY_MARKUP.search(text):
        return text
    text = _COMMENT.sub(" ", _LITERAL.sub(_park, text))
    text = _LINK.sub(r"\1", _WIKILINK.sub(_link_label, text))
    text = _UNSPOKEN.sub("", _FIELD.sub(r"\1: \2", text))
    text = _HTML_TAG.sub(lambda tag: " " if tag[1].lower() in _BREAKING_TAGS else "", text)
    for _ in range(3):
        text, found = _EMPHASIS.subn(r"\2\4", text)
        if not found:
            break
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return one_line(text.translate(_UNPARK))


def wikilinks(markdown: str) -> tuple[str, ...]:
    """The notes that are linked to, without headings or labels."""
    if "[[" not in markdown:
        return ()
    targets = (_split_link(link[2])[0] for link in _WIKILINK.finditer(_LITERAL.sub(_park, markdown)))
    return tuple(note for target in targets if (note := target.partition("#")[0].strip().translate(_UNPARK)))


def without_code(line: str) -> str:
    """The line with its code spans and escapes made unrecognisable, columns unchanged."""
    return _LITERAL.sub(lambda literal: "\0" * len(literal[0]), line)


def _park(literal: re.Match[str]) -> str:
    return (literal["escaped"] or literal["code"] or literal["address"]).translate(_PARK)


def _split_link(inside: str) -> tuple[str, str]:
    target, _, label = inside.replace(_PARKED_BAR, "|").partition("|")  # in a table the bar is escaped
    return target, label


def _link_label(link: re.Match[str]) -> str:
    target, label = _split_link(link[2])
    if label and not link[1]:
        return label
    note, _, heading = target.partition("#")
    return (note.rpartition("/")[2].removeprefix("@") or heading).translate(_PARK)
