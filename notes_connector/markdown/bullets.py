"""Add, remove, tick, untick and move a bullet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown import task_lines
from notes_connector.markdown.blocks import Block
from notes_connector.markdown.edit import Edit
from notes_connector.markdown.inert import item_key, make_inert, plain
from notes_connector.markdown.lines import Lines, is_blank
from notes_connector.markdown.outline import ITEM_START, Bullet, Layout, Section, lay_out, own_text
from notes_connector.markdown.spots import NewItem, insert_item, item_end, quote_marks
from notes_connector.markdown.targets import Target, find_target, subsections
from notes_connector.markdown.task_lines import Schedule, TaskForm

__all__ = [
    "Edit",
    "Taken",
    "add_bullet",
    "add_task",
    "put_bullet",
    "remove_bullet",
    "take_bullet",
    "tick_bullet",
    "untick_bullet",
]

Taken = NewItem
_NO_SETTINGS = TaskForm()


@dataclass(frozen=True)
class _Found:
    section: Section
    bullet: Bullet

    def edit(self, text: str, *, changed: bool) -> Edit:
        return Edit(text, changed, self.section.path, self.bullet.line, self.bullet.text)


def add_bullet(
    text: str,
    location: Sequence[str],
    item: str,
    *,
    links: Mapping[str, str] | None = None,
    task: bool | None = None,
    allow_repeat: bool = False,
    title: str = "",
    person: bool = False,
) -> Edit:
    """Add `item`, made inert, under `location`, making the headings that are missing.

    `title` is the note's name, which tells its title heading from a section. In a `person`'s note, an empty location
    means the heading for details, and never whichever list comes last.
    """
    written = make_inert(item, links)
    if not written:
        raise Unplaceable("There are no words to save.")
    layout = lay_out(text)
    target = find_target(layout, location, title=title, person=person)
    new = NewItem(written, plain(written), None if task is None else " " * task)
    if not allow_repeat and (twin := _twin(layout, target, item, new.text)):
        return twin.edit(text, changed=False)
    return insert_item(layout, target, new)


def add_task(
    text: str,
    location: Sequence[str],
    item: str,
    when: Schedule,
    *,
    today: date,
    form: TaskForm = _NO_SETTINGS,
    links: Mapping[str, str] | None = None,
    title: str = "",
    person: bool = False,
) -> Edit:
    """Like `add_bullet`, with a checkbox and the fields of the Tasks plugin. The edit's item includes those."""
    if not (words := make_inert(task_lines.SIGNS.sub("", item) if when.day else item, links)):
        raise Unplaceable("There are no words to save.")
    layout = lay_out(text)
    target = find_target(layout, location, title=title, person=person)
    for found in _in_section(layout, target, item):
        same_words = item_key(task_lines.title_of_task(found.bullet.raw)) == item_key(task_lines.title_of_task(words))
        there = task_lines.schedule_of(found.bullet.raw)
        if same_words and (
            not when.day or (there.day, there.at, bool(there.repeat)) == (when.day, when.at, bool(when.repeat))
        ):
            return found.edit(text, changed=False)
    fields = task_lines.written_fields(when, dataview=form.like(text), created=today if form.dates_created else None)
    written = f"{form.marker} {words}{fields}".strip()
    return insert_item(layout, target, NewItem(written, plain(written), " "))


def put_bullet(text: str, location: Sequence[str], taken: Taken, *, title: str = "", person: bool = False) -> Edit:
    """Add a bullet from `take_bullet`, with its markup and children."""
    layout = lay_out(text)
    target = find_target(layout, location, title=title, person=person)
    if not taken.rest and (twin := _twin(layout, target, taken.text)):
        return twin.edit(text, changed=False)
    return insert_item(layout, target, taken)


