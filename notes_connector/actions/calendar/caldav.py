"""A calendar on a CalDAV server."""

import hashlib
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx

from notes_connector.actions.calendar.events import Add, Change, Event, Invite
from notes_connector.actions.calendar.series import Owner, Series, occurrences_in
from notes_connector.actions.calendar.vault_file import blocks_of
from notes_connector.actions.https import call
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Reply

MOST_REDIRECTS = 5
PASSWORD = "caldav_password"
SET_UP = "Run `inmynotes setup --only actions`."

_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_DECLARED = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in _SPACES.items())
_QUERY = (
    "<c:calendar-query {spaces}><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>"
    '<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range {limits}/></c:comp-filter>'
    "</c:comp-filter></c:filter></c:calendar-query>"
)
_PRINCIPAL, _ADDRESSES = "d:current-user-principal", "c:calendar-user-address-set"


class NoCalendarThere(NotesError):
    """The address answers, but not as CalDAV."""


class OtherHost(NotesError):
    """The server points to one that the user never named, and so that doesn't get the password."""

    def __init__(self, url: httpx.URL) -> None:
        cause = f"The calendar's server points on to {url.netloc.decode()}, so I didn't send your password there."
        super().__init__(cause, f"If you trust it, give {url} as the address in `inmynotes setup --only actions`.")
        self.url = str(url)


class Server:
    def __init__(self, url: str, user: str, password: str, tls: ssl.SSLContext) -> None:
        self.url = url
        self._login = (user, password)
        self._tls = tls

    def call(
        self, method: str, url: str, body: str = "", *, also: Sequence[int] = (), **headers: str
    ) -> httpx.Response:
        named = {"Content-Type": f"text/{'calendar' if method == 'PUT' else 'xml'}; charset=utf-8"}
        named |= {name.replace("_", "-"): value for name, value in headers.items() if value}
        for _ in range(MOST_REDIRECTS):
            # Not httpx's own following, which turns a PROPFIND into a GET after a 302.
            response = call(method, url, content=body.encode(), headers=named, auth=self._login, verify=self._tls)
            if not response.has_redirect_location:
                break
            url = self._onward(response, response.headers["Location"])
        host, status = response.url.host, response.status_code
        if status == 401:
            raise Unavailable(f"{host} refused the calendar password for {self._login[0]}.", SET_UP)
        if status == 412 and status not in also:
            raise Unavailable("Somebody changed that event just now.")
        if not response.is_success and status not in also:
            raise NoCalendarThere(f"{host} refused that, or has no calendar at that address (HTTP {status}).", SET_UP)
        return response

    def ask(self, method: str, url: str, body: str, depth: str) -> tuple[httpx.Response, list[Element]]:
        response = self.call(method, url, body, Depth=depth)
        try:
            answer = fromstring(response.content)
        except ParseError:
            answer = None
        if answer is None or answer.tag != "{DAV:}multistatus":
            raise NoCalendarThere(f"{response.url.host} doesn't answer as a CalDAV server.", SET_UP)
        return response, answer.findall("d:response", _SPACES)

    def calendars(self) -> dict[str, str]:
        """The name of each calendar of events by its address, from that of a calendar, an account or the server."""
        # The well-known address of RFC 6764; then a Nextcloud in a subfolder, which can't offer one.
        failures = []
        for url in (self.url, urljoin(self.url, "/.well-known/caldav"), f"{self.url.rstrip('/')}/remote.php/dav/"):
            try:
                return self._calendars_at(url, "0") or self._calendars_at(self._home(url), "1")
            except NoCalendarThere as failure:
                failures.append(failure)
        raise failures[0]

    def scheduling_addresses(self) -> tuple[str, ...]:
        """The organisers for whom the server sends invitations. It sends none for anyone else (RFC 6638)."""
        if "calendar-auto-schedule" not in self.call("OPTIONS", self.url).headers.get("DAV", ""):
            return ()
        try:
            _, answers = self._properties(self._pointed_at(self.url, _PRINCIPAL), f"<{_ADDRESSES}/>", "0")
        except (NoCalendarThere, OtherHost):
            return ()
        hrefs = (href.text or "" for one in answers for href in one.findall(f".//{_ADDRESSES}/d:href", _SPACES))
        return tuple(href[7:].lower() for href in map(str.strip, hrefs) if href.lower().startswith("mailto:"))

    def _onward(self, response: httpx.Response, href: str) -> str:
        here, there = response.url, response.url.join(href.strip())
        if (there.host, there.scheme, there.port) == (here.host, "http", None):  # a server behind a proxy
            there = there.copy_with(scheme=here.scheme, port=here.port)
        if (there.scheme, there.netloc) != (here.scheme, here.netloc):
            raise OtherHost(there)
        return str(there)

    def _home(self, url: str) -> str:
        return self._pointed_at(self._pointed_at(url, _PRINCIPAL), "c:calendar-home-set")

    def _pointed_at(self, url: str, pointer: str) -> str:
        response, answers = self._properties(url, f"<{pointer}/>", "0")
        return self._onward(response, "".join(one.findtext(f".//{pointer}/d:href", "", _SPACES) for one in answers[:1]))

    def _properties(self, url: str, wanted: str, depth: str) -> tuple[httpx.Response, list[Element]]:
        return self.ask("PROPFIND", url, f"<d:propfind {_DECLARED}><d:prop>{wanted}</d:prop></d:propfind>", depth)

    def _calendars_at(self, url: str, depth: str) -> dict[str, str]:
        wanted = "<d:resourcetype/><d:displayname/><c:supported-calendar-component-set/>"
        response, answers = self._properties(url, wanted, depth)
        found = {}
        for one in answers:
            holds = {part.get("name") for part in one.findall(".//c:comp", _SPACES)} or {"VEVENT"}
            if one.find(".//d:resourcetype/c:calendar", _SPACES) is not None and "VEVENT" in holds:
                href = one.findtext("d:href", "", _SPACES)
                found[self._onward(response, href)] = one.findtext(".//d:displayname", "", _SPACES) or href
        return found


