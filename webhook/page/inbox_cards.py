"""Everything in the inbox note that still wants a place, as the page's cards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from notes_connector.api import Entry, Note, View, Workspace, inboxes
from notes_connector.core.messages import Role
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import Bullet, Section
from notes_connector.text.names import fold
from webhook.page.entry_cards import Json, source_json
from webhook.page.note_routes import name_of
from webhook.page.note_tree import inline_tree, section_tree

MOST_MENTIONS = 3
_LONGEST_NAME_WORDS = 3
_WORDS_SEARCHED = 30


@dataclass
class Unfiled:
    """An open bullet with those under it, or else all the prose under one heading."""

    note: Note
    section: Section
    bullet: Bullet | None = None
    children: list[Bullet] = field(default_factory=list)


def unfiled(workspace: Workspace, questions: Sequence[Entry]) -> list[Unfiled]:
    """Newest first, less the facts that an open question stands for."""
    workspace.vault.refresh()
    notes = filter(None, map(workspace.view(Role.TRUSTED).read, inboxes(workspace.vault)))
    asked = {item_key(one.question.waiting) for one in questions if one.question and one.question.waiting}
    items = [item for note in notes for section in note.outline.sections for item in _in_section(note, section)]
    return [item for item in items[::-1] if item.children or not item.bullet or item_key(item.bullet.text) not in asked]


def _in_section(note: Note, section: Section) -> Iterator[Unfiled]:
    if section.passages:
        yield Unfiled(note, section)
    parent = None
    for bullet in section.bullets:
        if parent and parent.bullet and bullet.depth > parent.bullet.depth:
            parent.children.append(bullet)
        elif parent := None if bullet.checked else Unfiled(note, section, bullet):
            yield parent


def inbox_card(item: Unfiled, view: View) -> Json:
    note, section, bullet = item.note, item.section, item.bullet
    if bullet is None:
        source = source_json(view.source(note.file, section.path, section.passages[0].line, ""))
        # A paragraph within a list item is no block of the section's own.
        tree = section_tree(note, section, view, without_lists=True)
        rows = Lines(note.text).rows
        inner = [one for one in section.passages if rows[one.line - 1][:1] in (" ", "\t")]
        return source | {"prose": [*tree, *({"tag": "p", "children": [one.text]} for one in inner)]}
    children = [
        {"tree": inline_tree(child.raw, view), "depth": child.depth - bullet.depth, "done": child.checked}
        for child in item.children
    ]
    return source_json(view.source(note.file, section.path, 0, bullet.raw)) | {
        "text": bullet.text,
        "tree": inline_tree(bullet.raw, view),
        "children": children,
        "mentions": _mentioned(bullet.text, view),
    }


def _mentioned(text: str, view: View) -> list[Json]:
    """The people and notes that the words name, as one-tap places to file them."""
    words = fold(text.replace("'s", "").replace("’s", "")).split()[:_WORDS_SEARCHED]
    sizes = range(_LONGEST_NAME_WORDS, 0, -1)
    phrases = [" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)]
    titles = view.titles()
    files = (
        file
        for phrase in phrases
        for file in [person.file for person in view.people_named(phrase)] or titles.get(phrase, [])
        if file != view.inbox_file
    )
    named = {file: name_of(file, view) for file in list(dict.fromkeys(files))[:MOST_MENTIONS]}
    twins = {name for name in named.values() if [*named.values()].count(name) > 1}
    return [
        {"file": file, "title": file.removesuffix(".md") if name in twins else name} for file, name in named.items()
    ]
