"""Writes, lists, moves and ticks off the tasks that are reminders."""

from datetime import datetime, time, timedelta

from notes_connector.actions.action_plans import (
    Edit,
    Occasion,
    ReminderAddPlan,
    ReminderCancelPlan,
    ReminderListPlan,
    ReminderMovePlan,
)
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import counted
from notes_connector.actions.reminders.ledger import Records
from notes_connector.actions.request import NotFound, Request, changed, choice
from notes_connector.actions.titles import fitting
from notes_connector.core.descriptions import listed, note_name
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Role, Status
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission
from notes_connector.markdown.bullets import add_task, tick_bullet
from notes_connector.markdown.headings import PRIVATE
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.inline import plain
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import parse
from notes_connector.markdown.task_lines import MAY_BE_DATED, Schedule, Task, redated, schedule_of
from notes_connector.memory import list_items
from notes_connector.memory.scene import Scene
from notes_connector.text.when.repeats import first_day, spell_rule
from notes_connector.text.when.spoken_times import spell, spell_days, spell_time
from notes_connector.vault.view import View
from notes_connector.vault.writer.draft import Draft

MOST_CHOICES = 3
MOST_LISTED = 10
_IS_DONE = regex(r"(?i)^(?!.*\b(?:cancel|stop|delete|remove|any ?more)\b).*\b(?:done|completed?|tick|check off)\b")


def add(plan: ReminderAddPlan, request: Request) -> Edit:
    workspace, turn = request.workspace, request.turn
    file = workspace.vault.note_file(workspace.settings.reminders.file)
    schedules = [
        Schedule(first_day(one.repeat, one.day) if one.repeat else one.day, one.at, one.repeat)
        for one in (Occasion(day=plan.day, at=plan.at, repeat=plan.repeat), *plan.also)
    ]
    private, member, task = plan.private, _member(request), plan.task
    if member:  # the same words may be somebody else's reminder, which the member must neither learn of nor rely on
        records, same = (
            Records(workspace.journal),
            (one for one in request.tasks.tasks() if item_key(one.title) == item_key(task)),
        )
        task += f" ({member})" * any(records.member(one) != member for one in same)

    def build(draft: Draft) -> Reply:
        if draft.read(file) is None:
            draft.write(file, "")
        edits = []
        for schedule in schedules:
            text, form, today = draft.read(file) or "", workspace.vault.task_form, request.now.date()
            edit = add_task(text, (PRIVATE,) * private, task, schedule, today=today, form=form, title=note_name(file))
            draft.write(file, edit.text)
            edits.append(edit)
            if edit.changed and not turn.command.dry_run:
                Records(workspace.journal).asked_for(file, edit.item, member)
        sources = tuple(turn.view.source(file, edit.location, edit.line, edit.item) for edit in edits)
        when, what = _spelled(schedules), f"“{plan.task}”"
        if private and Permission.PRIVATE not in turn.rights:
            sources, what = (), "that"
        if not any(edit.changed for edit in edits):
            return Reply(status=Status.DUPLICATE, text=f"You have that reminder already, {when}.", sources=sources)
        quiet = "".join(dict.fromkeys(_quiet(one.at, request) for one in schedules))
        text = f"Added {what}{' privately' * private} to {note_name(file)}, due {when}.{quiet}"
        return Reply(status=Status.SAVED, text=text, sources=sources)

    return build


def _spelled(schedules: list[Schedule]) -> str:
    repeats = dict.fromkeys(spell_rule(one.repeat) for one in schedules if one.repeat)
    firsts = listed([spell(one.day, one.at) for one in schedules if one.day])
    return f"on {firsts}{f', and then {listed(list(repeats))}' if repeats else ''}"


def read_back(plan: ReminderListPlan, request: Request) -> Reply:
    today = request.now.date()
    first, last = plan.first_day, plan.last_day or plan.first_day
    tasks = fitting(plan.about or "", _open_tasks(request), lambda task: task.title)[0]
    dated = sorted(
        ((task.next_due(first or today), task.at or time.min, task) for task in tasks), key=lambda one: one[:2]
    )
    # What is overdue is still to be done today.
    due = [(day, task) for day, _, task in dated if not (first and last) or first <= max(day, today) <= last]
    if not due:
        when = f" for {spell_days(first, last)}" if first else ""
        return Reply(
            status=Status.ANSWERED, text=f"You have no reminders{f' about {plan.about}' if plan.about else ''}{when}."
        )
    lines = [
        f"{task.title}, {'overdue since' if day < today else 'on'} {spell(day, task.at)}"
        f"{f', {spell_rule(task.repeat)}' if task.repeat else ''}."
        for day, task in due[:MOST_LISTED]
    ]
    lines += [f"There are {len(due) - MOST_LISTED} more."] * (len(due) > MOST_LISTED)
    source = request.turn.view.source
    sources = tuple(source(task.file, task.location, task.bullet.line, task.bullet.raw) for _, task in due[:5])
    return Reply(status=Status.ANSWERED, text="\n".join(lines), sources=sources)


