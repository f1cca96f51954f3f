"""A Wyoming conversation agent, through which Home Assistant's voice satellites reach the notes."""

import asyncio
import logging
import threading
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from wyoming.asr import Transcript
from wyoming.event import Event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong
from wyoming.server import AsyncEventHandler, AsyncTcpServer

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import ROOM, Command, Status
from notes_connector.core.services import Health
from notes_connector.pipeline.pipeline import Pipeline
from webhook.http.bodies import whole_characters

log = logging.getLogger(__name__)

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


class WyomingDoor:
    name = "wyoming"

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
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
            await server.start(lambda reader, writer: _Connection(reader, writer, self._pipeline, networks))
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
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, pipeline: Pipeline, networks: Networks
    ) -> None:
        super().__init__(reader, writer)
        self._pipeline = pipeline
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
            answer = await asyncio.to_thread(self._answer, Transcript.from_event(event))
            await self.write_event(answer.event())
        return True

    def _answer(self, transcript: Transcript) -> Handled | NotHandled:
        context = transcript.context or {}
        # Home Assistant starts a new conversation after a few minutes, but "undo" should hold in one room for longer.
        room = context.get("device_id") or context.get("conversation_id") or ""
        text = whole_characters(transcript.text)
        command = Command(text=text, sender=ROOM, door="wyoming", conversation=str(room), spoken=True, heard=text)
        reply = self._pipeline.submit(command, self._pipeline.workspace.settings.webhook.wait_seconds)
        if reply.status in (Status.IGNORED, Status.ERROR):
            return NotHandled(reply.text, transcript.context)
        return Handled(reply.text, transcript.context, continue_conversation=reply.status is Status.QUESTION)


def _description() -> Info:
    ours = Attribution(name="In My Notes", url="")
    about = "Remembers things in your Obsidian notes, and answers from them"
    model = HandleModel("notes", ours, installed=True, description=about, version=None, languages=["en"])
    return Info(handle=[HandleProgram("In My Notes", ours, True, description=about, version=None, models=[model])])
