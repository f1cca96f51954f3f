"""A note's Markdown as a tree that the page draws. A node is a string, or a tag from the table below with children."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from notes_connector.api import Note, View
from notes_connector.core.errors import NotesError
from notes_connector.markdown.blocks import MATH_FILLER
from notes_connector.markdown.frontmatter import Node, read_entries
from notes_connector.markdown.inline import plain, wikilinks
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import Section, lay_out

Tree = list[Any]

_TAGS = {"p", "ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td", "em", "strong", "s"}
_UNSHOWN_PROPERTIES = {"tags", "tag", "cssclasses", "cssclass"}
_QUERIES = {"dataview", "dataviewjs", "tasks", "query", "base"}
_SAFE_LINK = re.compile(r"https?:|mailto:|tel:|obsidian://open\?", re.IGNORECASE)
_WIKILINK = re.compile(r"!?\[\[[^\[\]\n]{1,500}\]\]")
_BOX = re.compile(r"\[([^\[\]])\] ")
_FIELD_OR_ADDRESS = re.compile(
    r"(?P<address>https?://[^\s<>]*[^\s<>.,;:!?)])|(?:^|(?P<bracket>[\[(]))(?P<key>[^\[\]():]{0,60}):: ?"
)
_UNSHOWN = re.compile(r"^\[![^\]]*\][+-]? ?|(?:^| )\^[A-Za-z0-9-]+$|\[\^[^\[\]\s]+\]:?|(?<!=)==(?=\S)|(?<=\S)==(?!=)")


def section_tree(note: Note, section: Section, view: View, *, without_lists: bool = False) -> Tree:
    layout = lay_out(note.text)
    extent, shown, rows = layout.extents[section.line], layout.document.shown, layout.lines.rows
    lines = (rows[at] if MATH_FILLER in shown[at] else shown[at] for at in range(extent.start, extent.end))
    blocks = SyntaxTreeNode(_parser().parse("\n".join(lines))).children
    return _Drawing(view).all([block for block in blocks if not (without_lists and block.type.endswith("_list"))])


def inline_tree(markdown: str, view: View) -> Tree:
    return _Drawing(view).all(SyntaxTreeNode(_parser().parseInline(markdown)).children)


def property_trees(note: Note, view: View) -> list[dict[str, Any]]:
    """The frontmatter's names and values. Inline fields are shown where they stand."""
    try:
        pairs = [(key.value, _value(value, view)) for key, value in read_entries(Lines(note.text))]
    except NotesError:
        pairs = [(one.name, inline_tree(", ".join(one.values), view)) for one in note.properties.values()]
    return [{"name": name, "value": tree} for name, tree in pairs if tree and name.lower() not in _UNSHOWN_PROPERTIES]


def _value(node: Node, view: View) -> Tree:
    if node.kind == "map":
        pairs = zip(node.children[::2], node.children[1::2], strict=True)
        trees = [(key.value, tree) for key, value in pairs if (tree := _value(value, view))]
        rows = [_node("li", [_node("b", [f"{name}: "]), *tree]) for name, tree in trees]
    elif node.kind == "list" and not node.bare_link:
        rows = [_node("li", tree) for child in node.children if (tree := _value(child, view))]
    else:
        return [part for text in node.texts() for part in inline_tree(text, view)]
    return [_node("ul", rows)] if rows else []


def _node(tag: str, children: Tree, **attributes: object) -> dict[str, Any]:
    return {"tag": tag, "children": children, **attributes}


class _Drawing:
    def __init__(self, view: View) -> None:
        self._view = view
        self._closer = ""  # of a field in brackets that is still open

    def all(self, nodes: list[SyntaxTreeNode]) -> Tree:
        return [part for node in nodes for part in self._one(node) if part]

    def _one(self, node: SyntaxTreeNode) -> Tree:
        match node.type:
            case "text":
                return self._words(node.content)
            case "text_special":
                return [node.content]
            case "softbreak" | "hardbreak":
                return [_node("br", [])]
            case "html_inline":
                return [_node("br", [])] * node.content.lower().startswith("<br")
            case "html_block":
                return [_node("p", [words])] if (words := plain(node.content)) else []
            case "code_inline" | "fence" | "code_block":
                return [_code(node)]
            case "wikilink":
                return [self._note_link(node.content)]
            case "link" | "image":
                href, label = str(node.attrs.get("href") or node.attrs.get("src")), self.all(node.children)
                return [_node("a", label or [href], href=href)] if _SAFE_LINK.match(href) else label
            case "list_item":
                return self._item(node)
        children = self.all(node.children)
        tag = "p" if node.type == "heading" else node.tag
        is_shown = children or tag in ("td", "th")
        return [_node(tag, children)] if tag in _TAGS and is_shown and not node.hidden else children

    def _item(self, node: SyntaxTreeNode) -> Tree:
        children = self.all(node.children)
        if children and isinstance(children[0], str) and (box := _BOX.match(children[0])):
            return [_node("li", [children[0][box.end() :], *children[1:]], done=box[1] in "xX-")]
        return [_node("li", children)] if children else []

    def _words(self, text: str) -> Tree:
        """With Dataview's fields as labels, and bare addresses as links."""
        text, at = _UNSHOWN.sub("", text), 0
        tree: Tree = []
        for found in _FIELD_OR_ADDRESS.finditer(text):
            tree.append(self._closed(text[at : found.start()]))
            at = found.end()
            if address := found["address"]:
                tree.append(_node("a", [address], href=address))
            else:
                tree.append(_node("b", [f"{found['key']}: "]))
                self._closer = {"[": "]", "(": ")"}.get(found["bracket"], "")
        return [*tree, self._closed(text[at:])]

    def _closed(self, text: str) -> str:
        if self._closer and self._closer in text:
            text, self._closer = text.replace(self._closer, "", 1), ""
        return text

    def _note_link(self, written: str) -> Any:
        files = [file for name in wikilinks(written) for file in self._view.notes_named(name)]
        if not files:
            return plain(written)
        if self._view.person_at(files[0]):
            return _node("a", [plain(written)], person=files[0])
        return _node("a", [plain(written)], href=self._view.source(files[0], (), 1, "").url)


def _code(node: SyntaxTreeNode) -> dict[str, Any]:
    if node.info.strip() in _QUERIES or (node.type == "code_inline" and node.content.startswith(("=", "$="))):
        return _node("em", ["A query, which Obsidian shows."])
    return _node("code" if node.type == "code_inline" else "pre", [node.content])


def _wikilink(state: StateInline, silent: bool) -> bool:
    if found := _WIKILINK.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("wikilink", "", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


@cache
def _parser() -> MarkdownIt:
    # Without text_join an escaped character stays a token of its own, and is never taken for a field or a checkbox.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["text_join", "reference"])
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    return parser
