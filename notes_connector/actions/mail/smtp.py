"""Sends a mail at most once, whatever crashes."""

import hashlib
import smtplib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from notes_connector.actions.action_plans import Letter, one_line
from notes_connector.actions.connections import TIMEOUT_SECONDS, unreachable
from notes_connector.actions.mail.account import Account
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.journal.store import Store

STORE = "sent mail"


class UnknownOutcome(NotesError):
    def __init__(self, recipients: Sequence[str]) -> None:
        super().__init__(
            f"I can't tell whether the mail to {', '.join(recipients)} went, as the sending was cut off.",
            "I won't send it again by myself: check with them, and ask again if it didn't arrive.",
        )


def message_id(account: Account, key: str) -> str:
    return f"<{hashlib.sha256(key.encode()).hexdigest()[:24]}@{account.address.rpartition('@')[2]}>"


def compose(account: Account, letter: Letter, key: str) -> EmailMessage:
    """The same key gives the same Message-ID, by which a retry finds what it filed before."""
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit"))
    message["From"] = Address(one_line(account.name), addr_spec=account.address)
    for name, value in {
        "To": ", ".join(letter.to),
        "Cc": ", ".join(letter.cc),
        # An encoded word typed into a subject would be decoded, line breaks and all.
        "Subject": letter.subject.replace("=?", "= ?"),
        "Date": formatdate(localtime=True),
        "Message-ID": message_id(account, key),
        "In-Reply-To": "".join(letter.thread[-1:]).replace("=?", ""),
        "References": " ".join(letter.thread).replace("=?", ""),
    }.items():
        if value:
            message[name] = value
    message.set_content(letter.body)
    return message


def send_once(account: Account, message: EmailMessage, recipients: Sequence[str], store: Store) -> None:
    """The attempt is journalled just before the mail leaves, and forgotten only if the server refuses it."""
    key = str(message["Message-ID"])
    if store.get(key) == "sent":
        return
    if store.get(key):
        raise UnknownOutcome(recipients)
    with open_smtp(account) as smtp:
        _expect(smtp.mail(account.address), account, f"mail from {account.address}")
        for recipient in dict.fromkeys(recipients):
            _expect(smtp.rcpt(recipient), account, f"the address {recipient}")
        if not store.add(key, "sending"):
            raise UnknownOutcome(recipients)
        try:
            answer = smtp.data(message.as_bytes())
        except smtplib.SMTPDataError as error:
            answer = error.smtp_code, b""
        except OSError:
            raise UnknownOutcome(recipients) from None
        if answer[0] >= 400:
            store.delete(key)
        elif answer[0] != 250:
            raise UnknownOutcome(recipients)
        _expect(answer, account, "the mail")
        store.put(key, "sent")


def _expect(answer: tuple[int, bytes], account: Account, what: str) -> None:
    code, reason = answer[0], one_line(answer[1].decode(errors="replace"))[:200]
    if not 200 <= code < 300:
        cause = f"{account.smtp.host} refused {what} ({code} {reason}), so nothing was sent."
        raise Unavailable(cause) if 400 <= code < 500 else NotesError(cause, "Put that right and ask again.")


@contextmanager
def open_smtp(account: Account) -> Iterator[smtplib.SMTP]:
    server, tls = account.smtp, account.tls()
    try:
        if server.security == "tls":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, timeout=TIMEOUT_SECONDS, context=tls)
        else:
            smtp = smtplib.SMTP(server.host, server.port, timeout=TIMEOUT_SECONDS)
        with closing(smtp):
            if server.security == "starttls":
                smtp.starttls(context=tls)
            _log_in(smtp, account)
            yield smtp
            with suppress(OSError):  # by now the mail has gone
                smtp.quit()
    except smtplib.SMTPAuthenticationError:
        raise account.refused_by(server) from None
    except smtplib.SMTPNotSupportedError as error:
        raise NotesError(f"{server.host} offers no safe way to log in.", "Check smtp_port in config.toml.") from error
    except OSError as error:
        raise unreachable(server.host, error) from error


def _log_in(smtp: smtplib.SMTP, account: Account) -> None:
    if (account.user + account.password).isascii():
        smtp.login(account.user, account.password)
        return
    smtp.ehlo_or_helo_if_needed()  # smtplib's own login takes only ASCII
    code, reason = smtp.docmd("AUTH PLAIN", b64encode(f"\0{account.user}\0{account.password}".encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reason)