def remove_bullet(text: str, location: Sequence[str], item: str, *, last: bool = False, ticked: bool = False) -> Edit:
    """Remove the first or last bullet that reads as `item`, or else a `ticked` one. Its children stay, one level up."""
    layout = lay_out(text)
    matches = [match for match in _matches(layout, location, item) if match.bullet.checked or not ticked]
    if (found := _only(matches, last=last)) is None:
        return Edit(text, False, tuple(location), item=item)
    return _removed(layout, found)


def _removed(layout: Layout, found: _Found) -> Edit:
    block = _block_of(layout, found)
    end = item_end(layout, block)
    words = own_text(block)
    children = _unquoted(layout, block, layout.document.past_span(words.end), end) if words else []
    indent, marks = layout.lines.rows[block.start][: block.column], quote_marks(layout, block)
    kept = [marks + row if is_blank(row) else indent + row for row in _unindented(children)]
    return found.edit(_without(layout, block, end, kept), changed=True)


def take_bullet(text: str, location: Sequence[str], item: str) -> tuple[Edit, Taken]:
    """Lift out a bullet with its children, for `put_bullet`. If it isn't there, the edit is unchanged."""
    layout = lay_out(text)
    if (found := _only(_matches(layout, location, item), last=False)) is None:
        return Edit(text, False, tuple(location), item=item), Taken(make_inert(item), item)
    block = _block_of(layout, found)
    end = item_end(layout, block)
    first, rest = layout.lines.rows[block.start], _unquoted(layout, block, block.start + 1, end)
    start = ITEM_START.match(first, block.column)
    assert start is not None
    rest = rest if block.column == 0 and all(row[:1] in "\t" for row in rest) else _unindented(rest)
    taken = Taken(first[start.end() :], found.bullet.text, start["box"], tuple(rest))
    return found.edit(_without(layout, block, end, []), changed=True), taken


def tick_bullet(
    text: str, location: Sequence[str], item: str, *, today: date | None = None, form: TaskForm = _NO_SETTINGS
) -> Edit:
    """Tick the first open bullet that reads as `item`, giving it a checkbox if it has none.

    With `today` it is done as the Tasks plugin does it: dated, and followed by the next if it repeats.
    """
    layout = lay_out(text)
    matches = _matches(layout, location, item)
    if not matches:
        return Edit(text, False, tuple(location), item=item)
    found = min(matches, key=lambda match: (False, None, True).index(match.bullet.checked))
    if found.bullet.checked:
        return found.edit(text, changed=False)
    block = _block_of(layout, found)
    opening, words = _parted(layout, block)
    following = task_lines.next_task(words, form, today) if today else None
    done = f"{opening}[x] {task_lines.as_done(words, form, today) if today else words}"
    if today and task_lines.goes_when_done(words):
        if not following:
            return _removed(layout, found)
        edited = _with_row(layout, block, f"{opening}[ ] {following}")
    else:
        edited = _with_row(layout, block, done)
        if following:
            line = item_end(layout, block) if form.next_below else block.start
            edited = Lines(edited).splice(line, line, [f"{opening}[ ] {following}"])
    return replace(found.edit(edited, changed=True), following=following)


def untick_bullet(text: str, location: Sequence[str], item: str) -> Edit:
    """Open the first ticked bullet that reads as `item`, unless one is open already."""
    layout = lay_out(text)
    matches = _matches(layout, location, item)
    if not matches:
        return Edit(text, False, tuple(location), item=item)
    found = min(matches, key=lambda match: bool(match.bullet.checked))
    if not found.bullet.checked:
        return found.edit(text, changed=False)
    block = _block_of(layout, found)
    opening, words = _parted(layout, block)
    return found.edit(_with_row(layout, block, f"{opening}[ ] {task_lines.as_open(words)}"), changed=True)


def _parted(layout: Layout, block: Block) -> tuple[str, str]:
    """A bullet's first line, as what comes before its checkbox and what comes after."""
    row = layout.lines.rows[block.start]
    start = ITEM_START.match(row, block.column)
    assert start is not None
    return row[: start.end("gap")] + " " * (not start["gap"]), row[
        start.end("box") + 2 if start["box"] else start.end() :
    ]


