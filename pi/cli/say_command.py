"""`say` and `chat`."""

import gc
import json
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Reply, Status
from pi.cli.common import DryRunOption, JsonOption, VaultOption, finish_with, open_pipeline, print_reply

if TYPE_CHECKING:
    from notes_connector.api import Pipeline
    from pi.hearing.ears import Ears

_LINE_FORM = 'Send {"text": "..."} or {"audio": "clip.wav"}, one to a line.'


def say(
    text: Annotated[list[str], typer.Argument(help="A fact, a question or a request.")],
    answers: Annotated[str | None, typer.Option(metavar="ID", help="The open question that this answers.")] = None,
    vault: VaultOption = None,
    as_json: JsonOption = False,
    dry_run: DryRunOption = False,
) -> None:
    """Remember, answer or act on one sentence."""
    gc.disable()  # one command makes little garbage, and collecting would walk every module again and again
    threading.Thread(target=_load_the_parser).start()
    with open_pipeline(vault) as pipeline:
        finish_with(pipeline.handle(Command(text=" ".join(text), answers=answers, dry_run=dry_run)), as_json)


def _load_the_parser() -> None:
    """While the vault is being opened. Whatever goes wrong here comes up again where it can be reported."""
    from notes_connector.api import parse

    with suppress(Exception):
        parse("")


def chat(vault: VaultOption = None, as_json: JsonOption = False, dry_run: DryRunOption = False) -> None:
    """Hold a conversation. With --json, read {"text": ...} or {"audio": FILE} a line at a time."""
    with open_pipeline(vault) as pipeline:
        session = _Session(pipeline, dry_run)
        if sys.stdin.isatty():
            threading.Thread(target=pipeline.recall.indexer.run, args=(session.ended,), daemon=True).start()
        try:
            for line in _lines(prompt=not as_json):
                print_reply(session.reply_to_json(line) if as_json else session.reply_to(line), as_json)
        finally:
            session.ended.set()


def _lines(*, prompt: bool) -> Iterator[str]:
    if not (prompt and sys.stdin.isatty()):
        decoded = (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)
        yield from filter(None, decoded)
        return
    with suppress(ImportError):
        import readline  # noqa: F401 - importing it gives input() line editing and history
    print("Tell me something, or ask. Ctrl-D ends the chat.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if line := input("> ").strip():
                yield line
    print()


class _Session:
    def __init__(self, pipeline: "Pipeline", dry_run: bool) -> None:
        self.ended = threading.Event()
        self._pipeline = pipeline
        self._dry_run = dry_run
        self._own_conversation = f"chat-{secrets.token_hex(4)}"
        self._awaiting_answers: set[str] = set()

    def reply_to(self, text: str, conversation: str | None = None) -> Reply:
        return self._handle(Command(text=text, conversation=conversation or self._own_conversation))

    def reply_to_json(self, line: str) -> Reply:
        try:
            message = _read_message(line)
            conversation = str(message.get("conversation", self._own_conversation))
            if "text" in message:
                return self.reply_to(message["text"], conversation)
            return self._hear(Path(message["audio"]).expanduser(), conversation)
        except NotesError as error:
            return Reply(status=Status.ERROR, text=str(error))

    @cached_property
    def _ears(self) -> "Ears":
        from pi.hearing.ears import Ears

        return Ears(self._pipeline.workspace)

    def _hear(self, audio: Path, conversation: str) -> Reply:
        reply = Reply(status=Status.IGNORED, text="I heard no command in that.")
        for heard in self._ears.commands_in(audio, expecting_answer=conversation in self._awaiting_answers):
            reply = heard.apology or self._handle(heard.command(conversation=conversation, door="terminal"))
            if heard.apology:
                self._awaiting_answers.add(conversation)
        return reply

    def _handle(self, command: Command) -> Reply:
        reply = self._pipeline.handle(command.model_copy(update={"dry_run": self._dry_run}))
        self._awaiting_answers.discard(command.conversation)
        if reply.status is Status.QUESTION:
            self._awaiting_answers.add(command.conversation)
        return reply


def _read_message(line: str) -> dict[str, Any]:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise NotesError(
            f"That line isn't JSON: {getattr(error, 'msg', 'it is nested too deeply')}.", _LINE_FORM
        ) from None
    fields = given.items() if isinstance(given, dict) else ()
    message = {key.lower(): value for key, value in fields if value is not None}
    if not isinstance(message.get("text", message.get("audio")), str):
        raise NotesError('That line has no "text" or "audio" string.', _LINE_FORM)
    return message
