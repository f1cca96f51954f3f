"""A calendar on a CalDAV server."""

import hashlib
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime
from urllib.parse import urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx

from notes_connector.actions.calendar.events import Add, Change, Event
from notes_connector.actions.calendar.https import call
from notes_connector.actions.calendar.series import Owner, Series, occurrences_in
from notes_connector.actions.calendar.vault_file import blocks_of
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Reply

PASSWORD = "caldav_password"
SET_UP = "Run `inmynotes setup --only actions`."

_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_DECLARED = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in _SPACES.items())
_QUERY = (
    "<c:calendar-query {spaces}><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>"
    '<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range {limits}/></c:comp-filter>'
    "</c:comp-filter></c:filter></c:calendar-query>"
)


class Server:
    def __init__(self, user: str, password: str, tls: ssl.SSLContext) -> None:
        self._login = (user, password)
        self._tls = tls

    def call(
        self, method: str, url: str, body: str = "", *, also: Sequence[int] = (), **headers: str
    ) -> httpx.Response:
        named = {"Content-Type": f"text/{'calendar' if method == 'PUT' else 'xml'}; charset=utf-8"}
        named |= {name.replace("_", "-"): value for name, value in headers.items() if value}
        response = call(method, url, content=body.encode(), headers=named, auth=self._login, verify=self._tls)
        host, status = response.url.host, response.status_code
        if status == 401:
            raise Unavailable(f"{host} refused the calendar password for {self._login[0]}.", SET_UP)
        if status == 412 and status not in also:
            raise Unavailable("Somebody changed that event just now.")
        if not response.is_success and status not in also:
            raise NotesError(f"{host} refused that, or has no calendar at that address (HTTP {status}).", SET_UP)
        return response

    def ask(self, method: str, url: str, body: str, depth: str) -> list[Element]:
        response = self.call(method, url, body, Depth=depth)
        try:
            answer = fromstring(response.content)
        except ParseError:
            answer = None
        if answer is None or answer.tag != "{DAV:}multistatus":
            raise NotesError(f"{response.url.host} doesn't answer as a CalDAV server.", SET_UP)
        return answer.findall("d:response", _SPACES)

    def calendars(self, url: str) -> dict[str, str]:
        """The name of each calendar of events by its address, from that of a calendar, an account or the server."""
        if found := self._calendars_at(url, "0"):
            return found
        for pointer in ("d:current-user-principal", "c:calendar-home-set"):
            answers = self._properties(url, f"<{pointer}/>", "0")
            url = urljoin(url, "".join(one.findtext(f".//{pointer}/d:href", "", _SPACES) for one in answers[:1]))
        return self._calendars_at(url, "1")

    def _properties(self, url: str, wanted: str, depth: str) -> list[Element]:
        return self.ask("PROPFIND", url, f"<d:propfind {_DECLARED}><d:prop>{wanted}</d:prop></d:propfind>", depth)

    def _calendars_at(self, url: str, depth: str) -> dict[str, str]:
        found = {}
        for one in self._properties(
            url, "<d:resourcetype/><d:displayname/><c:supported-calendar-component-set/>", depth
        ):
            holds = {part.get("name") for part in one.findall(".//c:comp", _SPACES)} or {"VEVENT"}
            if one.find(".//d:resourcetype/c:calendar", _SPACES) is not None and "VEVENT" in holds:
                href = one.findtext("d:href", "", _SPACES)
                found[urljoin(url, href)] = one.findtext(".//d:displayname", "", _SPACES) or href
        return found


class CalDav:
    def __init__(self, server: Server, url: str, owner: Owner) -> None:
        self._server = server
        self._url = url.rstrip("/") + "/"
        self._owner = owner
        self._seen: dict[str, tuple[str, str, str]] = {}  # each event's address, tag and text, by its id

    def between(self, start: datetime, end: datetime | None) -> list[Event]:
        limits = {"start": start, "end": end}.items()
        written = " ".join(f'{name}="{limit.astimezone(UTC):%Y%m%dT%H%M%SZ}"' for name, limit in limits if limit)
        texts = []
        for answer in self._server.ask("REPORT", self._url, _QUERY.format(spaces=_DECLARED, limits=written), "1"):
            text = answer.findtext(".//c:calendar-data", "", _SPACES)
            url = urljoin(self._url, urlsplit(answer.findtext("d:href", "", _SPACES)).path)
            for block in (block for block in blocks_of(text) if not block.is_zone):
                self._seen[block.id] = (url, answer.findtext(".//d:getetag", "", _SPACES), text)
            texts += [text] if text else []
        return occurrences_in(texts, self._owner, start, end)

    def coming(self, start: datetime) -> list[Event]:
        return self.between(start, None)

    def invitation(self, change: Change) -> bytes | None:
        if "calendar-auto-schedule" in self._server.call("OPTIONS", self._url).headers.get("DAV", ""):
            return None
        return self._series(change).message(change)

    def apply(self, changes: Sequence[Change], reply: Reply) -> Reply:
        edited: dict[str, Series] = {}
        for change in changes:
            series = self._series(change)
            if isinstance(change, Add):
                series.apply(change)
                name = hashlib.sha256(change.event.series.encode()).hexdigest()[:32]
                self._server.call("PUT", f"{self._url}{name}.ics", series.text(), also=[412], If_None_Match="*")
            else:
                edited.setdefault(change.event.series, series).apply(change)
        for uid, series in edited.items():
            url, tag, _ = self._seen[uid]
            if series.parts:
                self._server.call("PUT", url, series.text(), If_Match=tag)
            else:
                self._server.call("DELETE", url, also=[404], If_Match=tag)
        return reply

    def _series(self, change: Change) -> Series:
        return Series(None if isinstance(change, Add) else self._seen[change.event.series][2], self._owner)
