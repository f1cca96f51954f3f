"""Runs the Telegram door's three loops: receiving, filing and sending."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress

from telegram import Bot, Update
from telegram.error import Conflict, RetryAfter

from notes_connector.api import Pipeline
from notes_connector.core.services import Health
from notes_connector.core.transcriber import Transcriber
from webhook.access.pairings import Pairings
from webhook.secret_names import TELEGRAM_TOKEN
from webhook.telegram.connection import open_bot, seconds_to_wait
from webhook.telegram.menu import COMMANDS, Menu
from webhook.telegram.receiver import Receiver
from webhook.telegram.sender import Courier
from webhook.telegram.updates import Filer

POLL_SECONDS = 30
OUTBOX_SECONDS = 1
RECONNECTING = "The connection was lost, and is being tried again. If that lasts, check this machine's network."
_WANTED = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY)


class TelegramDoor:
    name = "telegram"

    def __init__(
        self, pipeline: Pipeline, transcriber: Transcriber | None, health: Callable[[], dict[str, Health]]
    ) -> None:
        self._workspace = workspace = pipeline.workspace
        self._pairings = Pairings(workspace.home)
        waiting = workspace.journal.store("telegram")
        folder = workspace.home.journal_folder(workspace.vault.root) / "telegram"
        self._receiver = Receiver(waiting, self._pairings, folder)
        self._filer = Filer(pipeline, waiting, self._pairings, Menu(pipeline, health), transcriber)
        self._courier = Courier(workspace, self._pairings)
        self._health = Health(True, "Connecting")

    def run(self, stop: threading.Event) -> None:
        self._filer.file_waiting()
        asyncio.run(self._serve(stop))

    def health(self) -> Health:
        return self._health

    async def _serve(self, stop: threading.Event) -> None:
        token = self._workspace.secrets.get(TELEGRAM_TOKEN) or ""
        stored, filed = asyncio.Event(), asyncio.Event()

        async def connected() -> None:
            async with open_bot(token, self._workspace.settings.telegram.api_url) as bot:
                with suppress(RetryAfter):
                    await bot.set_my_commands(list(COMMANDS.items()))
                self._health = Health(True, f"Connected as @{bot.username}")
                await _until_one_ends(self._receive(bot, stored), self._file(stored, filed), self._send(bot, filed))

        async def stopped() -> None:
            while not stop.is_set():
                await asyncio.sleep(0.25)

        try:
            await _until_one_ends(connected(), stopped())
        except Exception:
            self._health = Health(False, RECONNECTING)
            raise

    async def _receive(self, bot: Bot, stored: asyncio.Event) -> None:
        """Polling with an offset is what confirms earlier updates. The library's Updater does that too soon."""
        offset = None
        while True:
            try:
                updates = await bot.get_updates(offset, timeout=POLL_SECONDS, allowed_updates=_WANTED)
            except RetryAfter as error:
                await asyncio.sleep(seconds_to_wait(error))
                continue
            except Conflict as error:
                if "webhook" in error.message.lower():
                    await bot.delete_webhook()
                raise
            for update in updates:
                await self._receiver.store(bot, update)
                stored.set()
            # No offset is kept past an empty poll: after a quiet week, Telegram may restart from a lower id.
            offset = updates[-1].update_id + 1 if updates else None

    async def _file(self, stored: asyncio.Event, filed: asyncio.Event) -> None:
        while await stored.wait():
            stored.clear()
            await asyncio.to_thread(self._filer.file_waiting)
            filed.set()

    async def _send(self, bot: Bot, filed: asyncio.Event) -> None:
        while True:
            filed.clear()
            try:
                await self._courier.deliver_due(bot)
            except RetryAfter as error:
                await asyncio.sleep(seconds_to_wait(error))
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(OUTBOX_SECONDS):
                    await filed.wait()


async def _until_one_ends(*loops: Coroutine[None, None, None]) -> None:
    """Run them together. The first to end cancels the rest, and its exception is raised as it is."""
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    done.pop().result()
