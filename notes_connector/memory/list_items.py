"""Lists and tasks: which note is which list, what is on it, and which item someone means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from notes_connector.core.messages import Source
from notes_connector.markdown.outline import Bullet, Outline, Section
from notes_connector.markdown.task_lines import title_of_task
from notes_connector.memory.digests import digests
from notes_connector.memory.note_names import files_spoken_of, find_notes, is_pointer, title_key
from notes_connector.memory.scene import Scene
from notes_connector.parse.labels import Attribute
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold, title_of
from notes_connector.text.things import core_of, same_thing
from notes_connector.text.words import stem, words_of
from notes_connector.vault.view import Note, View

MOST_LISTS = 40
MOST_NOTES_SEARCHED = 200
SHORT_ITEM_WORDS = 6
SHOPPING, READING, WATCHING, TODO = "shopping", "read", "watch", "todo"
KINDS = {Attribute.SHOPPING: SHOPPING, Attribute.READING: READING, Attribute.WATCHING: WATCHING}
_NEW_TITLES = {SHOPPING: "Shopping List", READING: "Reading List", WATCHING: "Watch List"}
_SAYS_LIST = re.compile(r"lists?\b|\bto (?:read|watch|buy|do|try|visit|see|pack|get)\b")
_SAYS_WANTED = re.compile(r"list|\bto\b|reading|watch|tbr|later")
_STRUCK = re.compile(r"~~(?:(?!~~).)+~~(?: *\(.*\))?")
_CREDIT = re.compile(r" *\((?:recommended|suggested) by .*\)$")

_ANY_OF_SEVERAL = frozenset({"buy", "call", "fix", "done"})  # each stands for several verbs

Location = tuple[str, ...]


class Fit(IntEnum):
    """How well an item answers to what was said."""

    NONE = 0
    PART = 1  # it has every word said: "tiler" of "Ring the tiler about the grout"
    KIND = 2  # and ends in them: "tomatoes" of "Chopped tomatoes"
    SAME = 3  # but for amounts, tenses and remarks
    EXACT = 4


@dataclass(frozen=True)
class Item:
    file: str
    location: Location
    bullet: Bullet

    @cached_property
    def title(self) -> str:
        return title_of_task(self.bullet.raw) or self.bullet.text

    @property
    def is_open(self) -> bool:
        is_struck = "~~" in self.bullet.raw and _STRUCK.fullmatch(self.bullet.raw)
        return not (self.bullet.checked or is_struck or (self.bullet.checked is None and is_finished(self.location)))

    def source(self, view: View) -> Source:
        return view.source(self.file, self.location, self.bullet.line, self.bullet.raw)


@dataclass(frozen=True)
class Place:
    """A list: a note, or one heading of a note that holds several."""

    file: str
    location: Location = ()

    @property
    def name(self) -> str:
        return self.location[-1] if self.location else title_of(self.file)

    @property
    def kind(self) -> str | None:
        return kind_of(self.name)


def items_of(note: Note | None, location: Location = ()) -> list[Item]:
    if note is None:
        return []
    sections = (section for section in note.outline.sections if section.path[: len(location)] == location)
    return [Item(note.file, section.path, bullet) for section in sections for bullet in section.bullets]


def items_at(places: Iterable[Place], view: View) -> list[Item]:
    return [item for place in places for item in items_of(view.read(place.file), place.location)]


def purpose_of(heading: str) -> str | None:
    return lexicon("notes.headings").label([word for word in words_of(heading) if word.isalpha()])


def is_finished(location: Location) -> bool:
    return any(purpose_of(heading) == "finished" for heading in location)


def section_called(outline: Outline, heading: str) -> Section | None:
    """By the same words, else by a heading that means the same, else by the one heading that has them all."""
    sections, key, purpose = outline.sections[1:], _heading_key(heading), purpose_of(heading)
    same = [section for section in sections if _heading_key(section.path[-1]) == key]
    alike = [one for one in sections if purpose not in (None, "diary") and purpose_of(one.path[-1]) == purpose]
    holding = [
        section
        for section in sections
        if key and key < _heading_key(section.path[-1]) and len(section.path) + section.level > 2
    ]
    return next(iter(same or alike or (holding if len(holding) == 1 else [])), None)


def kind_of(name: str) -> str | None:
    """Which of the usual lists a title or name means."""
    key = title_key(name) - title_key(" ".join(word_set("notes.plain")))
    key = key - {"show", "serie", "seri"} if WATCHING in key else key
    return next((kind for kind in (SHOPPING, READING, WATCHING, TODO) if key == {kind}), None)


def names_a_list(name: str) -> bool:
    return bool(_SAYS_LIST.search(fold(name))) or (
        kind_of(name) is not None and bool(kind_of(name) in (SHOPPING, TODO) or _SAYS_WANTED.search(fold(name)))
    )


def is_list(note: Note) -> bool:
    """By its name, or by being little but short bullets."""
    if names_a_list(note.title) or "lists/" in note.file.lower():
        return True
    bullets = [bullet for section in note.outline.sections for bullet in section.bullets]
    short = sum(bullet.text.count(" ") < SHORT_ITEM_WORDS for bullet in bullets)
    has_more = any(section.passages or purpose_of("".join(section.path[-1:])) for section in note.outline.sections)
    return 3 * short > 2 * len(bullets) and not has_more and not note.properties.keys() - {"tags", "aliases", "created"}


def lists_called(said: str, scene: Scene) -> list[Place]:
    """The notes, or failing those the headings of lists, that go by this name."""
    view = scene.view
    if is_pointer(said):
        spoken = [Place(file) for file in files_spoken_of(scene) if file != view.inbox_file]
        if "list" not in said.lower():
            return spoken[:1]
        spoken = [place for place in spoken if (note := view.read(place.file)) and is_list(note)]
        return spoken[:1] or list_of_kind(SHOPPING, scene) or titled_lists(scene)
    kind = kind_of(said)
    if kind and names_a_list(said):
        named = [Place(file) for file in view.notes_named(said)]
        return named or list_of_kind(kind, scene)
    files = find_notes(said, view) or _with_kind_left_out(said, view)
    return [Place(file) for file in files] or (_headings_called(said, scene) if names_a_list(said) else [])


def list_of_kind(kind: str, scene: Scene) -> list[Place]:
    """`Books` is the reading list only if something in it says that they are still to be read."""
    view = scene.view
    files = [file for file in find_notes(kind, view) + _titled(view, kind) if kind_of(title_of(file)) == kind]
    files += [file for file in view.titles().get("reminders", ()) if kind == TODO]
    found: list[tuple[bool, bool, Place]] = []
    for note in filter(None, map(view.read, dict.fromkeys(files))):
        wanted = next((one for one in note.outline.sections if purpose_of("".join(one.path[-1:])) == "tasks"), None)
        says_so = names_a_list(note.title)
        if not view.person_at(note.file) and (
            says_so or wanted or any(item.bullet.checked is False for item in items_of(note))
        ):
            place = Place(note.file, wanted.path if wanted and not says_so else ())
            found.append((not says_so, "archive" in note.file.lower() or fold(note.title) == "reminders", place))
    best = [place for *rank, place in found if rank == min(rank for *rank, _ in found)]
    if len(best) > 1:
        spoken = files_spoken_of(scene)
        return [place for place in best if place.file in spoken][:1] or best
    return best or _headings_called(kind, scene)


def new_list(said: str, scene: Scene) -> str:
    """The title for a list that isn't there yet."""
    kind, settings = kind_of(said), scene.workspace.settings
    if kind == TODO:
        return settings.reminders.file
    if shared := [
        name for name in settings.shared_lists if title_key(name) == title_key(said) or (kind and kind_of(name) == kind)
    ]:
        return shared[0]
    return _NEW_TITLES[kind] if kind and (kind == said or "list" in said.lower() or kind == SHOPPING) else said


