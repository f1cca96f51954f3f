"""Hands reminders to the outbox when they are due: once, late rather than never, and not in quiet hours."""

import threading
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from notes_connector.actions.reminders.birthdays import Birthdays
from notes_connector.actions.reminders.clock import is_clock_right
from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.actions.reminders.ledger import Records, occurrence_key, title_key
from notes_connector.core.messages import Notice, Role
from notes_connector.core.services import Health
from notes_connector.markdown.task_lines import Task
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.workspace import Workspace

OWNER = "owner"
CHECK_SECONDS = 5
ON_TIME = timedelta(minutes=15)
LONG_OVERDUE = timedelta(days=7)
MOST_ONE_BY_ONE = 3
MOST_IN_A_DIGEST = 10


class ReminderService:
    name = "reminders"

    def __init__(
        self, workspace: Workspace, finder: TaskFinder, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._workspace = workspace
        self._settings = workspace.settings.reminders
        self._finder = finder
        self._clock = clock
        self._outbox = workspace.journal.outbox
        self._records = Records(workspace.journal)
        self._birthdays = Birthdays(workspace)
        self._setbacks = 0
        self._checked: tuple[int, datetime] | None = None

    def run(self, stop: threading.Event) -> None:
        self.check()
        while not stop.wait(CHECK_SECONDS):
            self.check()

    def health(self) -> Health:
        held = "Reminders wait until the clock has been set. Run `sudo timedatectl set-ntp true`."
        return Health(False, held) if self._is_held() else Health(True)

    def _is_held(self) -> bool:
        return self._settings.wait_for_clock and not is_clock_right()

    def check(self) -> None:
        if self._is_held():
            return
        now = self._clock().astimezone(self._workspace.settings.zone).replace(second=0, microsecond=0)
        self._workspace.writer.presence.require()  # or an unmounted vault would look like every task ticked
        tasks = self._finder.tasks()
        if self._checked == (state := (self._workspace.vault.generation, now)):
            return
        due = {occurrence_key(task, day): (task, day) for task in tasks if (day := self._last_due(task, now))}
        if (setbacks := self._records.setbacks(now, due)) != self._setbacks:
            self._setbacks, self._birthdays = setbacks, Birthdays(self._workspace)
        delivered = self._records.delivered.items()
        for key in delivered.keys() - due.keys():  # ticked, moved or deleted, or its next repeat is here
            if datetime.fromisoformat(delivered[key]["at"]) <= now:
                self._records.forget(key)
        self._deliver({key: one for key, one in due.items() if key not in delivered}, now)
        if now.time() >= self._settings.default_time and not self._settings.is_quiet(now.time()):
            for notice in self._birthdays.notices(now.date()):
                self._put(notice)
        self._checked = state

    def _put(self, notice: Notice) -> None:
        self._outbox.put(notice.model_copy(update={"key": self._outbox_key(notice.key)}))

    def _outbox_key(self, key: str) -> str:
        """The outbox never takes a key twice, so those used while the clock was wrong are left behind."""
        return f"{key}/{self._setbacks}" if self._setbacks else key

    def _moment(self, task: Task, day: date, now: datetime) -> datetime:
        return datetime.combine(day, task.at or self._settings.default_time, now.tzinfo)

    def _last_due(self, task: Task, now: datetime) -> date | None:
        come = self._moment(task, now.date(), now) <= now
        return task.last_due(now.date() if come else now.date() - timedelta(1))

    def _deliver(self, fresh: dict[str, tuple[Task, date]], now: datetime) -> None:
        view = self._workspace.view(Role.OWNER)
        notices, backlog = {}, []
        for key, (task, day) in fresh.items():
            late = now - self._moment(task, day, now)
            asked_for_now = task.at and late <= ON_TIME and not self._settings.strict_quiet
            if self._settings.is_quiet(now.time()) and not asked_for_now:
                continue
            since = f" It was due on {spell(day, task.at)}." if late > ON_TIME and (task.at or day < now.date()) else ""
            notice = notices[key] = Notice(
                key=key,
                text=f"Reminder: {task.title.rstrip('.')}.{since}",
                kind="reminder",
                recipient=self._records.member(task) or OWNER,
                private=not (view.can_see(task.file, task.location) and view.shows(task.file, task.bullet.line)),
            )
            if late > LONG_OVERDUE and notice.recipient == OWNER and not notice.private:
                backlog.append(key)
        if len(backlog) > MOST_ONE_BY_ONE:
            self._put(_digest(backlog, [fresh[key][0] for key in backlog]))
        else:
            backlog = []
        for key, notice in notices.items():
            if key not in backlog:
                self._put(notice)
            record = {"title": title_key(fresh[key][0].title), "at": now.isoformat(), "notice": self._outbox_key(key)}
            self._records.delivered.put(key, record)


def _digest(keys: list[str], tasks: list[Task]) -> Notice:
    """A vault with years of unticked tasks gets one message, not hundreds."""
    newest = sorted(tasks, key=lambda task: task.day, reverse=True)[:MOST_IN_A_DIGEST]
    text = f"You have {len(tasks)} overdue tasks. The latest: {'; '.join(task.title for task in newest)}."
    return Notice(key=f"overdue/{title_key(' '.join(keys))}", text=text, kind="reminder")
