"""Plays conversations through the real pipeline, on a copy of a vault that is put back after each."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import update_settings
from notes_connector.core.messages import Command, Reply
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace
from scripts.evaluate.cases import Case
from scripts.evaluate.verdicts import Change, Grade, Notes, grade

READINGS_TRIED = 3


@dataclass(frozen=True)
class Result:
    case: Case
    grade: Grade
    in_top_three: bool
    seconds: float  # for the last message
    reply: Reply
    change: Change


class Trials:
    """`settings` and `secrets` are all that is configured, so no sentence can reach anyone's mail or calendar."""

    def __init__(self, vault: Path, scratch: Path, settings: Mapping[str, object], secrets: Mapping[str, str]) -> None:
        self._root = Path(shutil.copytree(vault, scratch / "vault", copy_function=shutil.copyfile))
        for folder in (self._root, *self._root.rglob("*/")):
            folder.chmod(0o755)
        self._scratch, self._settings, self._secrets = scratch, settings, secrets
        self._numbers = count()
        self.untouched = self.notes()
        self._pipeline = self._open()

    def close(self) -> None:
        self._pipeline.close()

    def notes(self) -> Notes:
        return {
            path.relative_to(self._root).as_posix(): path.read_bytes().decode() for path in self._root.rglob("*.md")
        }

    def run(self, case: Case, *, try_others: bool = True) -> Result:
        with self.conversation(case.say[:-1]) as name:
            started = time.perf_counter()
            reply = self.say(case.say[-1], name)
            seconds = time.perf_counter() - started
            after = self.notes()
        first = grade(case, reply, self.untouched, after)
        in_top_three = first is Grade.RIGHT or (try_others and self._is_among_others(case, reply))
        return Result(case, first, in_top_three, seconds, reply, Change.between(self.untouched, after))

    def say(self, text: str, conversation: str, plans: tuple[object, ...] = ()) -> Reply:
        return self._pipeline.handle(Command(text=text, conversation=conversation, plans=plans))

    @contextmanager
    def conversation(self, opening: Sequence[str] = ()) -> Iterator[str]:
        name = str(next(self._numbers))
        for text in opening:
            self.say(text, name)
        yield name
        self._put_back()

    def _is_among_others(self, case: Case, reply: Reply) -> bool:
        """Whether one of the choices that were offered, or one of the next best readings, is right."""
        for number in range(1, min(len(reply.choices), READINGS_TRIED) + 1):
            with self.conversation(case.say) as name:
                if grade(case, self.say(str(number), name), self.untouched, self.notes()) is Grade.RIGHT:
                    return True
        with self.conversation(case.say[:-1]) as name:
            command, workspace = Command(text=case.say[-1], conversation=name), self._pipeline.workspace
            rights = workspace.rights(command.sender.role)
            turn = Turn(command, rights, workspace.vault.view(rights), workspace.journal.conversation(command))
            alternatives = self._pipeline.planning.offline.propose(turn).alternatives
        for plans in alternatives[: READINGS_TRIED - 1]:
            with self.conversation(case.say[:-1]) as name:
                other = self.say("", name, tuple(plan.to_json() for plan in plans))
                if grade(case, other, self.untouched, self.notes()) is Grade.RIGHT:
                    return True
        return False

    def _put_back(self) -> None:
        now = self.notes()
        for file in now.keys() - self.untouched.keys():
            (self._root / file).unlink()
        for file, text in self.untouched.items():
            if now.get(file) != text:
                (self._root / file).write_bytes(text.encode())
        if any(
            self._pipeline.workspace.journal.lessons(kind) for kind in ("heading", "sound", "relation", "date_order")
        ):
            self._pipeline.close()  # what one case taught must not help the next
            self._pipeline = self._open()

    def _open(self) -> Pipeline:
        folder = self._scratch / f"home{next(self._numbers)}"
        home = Home.find(folder)
        update_settings(home, self._settings)
        for name, secret in self._secrets.items():
            Secrets(home).set(name, secret)
        pipeline = Pipeline(Workspace.open(self._root, folder))
        pipeline.handle(Command(text="where is the key", conversation="warming"))
        pipeline.handle(Command(text="I like figs", conversation="warming", dry_run=True))
        return pipeline
