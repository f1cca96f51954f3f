"""A bullet that has stopped being true: `- ~~Works at the mill~~ (until 2031-03-04)`."""

import re
from collections.abc import Sequence
from datetime import date

from notes_connector.core.regexes import regex
from notes_connector.markdown.edit import Edit
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.inline import without_code
from notes_connector.markdown.outline import lay_out

_STRUCK = regex(r"~~(?=[^\s~])(?:(?!~~).){1,500}(?<=\S)~~|<(s|del|strike)>.{1,500}?</\1>", re.DOTALL | re.IGNORECASE)
_BLOCK_ID = regex(r" \^[A-Za-z0-9-]+$")


def split_struck(markdown: str) -> tuple[list[str], str]:
    """The pieces that are struck through, and what stands without them."""
    if "~~" not in markdown and "</" not in markdown:
        return [], markdown
    spans = [found.span() for found in _STRUCK.finditer(without_code(markdown))]
    edges = [0, *(edge for span in spans for edge in span), len(markdown)]
    standing = " ".join(markdown[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [markdown[start:end] for start, end in spans], standing.strip()


def strike_bullet(text: str, location: Sequence[str], item: str, until: date | None = None) -> Edit:
    """Strike the first standing bullet of this section that reads as `item`. One of several lines is left alone."""
    layout = lay_out(text)
    path = (layout.outline.find(location) or layout.outline.sections[0]).path
    for section in (section for section in layout.outline.sections if section.path == path):
        for bullet in section.bullets:
            is_it = bullet.raw == item or item_key(bullet.text) == item_key(item)
            words = _BLOCK_ID.sub("", bullet.raw)
            column = layout.lines.rows[bullet.line - 1].rfind(words)
            if not is_it or column < 0 or "~~" in words or words.endswith("\\"):
                continue
            start = layout.lines.starts[bullet.line - 1] + column
            struck = f"~~{words}~~ (until {until})" if until else f"~~{words}~~"
            return Edit(f"{text[:start]}{struck}{text[start + len(words) :]}", True, path, bullet.line, bullet.text)
    return Edit(text, False, tuple(location), item=item)
