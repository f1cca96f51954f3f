import secrets
import ssl
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import icalendar
import pytest

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import update_settings
from notes_connector.core.messages import Command
from tests.actions.google_stand_in import stand_in
from tests.actions.servers import PASSWORD, Dovecot, Smtp, make_certificate, parsed, radicale

LONDON = ZoneInfo("Europe/London")


class Talk:
    """A conversation on a clock that the test moves. It starts on a Wednesday afternoon."""

    def __init__(self, open_pipeline):
        self._open, self._pipeline = open_pipeline, None
        self.now = datetime(2031, 2, 26, 15, 10, tzinfo=LONDON)

    @property
    def pipeline(self):
        self._pipeline = self._pipeline or self._open()
        return self._pipeline

    def configure(self, **settings):
        """Also a restart."""
        update_settings(Home.find(), {name.replace("__", "."): value for name, value in settings.items()})
        self._pipeline = None

    def __call__(self, text, **fields):
        self.now += timedelta(seconds=1)
        return self.pipeline.handle(Command(text=text, sent_at=self.now, **fields))

    def plan(self, **plan):
        return self("", plans=(plan,))


@pytest.fixture
def talk(open_pipeline, write):
    write("People/Tom.md", "---\nemail: tom@example.com\n---\n# Gift Ideas\n- Chess set\n")
    write("People/Yuki.md", "Email:: yuki@example.org\n")
    write("People/Farah.md", "# Likes\n- Figs\n")
    talk = Talk(open_pipeline)
    talk.configure(time_zone="Europe/London")
    return talk


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="session")
def dovecot(certificate):
    with Dovecot(*certificate).serving() as server:
        yield server


@dataclass
class Mail:
    address: str
    dovecot: Dovecot
    smtp: Smtp

    def arrives(self, *messages, when=datetime(2024, 6, 3, 0, 30, tzinfo=LONDON)):
        with self.dovecot.client(self.address) as client:
            for message in messages:
                client.append("INBOX", message if isinstance(message, bytes) else message.encode(), (), when)

    def folder(self, name):
        """Each mail with its flags."""
        with self.dovecot.client(self.address) as client:
            client.select_folder(name, readonly=True)
            found = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS"]).values()
            return [(parsed(fields[b"BODY[]"]), fields[b"FLAGS"]) for fields in found]


@pytest.fixture
def mail(talk, dovecot, certificate):
    """An account of its own on the servers, set up in the config."""
    smtp, address = Smtp(*certificate), f"me{secrets.token_hex(4)}@example.net"
    smtp.controller.start()
    Secrets(Home.find()).set("mail_password", PASSWORD)
    talk.configure(
        mail={
            "address": address,
            "name": "Ada Owner",
            "imap_host": "127.0.0.1",
            "imap_port": dovecot.port,
            "smtp_host": "127.0.0.1",
            "smtp_port": smtp.port,
            "ca_file": str(certificate[0]),
        }
    )
    yield Mail(address, dovecot, smtp)
    smtp.controller.stop()


@pytest.fixture
def google(monkeypatch):
    with stand_in(monkeypatch) as server:
        yield server


@pytest.fixture(scope="session")
def radicale_url(certificate, tmp_path_factory):
    with radicale(tmp_path_factory.mktemp("radicale"), *certificate) as url:
        yield url


@pytest.fixture
def caldav(talk, radicale_url, certificate):
    """A new calendar on Radicale, set up in the config. Calling it gives the events stored there."""
    url = f"{radicale_url}ada/{secrets.token_hex(4)}/"
    Secrets(Home.find()).set("caldav_password", PASSWORD)
    talk.configure(calendar={"caldav_url": url, "caldav_user": "ada", "ca_file": str(certificate[0])})
    tls = ssl.create_default_context(cafile=certificate[0])
    with httpx.Client(auth=("ada", PASSWORD), verify=tls, trust_env=False, timeout=60) as client:
        client.request("MKCALENDAR", url).raise_for_status()
        yield lambda: icalendar.Calendar.from_ical(client.get(url).text).events
        client.delete(url)
