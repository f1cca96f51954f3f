"""Points a note's links at another note."""

from collections.abc import Callable
from urllib.parse import quote, unquote

from notes_connector.core.regexes import regex
from notes_connector.markdown.fields import text_lines
from notes_connector.markdown.inline import without_code
from notes_connector.markdown.outline import lay_out

_LINK = regex(
    r"\[\[(?P<wiki>[^\[\]|#\\]{1,300})(?=[\]|#\\])"
    r"|\]\(<(?P<angled>[^<>#]{1,300}\.md)(?=[>#])"
    r"|\]\((?P<quoted>[^\s()<>#:]{1,600}\.md)(?=[)# ])"
)


def relink(text: str, leads_there: Callable[[str], bool], wikilink: str, path: str) -> str:
    """The note with each link outside code that `leads_there` led to a new note. Labels and headings stay.

    `leads_there` is given a link's path without `.md`. Wikilinks get `wikilink`, and Markdown links `path`.
    """
    layout = lay_out(text)
    lines = layout.lines
    for line in sorted({*range(lines.body), *text_lines(layout.document.blocks)}, reverse=True):
        row = lines.rows[line]
        for link in reversed(list(_LINK.finditer(without_code(row)))):
            kind = link.lastgroup or ""
            target = unquote(link[kind]) if kind == "quoted" else link[kind]
            if leads_there(target.strip().removesuffix(".md")):
                new = {"wiki": wikilink, "angled": path, "quoted": quote(path)}[kind]
                start, end = (lines.starts[line] + column for column in link.span(kind))
                text = text[:start] + new + text[end:]
    return text
