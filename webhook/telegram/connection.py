"""Opens the Bot API, and explains its failures without quoting the token."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from notes_connector.core.errors import NotesError


@asynccontextmanager
async def open_bot(token: str, api_url: str) -> AsyncIterator[Bot]:
    for library in ("httpx", "telegram"):
        logging.getLogger(library).setLevel(logging.WARNING)  # below that they log URLs, which hold the token
    os.environ.setdefault("PTB_TIMEDELTA", "true")  # without it, reading any duration gives a deprecation warning
    base = api_url.rstrip("/")
    calls, polls = HTTPXRequest(connect_timeout=15, read_timeout=20), HTTPXRequest(connect_timeout=15)
    try:
        async with Bot(token.strip(), f"{base}/bot", f"{base}/file/bot", calls, polls) as bot:
            yield bot
    except TelegramError as error:
        raise _explain(error) from None
    finally:
        await calls.shutdown()
        await polls.shutdown()


def bot_name(token: str, api_url: str) -> str:
    """Tries the token without reading any message."""

    async def ask() -> str:
        async with open_bot(token, api_url) as bot:
            return bot.username

    return asyncio.run(ask())


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def _explain(error: TelegramError) -> NotesError:
    if isinstance(error, InvalidToken):
        return NotesError("Telegram rejected the bot's token.", "Copy it again from @BotFather into `inmynotes setup`.")
    if isinstance(error, Conflict):
        return NotesError("Another program is reading this bot's messages.", "Stop it, or make a second bot.")
    remedy = "Check this machine's network, and telegram.api_url if you set it. Messages wait there for 24 hours."
    return NotesError("Telegram can't be reached.", remedy)
