"""The owner's mail account, as the settings and secrets give it."""

import ssl
from dataclasses import dataclass, field

from notes_connector.actions.connections import tls_context
from notes_connector.config.action_settings import MailSettings, Security
from notes_connector.config.secrets import Secrets
from notes_connector.core.errors import NotesError, Unavailable

PASSWORD = "mail_password"
SET_UP = (
    "Run `inmynotes setup --only actions`, which asks for your address and its password (for Gmail, an app password)."
)

_GMAIL = ("imap.gmail.com", "smtp.gmail.com", 465)
_ICLOUD = ("imap.mail.me.com", "smtp.mail.me.com", 587)
PROVIDERS = {
    "gmail.com": _GMAIL,
    "googlemail.com": _GMAIL,
    "icloud.com": _ICLOUD,
    "me.com": _ICLOUD,
    "fastmail.com": ("imap.fastmail.com", "smtp.fastmail.com", 465),
    "yahoo.com": ("imap.mail.yahoo.com", "smtp.mail.yahoo.com", 465),
}


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Security


@dataclass(frozen=True)
class Account:
    address: str
    name: str
    user: str
    password: str = field(repr=False)
    imap: Server
    smtp: Server
    ca_file: str | None

    def tls(self) -> ssl.SSLContext:
        return tls_context(self.ca_file)

    def refused_by(self, server: Server) -> Unavailable:
        needs = " Gmail takes only an app password." if "gmail" in server.host else ""
        cause = f"{server.host} refused the password for {self.user}.{needs}"
        return Unavailable(cause, "Run `inmynotes setup --only actions` to enter it again.")


def mail_account(settings: MailSettings, secrets: Secrets) -> Account:
    if not settings.address:
        raise NotesError("Mail isn't set up.", SET_UP)
    known_imap, known_smtp, known_port = PROVIDERS.get(settings.address.rpartition("@")[2].lower(), (None, None, 465))
    imap_host, smtp_host = settings.imap_host or known_imap, settings.smtp_host or known_smtp
    if not imap_host or not smtp_host:
        raise NotesError(f"The mail servers of {settings.address} aren't set up.", SET_UP)
    if not (password := secrets.get(PASSWORD)):
        raise NotesError("The mail password isn't set up.", SET_UP)
    smtp_port = settings.smtp_port or known_port
    imap_security = settings.imap_security or ("starttls" if settings.imap_port == 143 else "tls")
    smtp_security = settings.smtp_security or ("starttls" if smtp_port in (25, 587) else "tls")
    return Account(
        address=settings.address,
        name=settings.name,
        user=settings.user or settings.address,
        password=password,
        imap=Server(imap_host, settings.imap_port, imap_security),
        smtp=Server(smtp_host, smtp_port, smtp_security),
        ca_file=settings.ca_file,
    )
