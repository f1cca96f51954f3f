"""A Wyoming conversation agent, through which Home Assistant's voice satellites reach the notes."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from wyoming.asr import Transcript
from wyoming.event import Event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong
from wyoming.server import AsyncEventHandler, AsyncTcpServer

from notes_connector.api import Pipeline
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import ROOM, Command, Status
from notes_connector.core.services import Health
from webhook.http.bodies import whole_characters
from webhook.plain_text import with_choices

log = logging.getLogger(__name__)

# Home Assistant passes over `continue_conversation`, so a satellite goes back to waiting for its wake word.
HOW_TO_ANSWER = "If I stop listening, wake me to answer."
ANSWER_SECONDS = 600
CHATS_REMEMBERED = 100

Networks = list[IPv4Network | IPv6Network]


def allowed_networks(allowed: Iterable[str]) -> Networks:
    """The protocol has no login, so this list is all that guards the door."""
    try:
        networks = [ip_network(entry.strip(), strict=False) for entry in allowed]
    except ValueError as error:
        raise NotesError(f"In wyoming.allowed, {error}.", "Give addresses such as 192.168.1.20.") from None
    if not networks:
        raise NotesError("No address may use the Wyoming door.", "Put Home Assistant's in wyoming.allowed.")
    return networks


class _Agent:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._chats: dict[str, str] = {}  # Home Assistant's conversations that named no device, and ours for each
        self._asked = ("", 0.0)  # which of those has a question open, and until when

    def answer(self, transcript: Transcript) -> Handled | NotHandled:
        context = transcript.context or {}
        # Home Assistant may start a new conversation at each wake word, but a room's should go on.
        room = context.get("device_id") or context.get("satellite_id")
        conversation = str(room) if room else self._continuing(str(context.get("conversation_id") or ""))
        text = whole_characters(transcript.text)
        command = Command(text=text, sender=ROOM, door="wyoming", conversation=conversation, spoken=True, heard=text)
        reply = self._pipeline.submit(command, self._pipeline.workspace.settings.webhook.wait_seconds)
        is_asking = reply.status is Status.QUESTION
        if not room and (is_asking or conversation == self._asked[0]):
            self._asked = (conversation, time.monotonic() + ANSWER_SECONDS if is_asking else 0)
        if reply.status in (Status.IGNORED, Status.ERROR):
            return NotHandled(reply.text, transcript.context)
        if is_asking:
            question = reply.text if reply.choices == ("Yes", "No") else with_choices(reply)
            return Handled(f"{question} {HOW_TO_ANSWER}", transcript.context, continue_conversation=True)
        return Handled(reply.text, transcript.context)

    def _continuing(self, chat: str) -> str:
        """A new chat takes over from one that was left with a question."""
        asked_in, until = self._asked
        conversation = self._chats.get(chat, asked_in if time.monotonic() < until else chat)
        self._chats = dict([*self._chats.items()][-CHATS_REMEMBERED:]) | {chat: conversation}
        return conversation


class WyomingDoor:
    name = "wyoming"

    def __init__(self, pipeline: Pipeline) -> None:
        self._agent = _Agent(pipeline)
        self._settings = pipeline.workspace.settings.wyoming
        self._health = Health(True, "Starting")

    def run(self, stop: threading.Event) -> None:
        asyncio.run(self._serve(allowed_networks(self._settings.allowed), stop))

    def health(self) -> Health:
        return self._health

    async def _serve(self, networks: Networks, stop: threading.Event) -> None:
        host, port = self._settings.host, self._settings.port
        server = AsyncTcpServer(host, port)
        try:
            await server.start(lambda reader, writer: _Connection(reader, writer, self._agent, networks))
        except OSError:
            raise NotesError(f"Can't listen on {host}:{port}.", "Change wyoming.host or wyoming.port.") from None
        self._health = Health(True, f"Listening on {host}:{port}")
        try:
            while not stop.is_set():
                await asyncio.sleep(0.25)
        finally:
            await server.stop()


class _Connection(AsyncEventHandler):
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, agent: _Agent, networks: Networks
    ) -> None:
        super().__init__(reader, writer)
        self._agent = agent
        self._networks = networks

    async def run(self) -> None:
        address = ip_address(self.writer.get_extra_info("peername")[0])
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        if not any(address in network for network in self._networks):
            log.info("Refused %s, which isn't in wyoming.allowed", address)
            self.writer.close()
            return
        # What the library raises for a dropped connection, or for a line that isn't an event.
        with suppress(OSError, EOFError, KeyError, TypeError, AttributeError):
            await super().run()

    async def handle_event(self, event: Event) -> bool:
        if Describe.is_type(event.type):
            await self.write_event(_description().event())
        elif Ping.is_type(event.type):
            await self.write_event(Pong(Ping.from_event(event).text).event())
        elif Transcript.is_type(event.type):
            answer = await asyncio.to_thread(self._agent.answer, Transcript.from_event(event))
            await self.write_event(answer.event())
        return True


def _description() -> Info:
    ours = Attribution(name="In My Notes", url="")
    about = "Remembers things in your Obsidian notes, and answers from them"
    model = HandleModel("notes", ours, installed=True, description=about, version=None, languages=["en"])
    return Info(handle=[HandleProgram("In My Notes", ours, True, description=about, version=None, models=[model])])
