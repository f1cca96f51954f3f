"""The owner's folders over IMAP. Reading never marks a mail as read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from email.message import EmailMessage
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from notes_connector.actions.connections import TIMEOUT_SECONDS, unreachable
from notes_connector.actions.contacts import ADDRESS
from notes_connector.actions.mail.account import Account
from notes_connector.actions.mail.content import body_text, decoded, header_text, text_part
from notes_connector.core.errors import NotesError
from notes_connector.core.regexes import regex

NEWEST_SEARCHED = 5000
MOST_FOUND = 100
MOST_BODY_BYTES = 128 << 10
MOST_REFERENCES = 20

_MESSAGE_ID = regex(r"<[!-;=?-~]{1,250}>")


@dataclass(frozen=True)
class Mail:
    uid: int
    name: str
    address: str
    subject: str
    received: datetime
    unread: bool
    reply_to: tuple[str, ...]
    others: tuple[str, ...]  # everyone that it went to


@dataclass(frozen=True)
class Search:
    senders: Sequence[str] = ()  # any of these names or addresses
    words: Sequence[str] = ()  # all of these
    first_day: date | None = None
    last_day: date | None = None
    unread: bool = False


class Mailbox:
    def __init__(self, client: IMAPClient) -> None:
        self._client = client
        self.cut_short = False  # the last search left older mail unsearched

    def find(self, search: Search) -> list[Mail]:
        """Newest first. A server's days may not be ours, so this takes in a day more at each end."""
        count = int(self._client.select_folder("INBOX", readonly=True)[b"EXISTS"])
        if not count:
            return []
        criteria: list[object] = [f"{max(1, count - NEWEST_SEARCHED + 1)}:{count}", "UNDELETED"]
        criteria += ["UNSEEN"] if search.unread else []
        criteria += ["SINCE", search.first_day - timedelta(1)] if search.first_day else []
        criteria += ["BEFORE", search.last_day + timedelta(2)] if search.last_day else []
        criteria += ["OR"] * (len(search.senders) - 1)
        for key, terms in (("FROM", search.senders), ("TEXT", search.words)):
            criteria += [part for term in terms for part in (key, re.sub(r"[(){}%*\]]", " ", term))]
        uids = sorted(self._client.search(criteria, None if str(criteria).isascii() else "UTF-8"))
        self.cut_short = len(uids) > MOST_FOUND or (count > NEWEST_SEARCHED and not self._reaches(search, count))
        fetched = self._client.fetch(uids[-MOST_FOUND:], ["ENVELOPE", "FLAGS", "INTERNALDATE"])
        mails = [_mail(uid, fields) for uid, fields in fetched.items() if b"ENVELOPE" in fields]
        return sorted(mails, key=lambda mail: (mail.received, mail.uid), reverse=True)

    def _reaches(self, search: Search, count: int) -> bool:
        """Whether the newest mail that was left out is older than the days asked for."""
        newest_left_out = str(count - NEWEST_SEARCHED)
        return bool(search.first_day and not self._client.search([newest_left_out, "SINCE", search.first_day]))

    def text_of(self, mail: Mail) -> str:
        """Fetches the start of the text alone, so attachments cost nothing."""
        structure = self._client.fetch([mail.uid], ["BODYSTRUCTURE"]).get(mail.uid, {}).get(b"BODYSTRUCTURE")
        part = structure and text_part(structure)
        return body_text(self._section(mail, part.section), part) if part else ""

    def thread_of(self, mail: Mail) -> tuple[str, ...]:
        """The ids that a reply refers to, ending with this mail's own."""
        earlier, parent, own = (
            _MESSAGE_ID.findall(decoded(self._section(mail, f"HEADER.FIELDS ({name})")))
            for name in ("REFERENCES", "IN-REPLY-TO", "MESSAGE-ID")
        )
        ids = [*(earlier or parent), *own[:1]]
        return tuple(dict.fromkeys([*ids[:1], *ids[-MOST_REFERENCES:]]))

    def _section(self, mail: Mail, section: str) -> bytes:
        fields = self._client.fetch([mail.uid], [f"BODY.PEEK[{section}]<0.{MOST_BODY_BYTES}>"]).get(mail.uid, {})
        return next((value for name, value in fields.items() if name.startswith(b"BODY[") and value), b"")

    def save_draft(self, message: EmailMessage) -> None:
        self._file(message, "Drafts", (rb"\Draft", rb"\Seen"))

    def save_sent(self, message: EmailMessage) -> None:
        if not self._client.has_capability("X-GM-EXT-1"):  # Gmail files what its SMTP server sends
            self._file(message, "Sent", (rb"\Seen",))

    def remove_draft(self, message_id: str) -> None:
        self._client.select_folder(self._folder("Drafts"))
        if uids := self._client.search(["HEADER", "Message-ID", message_id]):
            self._client.delete_messages(uids)
            if self._client.has_capability("UIDPLUS"):  # a plain EXPUNGE would take other drafts marked deleted
                self._client.uid_expunge(uids)

    def _file(self, message: EmailMessage, role: str, flags: Sequence[bytes]) -> None:
        """Files it once, however often it is asked to."""
        folder = self._folder(role)
        self._client.select_folder(folder, readonly=True)
        if not self._client.search(["HEADER", "Message-ID", str(message["Message-ID"])]):
            self._client.append(folder, message.as_bytes(), flags)

    def _folder(self, role: str) -> str:
        if folder := self._client.find_special_folder(f"\\{role}".encode()):
            return str(folder)
        self._client.create_folder(role)
        return role


def _mail(uid: int, fields: dict[bytes, Any]) -> Mail:
    envelope = fields[b"ENVELOPE"]
    sender = next(iter(envelope.from_ or ()), None)
    address = next(iter(_addresses(envelope.from_)), "")
    return Mail(
        uid=uid,
        name=header_text(sender and sender.name) or address or "an unknown sender",
        address=address,
        subject=header_text(envelope.subject),
        received=fields[b"INTERNALDATE"].astimezone(UTC),
        unread=rb"\Seen" not in fields[b"FLAGS"],
        reply_to=_addresses(envelope.reply_to) or _addresses(envelope.from_),
        others=_addresses(envelope.to) + _addresses(envelope.cc),
    )


def _addresses(people: Sequence[Any] | None) -> tuple[str, ...]:
    written = (
        decoded(b"%s@%s" % (person.mailbox, person.host)) for person in people or () if person.mailbox and person.host
    )
    return tuple(address for address in written if ADDRESS.fullmatch(address))


@contextmanager
def open_mailbox(account: Account) -> Iterator[Mailbox]:
    server, tls = account.imap, account.tls()
    try:
        secure = server.security == "tls"
        with IMAPClient(server.host, server.port, ssl=secure, ssl_context=tls, timeout=TIMEOUT_SECONDS) as client:
            client.normalise_times = False
            if not secure:
                client.starttls(tls)
            # LOGIN can't carry anything but ASCII.
            log_in = client.login if (account.user + account.password).isascii() else client.plain_login
            log_in(account.user, account.password)
            yield Mailbox(client)
    except LoginError:
        raise account.refused_by(server) from None
    except (OSError, IMAPClientAbortError) as error:
        raise unreachable(server.host, error) from error
    except IMAPClientError as error:
        raise NotesError(f"{server.host} refused: {str(error)[:200]}.", "Check the account there.") from error
