"""Writes, lists, moves and ticks off the tasks that are reminders."""

from datetime import time

from notes_connector.actions.action_plans import ReminderAddPlan, ReminderCancelPlan, ReminderListPlan, ReminderMovePlan
from notes_connector.actions.reminders.ledger import Records
from notes_connector.actions.request import Missing, NotFound, Request, changed, choice
from notes_connector.actions.titles import fitting
from notes_connector.core.descriptions import note_name
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Role, Status
from notes_connector.markdown.bullets import add_task, tick_bullet
from notes_connector.markdown.inline import plain
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import parse
from notes_connector.markdown.task_lines import MAY_BE_DATED, Schedule, Task, redated
from notes_connector.text.when.repeats import first_day, spell_rule
from notes_connector.text.when.spoken_times import spell, spell_days, spell_time
from notes_connector.vault.writer.draft import Draft

MOST_CHOICES = 3
MOST_LISTED = 10


def add(plan: ReminderAddPlan, request: Request) -> Reply:
    workspace, command = request.workspace, request.turn.command
    day = first_day(plan.repeat, plan.day) if plan.repeat else plan.day
    file = workspace.vault.note_file(workspace.settings.reminders.file)
    when = f"on {spell(day, plan.at)}{f', and then {spell_rule(plan.repeat)}' if plan.repeat else ''}"

    def build(draft: Draft) -> Reply:
        if draft.read(file) is None:
            draft.write(file, "")
        edit = add_task(
            draft.read(file) or "",
            (),
            plan.task,
            Schedule(day, plan.at, plan.repeat),
            today=request.now.date(),
            form=workspace.vault.task_form,
            title=note_name(file),
        )
        draft.write(file, edit.text)
        sources = (request.turn.view.source(file, edit.location, edit.line, edit.item),)
        if not edit.changed:
            return Reply(status=Status.DUPLICATE, text=f"You have that reminder already, {when}.", sources=sources)
        if not command.dry_run:
            Records(workspace.journal).asked_for(file, edit.item, _member(request))
        text = f"Added “{plan.task}” to {note_name(file)}, due {when}.{_quiet(plan.at, request)}"
        return Reply(status=Status.SAVED, text=text, sources=sources)

    return workspace.writer.commit(command, build)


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


def move(plan: ReminderMovePlan, request: Request) -> Reply:
    task = _meant(plan, request)
    at = plan.at or task.at
    if task.repeat:  # only this time is put off, so the series stays as it is
        return add(ReminderAddPlan(task=task.title, day=plan.day, at=at), request)

    def build(draft: Draft) -> Reply:
        text = draft.read(task.file) or ""
        bullets = (bullet for section in parse(text).sections for bullet in section.bullets)
        lines = Lines(text)
        number = next((one.line - 1 for one in bullets if one.raw == task.bullet.raw and one.checked is False), None)
        if number is None or not MAY_BE_DATED.search(row := lines.rows[number]):
            raise NotesError(f"I can't change the date of “{task.title}”.", f"Change it in {note_name(task.file)}.")
        start = lines.starts[number]
        draft.write(task.file, text[:start] + redated(row, plan.day, at) + text[start + len(row) :])
        if not request.turn.command.dry_run:
            records = Records(request.workspace.journal)
            records.asked_for(task.file, plain(redated(task.bullet.raw, plan.day, at)), records.member(task))
        said = f"Moved the reminder “{task.title}” to {spell(plan.day, at)}.{_quiet(at, request)}"
        return Reply(status=Status.SAVED, text=said)

    return request.workspace.writer.commit(request.turn.command, build)


def cancel(plan: ReminderCancelPlan, request: Request) -> Reply:
    task = _meant(plan, request)

    def build(draft: Draft) -> Reply:
        edit = tick_bullet(draft.read(task.file) or "", task.location, task.bullet.text)
        if not edit.changed:
            raise NotFound(f"“{task.title}” is no longer open in {note_name(task.file)}.")
        draft.write(task.file, edit.text)
        return Reply(
            status=Status.SAVED, text=f"Ticked off “{task.title}” in {note_name(task.file)}, so I won't remind you."
        )

    return request.workspace.writer.commit(request.turn.command, build)


def _member(request: Request) -> str | None:
    sender = request.turn.command.sender
    return sender.name if sender.role is Role.MEMBER else None


def _open_tasks(request: Request) -> list[Task]:
    """A member has only their own."""
    records, member = Records(request.workspace.journal), _member(request)
    view = request.workspace.view(Role.OWNER) if member else request.turn.view
    tasks = (task for task in request.tasks.tasks() if view.can_see(task.file, task.location))
    return [task for task in tasks if not member or records.member(task) == member]


def _meant(plan: ReminderMovePlan | ReminderCancelPlan, request: Request) -> Task:
    tasks, today = _open_tasks(request), request.now.date()
    day = plan.due
    if not plan.task and not day:
        if last := Records(request.workspace.journal).last_delivered(tasks):
            return last
        raise NotFound("I don't know which reminder you mean. Name it, as in “snooze the passport reminder”.")
    tasks = [task for task in tasks if not day or task.next_due(day) == day]
    found, sure = fitting(plan.task, tasks, lambda task: task.title)
    found = [task for task in found if task.title.casefold() == plan.task.casefold()] or found
    if not found:
        raise NotFound(f"You have no open reminder{f' about “{plan.task}”' if plan.task else ' then'}.")
    if sure and len({(task.title.casefold(), task.next_due(day or today)) for task in found}) == 1:
        return found[0]
    days = {task: task.next_due(day or today) for task in found[:MOST_CHOICES]}
    choices = [
        choice(f"{task.title}, {spell(due)}", changed(plan, task=task.title, due=due)) for task, due in days.items()
    ]
    raise Missing("choice", f"Do you mean {'; or '.join(one.label for one in choices)}?", choices)


def _quiet(at: time | None, request: Request) -> str:
    settings = request.workspace.settings.reminders
    held = at and settings.strict_quiet and settings.is_quiet(at)
    return f" That is in your quiet hours, so it will wait until {spell_time(settings.quiet_until)}." if held else ""
