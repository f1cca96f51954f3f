"""Delivers the outbox to paired chats: replies, reminders, alerts and confirmations alike."""

import asyncio
import logging
from collections import Counter

from telegram import Bot, LinkPreviewOptions
from telegram.error import BadRequest, Forbidden, NetworkError

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Notice
from notes_connector.core.rights import Permission
from webhook.access.household import sender_named
from webhook.access.pairings import Pairings
from webhook.notices import claim_notice
from webhook.plain_text import split_text
from webhook.telegram.buttons import keyboard_for

log = logging.getLogger(__name__)

LONGEST_MESSAGE = 4096
LARGEST_UPLOAD_BYTES = 50_000_000
UPLOAD_SECONDS = 300
TOO_BIG = "It is over Telegram's limit of 50 MB, so watch it in your vault or on the web page."
NOT_UPLOADED = "Telegram didn't take the video, so watch it in your vault or on the web page."
# A typed yes may be meant for the chat's own question, so it never answers somebody else's.
CONFIRM = "This was asked for elsewhere, and waits for you. Answer with the buttons."
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)  # Telegram would fetch a link that is in a note


class Courier:
    def __init__(self, workspace: Workspace, pairings: Pairings) -> None:
        self._workspace = workspace
        self._outbox = workspace.journal.outbox
        self._pairings = pairings
        self._parts_sent: Counter[str] = Counter()  # so that a long answer resumes where it was cut off
        self._refused: set[str] = set()

    async def deliver_due(self, bot: Bot) -> None:
        """Raises if Telegram can't take a notice just now; that notice stays first in line."""
        accounts = self._pairings.accounts()

        def accepts(notice: Notice) -> bool:
            return notice.key not in self._refused and self._chat_for(notice, accounts) is not None

        while notice := await asyncio.to_thread(claim_notice, self._outbox, "telegram", accepts):
            done = False
            try:
                await self._send(bot, self._chat_for(notice, accounts) or 0, notice)
                done = True
            except (Forbidden, BadRequest) as error:
                log.warning("Telegram refused a message (%s). Has the bot been blocked?", type(error).__name__)
                done = notice.doors == ("telegram",)
                if not done:
                    self._refused.add(notice.key)  # the page or the speaker may yet deliver it
            finally:
                (self._outbox.delivered if done else self._outbox.release)(notice.key)
            del self._parts_sent[notice.key]

    def _chat_for(self, notice: Notice, accounts: dict[int, str]) -> int | None:
        if notice.private and Permission.PRIVATE not in self._workspace.rights(sender_named(notice.recipient).role):
            return None
        theirs = [account for account, person in accounts.items() if person == notice.recipient]
        return max(reversed(theirs), key=lambda account: str(account) == notice.conversation, default=None)

    async def _send(self, bot: Bot, chat: int, notice: Notice) -> None:
        text = f"{CONFIRM}\n\n{notice.text}" if notice.kind == "confirmation" else notice.text
        parts = split_text(text, LONGEST_MESSAGE)
        for index in range(self._parts_sent[notice.key], len(parts)):
            keyboard = keyboard_for(notice.reply) if index == len(parts) - 1 else None
            # No parse mode, so a note's text is never read as markup.
            await bot.send_message(chat, parts[index], reply_markup=keyboard, link_preview_options=_NO_PREVIEW)
            self._parts_sent[notice.key] += 1
        if notice.reply and notice.reply.clip:
            await self._send_clip(bot, chat, notice.reply.clip)

    async def _send_clip(self, bot: Bot, chat: int, file: str) -> None:
        try:
            path = self._workspace.vault.writable(file, "attachment")
            if path.stat().st_size > LARGEST_UPLOAD_BYTES:
                await bot.send_message(chat, TOO_BIG)
                return
            content = await asyncio.to_thread(path.read_bytes)
        except (OSError, NotesError):
            return  # undone or moved meanwhile
        try:
            await bot.send_video(
                chat, content, filename=path.name, supports_streaming=True, write_timeout=UPLOAD_SECONDS
            )
        except NetworkError:  # trying for ever would hold up every later message
            await bot.send_message(chat, NOT_UPLOADED)