def _with_row(layout: Layout, block: Block, row: str) -> str:
    lines = layout.lines
    return lines.text[: lines.starts[block.start]] + row + lines.text[lines.end_of(block.start) :]


def _twin(layout: Layout, target: Target, *wordings: str) -> _Found | None:
    """The same bullet under the same heading. A ticked task is no twin: it may be wanted again."""
    keys = set(map(item_key, wordings))
    return next(
        (found for found in _in_section(layout, target, *wordings) if item_key(found.bullet.text) in keys), None
    )


def _in_section(layout: Layout, target: Target, *wordings: str) -> Iterator[_Found]:
    """The bullets under the target's heading that are neither ticked nor struck."""
    for section in () if target.headings else layout.outline.sections:
        if section.path == target.section.path:
            standing = (
                one for one in layout.bullets_like(section, *wordings) if not (one.checked or one.raw.startswith("~~"))
            )
            yield from (_Found(section, bullet) for bullet in standing)


def _matches(layout: Layout, location: Sequence[str], item: str) -> list[_Found]:
    """The bullets that read as `item` in this section, or failing that in its subsections."""
    if (parent := layout.outline.find(location)) is None:
        return []
    key = item_key(item)
    same_path = [section for section in layout.outline.sections if section.path == parent.path]
    for sections in (same_path, subsections(layout, parent)):
        found = [
            _Found(section, bullet)
            for section in sections
            for bullet in layout.bullets_like(section, item, plain(item))
            if item_key(bullet.text) == key or bullet.raw == item
        ]
        if found:
            return found
    return []


def _only(matches: list[_Found], *, last: bool) -> _Found | None:
    if last or not matches:
        return matches[-1] if matches else None
    if len({match.section.path for match in matches}) > 1:
        raise Unplaceable("That bullet is under more than one heading of the note.", "Say which heading.")
    return min(matches, key=lambda match: (bool(match.bullet.checked), match.bullet.depth))


def _items(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "item":
            yield block
        yield from _items(block.children)


def _block_of(layout: Layout, found: _Found) -> Block:
    holding = (one for one in layout.extents[found.section.line].blocks if one.start < found.bullet.line <= one.end)
    items = _items([block for one in holding for block in layout.document.opened(one)])
    return next(item for item in items if item.start + 1 == found.bullet.line and own_text(item))


def _unquoted(layout: Layout, item: Block, start: int, end: int) -> list[str]:
    marks = quote_marks(layout, item)
    return [row.removeprefix(marks) for row in layout.lines.rows[start:end]]


def _unindented(rows: list[str]) -> list[str]:
    """These lines less the indent of the first that has one."""
    indent = next((row[: len(row) - len(row.lstrip(" \t"))] for row in rows if row[:1] in " \t" and row.strip()), "")
    return [row.removeprefix(indent) if row.startswith(indent) else row.lstrip(" \t") for row in rows]


def _without(layout: Layout, item: Block, end: int, kept: list[str]) -> str:
    """The note with `kept` in place of a list item, if everything around it still reads as it did."""
    lines, before = layout.lines, layout.outline
    gap = quote_marks(layout, item)
    if not lines.rows[item.start][: item.column].strip(" \t>"):
        for rows in (kept, [gap, *kept], [gap, *kept, gap]):  # a blank line keeps the neighbours from running together
            text = lines.splice(item.start, end, rows)
            after = lay_out(text)
            same_headings = [section.path for section in after.outline.sections] == [s.path for s in before.sections]
            rest = after.reading(item.start, len(rows), without=range(item.start + 1, item.start + len(rows) + 1))
            if same_headings and rest == layout.reading(
                item.start, end - item.start, without=range(item.start + 1, end + 1)
            ):
                return text
    raise Unplaceable(f"Taking out line {item.start + 1} would change the lines around it.", "Edit it in Obsidian.")