class CalDav:
    def __init__(self, server: Server, owner: Owner) -> None:
        self._server = server
        self._url = server.url.rstrip("/") + "/"
        self._by_mail = owner
        self._seen: dict[str, tuple[str, str, str]] = {}  # each event's address, tag and text, by its id

    def between(self, start: datetime, end: datetime | None) -> list[Event]:
        limits = {"start": start, "end": end}.items()
        written = " ".join(f'{name}="{limit.astimezone(UTC):%Y%m%dT%H%M%SZ}"' for name, limit in limits if limit)
        texts = []
        for answer in self._server.ask("REPORT", self._url, _QUERY.format(spaces=_DECLARED, limits=written), "1")[1]:
            text = answer.findtext(".//c:calendar-data", "", _SPACES)
            url = urljoin(self._url, urlsplit(answer.findtext("d:href", "", _SPACES)).path)
            for block in (block for block in blocks_of(text) if not block.is_zone):
                self._seen[block.id] = (url, answer.findtext(".//d:getetag", "", _SPACES), text)
            texts += [text] if text else []
        owner = self._owner if any("ATTENDEE" in text for text in texts) else self._by_mail
        return occurrences_in(texts, owner, start, end)

    def coming(self, start: datetime) -> list[Event]:
        return self.between(start, None)

    def invitation(self, change: Change) -> bytes | None:
        series = self._series(change)
        if isinstance(change, Add | Invite):
            series.apply(change)
        if series.organisers & set(self._scheduled_for):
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
        if isinstance(change, Add):
            return Series(None, self._owner if change.event.guests else self._by_mail)
        return Series(self._seen[change.event.series][2], self._owner)

    @cached_property
    def _scheduled_for(self) -> tuple[str, ...]:
        return self._server.scheduling_addresses()

    @cached_property
    def _owner(self) -> Owner:
        """As the server knows them, if it does. That takes three requests, so it waits until there are guests."""
        known, mail = self._scheduled_for, self._by_mail.address
        address = mail if not known or (mail or "").lower() in known else known[0]
        return Owner(self._by_mail.zone, address, (*known, *filter(None, [mail])))