def move(plan: ReminderMovePlan, request: Request) -> Edit:
    task = _meant(plan, request)
    if plan.by_minutes:
        plan = _with_its_new_time(plan, task, timedelta(minutes=plan.by_minutes), request)
    at, now = plan.at or task.at, request.now
    if task.repeat and plan.day:  # only this time is put off, so the series stays as it is
        private = not _is_shown(task, request.workspace.view(Role.OWNER))
        return add(ReminderAddPlan(task=task.title, day=plan.day, at=at, private=private), request)
    soonest = now.date() + timedelta(bool(at and at <= now.time()))
    day = plan.day or max(task.next_due(soonest), soonest)

    def build(draft: Draft) -> Reply:
        text = draft.read(task.file) or ""
        bullets = (bullet for section in parse(text).sections for bullet in section.bullets)
        lines = Lines(text)
        number = next((one.line - 1 for one in bullets if one.raw == task.bullet.raw and one.checked is False), None)
        if number is None or (schedule_of(task.bullet.raw).day and not MAY_BE_DATED.search(lines.rows[number])):
            raise NotesError(f"I can't change the date of “{task.title}”.", f"Change it in {note_name(task.file)}.")
        start, row, is_dataview = lines.starts[number], lines.rows[number], request.workspace.vault.task_form.like(text)
        draft.write(task.file, text[:start] + redated(row, day, at, dataview=is_dataview) + text[start + len(row) :])
        if not request.turn.command.dry_run:
            records = Records(request.workspace.journal)
            moved = redated(task.bullet.raw, day, at, dataview=is_dataview)
            records.asked_for(task.file, plain(moved), records.member(task))
        said = f"Moved the reminder “{task.title}” to {spell(day, at)}.{_quiet(at, request)}"
        return Reply(status=Status.SAVED, text=said)

    return build


def _with_its_new_time(plan: ReminderMovePlan, task: Task, by: timedelta, request: Request) -> ReminderMovePlan:
    """What is overdue is put off from now."""
    now = request.now.replace(tzinfo=None, second=0, microsecond=0)
    day = task.next_due(now.date())
    if not by.seconds:
        moved, at = datetime.combine(max(day, now.date()) + by, task.at or time.max), task.at
    else:
        moved = max(datetime.combine(day, task.at or request.workspace.settings.reminders.default_time), now) + by
        at = moved.time()
    if moved < now and by < timedelta():
        raise NotesError(f"That would put “{task.title}” in the past.", "Say the day that you want.")
    return changed(plan, day=moved.date(), at=at)


def cancel(plan: ReminderCancelPlan, request: Request) -> Edit:
    tasks = _all_meant(plan, request) if plan.every else _with_its_other_times(_meant(plan, request), plan, request)
    titles = list(dict.fromkeys(f"“{task.title}”" for task in tasks))
    named = listed(
        titles if len(titles) <= MOST_LISTED else [*titles[:MOST_LISTED], counted(len(titles) - MOST_LISTED, "other")]
    )
    if len(titles) > 1 and not plan.confirmed:
        raise Missing(Need.CHOICE, f"Tick off {named}?", [choice("Yes", changed(plan, confirmed=True)), choice("No")])

    # One that is done, and not called off, is followed by the next if it repeats.
    today = request.now.date() if _IS_DONE.search(request.turn.command.text) else None

    def build(draft: Draft) -> Reply:
        form, again = request.workspace.vault.task_form, None
        notes = listed(list(dict.fromkeys(note_name(task.file) for task in tasks)))
        for task in tasks:
            edit = tick_bullet(draft.read(task.file) or "", task.location, task.bullet.text, today=today, form=form)
            if edit.changed:
                draft.write(task.file, edit.text)
                again = again or schedule_of(edit.following or "").day
        if not draft.changed_files():
            return Reply(status=Status.UNKNOWN, text=f"{named} is no longer open in {notes}.")
        ending = f". It is next due on {spell(again)}" if again else ", so I won't remind you"
        return Reply(status=Status.SAVED, text=f"Ticked off {named} in {notes}{ending}.")

    return build


