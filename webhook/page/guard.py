"""Keeps other sites, foreign host names and strangers away from the page."""

import socket
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.exceptions import Forbidden

COOKIE = "inmynotes_session"
PAGE_HEADER = "X-In-My-Notes"  # another site can't add a header without a CORS permission, and we grant none

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; "
    "media-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


class Guard:
    def __init__(self, hosts: Iterable[str]) -> None:
        machine = socket.gethostname().lower()
        self._names = {"localhost", machine, f"{machine}.local", *map(_host_name, hosts)} - {""}

    def check_host(self) -> None:
        """A site that points its own name at this machine would otherwise count as the same origin."""
        name = _host_name(request.headers.get("Host", ""))
        if name not in self._names and not _is_address(name):
            raise Forbidden("The page doesn't answer to this name. If it is yours, add it to page.hosts.")


def check_origin() -> None:
    """Cookies go with requests from any port of the same host, so the cookie alone proves too little."""
    origin = request.headers.get("Origin")
    fetched_from = request.headers.get("Sec-Fetch-Site")
    if fetched_from:
        ours = fetched_from == "same-origin"
    else:  # browsers send that header only to https and localhost
        ours = origin is None or origin.partition("://")[2] == request.headers.get("Host")
    if not ours or PAGE_HEADER not in request.headers:
        raise Forbidden("That request didn't come from the page.")


def session_secret() -> str:
    return request.cookies.get(COOKIE, "")


def restrict_browser(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


def _host_name(host: str) -> str:
    try:
        return (urlsplit("//" + host.split("://")[-1]).hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