def titled_lists(scene: Scene) -> list[Place]:
    view = scene.view
    shared = [file for name in scene.workspace.settings.shared_lists for file in view.notes_named(name)]
    titled = [
        file
        for title, files in view.titles().items()
        for file in files
        if "lists/" in file.lower() or _may_be_list(title)
    ]
    return [Place(file) for file in dict.fromkeys([*shared, *titled]) if not view.person_at(file)][:MOST_LISTS]


def reminders_file(scene: Scene) -> str:
    return scene.workspace.vault.note_file(scene.workspace.settings.reminders.file)


def boxes_with(words: Iterable[str], scene: Scene, *, ticked: bool = False) -> Iterator[Item]:
    """The checkboxes of the latest notes that have one beginning like any of these words."""
    starts = [f" {word[:4]}" for word in words if word not in _ANY_OF_SEVERAL] or [" "]
    found = digests(scene.workspace)
    files = [
        file for file, one in found.items() if any(map((one.ticked if ticked else one.unticked).__contains__, starts))
    ]
    for file in sorted(files, key=lambda file: found[file].stamp, reverse=True)[:MOST_NOTES_SEARCHED]:
        yield from (item for item in items_of(scene.view.read(file)) if item.bullet.checked is ticked)


def telling_words(text: str) -> list[str]:
    """Stems, with one word for each verb whatever its tense, and without amounts or grammar."""
    words = list(words_of(text))
    for hit in reversed(list(lexicon("notes.verbs").find(words))):
        words[hit.start : hit.end] = [hit.label]
    kept = [word for word in words if word not in word_set("notes.chaff") or word == "done"]
    return [word if word in _ANY_OF_SEVERAL else stem(word) for word in kept if word[0].isalnum()]


