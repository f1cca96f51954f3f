"""The little that must be known of every note: its other names, and whether it is a person's or private."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from notes_connector.core.errors import NotesError
from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import BOM, top_of
from notes_connector.markdown.properties import read_frontmatter, read_properties
from notes_connector.markdown.tags import read_tags
from notes_connector.text.names import fold

_KIND_KEYS = frozenset({"type", "types", "category", "categories", "kind", "class", "fileclass", "notetype", "is"})
_YES = frozenset({"true", "yes", "on", "1"})
_TOPICS_TOO = frozenset({"people", "contacts"})  # an essay may be tagged so
# Read from the bare text, since a slip in the YAML or a lost fence must not make a private note public.
_PRIVATE_PROPERTY = regex(
    r"""^[ \t>*-]* ["']? (?:is[ _-]?)? (?:private|confidential|secret) ["'*]* [ \t]* [:=：]+ [ \t"'*\[]*
      (?:t[rue]{1,4}|y|ye[sp]|on|1|x|[✓✔✅☑🔒]\ufe0f?) [ \t"'.,!\]]* (?:\#.*)? \r?$
    | ^[ \t]* (?:tags?|visibility|privacy|access) [ \t]* : [^\r\n]*? (?:[\r\n]+ [ \t]* - [^\r\n]*?)*?
      (?<!\w) (?<!\w-) (?:private|confidential) (?![\w-])
    | ^[ \t]* (?:status|type|kind|category|categories|class) [ \t]* :+ [ \t"'\[]*
      (?:private|confidential) [ \t"'\]]* \r?$
    | ^ (?:%%|<!--) [ \t]* private [ \t]* (?:%%|-->)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# As a note's first line, or the one after its title.
_STAMPED = regex(r"(?i)\s*+(?:# .*+\n\s*+)?[^\w\s#>-]*+ ?(?:private|confidential)[^\w\r\n:]*(?:[\r\n]|$)")
_RUN_ON_TAG = regex(
    r"(?:^|\s)#(?:[\w/-]+#|[^\w\s#]{1,3})private(?![\w-])", re.IGNORECASE
)  # #person#private, #🔒private
_PRIVATE_WORDS = frozenset({"private", "confidential", "secret"})
_TOP_CHARACTERS = 2000


class Mark(IntEnum):
    NONE = 0
    HINTED = 1  # a tag in the text, `people`, `person/…` or a birthday: other notes have these too
    PERSON = 2


class Card(NamedTuple):
    aliases: tuple[str, ...] = ()
    name: str = ""  # from a property, for a note that is marked as a person's
    mark: int = Mark.NONE
    private: bool = False


BLANK = Card()


class CardReader:
    """Parses only the parts of a note in which a telling word occurs, so most notes cost one search."""

    def __init__(self, person_tags: Iterable[str]) -> None:
        self._person_tags = frozenset(tag.strip("# /").casefold() for tag in person_tags) - {""}
        words = "|".join(map(re.escape, sorted(self._person_tags | _PRIVATE_WORDS)))
        self._in_frontmatter = re.compile(f"alias|birthday|{words}", re.IGNORECASE)
        self._as_tag = re.compile(rf"#(?:[\w/-]{{0,80}}/)?(?:{words})", re.IGNORECASE)
        self._as_field = re.compile(
            rf"(?:alias|aliases|private|birthday)\W{{0,3}}::|::.{{0,40}}(?:{words})", re.IGNORECASE
        )

    def read(self, text: str) -> Card:
        text = text.removeprefix(BOM)
        head = top_of(text)
        top = text[: max(len(head), _TOP_CHARACTERS)]
        private = any(map(top.lower().__contains__, _PRIVATE_WORDS)) and bool(
            _PRIVATE_PROPERTY.search(top) or _STAMPED.match(top, len(head)) or _RUN_ON_TAG.search(top)
        )
        tagged = self._as_tag.search(text, len(head))
        has_fields = "::" in text and self._as_field.search(text, len(head))
        if not (private or tagged or has_fields or self._in_frontmatter.search(head)):
            return BLANK
        try:
            properties = (read_properties(text) if has_fields else read_frontmatter(head)).values()
            own_tags = _lower(read_tags(head))
            tags = _lower(read_tags(text)) if tagged else own_tags
        except NotesError:  # past the limits, so nobody can read it either
            return Card(private="private" in text.lower())
        values = {fold(field.name).replace(" ", ""): field.values for field in properties}
        private |= any(not _PRIVATE_WORDS.isdisjoint(tag.split("/")) for tag in tags)
        private |= any(value.lower() in _YES for value in values.get("private", ()))
        kinds = _lower(_unlinked(value) for key in _KIND_KEYS for value in values.get(key, ()))
        mark = max(self._mark(own_tags | kinds, tags), Mark.HINTED if values.get("birthday") else Mark.NONE)
        aliases = (_unlinked(alias) for key in ("aliases", "alias") for alias in values.get(key, ()))
        card = Card(tuple(dict.fromkeys(filter(fold, aliases))), _name(values) if mark else "", mark, private)
        return BLANK if card == BLANK else card

    def _mark(self, declared: set[str], tags: set[str]) -> Mark:
        if any(f"/{label}".endswith(f"/{tag}") for label in declared for tag in self._person_tags - _TOPICS_TOO):
            return Mark.PERSON
        hinted = any(f"/{tag}/" in f"/{label}/" for label in declared | tags for tag in self._person_tags)
        return Mark.HINTED if hinted else Mark.NONE


def _name(values: dict[str, tuple[str, ...]]) -> str:
    parts = [*values.get("firstname", ())[:1], *(values.get("lastname") or values.get("surname", ()))[:1]]
    return " ".join((values.get("fullname") or values.get("name") or values.get("title", ()))[:1] or parts).strip()


def _unlinked(value: str) -> str:
    return value.strip().removeprefix("[[").removesuffix("]]").partition("|")[0].strip()


def _lower(labels: Iterable[str]) -> set[str]:
    return {label.lstrip("#").casefold() for label in labels}
