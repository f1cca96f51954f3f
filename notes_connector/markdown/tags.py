"""A note's tags."""

from notes_connector.core.regexes import regex
from notes_connector.markdown.fields import text_lines
from notes_connector.markdown.inline import without_code
from notes_connector.markdown.outline import lay_out
from notes_connector.markdown.properties import read_frontmatter

_TAG = regex(r"#(?<![^\s%>*=~(,]#)(?<!\]\(#)([\w/-]+)")


def read_tags(text: str) -> frozenset[str]:
    """In lower case and without the `#`. One in a comment counts, as `%% #private %%` is meant; code has none."""
    properties = read_frontmatter(text)
    listed = (value for key in ("tags", "tag") if key in properties for value in properties[key].values)
    tags = {tag.removeprefix("#") for value in listed for tag in value.replace(",", " ").split()}
    if _TAG.search(text):
        document = lay_out(text).document
        rows = document.lines.rows
        commented = (line for line in range(len(rows)) if document.in_span[line])
        for line in {*text_lines(document.blocks), *commented}:
            if "#" in rows[line]:
                tags.update(tag for tag in _TAG.findall(without_code(rows[line])) if not tag.isdigit())
    return frozenset(tag.casefold() for tag in tags if tag)
