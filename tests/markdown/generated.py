"""Awkward notes made from a seed, and a reader of them that shares no code with the editor."""

import os
import random
import re

from markdown_it import MarkdownIt

HEADINGS = ["Food", "Music", "Likes", "Dislikes", "Travel", "Notes"]
BLOCKS = [
    "- figs\n- pears",
    "* figs\n\t* dried\n\t\t* very",
    "+ figs\n\n+ pears\n\n  more on pears",
    "1. one\n2. two",
    "9) nine",
    "- [x] done\n- [ ] open",
    "- ",
    "-",
    "- [ ]",
    "  - indented\n    - deeper",
    "-\ttabbed",
    "- figs\nlazy line",
    "- figs ^block-id",
    "- figs\n\t- ",
    "- figs %% aside %%",
    "- figs\n  ```\n  ## Food\n  ```",
    "- figs %% open\n## Food\nshut %%",
    "Some prose.",
    "Prose with a form\x0cfeed, a\u2028separator and a \x00.",
    "Prose with `%%` in code",
    "#fruit",
    "^block-id",
    "Key:: value",
    "> quote\n> ## Food",
    "> [!note] Title\n> - inside",
    "> [!todo] Title\n> - [ ] open\n> - [x] figs",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "```\n## Food\n- code\n```",
    "~~~~md\n~~~\n## Music\n~~~~",
    "    ## Food",
    "%%\n## Food\n- hidden\n%%",
    "%% short %%",
    "<!--\n## Food\n\n- hidden\n-->",
    "<div>\n## Food\n</div>",
    "<pre>\n\n## Food\n</pre>",
    "$$\n# x\n=\n- y\n$$",
    "[^1]: A footnote.\n    More of it.",
    "[label]: https://example.com",
    "***",
    "![[picture.png]]",
]
NEVER_CLOSED = [
    "```\ncode",
    "%%\nhidden",
    "<!--\nhidden",
    "<script>\nx",
    "- figs %% hidden",
    "words %% hidden",
    "$$\nx",
]
FRONTMATTER = ["---\ntags: [a]\n# Food\n---\n", "---\n---\n", "---\nbad: yaml: here\n---\n"]

_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")
_HIDDEN = re.compile(r"`%%`|(%%.*?(?:%%|\Z)|^\$\$\n.*?(?:\$\$|\Z))", re.DOTALL | re.MULTILINE)


def generated_note(chance: random.Random) -> str:
    parts = []
    for _ in range(chance.randrange(9)):
        if chance.random() < 0.4:
            name = chance.choice(HEADINGS)
            parts.append(chance.choice([f"# {name}", f"## {name}", f"### **{name}** ###", f"\n{name}\n---"]))
        else:
            parts.append(chance.choice(BLOCKS))
    parts += [chance.choice(NEVER_CLOSED)] * (chance.random() < 0.15)
    text = "".join(part + chance.choice(["\n", "\n\n", "\n\n"]) for part in parts)
    text = chance.choice(FRONTMATTER) * (chance.random() < 0.3) + text
    ends = chance.choice([["\n"], ["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    text = re.sub("\n", lambda _: chance.choice(ends), text.rstrip("\n") if chance.random() < 0.2 else text)
    return "\ufeff" * (chance.random() < 0.1) + text


def is_one_insertion(before: str, after: str) -> bool:
    shared = len(os.path.commonprefix([before, after]))  # noqa: RUF071
    return len(after) > len(before) and after.endswith(before[shared:])


def heading_above(note: str, item: str) -> str | None:
    """The heading over the top-level bullet that begins with `item` in reading view, or None if there is none."""
    text = re.sub(r"\r\n?", "\n", note.removeprefix("\ufeff"))
    text = re.sub(r"\A---\n(?:.*?\n)??---(?:\n|\Z)", "", text, flags=re.DOTALL)
    text = _HIDDEN.sub(lambda found: "." if found[1] else found[0], text)
    tokens, heading = _MARKDOWN.parse(text), ""
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            heading = tokens[index + 1].content
        is_bullet = token.type == "inline" and token.level == 3 and tokens[index - 2].type == "list_item_open"
        if is_bullet and token.content.removeprefix("[ ] ").partition("\n")[0].strip() == item:
            return heading
    return None
