"""Stores each update, with its voice note or file, so that it can be confirmed without being lost."""

import asyncio
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from telegram import Bot, CallbackQuery, Message, Update
from telegram.error import BadRequest, TelegramError

from notes_connector.api import Store
from notes_connector.core.files import write_private
from notes_connector.core.messages import Attachment
from webhook.access.household import OWNER
from webhook.access.pairings import Pairings
from webhook.telegram import incoming
from webhook.telegram.incoming import Incoming, Media
from webhook.telegram.menu import HELP

MOST_DOWNLOAD_TRIES = 5  # after which one bad file must not hold up every later message
NOT_FETCHED = "Telegram wouldn't hand over that file (its limit is 20 MB), so nothing was saved. Try sending it again."
_SOUND_TYPES = {
    "audio/mpeg": ".mp3",
    "audio/ogg": ".ogg",
    "audio/flac": ".flac",
    "audio/wav": ".wav",
    "audio/x-wav": ".wav",
}


class Receiver:
    def __init__(self, waiting: Store, pairings: Pairings, folder: Path) -> None:
        self._waiting = waiting
        self._pairings = pairings
        self._folder = folder
        self._failed_downloads: Counter[int] = Counter()

    async def store(self, bot: Bot, update: Update) -> None:
        """Raises if the update must not be confirmed yet. Nothing of a stranger's is kept."""
        account = incoming.account_of(update)
        if account is None:
            return
        message = update.message or update.edited_message
        if account not in self._pairings.accounts():
            received = self._pair(bot, account, message) if message else None
        elif update.callback_query:
            received = await _tap(bot, account, update.callback_query)
        else:
            received = await self._read(bot, account, update, message) if message else None
        if received:
            order = f"{bot.id}/{update.update_id:012}"
            await asyncio.to_thread(self._waiting.add, order, received.model_dump(mode="json"))

    def _pair(self, bot: Bot, account: int, message: Message) -> Incoming | None:
        code = (message.text or "").removeprefix("/start").strip()
        person = self._pairings.redeem(code, account, message.date.timestamp())
        if person is None:
            return None
        greeting = "Paired. This chat now reaches your notes." if person == OWNER else f"Paired as {person}."
        return Incoming(account=account, key=_key(bot, message), sent_at=message.date, answer=f"{greeting}\n\n{HELP}")

    async def _read(self, bot: Bot, account: int, update: Update, message: Message) -> Incoming | None:
        key, text = _key(bot, message), incoming.words_of(message)
        received = Incoming(
            account=account,
            key=f"{key}/{update.update_id}" if update.edited_message else key,
            edits=key if update.edited_message else None,
            sent_at=message.date,
            text=text,
            forwarded_from=incoming.author_of(message),
        )
        speech, file = incoming.speech_in(message), incoming.file_in(message)
        if received.edits and (speech or not text):
            return None
        if speech and incoming.is_too_long(speech):
            return received.model_copy(update={"answer": incoming.TOO_LONG})
        if speech:
            named = incoming.stem_of(message.audio) if message.audio else ""
            file = speech, (named or f"Voice note {message.date.astimezone():%Y-%m-%d %H.%M.%S}") + _suffix(message)
            received = received.model_copy(update={"is_sound_file": bool(named)})
        if file is None:
            return received if message.text else received.model_copy(update={"answer": incoming.UNSUPPORTED})
        kept = await self._download(update, *file)
        del self._failed_downloads[update.update_id]
        field = "voice" if speech else "attachment"
        return received.model_copy(update={field: kept} if kept else {"answer": NOT_FETCHED})

    async def _download(self, update: Update, media: Media, name: str) -> Attachment | None:
        try:
            content = await (await media.get_file()).download_as_bytearray(read_timeout=60)
        except TelegramError as error:
            self._failed_downloads[update.update_id] += 1
            if not isinstance(error, BadRequest) and self._failed_downloads[update.update_id] < MOST_DOWNLOAD_TRIES:
                raise
            return None
        path = self._folder / f"{update.update_id}{Path(name).suffix}"
        await asyncio.to_thread(write_private, path, bytes(content))
        return Attachment(name=name, path=str(path))


async def _tap(bot: Bot, account: int, query: CallbackQuery) -> Incoming:
    with suppress(TelegramError):  # a tap that waited out an outage is too old to acknowledge, but still counts
        await query.answer()
    with suppress(TelegramError, TypeError):
        await query.edit_message_reply_markup(None)
    now = datetime.now().astimezone()
    return Incoming(account=account, key=f"{bot.id}/{account}/tap/{query.id}", sent_at=now, button=query.data or "")


def _key(bot: Bot, message: Message) -> str:
    return f"{bot.id}/{message.chat_id}/{message.message_id}"


def _suffix(message: Message) -> str:
    if message.audio:
        return _SOUND_TYPES.get(message.audio.mime_type or "", ".m4a")
    return ".ogg" if message.voice else ".mp4"
