"""One HTTPS request to an outside service."""

from typing import Any

import httpx

from notes_connector.actions.connections import TIMEOUT_SECONDS, unreachable
from notes_connector.core.errors import NotesError, Unavailable

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def call(method: str, url: str, *, timeout: float = TIMEOUT_SECONDS, **options: Any) -> httpx.Response:
    """Follows no redirect, as that could take the password elsewhere."""
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    local = address.host in _LOOPBACK
    if not address.host or not (address.scheme == "https" or (address.scheme == "http" and local)):
        raise NotesError("The server's address must start with https://.", "Run `inmynotes setup --only actions`.")
    try:
        response = httpx.request(method, url, timeout=timeout, trust_env=not local, **options)
    except httpx.HTTPError as error:
        raise unreachable(address.host, error) from error
    if response.status_code == 429 or response.is_server_error:
        raise Unavailable(f"{address.host} is failing or busy (HTTP {response.status_code}).")
    return response
