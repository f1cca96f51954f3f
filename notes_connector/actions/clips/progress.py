"""Tells whoever asked how far a render has got: a bar at the terminal, and now and then a message elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

from notes_connector.actions.request import Request
from notes_connector.core.messages import Notice, Reply, Status

QUIET_SECONDS = 30
_TOLD_DOORS = ("telegram", "page")  # a text costs money, and the speaker would interrupt


@contextmanager
def progress_for(name: str, request: Request) -> Iterator[Callable[[float], None]]:
    if request.turn.command.door != "terminal":
        with closing(_Messages(name, request)) as messages:
            yield messages.show
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    quiet = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False, disable=quiet) as bar:
        task = bar.add_task(f"Rendering {name}", total=1)
        yield lambda share: bar.update(task, completed=share)


class _Messages:
    """One for each quarter at most."""

    def __init__(self, name: str, request: Request) -> None:
        self._name, self._command, self._outbox = name, request.turn.command, request.workspace.journal.outbox
        self._began = self._told = time.monotonic()
        self._quarter = -1

    @property
    def _key(self) -> str:
        return f"progress/{self._command.id}/{self._quarter}"

    def close(self) -> None:
        """The page shows a message until it is withdrawn."""
        if self._quarter >= 0:
            self._outbox.withdraw(self._key)

    def show(self, share: float) -> None:
        now, command = time.monotonic(), self._command
        if (
            command.door not in _TOLD_DOORS
            or now - self._told < QUIET_SECONDS
            or not self._quarter < share * 4 // 1 < 4
        ):
            return
        self.close()
        self._told, self._quarter = now, int(share * 4)
        left = (now - self._began) * (1 - share) / max(share, 0.01)
        text = f"Rendering {self._name}: {share:.0%} done, with about {max(1, round(left / 60))} min to go."
        notice = Notice(
            key=self._key,
            text=text,
            kind="reply",
            recipient=command.sender.name,
            doors=(command.door,),
            conversation=command.conversation,
            reply=Reply(id=command.id, status=Status.QUEUED, text=text),
            expires_at=datetime.now().astimezone() + timedelta(seconds=max(left, QUIET_SECONDS)),
        )
        self._outbox.put(notice)
