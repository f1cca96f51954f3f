"""Which note, or which heading of a note, is the list that someone speaks of."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from notes_connector.core.messages import Source
from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import top_of
from notes_connector.memory.digests import digests, holds
from notes_connector.memory.list_items import Item, Location, items_of, purpose_of, section_called
from notes_connector.memory.note_names import (
    files_spoken_of,
    find_notes,
    is_pointer,
    names_a_period,
    periodic_note,
    title_in,
    title_key,
    titles_with,
    without_kinds,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Role
from notes_connector.text.lexicon import entry
from notes_connector.text.names import fold, title_of
from notes_connector.text.words import replace_words
from notes_connector.vault.view import Note, View

MOST_LISTS = 40
BULLETS_SAMPLED = 200
SHORT_ITEM_WORDS = 6
SHOPPING, READING, WATCHING, TODO = USUAL = ("shopping", "read", "watch", "todo")
KINDS = {Attribute.SHOPPING: SHOPPING, Attribute.READING: READING, Attribute.WATCHING: WATCHING}
_NEW_TITLES = {SHOPPING: "Shopping List", READING: "Reading List", WATCHING: "Watch List"}
_SAYS_LIST = regex(
    r"\b(?:check|wish|watch|play|reading|todo)?lists?\b"
    r"|(?<!how )\bto (?:read|watch|buy|do|try|visit|see|pack|get|sell)\b"
)
_FROM = regex(r"\bfrom (?:the |my |our )?$")  # of two lists, the other is where it goes
_PUT_AWAY = regex(r"(?i)\b(?:archived?|archives|old|backups?)\b.*/")
_OF_A_DAY = regex(r"(?i)(?:['’]?s)? (?:daily )?(?:note|journal|diary)\b")
_OF_NEWS = regex(r"(?i) (?:update|progress)$")
_SAYS_WANTED = regex(r"reading|tbr|later")


@dataclass(frozen=True)
class Place:
    """A note, or one heading of a note that holds several lists."""

    file: str
    location: Location = ()

    @property
    def name(self) -> str:
        return self.location[-1] if self.location else title_of(self.file)

    @property
    def kind(self) -> str | None:
        return kind_of(self.name)

    def source(self, view: View) -> Source:
        return view.source(self.file, self.location, 1, self.name)


def items_at(places: Iterable[Place], view: View) -> list[Item]:
    return [item for place in places for item in items_of(view.read(place.file), place.location)]


def kind_of(name: str) -> str | None:
    """Which of the usual lists a title or name means."""
    key = title_key(name) - title_key(entry("notes.plain"))
    return next((kind for kind in USUAL if key == {kind}), None)


def names_a_list(name: str) -> bool:
    """`Groceries` and `Books to read` do; `Books` doesn't."""
    kind, folded = kind_of(name), fold(name)
    return bool(_SAYS_LIST.search(folded) or kind in (SHOPPING, TODO) or (kind and _SAYS_WANTED.search(folded)))


def is_list(note: Note) -> bool:
    """By its name, or by being little but short bullets."""
    if names_a_list(note.title) or "lists/" in note.file.lower() or is_a_board(note):
        return True
    sections = note.outline.sections[:BULLETS_SAMPLED]
    bullets = list(islice((bullet for section in sections for bullet in section.bullets), BULLETS_SAMPLED))
    if len(bullets) == BULLETS_SAMPLED or note.properties.keys() - {"tags", "aliases", "created"}:
        return False
    has_prose = any(not one.raw.startswith("> [!") for section in sections for one in section.passages)
    has_more = has_prose or any(purpose_of("".join(section.path[-1:])) for section in sections)
    return 3 * sum(bullet.text.count(" ") < SHORT_ITEM_WORDS for bullet in bullets) > 2 * len(bullets) and not has_more


def is_a_board(note: Note) -> bool:
    return "kanban-plugin:" in top_of(note.text)


def boards_with(lane: str, scene: Scene) -> list[Place]:
    """The Kanban boards that have this heading."""
    files = (file for file, digest in digests(scene.workspace).items() if holds(digest.labels, ["kanban"]))
    notes = (note for note in map(scene.view.read, files) if note and is_a_board(note))
    return [Place(note.file) for note in notes if section_called(note.outline, lane)]


def places_named(clause: Clause, scene: Scene) -> list[Place] | None:
    """The notes that a clause names, or None if it names none. The note of a day needn't be there yet."""
    named = sorted(clause.all(Role.NOTE), key=lambda span: bool(_FROM.search(clause.message, 0, span.start)))
    said, daily = named[0].text if named else None, clause.first(Role.DAILY)
    if said and (scene.view.notes_named(said) or not names_a_period(said, scene)):
        places = lists_called(said, scene)
        if places or not daily:
            return places
    after_the_day = (clause.message[span.end : clause.end] for span in clause.all(Role.WHEN))
    if not (said or daily or any(map(_OF_A_DAY.match, after_the_day))):
        return None
    if daily and not clause.first(Role.WHEN) and len(files := scene.view.notes_named(daily)) == 1:
        return [Place(files[0])]  # a journal that is one note
    return [Place(file)] if (file := periodic_note(clause, scene)) else []