def fit(said: str, item: Item, around: str = "") -> Fit:
    """`around` is the rest of the sentence, which may hold the task's verb: "haircut" of "haircut booked"."""
    title = _CREDIT.sub("", item.title)
    if words_of(said) == words_of(title):
        return Fit.EXACT
    thing, heads = _thing(said), _heads(title)
    if any(same_thing(thing, head) for head in heads):
        return Fit.SAME
    ours, theirs = telling_words(thing), telling_words(title)
    if not ours or not set(ours) <= {*theirs, "done"} or set(ours) <= {"done"}:
        return Fit.NONE
    if set(theirs) <= {*ours, *telling_words(around), "buy", "done"}:
        return Fit.SAME
    return Fit.KIND if any(telling_words(head)[-len(ours) :] == ours for head in heads) else Fit.PART


def is_twin(said: str, item: Item) -> bool:
    """Whether adding this would add nothing: "eggs" beside "6 eggs", but not "12 eggs"."""
    title = _CREDIT.sub("", item.title)
    is_bare = words_of(_thing(said)) == words_of(said)
    return same_thing(said, title) or (is_bare and same_thing(said, _thing(core_of(title))))


def best_fits(said: str, items: Sequence[Item], around: str = "") -> tuple[Fit, list[Item]]:
    fits = [(fit(said, item, around), item) for item in items]
    best = max((one for one, _ in fits), default=Fit.NONE)
    return best, [item for one, item in fits if one is best and best]


def _thing(text: str) -> str:
    """ "2 tins of tomatoes" gives "tomatoes"."""
    words = list(words_of(text))
    while len(words) > 1 and (
        words[0] in word_set("notes.amounts") | {"the"}
        or re.fullmatch(r"\d+(?:x|k?g|m?l)?", words[0])
        or lexicon("numbers.cardinals").label(words[:1])
    ):
        words.pop(0)
    return " ".join(words[:-1] if len(words) > 1 and re.fullmatch(r"x\d+|\d+(?:x|k?g|m?l)", words[-1]) else words)


def _heads(title: str) -> set[str]:
    """An item whole, and without what follows its name: "Light bulbs" of "Light bulbs for the hall"."""
    core = core_of(title)
    before = re.split(r" (?:for|by|from) ", core)[0]
    return {_thing(title), _thing(core), _thing(before)}


def _heading_key(heading: str) -> frozenset[str]:
    return frozenset(
        stem(word) for word in words_of(heading) if word.isalnum() and word not in ("the", "my", "section")
    )


def _may_be_list(title: str) -> bool:
    return title.count(" ") < 5 and names_a_list(title)


def _titled(view: View, kind: str) -> list[str]:
    return [
        file
        for title, files in view.titles().items()
        if title.count(" ") < 5 and kind in title_key(title)
        for file in files
    ]


def _with_kind_left_out(said: str, view: View) -> list[str]:
    """ "the kitchen project" is `Projects/Kitchen`."""
    words = [word for word in words_of(said) if not lexicon("notes.kinds").label([word])]
    return find_notes(" ".join(words), view, whole=True) if 0 < len(words) < len(words_of(said)) else []


def _headings_called(said: str, scene: Scene) -> list[Place]:
    notes = filter(None, (scene.view.read(place.file) for place in titled_lists(scene)))
    key = title_key(said)
    return [
        Place(note.file, one.path)
        for note in notes
        for one in note.outline.sections[1:]
        if title_key(one.path[-1]) == key
    ]