def _all_meant(plan: ReminderCancelPlan, request: Request) -> list[Task]:
    tasks, sure = fitting(plan.task, _due_then(plan, request), lambda task: task.title)
    if not (tasks and sure):
        raise _none_open(plan)
    return tasks


def _with_its_other_times(task: Task, plan: ReminderCancelPlan, request: Request) -> list[Task]:
    """The tablets at 8 am and at 8 pm are one reminder, unless a time was named."""
    same = (one for one in _due_then(plan, request) if (one.file, one.title) == (task.file, task.title))
    return [one for one in same if one == task or (one.repeat and task.repeat) or one.day == task.day]


def _due_then(plan: ReminderMovePlan | ReminderCancelPlan, request: Request) -> list[Task]:
    tasks, first, last = _open_tasks(request), plan.due, getattr(plan, "last_day", None)
    if isinstance(plan, ReminderCancelPlan) and plan.at:  # "my eight o'clock reminder" may be at either eight
        alike = [task for task in tasks if task.at and f"{task.at:%I:%M}" == f"{plan.at:%I:%M}"]
        tasks = [task for task in alike if task.at == plan.at] or alike or tasks * bool(plan.task)
    return [task for task in tasks if not first or first <= task.next_due(first) <= (last or first)]


def _none_open(plan: ReminderMovePlan | ReminderCancelPlan) -> NotFound:
    return NotFound(f"You have no open reminder{f' about “{plan.task}”' if plan.task else ' then' * bool(plan.due)}.")


def _member(request: Request) -> str | None:
    sender = request.turn.command.sender
    return sender.name if sender.role is Role.MEMBER else None


def _open_tasks(request: Request) -> list[Task]:
    """A member has only their own."""
    records, member = Records(request.workspace.journal), _member(request)
    view = request.workspace.view(Role.OWNER) if member else request.turn.view
    tasks = (task for task in request.tasks.tasks() if _is_shown(task, view))
    return [task for task in tasks if not member or records.member(task) == member]


def _is_shown(task: Task, view: View) -> bool:
    return view.can_see(task.file, task.location) and view.shows(task.file, task.bullet.line)


def _undated(said: str, request: Request) -> list[Task]:
    """The open tasks with these words that have no day yet, as if they were for today."""
    words, today = list_items.telling_words(said), request.now.date()
    items = list_items.boxes_with(words, Scene(request.turn, request.workspace)) if not _member(request) else ()
    return [
        Task(item.file, item.location, item.bullet, item.title, today, None, None)
        for item in items
        if item.is_open and not schedule_of(item.bullet.raw).day and list_items.fit(said, item)
    ]


def _meant(plan: ReminderMovePlan | ReminderCancelPlan, request: Request) -> Task:
    tasks, today, day = _due_then(plan, request), request.now.date(), plan.due
    if not (plan.task or day or (isinstance(plan, ReminderCancelPlan) and plan.at)):
        if last := Records(request.workspace.journal).last_delivered(tasks):
            return last
        raise NotFound("I don't know which reminder you mean. Name it, as in “snooze the passport reminder”.")
    if isinstance(plan, ReminderMovePlan) and not day:
        tasks += _undated(plan.task, request)
    found, sure = fitting(plan.task, tasks, lambda task: task.title)
    found = [task for task in found if task.title.casefold() == plan.task.casefold()] or found
    if not found:
        raise _none_open(plan)
    if sure and len({(task.title.casefold(), bool(task.repeat) or task.day) for task in found}) == 1:
        return min(found, key=lambda task: (task.next_due(day or today), task.at or time.min))
    days = {task: task.next_due(day or today) for task in found[:MOST_CHOICES]}
    choices = [
        choice(f"{task.title}, {spell(due)}", changed(plan, task=task.title, due=due)) for task, due in days.items()
    ]
    raise Missing(Need.CHOICE, f"Do you mean {'; or '.join(one.label for one in choices)}?", choices)


def _quiet(at: time | None, request: Request) -> str:
    settings = request.workspace.settings.reminders
    held = at and settings.strict_quiet and settings.is_quiet(at)
    return f" That is in your quiet hours, so it will wait until {spell_time(settings.quiet_until)}." if held else ""