def lists_called(said: str, scene: Scene) -> list[Place]:
    """The notes, or failing those the headings of lists, that go by this name."""
    view = scene.view
    if is_pointer(said):
        spoken = [Place(file) for file in files_spoken_of(scene) if file != view.inbox_file]
        if "list" not in said.lower():
            return spoken[:1]
        spoken = [place for place in spoken if (note := view.read(place.file)) and is_list(note)]
        spoken = [place for place in spoken if not view.periods.of(place.file) and not view.person_at(place.file)]
        of_things = [place for place in spoken if place.file != reminders_file(scene)]
        return of_things[:1] or list_of_kind(SHOPPING, scene) or spoken[:1] or titled_lists(scene)
    if (kind := kind_of(said)) and names_a_list(said):
        files = view.notes_named(said)
        return [Place(file) for file in [one for one in files if not _PUT_AWAY.search(one)] or files] or list_of_kind(
            kind, scene
        )
    files = find_notes(said, view) or find_notes(without_kinds(said), view, whole=True)
    if not files and _OF_NEWS.search(said):
        files = find_notes(_OF_NEWS.sub("", said), view)
    places = [Place(file) for file in files] or _parts_of_a_note(said, view)
    return places or (_headings_called(said, scene) if names_a_list(said) else [])


def list_of_kind(kind: str, scene: Scene) -> list[Place]:
    """`Books` is the reading list only if something in it says that they are still to be read."""
    view, ranks = scene.view, {}
    for file in (file for title in titles_with(kind, view) if kind_of(title) == kind for file in view.titles()[title]):
        if (note := view.read(file)) is None or view.person_at(file):
            continue
        says_so = names_a_list(note.title) or kind_of(note.title) != kind  # by its title, or else by an alias
        wanted = [one.path for one in note.outline.sections[1:] if purpose_of(one.path[-1]) == "tasks"]
        if says_so or wanted or any(item.bullet.checked is False for item in items_of(note)):
            is_last_resort = bool(_PUT_AWAY.search(file)) or fold(note.title) == "reminders"
            ranks[Place(file, () if says_so or not wanted else wanted[0])] = not says_so, is_last_resort
    best = sorted((place for place, rank in ranks.items() if rank == min(ranks.values())), key=lambda place: place.file)
    spoken = [place for place in best if len(best) > 1 and place.file in files_spoken_of(scene)]
    return spoken[:1] or best or _headings_called(kind, scene)


def new_list(said: str, scene: Scene) -> str:
    """The title for a list that isn't there yet."""
    kind, settings = kind_of(said), scene.workspace.settings
    if kind == TODO:
        return settings.reminders.file
    shared = (
        name for name in settings.shared_lists if title_key(name) == title_key(said) or (kind and kind_of(name) == kind)
    )
    is_usual = kind in (said, SHOPPING) or "list" in said.lower()
    return next(shared, _NEW_TITLES[kind] if kind and is_usual else said)


def titled_lists(scene: Scene) -> list[Place]:
    view, titles = scene.view, scene.view.titles()
    files = [file for name in scene.workspace.settings.shared_lists for file in view.notes_named(name)]
    files += (
        file
        for kind in USUAL
        for title in sorted(titles_with(kind, view))
        if names_a_list(title)
        for file in titles[title]
    )
    files += (file for title, alike in titles.items() for file in alike if _SAYS_LIST.search(title) or "ists/" in file)
    return [Place(file) for file in dict.fromkeys(files) if not view.person_at(file)][:MOST_LISTS]


def reminders_file(scene: Scene) -> str:
    return scene.workspace.vault.note_file(scene.workspace.settings.reminders.file)


def _parts_of_a_note(said: str, view: View) -> list[Place]:
    """ "The Lisbon packing list" may be the heading `Packing` of the note `Lisbon`."""
    title = title_in(said, view)
    rest = " ".join(
        word for word in replace_words(fold(said), title or "", " ").split() if title_key(word) and word != "in"
    )
    notes = [note for file in view.titles().get(title or "", ()) if rest and (note := view.read(file))]
    return [Place(note.file, section.path) for note in notes if (section := section_called(note.outline, rest))]


def _headings_called(said: str, scene: Scene) -> list[Place]:
    notes, key = filter(None, (scene.view.read(place.file) for place in titled_lists(scene))), title_key(said)
    return [
        Place(note.file, one.path)
        for note in notes
        for one in note.outline.sections[1:]
        if title_key(one.path[-1]) == key
    ]
