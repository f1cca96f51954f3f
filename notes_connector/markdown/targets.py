"""Which section a bullet is for, and which headings must be made for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.headings import CATCH_ALLS, DETAILS, PERSON_HEADINGS, heading_key, is_private_heading
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.outline import Layout, Section

TOP = ("^",)  # the location of what stands above a note's first heading
_DEEPEST_LEVEL = 6
_WRITTEN_HEADING = regex(r"^#{1,6} ")
_EXCALIDRAW_HEADINGS = ("Excalidraw Data", "Text Elements")


@dataclass(frozen=True)
class Target:
    """The bullet goes in `section`, or else under `headings`, made at its end from `level` down."""

    section: Section
    headings: tuple[str, ...] = ()
    level: int = 0
    parent: Section | None = None  # of the new headings

    @property
    def parent_path(self) -> tuple[str, ...]:
        return (self.parent or self.section).path


def find_target(layout: Layout, location: Sequence[str], *, title: str, person: bool) -> Target:
    if tuple(location) == TOP:
        return Target(layout.outline.sections[0])
    location = [heading for heading in map(one_line, location) if heading]
    if not location:
        if section := _catch_all(layout, person):
            return Target(section)
        location = [DETAILS]
    if section := layout.outline.find(location):
        return Target(section)
    location = [_WRITTEN_HEADING.sub("", heading) for heading in location]
    if len(location) > 1 and heading_key(location[0]) == heading_key(title) and not layout.outline.find(location[:1]):
        location = location[1:]
    for known in range(len(location), 0, -1):
        if parent := layout.outline.find(location[:known]):
            return _inside(layout, parent, location[known:]) if location[known:] else Target(parent)
    return _inside(layout, _title_section(layout, title) or layout.outline.sections[0], location)


def subsections(layout: Layout, parent: Section) -> list[Section]:
    below = []
    for section in layout.outline.sections:
        if section.line > parent.line:
            if section.level <= parent.level:
                break
            below.append(section)
    return below


def has_plugin(layout: Layout, name: str) -> bool:
    """Whether the frontmatter hands this note to the Kanban or Excalidraw plugin."""
    return any(row.startswith(f"{name}-plugin:") for row in layout.lines.rows[: layout.lines.body])


def _users_sections(layout: Layout) -> Sequence[Section]:
    """The sections before Excalidraw's own, which it rewrites whenever the drawing is saved."""
    sections = layout.outline.sections
    if not has_plugin(layout, "excalidraw"):
        return sections
    end = next((index for index, section in enumerate(sections) if section.heading in _EXCALIDRAW_HEADINGS), None)
    return sections[:end]


def _inside(layout: Layout, parent: Section, headings: Sequence[str]) -> Target:
    last_line = max(_users_sections(layout)[-1].line, parent.line)
    below = [section for section in subsections(layout, parent) if section.line <= last_line]
    level = min((section.level for section in below), default=max(parent.level + 1, 2))
    level = min(level, _DEEPEST_LEVEL + 1 - len(headings))
    if level <= parent.level:
        raise Unplaceable("That would need a heading more than six levels deep.", "Name a shorter path.")
    return Target(below[-1] if below else parent, tuple(headings), level, parent)


def _title_section(layout: Layout, title: str) -> Section | None:
    """The first heading, if it is the note's title and everything else is inside it."""
    headings = _users_sections(layout)[1:]
    if not headings or any(section.level <= headings[0].level for section in headings[1:]):
        return None
    first = headings[0]
    key = heading_key(first.heading)
    if title and key == heading_key(title):
        return first
    is_a_section = key in PERSON_HEADINGS or is_private_heading(key) or (first.bullets and len(headings) == 1)
    return first if first.level == 1 and not is_a_section else None


def _catch_all(layout: Layout, person: bool) -> Section | None:
    """Where a bullet with no location goes. None for a person's note that needs a heading for it."""
    sections = [section for section in _users_sections(layout) if not any(map(is_private_heading, section.path))]
    keys = [heading_key(section.heading) for section in sections]
    if person or PERSON_HEADINGS.intersection(keys):
        general = [
            (len(section.path), CATCH_ALLS.index(key), section.line, section)
            for key, section in zip(keys, sections, strict=True)
            if key in CATCH_ALLS and not PERSON_HEADINGS.intersection(map(heading_key, section.path[:-1]))
        ]
        if general:
            return layout.outline.find([DETAILS]) or min(general)[-1]
        is_bare = len(sections) == 1 or (len(sections) == 2 and sections[1].level == 1)
        if not is_bare or PERSON_HEADINGS.intersection(keys):
            return layout.outline.find([DETAILS])
    if has_plugin(layout, "kanban") and len(sections) > 1:
        return sections[1]  # the last lane is for what is finished
    if keys[-1] in CATCH_ALLS and not sections[-1].passages:
        return sections[-1]
    with_lists = (s for s in reversed(sections) if layout.last_items(layout.extents[s.line]))
    return next(with_lists, sections[-1])
