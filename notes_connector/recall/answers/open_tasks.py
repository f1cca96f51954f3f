"""What is still to do: everywhere, in one note, for one person, or by a day."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from notes_connector.core.descriptions import listed
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.markdown.task_lines import schedule_of
from notes_connector.memory import known_lists, list_items
from notes_connector.memory.digests import digests
from notes_connector.memory.known_lists import TODO, Place, items_at
from notes_connector.memory.list_items import Item, items_of, purpose_of
from notes_connector.memory.note_names import days_meant, is_pointer, title_key, words_outside
from notes_connector.memory.records import day_in
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.recall.answers.note_replies import all_of, answer, proposing
from notes_connector.text.names import title_of
from notes_connector.text.when.spoken_times import spell
from notes_connector.text.words import words_of

_DID_I = regex(r"(?i)(?:did|have) (?:i|we) (.+?)\??")
_IS_IT_DONE = regex(r"(?i)(?:is|are|has|have|was|were) (?P<thing>.+?)(?: been)? (?P<verb>\w+)(?: yet)?\??")
_WHEN_IS = regex(
    r"(?i)when(?:(?:['’]?s| is| are) (.+?)(?: next)? due(?: next)?| do (?:i|we)(?: next)? (?:need|have) to (.+?))\??"
)
_TAG = regex(r"(?<!\S)#(?!task\b|todo\b)(\w+)")
_URGENT = regex(r"(?i)[🔺⏫]|priority:: *high|#(?:urgent|important)\b")
_OPENS_A_TIME = regex(r"(?i)(?:on|in|by|before|for|until|at) ")


def ask_tasks(clause: Clause, scene: Scene) -> Proposal | None:
    view, asked, said = scene.view, words_outside(clause, Role.NOTE), clause.first(Role.NOTE)
    ticked = list_items.asks_for_ticked(asked)
    if _WHEN_IS.fullmatch(words_outside(clause)):
        return about_a_task(clause, scene)
    is_of_a_list = said and "list" in said and known_lists.kind_of(said) == TODO
    if said and (known_lists.kind_of(said) == TODO or (is_pointer(said) and "list" in said)):
        said = None
    places = known_lists.lists_called(said, scene) if said else []
    people = [one for one in scene.people(clause) if one.name != view.owner] if clause.people else []
    names = [*(one.name.split()[0] for one in people), *(span.text for span in clause.all(Role.OTHER))]
    names += [places[0].name if places else said] if said else []
    tasks = _in_places(places, scene, ticked=ticked)
    for item in _everywhere(scene, ticked=ticked, only_listed=bool(is_of_a_list)):
        if not names or item.file in [one.file for one in people] or _speaks_of(item, names, places, scene):
            tasks.append(item)
    if said and not tasks and not any(item.bullet.checked for item in items_at(places, view)):
        return None
    of_a_kind = set(list_items.telling_words(asked)) - {list_items.DONE, list_items.BUY}
    tasks = [item for item in tasks if _is_filed_under(item, of_a_kind)] or tasks
    if not {"priority", "urgent", "important"}.isdisjoint(words_of(asked)) and "low" not in words_of(asked):
        tasks = [item for item in tasks if _URGENT.search(item.bullet.raw)] or tasks
    if any(word.startswith("promis") for word in words_of(asked)):
        tasks = [item for item in tasks if "promis" in item.title.lower()] or tasks
    when = clause.first(Role.WHEN)
    days = days_meant(when, scene, past=ticked) if when else None
    is_overdue = not days and not {"overdue", "late", "past"}.isdisjoint(words_of(asked))
    if days and ticked:
        tasks = [item for item in tasks if (day := _day_done(item, scene)) and days[0] <= day <= days[1]]
    elif days or is_overdue:
        is_todays_list = is_of_a_list and days == (scene.today, scene.today)  # what has no day may be done today
        undated = [item for item in tasks if is_todays_list and not schedule_of(item.bullet.raw).day]
        tasks = _due(tasks, days, asked, scene) + [item for item in undated if not view.periods.of(item.file)]
    about = f" in {places[0].name}" if places else f" about {listed(names)}" * bool(names)
    kind = "done" if ticked else "overdue" if is_overdue else "open"
    distinct = _distinct(tasks)
    home = [place.file for place in places] or [known_lists.reminders_file(scene)]
    lines = all_of(_described(item, home, scene.today) for item in distinct)
    then = f" {'for ' * (not _OPENS_A_TIME.match(when))}{when}" if when and days else ""
    text = f"You have {len(distinct) or 'no'} {kind} task{'s' * (len(distinct) != 1)}{about}{then}"
    sources = [item.source(view) for item in distinct] or [place.source(view) for place in places]
    return proposing(answer(f"{text}: {lines}." if lines else f"{text}.", sources))


def tasks_to_come(clause: Clause, scene: Scene) -> Proposal | None:
    """ "What do I have on 4 March", of a coming day that has no note yet."""
    days = days_meant(clause.first(Role.WHEN) or "", scene)
    if not days or days[0] <= scene.today or scene.view.read(scene.view.daily_file(days[0])):
        return None
    tasks = ask_tasks(clause, scene)
    return tasks if tasks and tasks.reply and tasks.reply.sources else None


def about_a_task(clause: Clause, scene: Scene) -> Proposal | None:
    """ "Did I book the sweep" and "when is the rent due", if there is just that task."""
    if due := _WHEN_IS.fullmatch(words_outside(clause)):
        return _when_due(due[1] or due[2], scene)
    deed = ""
    if asked := _DID_I.fullmatch(words_outside(clause)):
        deed = asked[1]
    elif (asked := _IS_IT_DONE.fullmatch(words_outside(clause))) and list_items.is_past(asked["verb"]):
        deed = f"{asked['verb']} {asked['thing']}"
    words = list_items.telling_words(deed)
    boxes = (
        [item for ticked in (False, True) for item in list_items.boxes_with(words, scene, ticked=ticked)]
        if words
        else []
    )
    found = [item for item in boxes if len(words) > 1 and list_items.telling_words(item.title) == words]
    found = found or [item for item in boxes if list_items.is_short_for(words, item)]
    if len(found) != 1:
        return None
    (task,) = found
    text = f"{task.title} is {'ticked off' if task.bullet.checked else 'still open'} in {title_of(task.file)}."
    return proposing(answer(text, [task.source(scene.view)], holds=task.bullet.checked))


def _when_due(thing: str, scene: Scene) -> Proposal | None:
    boxes = list_items.boxes_with(list_items.telling_words(thing), scene)
    _, found = list_items.best_fits(
        thing, [item for item in boxes if item.is_open and schedule_of(item.bullet.raw).day]
    )
    lines = all_of(_described(item, (), scene.today) for item in found)
    return proposing(answer(f"{lines}.", (item.source(scene.view) for item in found))) if found else None


def _in_places(places: Sequence[Place], scene: Scene, *, ticked: bool) -> list[Item]:
    """A bullet with no checkbox counts on a list, or under a heading for tasks."""
    is_list = any(known_lists.names_a_list(place.name) for place in places)
    return [
        item
        for item in items_at(places, scene.view)
        if (item.bullet.checked if ticked else item.is_open)
        if item.bullet.checked is not None or is_list or purpose_of("".join(item.location[-1:])) == "tasks"
    ]


def _everywhere(scene: Scene, *, ticked: bool, only_listed: bool) -> Iterator[Item]:
    """Every checkbox that is something to do, and not a thing to buy, pack, read, cook with or give."""
    view, marker = scene.view, scene.workspace.vault.task_form.marker
    to_do_lists = [Place(known_lists.reminders_file(scene)), *known_lists.list_of_kind(TODO, scene)]
    yield from _in_places(to_do_lists[:1], scene, ticked=ticked)
    yield from _in_places(to_do_lists[1:], scene, ticked=ticked)
    if only_listed and any(place.file != to_do_lists[0].file for place in to_do_lists):
        return
    files = [file for file, one in digests(scene.workspace).items() if (one.ticked if ticked else one.unticked)]
    for file in sorted(sorted(files, reverse=True), key=lambda file: bool(view.periods.of(file))):
        title = title_of(file)
        holds_things = known_lists.names_a_list(title) and TODO not in title_key(title)
        for item in items_of(view.read(file)):
            is_thing = holds_things or list_items.holds_no_tasks(item.location)
            is_task = schedule_of(item.bullet.raw).day or (marker in item.bullet.raw and not is_thing)
            if is_task and item.bullet.checked is ticked and (ticked or item.is_open):
                yield item


def _is_filed_under(item: Item, words: set[str]) -> bool:
    """ "My work tasks" are those under that heading, or with that tag."""
    headings = (heading for heading in item.location if not purpose_of(heading))
    labels = (set(list_items.telling_words(label)) for label in (*headings, *_TAG.findall(item.bullet.raw)))
    return any(label and label <= words for label in labels)


def _speaks_of(item: Item, names: Sequence[str], places: Sequence[Place], scene: Scene) -> bool:
    """In another project's note, only a link or a tag ties a task to this one."""
    raw = item.bullet.raw
    words = set(words_of(raw.replace("#", " ").replace("'s", "").replace("’s", "")))
    is_tied = not places or "[[" in raw or "#" in raw or item.file == known_lists.reminders_file(scene)
    return is_tied and any(set(words_of(name)) <= words for name in names)


