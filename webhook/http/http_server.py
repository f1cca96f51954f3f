"""Serves an application with waitress, on a socket that we open and close ourselves."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from notes_connector.core.errors import NotesError
from webhook.http.limits import LARGEST_BODY

THREADS = 16
_LARGEST_DRAINED_BODY = 64 * 1024 * 1024


class _CappedBuffer(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        if len(self) <= LARGEST_BODY:
            super().append(s)


class _Parser(HTTPRequestParser):
    """Reads past the rest of a body that is too large, keeping none of it.

    Waitress would either spool it to disk or hang up at once, and then the sender sees a reset instead of the 413.
    """

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _CappedBuffer(self.adj.inbuf_overflow)


class _Channel(HTTPChannel):
    parser_class = _Parser


@contextmanager
def serving(app: Flask, host: str, port: int) -> Iterator[int]:
    """Serve in the background until the block ends. Yields the port, which the system chooses if given 0."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every burst
    listening = listen(host, port)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=channels,
        sockets=[listening],
        threads=THREADS,
        connection_limit=400,
        channel_timeout=30,
        cleanup_interval=10,
        max_request_body_size=_LARGEST_DRAINED_BODY,
        max_request_header_size=32 * 1024,
        ident="inmynotes",
    )
    server.channel_class = _Channel
    closing = threading.Event()

    def loop() -> None:
        while not closing.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)

    thread = threading.Thread(target=loop, name="http", daemon=True)
    thread.start()
    try:
        yield listening.getsockname()[1]
    finally:
        server.task_dispatcher.shutdown()  # first, so that requests under way get their replies
        closing.set()
        server.pull_trigger()
        thread.join()
        wasyncore.close_all(channels)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise NotesError(
            f"Can't listen on {host}:{port}: {cause}.",
            "Stop what is using it, or change the host or port in config.toml.",
        ) from None
