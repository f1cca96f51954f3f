"""Turns stored updates into commands, oldest first, and leaves the replies in the outbox. Needs no network."""

import logging
import re
from pathlib import Path
from typing import Any

from notes_connector.api import Pipeline, Store
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Command, Notice, Reply, Sender, Status
from notes_connector.core.transcriber import Transcriber
from webhook.access.household import sender_named
from webhook.access.pairings import Pairings
from webhook.telegram.buttons import command_fields
from webhook.telegram.incoming import LONGEST_VOICE_SECONDS, Incoming
from webhook.telegram.menu import Menu

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 20  # after which, as for a long video, the reply comes late and other chats are served

_SLASH_COMMAND = re.compile(r"/([A-Za-z]+)(?:@\w+)?(?:\s|$)")
_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)


class Filer:
    def __init__(
        self, pipeline: Pipeline, waiting: Store, pairings: Pairings, menu: Menu, transcriber: Transcriber | None
    ) -> None:
        self._pipeline = pipeline
        self._waiting = waiting
        self._pairings = pairings
        self._menu = menu
        self._transcriber = transcriber

    def file_waiting(self) -> None:
        """Safe to repeat after a crash, since each command and each reply has a key."""
        journal = self._pipeline.workspace.journal
        for order, stored in sorted(self._waiting.items().items()):
            received = Incoming.model_validate(stored)
            person = self._pairings.accounts().get(received.account, "")
            replies = self._replies_or_apology(received, sender_named(person)) if person else []
            for number, reply in enumerate(replies):
                journal.outbox.put(_notice(received, number, reply, person))
            self._waiting.delete(order)
            entries = filter(None, (journal.entry(reply.id) for reply in replies))
            if all(entry.reply or not entry.command.attachments for entry in entries):  # no waiting command needs it
                for file in filter(None, (received.voice, received.attachment)):
                    Path(file.path).unlink(missing_ok=True)

    def _replies_or_apology(self, received: Incoming, sender: Sender) -> list[Reply]:
        try:
            return self._replies(received, sender)
        except NotesError:
            raise  # the journal can't take it now, so it stays stored
        except Exception as error:
            log.error("A Telegram message couldn't be filed: %s", type(error).__name__)
            log.debug("The failure in full", exc_info=True)
            return [_refusal("Something went wrong, and that message wasn't saved.")]

    def _replies(self, received: Incoming, sender: Sender) -> list[Reply]:
        if received.answer:
            return [_refusal(received.answer)]
        if received.button is not None:
            fields = command_fields(received.button)
            return [self._run(_command(received, sender, **fields))] if fields else []
        if received.voice:
            return [self._voice(received, sender, Path(received.voice.path))]
        slash = None if received.forwarded_from or received.attachment else _SLASH_COMMAND.match(received.text)
        if slash is None:
            return self._message(received, sender)
        if received.edits:
            return []
        if slash[1].lower() == "undo":
            return [self._run(_command(received, sender, plans=({"type": "undo"},)))]
        try:
            return self._menu.answer(slash[1].lower(), sender)
        except NotesError as error:
            return [_refusal(str(error))]

    def _message(self, received: Incoming, sender: Sender) -> list[Reply]:
        attachments = (received.attachment,) if received.attachment else ()
        command = _words(received, sender, received.text, attachments=attachments, replaces=received.edits)
        standing = self._pipeline.workspace.journal.replaced_by(command) if received.edits else None
        if standing and standing.command.text == command.text and standing.command.repeat_key != received.key:
            return []  # Telegram also reports a reaction or a link preview as an edit
        return [self._run(command)]

    def _voice(self, received: Incoming, sender: Sender, audio: Path) -> Reply:
        try:
            if self._transcriber is None:
                raise Unavailable("Speech recognition is off.")
            heard = self._transcriber.transcribe_file(audio, max_seconds=LONGEST_VOICE_SECONDS)
        except Unavailable as error:
            kept = self._run(_words(received, sender, received.text, attachments=(received.voice,)))
            return kept.model_copy(update={"text": f"{error.cause} I kept the recording instead. {kept.text}"})
        except NotesError as error:
            return _refusal(str(error).replace(str(audio), "That voice note").replace(audio.name, "That voice note"))
        if not heard and received.is_sound_file:
            return self._run(_words(received, sender, received.text, attachments=(received.voice,)))
        if not heard:
            return _refusal("I couldn't make out any words in that, so nothing was saved.")
        words = f"{heard} {received.text}".strip()
        reply = self._run(_words(received, sender, words, spoken=True, heard=heard))
        # A reply to something private comes without what was heard.
        return reply.model_copy(update={"text": f"“{heard}”\n\n{reply.text}"}) if reply.heard else reply

    def _run(self, command: Command) -> Reply:
        self._pipeline.accept(command)  # unlike `submit`, this raises if the journal can't take it
        return self._pipeline.submit(command, PATIENCE_SECONDS)


def _words(received: Incoming, sender: Sender, text: str, **fields: Any) -> Command:
    """Forwarded words and a bare link are kept, and never obeyed."""
    if received.forwarded_from:
        credited = f"{text} (forwarded from {received.forwarded_from})".strip()
        return _command(received, sender, text=credited, quoted=True, **fields)
    return _command(received, sender, text=text, quoted=bool(_LINK.fullmatch(text)), **fields)


def _command(received: Incoming, sender: Sender, **fields: Any) -> Command:
    return Command(
        sender=sender,
        door="telegram",
        conversation=str(received.account),
        sent_at=received.sent_at.astimezone(),
        repeat_key=received.key,
        **fields,
    )


def _refusal(text: str) -> Reply:
    return Reply(status=Status.ERROR, text=text)


def _notice(received: Incoming, number: int, reply: Reply, person: str) -> Notice:
    return Notice(
        key=f"telegram/{received.key}/{number}",
        text=reply.text,
        kind="reply",
        recipient=person,
        doors=("telegram",),
        conversation=str(received.account),
        reply=reply,
    )