def _due(tasks: Sequence[Item], days: tuple[date, date] | None, asked: str, scene: Scene) -> list[Item]:
    """What is overdue is still to be done today. A task in a day's note is for that day."""
    first, last = days or (date.min, scene.today - timedelta(1))
    takes_earlier = first <= scene.today <= last or not {"by", "before", "until"}.isdisjoint(words_of(asked))
    due = []
    for item in tasks:
        if day := schedule_of(item.bullet.raw).day:
            due += [item] * (day <= last and (takes_earlier or day >= first))
        elif days and (day := scene.view.periods.day_of(item.file)):
            due += [item] * (first <= day <= last)
    return due


def _day_done(item: Item, scene: Scene) -> date | None:
    stamps = (item.bullet.raw.partition(sign)[2] for sign in ("✅", "completion::"))
    return day_in("".join(stamps)) or scene.view.periods.day_of(item.file)


def _distinct(tasks: Sequence[Item]) -> list[Item]:
    """Soonest first. One that was copied from day to day counts once."""
    first: dict[tuple[str, ...], Item] = {}
    for item in sorted(tasks, key=lambda item: schedule_of(item.bullet.raw).day or date.max):
        first.setdefault(words_of(item.title), item)
    return list(first.values())


def _described(item: Item, home: Sequence[str], today: date) -> str:
    when = schedule_of(item.bullet.raw)
    remarks = [f"in {title_of(item.file)}"] * (item.file not in home)
    if when.day and not item.bullet.checked:
        remarks.append(f"{'overdue since' if when.day < today else 'due'} {spell(when.day, when.at)}")
    return f"{item.title} ({' and '.join(remarks)})" if remarks else item.title
